"""What the runtime's modules may use, besides plain Python. docs/native.md describes the language.

These are declarations, for mypy and for `frontend.py`, which compiles each use into instructions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

Num = int
"""A BASIC number: itself if it is whole and from `SMALLEST_WHOLE` up, and otherwise a box."""
Str = int
"""The address of a string's length byte in data memory, or 0 for the empty string."""
Fast = int
"""Marks a module's variable as one to keep in the scratchpad."""

SMALLEST_WHOLE = -16384
BOX_TAG = 0x8000
"""A box is `BOX_TAG + address // 4`, so `box << 2` is the address of its eight bytes."""
BOXES = 16
DATA_START = 0x900
"""Where a bare console's data memory starts, in video RAM."""

Routine = TypeVar("Routine", bound=Callable[..., Any])


class Settings:
    """Facts about the program that is being compiled. The flags are constants; the addresses come from the linker."""

    extended: bool
    ram32k: bool
    has_motion: bool
    has_subs: bool
    has_defs: bool
    traps: bool

    boxes: int
    strings: int
    strings_end: int
    heap: int
    heap_end: int
    stack: int
    stack_end: int


program = Settings()


class Memory:
    """One way to address memory. A byte is read as 0 to 255, and the low byte of a value is written."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __getitem__(self, address: int) -> int:
        raise NotImplementedError

    def __setitem__(self, address: int, value: int) -> None:
        raise NotImplementedError


word, byte, vram = Memory("word"), Memory("byte"), Memory("vram")
data_word, data_byte = Memory("data_word"), Memory("data_byte")


@dataclass(frozen=True, eq=False)
class Area:
    """Bytes that the linker places: in "scratch", in "data", or in "rom", where `width` is the size of an entry."""

    space: str
    content: bytes
    width: int = 1


def scratch_area(size: int) -> Any:
    """The address of so many bytes of the scratchpad, for as long as the program runs."""
    return Area("scratch", bytes(size))


def data_area(content: int | bytes) -> Any:
    """The address, a multiple of 4, of these bytes in data memory, or of so many zeros."""
    return Area("data", bytes(content))


def byte_table(values: Iterable[int]) -> Any:
    """Bytes in ROM. The name alone is their address."""
    return Area("rom", bytes(values))


def word_table(values: Iterable[int]) -> Any:
    return Area("rom", b"".join((value & 0xFFFF).to_bytes(2, "big") for value in values), width=2)


def resident(routine: Routine) -> Routine:
    """Always in its caller's bank: for what is small and busy, or is handed a table."""
    vars(routine)["placement"] = "resident"
    return routine


def cold(routine: Routine) -> Routine:
    """Seldom called, so never worth a second copy."""
    vars(routine)["placement"] = "cold"
    return routine


def inline(routine: Routine) -> Routine:
    """Compiled into each caller, where constant arguments are folded."""
    vars(routine)["placement"] = "inline"
    return routine


def asm(text: str) -> Any:
    """The whole body of a routine in assembly, with its own `RT`. Write `return asm(...)` if it has results."""
    raise NotImplementedError


def local_area(size: int) -> int:
    """The address of so many bytes in the routine's frame. They start with any value."""
    raise NotImplementedError


def current_line() -> int:
    raise NotImplementedError


def frame_due() -> bool:
    """Whether the video chip has finished a frame since its status was last read."""
    raise NotImplementedError


def below(left: int, right: int) -> bool:
    """`left < right`, unsigned. Addresses in the expansion are negative as signed words."""
    raise NotImplementedError


def shift_right(value: int, places: int) -> int:
    """`value >> places`, unsigned."""
    raise NotImplementedError


def swap_bytes(value: int) -> int:
    raise NotImplementedError


def long_multiply(left: int, right: int) -> tuple[int, int]:
    """The high and low words of the unsigned product."""
    raise NotImplementedError


def long_divide(high: int, low: int, divisor: int) -> tuple[int, int]:
    """The unsigned quotient and remainder. `high` must be below `divisor`."""
    raise NotImplementedError


def video_read_from(address: int) -> None:
    """Set the video address for `video_read`. On a bare console, any use of data memory moves it."""
    raise NotImplementedError


def video_write_to(address: int) -> None:
    raise NotImplementedError


def video_read() -> int:
    raise NotImplementedError


def video_write(value: int) -> None:
    raise NotImplementedError
