"""Whole-number arguments, which the console rounds and then checks."""

from __future__ import annotations

from functools import cache

from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value, nearest

LARGEST_WHOLE = 32_767
_MOST_FRACTIONS = 2048


class CheckedRange(dict[Value, int]):
    """Maps a number from `low` to `high` to `origin + step * number`, and raises `cause` for any other.

    It remembers its answers, so that rounding, checking and scaling cost translated code one look-up.
    """

    __slots__ = ("cause", "high", "low", "origin", "step")

    def __init__(self, low: int, high: int, cause: Cause, origin: int, step: int) -> None:
        self.low, self.high, self.cause, self.origin, self.step = low, high, cause, origin, step

    def __missing__(self, number: Value) -> int:
        whole = nearest(number)
        if not self.low <= whole <= self.high:
            raise BasicError(self.cause)
        result = self[whole] = self.origin + self.step * whole
        if len(self) < _MOST_FRACTIONS:
            self[number] = result
        return result


@cache
def between(low: int, high: int, cause: Cause = Cause.BAD_VALUE, origin: int = 0, step: int = 1) -> CheckedRange:
    return CheckedRange(low, high, cause, origin, step)
