"""What the video chip shows, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

ROWS, COLUMNS = 24, 32
CELLS = ROWS * COLUMNS
MARGIN, PRINT_WIDTH = 2, 28
CURSOR, EDGE, SPACE = 30, 31, 32
TRANSPARENT, BLACK, LIGHT_GREEN, CYAN = 1, 2, 4, 8

_AS_SPACES = {CURSOR: SPACE, EDGE: SPACE}


class Sprite(NamedTuple):
    """Row 1, column 1 is the top left pixel."""

    code: int
    colour: int
    row: int
    column: int


def plain_colours() -> list[tuple[int, int]]:
    return [(BLACK, TRANSPARENT)] * 32


@dataclass(slots=True)
class Video:
    """`patterns` holds only what the program defined; `colours` is foreground and background by `code // 8`.

    `cursor` is the cell over which the cursor blinks while a reply is typed.
    """

    cells: bytearray = field(default_factory=lambda: bytearray([SPACE]) * CELLS)
    patterns: dict[int, bytes] = field(default_factory=dict)
    colours: list[tuple[int, int]] = field(default_factory=plain_colours)
    screen_colour: int = CYAN
    sprites: dict[int, Sprite] = field(default_factory=dict)
    magnification: int = 1
    cursor: int | None = None

    def copy(self) -> Video:
        return Video(
            self.cells[:],
            self.patterns.copy(),
            self.colours[:],
            self.screen_colour,
            self.sprites.copy(),
            self.magnification,
            self.cursor,
        )

    def rows(self) -> list[str]:
        """The screen as text, one character a cell, with the cursor and the edges as spaces, right-trimmed."""
        text = self.cells.decode("latin-1").translate(_AS_SPACES)
        if self.cursor is not None:
            text = f"{text[: self.cursor]} {text[self.cursor + 1 :]}"
        return [text[start : start + COLUMNS].rstrip(" ") for start in range(0, CELLS, COLUMNS)]
