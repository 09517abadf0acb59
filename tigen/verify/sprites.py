"""Sprites, as part of the screen that is judged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tigen.families.reading import plain_colour
from tigen.machine.video import TRANSPARENT, Sprite, Video
from tigen.schema.screen import COLUMNS, ROWS
from tigen.verify.faults import STRAY, Fault
from tigen.verify.screen import Look

_SHOWN_ON_A_ROW = 4
_ABOVE_THE_TOP = 226  # a sprite from this row on hangs down into the screen


def with_sprites(video: Video, look: Look) -> tuple[bytes, tuple[Fault, ...]]:
    """The screen's codes, with each sprite that looks just like characters put in as those. Any other is a stray."""
    screen = bytearray(video.cells)
    on_row: Counter[int] = Counter()
    strays = []
    for number, sprite in sorted(video.sprites.items()):
        if 8 * ROWS < sprite.row < _ABOVE_THE_TOP:
            continue
        parts = list(_parts(sprite, video.magnification))
        on_row.update({cell // COLUMNS for cell, _ in parts})
        if sprite.colour == TRANSPARENT:
            continue
        if parts and all(_passes_for_character(sprite, code, screen[cell], look) for cell, code in parts):
            for cell, code in parts:
                if on_row[cell // COLUMNS] <= _SHOWN_ON_A_ROW:
                    screen[cell] = code
        else:
            message = f"sprite {number} should not be showing at dot row {sprite.row}, dot column {sprite.column}"
            strays.append(Fault(STRAY, message, fatal=False))
    return bytes(screen), tuple(strays[:1])


def _parts(sprite: Sprite, magnification: int) -> Iterator[tuple[int, int]]:
    """Each cell that a sprite covers, with the code shown there; nothing if it is enlarged or off the grid."""
    (row, down), (column, across) = divmod(sprite.row - 1, 8), divmod(sprite.column - 1, 8)
    size = {1: 1, 3: 2}.get(magnification, 0)
    if not down and not across and row + size <= ROWS and column + size <= COLUMNS:
        first = sprite.code - sprite.code % 4 if size == 2 else sprite.code
        for part in range(size * size):  # the quarters go down, then across
            yield (row + part % size) * COLUMNS + column + part // size, first + part


def _passes_for_character(sprite: Sprite, code: int, beneath: int, look: Look) -> bool:
    cell = look.cell(code)
    return cell.ink == sprite.colour and cell.paper == plain_colour(look.cell(beneath))
