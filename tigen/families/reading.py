"""Reading the screen as a player does: words, pictures and pips."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from tigen.families.contract import Cell
from tigen.schema.screen import COLUMNS

UNREADABLE = "\N{REPLACEMENT CHARACTER}"

Pixel = tuple[int, int]


def area(row: int, column: int, width: int = 1, height: int = 1) -> tuple[int, ...]:
    """The cells of a rectangle, row by row. `row` and `column` count from 1, as HCHAR does."""
    corner = (row - 1) * COLUMNS + column - 1
    return tuple(corner + down * COLUMNS + across for down in range(height) for across in range(width))


def plain_colour(cell: Cell) -> int | None:
    """The colour of a cell that is all of one colour."""
    if cell.ink == cell.paper or cell.pattern == bytes(8) or (cell.pattern is None and cell.code in (31, 32)):
        return cell.paper
    return cell.ink if cell.pattern == b"\xff" * 8 else None


def text(cells: Sequence[Cell]) -> str:
    """A character for each cell: a space where nothing can be seen, UNREADABLE for a picture."""
    return "".join(map(_character, cells))


def _character(cell: Cell) -> str:
    if plain_colour(cell) == cell.paper:
        return " "
    return chr(cell.code) if cell.pattern is None and 32 < cell.code < 127 else UNREADABLE


def inks(cells: Sequence[Cell]) -> tuple[int, ...]:
    """The colours in which anything is drawn, in order of number."""
    return tuple(sorted({cell.ink for cell in cells if plain_colour(cell) != cell.paper}))


def pixels(cells: Sequence[Cell], across: int = 1) -> list[list[int]]:
    """The colour of each pixel of a picture that is `across` cells wide. The console's own letters show as paper."""
    return [
        [
            cell.ink if cell.pattern and cell.pattern[row] & (128 >> bit) else cell.paper
            for cell in cells[start : start + across]
            for bit in range(8)
        ]
        for start in range(0, len(cells), across)
        for row in range(8)
    ]


def pips(cells: Sequence[Cell], across: int = 1) -> int | str:
    """The face of the die shown, 0 for an empty place, or the text of whatever else is there.

    A pip is a patch of one colour that is clear of the picture's edge and has the die's colour all round it.
    """
    if all(plain_colour(cell) == cell.paper for cell in cells):
        return 0
    if any(cell.pattern is None and plain_colour(cell) is None for cell in cells):
        return text(cells)
    return _count_pips(tuple(cells), across)


@lru_cache(maxsize=1024)
def _count_pips(cells: tuple[Cell, ...], across: int) -> int | str:
    picture = pixels(cells, across)
    height, width = len(picture), len(picture[0])
    inner = [patch for patch in _patches(picture) if all(0 < y < height - 1 and 0 < x < width - 1 for y, x in patch)]
    # A die with an outline has a face that is clear of the edge too, but far larger than a pip.
    spots = [patch for patch in inner if len(patch) * 7 <= height * width]
    sizes = set(map(len, spots))
    return len(spots) if len(sizes) == 1 and len(spots) <= 6 else text(cells)


def _patches(picture: list[list[int]]) -> list[set[Pixel]]:
    """The sets of pixels of one colour that join side to side."""
    left = {(y, x): colour for y, row in enumerate(picture) for x, colour in enumerate(row)}
    patches = []
    while left:
        start, colour = left.popitem()
        patch, edge = {start}, [start]
        while edge:
            y, x = edge.pop()
            for beside in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
                if left.get(beside) == colour:
                    del left[beside]
                    patch.add(beside)
                    edge.append(beside)
        patches.append(patch)
    return patches
