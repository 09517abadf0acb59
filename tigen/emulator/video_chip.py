"""The TMS9918A's memory and registers, read back as the interpreter's `Video`."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations

from tigen.machine import font
from tigen.machine.collisions import touching
from tigen.machine.video import CELLS, CURSOR, Sprite, Video

VIDEO_RAM = 0x4000
OFFSET = 96
"""Both BASICs, and tigen's cartridges, store a character as its code plus this."""
SPRITES = 28
PARKED_ROW, END_OF_SPRITES = 0xC0, 0xD0
DISPLAY_ON, INTERRUPT_ON = 0x40, 0x20
"""Bits of register 1."""

CODES = bytes((byte - OFFSET) % 256 for byte in range(256))
"""Translates stored bytes to character codes."""

_DEFINABLE = range(CURSOR, 256 - OFFSET)
_COLOUR_PAIRS = [((byte >> 4) + 1, (byte & 15) + 1) for byte in range(256)]


def names_start(registers: bytearray) -> int:
    return (registers[2] & 0x0F) * 0x400


def patterns_start(registers: bytearray) -> int:
    return (registers[4] & 7) * 0x800


def shown(ram: bytearray, registers: bytearray, defined: frozenset[int] = frozenset()) -> Video:
    """A pattern counts as the program's own if it is not the font's, or if its code is among `defined`."""
    backdrop = (registers[7] & 15) + 1
    if not registers[1] & DISPLAY_ON:
        return Video(screen_colour=backdrop)
    names, colours, sprites = names_start(registers), registers[3] * 0x40, (registers[5] & 0x7F) * 0x80
    patterns = patterns_start(registers) + 8 * (_DEFINABLE.start + OFFSET)
    first_set = colours + OFFSET // 8
    return Video(
        ram[names : names + CELLS].translate(CODES),
        _patterns(bytes(ram[patterns : patterns + 8 * len(_DEFINABLE)]), defined).copy(),
        [_COLOUR_PAIRS[byte] for byte in ram[first_set : colours + 32] + ram[colours:first_set]],
        backdrop,
        _sprites(bytes(ram[sprites : sprites + 4 * SPRITES])).copy(),
        (registers[1] & 3) + 1,
    )


@lru_cache(maxsize=256)
def _patterns(table: bytes, defined: frozenset[int]) -> dict[int, bytes]:
    every = ((code, table[8 * index : 8 * index + 8]) for index, code in enumerate(_DEFINABLE))
    return {code: pattern for code, pattern in every if code in defined or pattern != font.pattern(code)}


@lru_cache(maxsize=256)
def _sprites(table: bytes) -> dict[int, Sprite]:
    entries = enumerate((table[start : start + 4] for start in range(0, len(table), 4)), 1)
    return {
        number: Sprite(CODES[name], (colour & 15) + 1, (y + 1) % 256 + 1, x + 1)
        for number, (y, x, name, colour) in entries
        if (y, x) != (PARKED_ROW, 0)
    }


def collides(ram: bytearray, registers: bytearray) -> bool:
    """Whether two sprites light one pixel."""
    start = (registers[5] & 0x7F) * 0x80
    sprites = _sprites(bytes(ram[start : start + 4 * SPRITES])).values()
    near = any(
        (first.row - second.row + 31) % 256 < 63 and abs(first.column - second.column) < 32
        for first, second in combinations(sprites, 2)
    )
    return near and touching(shown(ram, registers))
