"""Holding a program back to the time that BASIC would take. Time is owed in units, and paid in whole frames."""

from tigen.native.language import Fast, resident
from tigen.native.runtime import system

UNITS_PER_FRAME = 1024
_MOST_MADE_UP = 8  # frames

owed: Fast = 0
paid_until: int = 0


def begin() -> None:
    """A delay starts now, however long the statements before it took."""
    global paid_until
    paid_until = system.frames


@resident
def spend(units: int) -> None:
    global owed
    owed += units
    if owed >= UNITS_PER_FRAME:
        return _pay()
    return None


def _pay() -> None:
    """The program's own work counts towards what it owes. A long wait, as for a reply, is not made up for."""
    global owed, paid_until
    frames, owed = divmod(owed, UNITS_PER_FRAME)
    behind = system.frames - paid_until
    if not 0 <= behind <= _MOST_MADE_UP:
        behind = 0
    paid_until = system.frames - behind + frames
    if frames > behind:
        system.wait_frames(frames - behind)
