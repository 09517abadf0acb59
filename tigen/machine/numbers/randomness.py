"""Where RND's values come from: whoever drives the machine may put its own before the console's."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from tigen.machine import numbers
from tigen.machine.numbers.rnd import Generator

Chance = Fraction | Decimal | float | str
"""A number from 0 up to 1."""


@lru_cache(maxsize=1 << 14)
def _as_value(chance: Chance) -> numbers.Value:
    exact = Decimal(chance.numerator) / chance.denominator if isinstance(chance, Fraction) else Decimal(str(chance))
    return numbers.from_decimal(exact, numbers.ignore)


class Randomness:
    """RND takes from `forced`, else asks `source`, else the generator. Set `log` to a list to collect the values."""

    __slots__ = ("draws", "forced", "generator", "log", "source")

    def __init__(self, generator: Generator) -> None:
        self.generator = generator
        self.forced: deque[numbers.Value] = deque()
        self.source: Callable[[], Chance] | None = None
        self.log: list[numbers.Value] | None = None
        self.draws = 0

    def copy(self) -> Randomness:
        twin = Randomness(self.generator.copy())
        twin.forced += self.forced
        twin.source, twin.draws = self.source, self.draws
        twin.log = None if self.log is None else self.log[:]
        return twin

    def force(self, chances: Iterable[Chance]) -> None:
        self.forced.extend(map(_as_value, chances))

    def draw(self) -> numbers.Value:
        self.draws += 1
        if self.forced:
            value = self.forced.popleft()
        else:
            value = self.generator.next() if self.source is None else _as_value(self.source())
        if self.log is not None:
            self.log.append(value)
        return value
