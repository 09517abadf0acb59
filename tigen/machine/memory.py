"""The console's memory: what things take, and how much must stay free.

Video memory holds the program, its symbols, the value stack and the strings. The machine keeps two figures for it:
`free`, the least that has been to spare at any moment, and `slack`, how far the room now stands above that. So the
usual check is one comparison with `slack`, and only a new peak costs more.
"""

from __future__ import annotations

from typing import NamedTuple

from tigen.machine.setup import Setup

EXPANSION = 24_488
_TI_CAPACITY, _XB_CAPACITY = 14_600, 13_992
_DISK_BUFFERS = 2_088

ENTRY = 8
"""A value, a waiting target or a GOSUB, on the stack."""
SUB_FRAME = DEF_FRAME = 16

# What must be free after making a symbol, pushing an entry or making a string, and while calling a DEF.
SYMBOL_RESERVE, STACK_RESERVE, STRING_RESERVE, DEF_RESERVE = 65, 17, 66, 95
SERIES_RESERVE = (42, 50)
"""And for `^`, SQR, SIN and the like, in TI BASIC and in Extended BASIC."""
XB_RND_RESERVE = 49
ACCEPT_RESERVE = 95

STRING_HEADER = 4
STRING_SIZES = (0, *range(1 + STRING_HEADER, 256 + STRING_HEADER))
"""What a variable's string takes, by its length."""


class Memory(NamedTuple):
    """Bytes of video memory. `free` is what was to spare at the `peak`, which includes the console's reserve.

    With the expansion in use, the program is not part of the peak, and `expansion_free` is what it leaves there.
    """

    capacity: int
    program: int
    symbols: int
    peak: int
    free: int
    expansion_free: int | None = None


def capacity(setup: Setup) -> int:
    return (_XB_CAPACITY if setup.extended else _TI_CAPACITY) - setup.disk * _DISK_BUFFERS + setup.spare


def loop_frame(setup: Setup) -> int:
    return 32 if setup.extended else 24
