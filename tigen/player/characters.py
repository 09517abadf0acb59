"""The screen as terminal characters, two to a cell. A die shows its number; other graphics become Braille dots."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tigen.families import reading
from tigen.families.contract import Cell
from tigen.machine.font import shape
from tigen.machine.video import COLUMNS, ROWS, SPACE, TRANSPARENT, Video
from tigen.player.palette import cell_colours
from tigen.player.picture import sprite_top

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row and column
_SQUARE = (0, 1, COLUMNS, COLUMNS + 1)  # the cells of a large die, from its top left corner


class Patch(NamedTuple):
    """Two terminal characters, in two of BASIC's colours."""

    text: str
    ink: int
    paper: int


def patches(video: Video) -> list[Patch]:
    """One for each of the 768 cells."""
    looks = {code: Cell(code, video.patterns.get(code), *cell_colours(video, code)) for code in set(video.cells)}
    cells = [looks[code] for code in video.cells]
    _add_sprites(video, cells)
    shown = [_patch(cell) for cell in cells]
    for corner in range(len(cells) - _SQUARE[-1]):
        square = tuple(cells[corner + step] for step in _SQUARE)
        if corner % COLUMNS < COLUMNS - 1 and all(cell.pattern for cell in square) and (die := _large_die(square)):
            for step, patch in zip(_SQUARE, die, strict=True):
                shown[corner + step] = patch
    if video.cursor is not None:
        shown[video.cursor] = Patch("_ ", *cell_colours(video, SPACE))
    return shown


def _add_sprites(video: Video, cells: list[Cell]) -> None:
    """Put each sprite's characters in the nearest cells, never enlarged."""
    side = 2 if video.magnification > 2 else 1
    for _, sprite in sorted(video.sprites.items(), reverse=True):
        for part in range(side * side):
            across, down = divmod(part, side)
            row, column = (sprite_top(sprite.row) + 4) // 8 + down, (sprite.column + 3) // 8 + across
            if 0 <= row < ROWS and column < COLUMNS and sprite.colour != TRANSPARENT:
                code, at = sprite.code - sprite.code % (side * side) + part, row * COLUMNS + column
                cells[at] = Cell(code, shape(video, code), sprite.colour, cells[at].paper)


@lru_cache(maxsize=1024)
def _patch(cell: Cell) -> Patch:
    if (colour := reading.plain_colour(cell)) is not None:
        return Patch("  ", colour, colour)
    if cell.pattern is None:
        return Patch((chr(cell.code) if 32 < cell.code < 127 else " ") + " ", cell.ink, cell.paper)
    if die := _die((cell,), 1):
        face, pip, body = die
        return Patch(f"{face} ", pip, body)
    return Patch(_dots(cell.pattern), cell.ink, cell.paper)


@lru_cache(maxsize=4096)
def _large_die(square: tuple[Cell, ...]) -> tuple[Patch, ...] | None:
    if not (die := _die(square, 2)):
        return None
    face, pip, body = die
    rows = reading.pixels(square, 2)
    seams = [*rows[7:9], *list(zip(*rows, strict=True))[7:9]]
    if not all(body in seam for seam in seams):  # a gap between the cells: these are parts of different dice
        return None
    return tuple(
        Patch(text, pip, body) for text in ("\u250c" + str(face), "\u2500\u2510", "\u2514\u2500", "\u2500\u2518")
    )


def _die(cells: tuple[Cell, ...], across: int) -> tuple[int, int, int] | None:
    """The face, the pips' colour and the body's, if the cells show a die."""
    face = reading.pips(cells, across)
    if not isinstance(face, int) or not face:
        return None
    rows = reading.pixels(cells, across)
    (body, _), (pip, _), *_ = Counter(colour for row in rows for colour in row).most_common()
    # A whole die looks the same upside down, which a corner of one among other things does not.
    dots = [(y, x) for y, row in enumerate(rows) for x, colour in enumerate(row) if colour == body]
    sums = {(y + far_y, x + far_x) for (y, x), (far_y, far_x) in zip(dots, reversed(dots), strict=True)}
    return (face, pip, body) if len(sums) == 1 else None


def _dots(pattern: bytes) -> str:
    """Two Braille characters, with a dot for each 2x2 square of pixels that has any lit."""
    halves = [_BRAILLE, _BRAILLE]
    for y in range(4):
        lit = pattern[2 * y] | pattern[2 * y + 1]
        for x in range(4):
            if lit & 0xC0 >> 2 * x:
                halves[x // 2] |= _DOTS[y][x % 2]
    return "".join(map(chr, halves))
