"""Holding a program back to the time that BASIC would take. Time is owed in units, and paid in whole frames."""

from tigen.native.language import Fast, resident
from tigen.native.runtime import system

UNITS_PER_FRAME = 1024

owed: Fast = 0
paid_until: int = 0


@resident
def delay(units: int) -> None:
    """For a statement of a delay loop, whose own work is small."""
    global owed
    owed += units
    if owed >= UNITS_PER_FRAME:
        return _pay(0)
    return None


@resident
def spend(units: int) -> None:
    """For any statement. The frames that the program's own work has taken count towards what it owes."""
    global owed
    owed += units
    if owed >= UNITS_PER_FRAME:
        return _pay(1)
    return None


def _pay(counts_work: int) -> None:
    global owed, paid_until
    frames, owed = divmod(owed, UNITS_PER_FRAME)
    if counts_work:
        frames -= (system.frames - paid_until) & 0x7FFF
    if frames > 0:
        system.wait_frames(frames)
    paid_until = system.frames
