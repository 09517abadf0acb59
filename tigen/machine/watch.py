"""Places in a program, and the records of what it drew and sounded.

Inside the interpreter a place is an *address*: one int that holds the scope whose variables are visible, the line
number, and the offset of the statement in the line. It means the same in any program that has such a line.
"""

from functools import cache
from typing import NamedTuple

RESUME = 1 << 24
"""Marks the second half of a statement that can wait for keys, and the body of a DEF."""

END = -1
"""The address after the last line."""

TONE_CLOCK = 111_860.8
"""The sound chip plays a tone of this many hertz, divided by a whole number."""

_SCOPE_SHIFT = 25


class Site(NamedTuple):
    """A statement: its line number, and the offset of its first token."""

    line: int
    at: int


class Write(NamedTuple):
    """`codes` went into consecutive cells of the screen, from `start`."""

    seconds: float
    site: Site
    start: int
    codes: bytes


Voice = tuple[int, int]


class Sound(NamedTuple):
    """Tones are (hertz, volume) and the noise is (-1 to -8, volume). Volume 0 is loudest."""

    start: float
    seconds: float
    tones: tuple[Voice, ...]
    noise: Voice | None = None


def address_of(line: int, at: int = 0, scope: int = 0) -> int:
    return scope << _SCOPE_SHIFT | line << 8 | at


def line_of(address: int) -> int:
    return address >> 8 & 0xFFFF


def scope_of(address: int) -> int:
    return address >> _SCOPE_SHIFT


@cache
def site_of(address: int) -> Site:
    return Site(line_of(address), address & 0xFF)
