"""What is known of a number: its bounds, and whether it is whole. Each operation allows for the console's rounding."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from tigen.native.language import SMALLEST_WHOLE

LARGEST_WHOLE = 32767
_EXACT, _ROUNDING, _HUGE = 1e13, 1e-11, 1e120
_CEILINGS = (0, 255, 8191, LARGEST_WHOLE, math.inf)
_FLOORS = (1, 0, -255, -8192, SMALLEST_WHOLE, -math.inf)


class Interval(NamedTuple):
    low: float
    high: float
    whole: bool

    @property
    def is_word(self) -> bool:
        """Whether every such number is its own word, and never a box."""
        return self.whole and self.low >= SMALLEST_WHOLE and self.high <= LARGEST_WHOLE

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def size(self) -> float:
        return max(abs(self.low), abs(self.high))

    def within(self, low: float, high: float) -> bool:
        return self.whole and low <= self.low and self.high <= high

    def join(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high), self.whole and other.whole)

    def meet(self, other: Interval) -> Interval:
        return between(max(self.low, other.low), min(self.high, other.high), self.whole or other.whole)

    def widened(self, grown: Interval, hints: Iterable[float]) -> Interval:
        """Move each bound that has grown on to the next likely one, so that the analysis of a loop comes to an end."""
        low = self.low if grown.low == self.low else max(each for each in (*hints, *_FLOORS) if each <= grown.low)
        high = self.high if grown.high == self.high else min(x for x in (*hints, *_CEILINGS) if x >= grown.high)
        return between(low, high, grown.whole)


def between(low: float, high: float, whole: bool = True) -> Interval:
    if whole:
        return Interval(_rounded(low, up=True), _rounded(high, up=False), True)
    return Interval(low, high, low == high and abs(low) < _EXACT and low == int(low))


def _rounded(bound: float, up: bool) -> float:
    return bound if abs(bound) >= _EXACT else math.ceil(bound) if up else math.floor(bound)


def exactly(number: float) -> Interval:
    return Interval(number, number, number == int(number))


ANY, ZERO, TRUTH = Interval(-math.inf, math.inf, False), exactly(0), between(-1, 0)
WORD, BYTE = between(-32768, LARGEST_WHOLE), between(0, 255)


def _outward(low: float, high: float, whole: bool, low_scale: float, high_scale: float) -> Interval:
    """Bounds for a result that was worked out to 13 digits from numbers of these sizes."""
    if not (whole and low_scale < _EXACT):
        low = low - low_scale * _ROUNDING if low_scale < _HUGE else 0 if 0 <= low < math.inf else -math.inf
    if not (whole and high_scale < _EXACT):
        high = high + high_scale * _ROUNDING if high_scale < _HUGE else 0 if -math.inf < high <= 0 else math.inf
    return between(low, high, whole)


def add(a: Interval, b: Interval) -> Interval:
    sizes = max(abs(a.low), abs(b.low)), max(abs(a.high), abs(b.high))
    return _outward(a.low + b.low, a.high + b.high, a.whole and b.whole, *sizes)


def negate(a: Interval) -> Interval:
    return Interval(-a.high, -a.low, a.whole)


def _of_corners(corners: list[float], whole: bool) -> Interval:
    low, high = min(corners), max(corners)
    found = _outward(low, high, whole, abs(low), abs(high))
    # A result that is too small for the console becomes 0.
    return between(0 if 0 < found.low < 1e-120 else found.low, 0 if -1e-120 < found.high < 0 else found.high, whole)


def multiply(a: Interval, b: Interval) -> Interval:
    return _of_corners([x * y if x and y else 0 for x in a[:2] for y in b[:2]], a.whole and b.whole)


def divide(a: Interval, b: Interval) -> Interval:
    if b.low <= 0 <= b.high:
        return ANY
    return _of_corners([x * math.copysign(1, y) if math.isinf(x) else x / y for x in a[:2] for y in b[:2]], False)


def floor(a: Interval) -> Interval:
    return Interval(_rounded(a.low, up=False), _rounded(a.high, up=False), True)


def nearest(a: Interval) -> Interval:
    return a if a.whole else floor(Interval(a.low + 0.49, a.high + 0.51, False))


def absolute(a: Interval) -> Interval:
    return Interval(max(a.low, -a.high, 0), a.size, a.whole)


def logic(operator: str, a: Interval, b: Interval) -> Interval:
    """AND, OR or XOR of two words."""
    if operator == "AND" and max(a.low, b.low) >= 0:
        return between(0, min(each.high for each in (a, b) if each.low >= 0))
    top = 1 << max(int(bound if bound >= 0 else ~int(bound)).bit_length() for bound in (*a[:2], *b[:2]))
    return between(0 if min(a.low, b.low) >= 0 else -top, top - 1)


def satisfying(relation: str, a: Interval, b: Interval) -> Interval:
    """The part of `a` that can stand in this relation to some number of `b`. It may be empty."""
    if relation == "==":
        return a.meet(b)
    if relation == "!=":
        if b.low != b.high:
            return a
        if a.low == a.high == b.low:
            return Interval(1, 0, True)
        trims = a.whole and abs(b.low) < _EXACT
        return Interval(a.low + (a.low == b.low), a.high - (a.high == b.low), True) if trims else a
    if relation[0] == ">":
        return negate(satisfying("<" + relation[1:], negate(a), negate(b)))
    if relation == "<" and a.low >= b.high:
        return Interval(1, 0, True)
    strict = relation == "<" and a.whole and abs(b.high) < _EXACT
    return a.meet(Interval(-math.inf, math.ceil(b.high) - 1 if strict else b.high, False))
