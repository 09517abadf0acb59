"""RND and RANDOMIZE. Each dialect has its own generator, and both draw on the console's 16-bit one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

from tigen.basic.dialect import Dialect
from tigen.machine.numbers import Value, to_bytes
from tigen.machine.numbers.values import LAST_DIGIT, from_decimal, join, split

POWER_ON_SEED = 0x3567
MULTIPLIER, INCREMENT = 28645, 31417
XB_MULTIPLIER, XB_INCREMENT, XB_FIRST_STATE = 14389820420821, 21132486540519, 335212624223

Chance = Fraction | Decimal | float | str
"""A number from 0 up to 1."""


def _step(seed: int) -> int:
    return (seed * MULTIPLIER + INCREMENT) & 0xFFFF


def last_digit(seed: int) -> int:
    """The number from 0 to 99 that the 16-bit generator gave on reaching this state."""
    return ((seed & 0xFF) << 8 | seed >> 8) % 100


class Generator(ABC):
    """`word` is the state of the console's 16-bit generator."""

    __slots__ = ("word",)

    def __init__(self, word: int = POWER_ON_SEED) -> None:
        self.word = word
        self.restart()

    @abstractmethod
    def next(self) -> Value:
        """RND."""

    @abstractmethod
    def seed(self, number: Value) -> None:
        """RANDOMIZE with a number."""

    @abstractmethod
    def randomize(self, frame: int) -> None:
        """RANDOMIZE alone, when the 60 Hz counter stands at `frame`."""

    @abstractmethod
    def restart(self) -> None:
        """What RUN does."""

    @abstractmethod
    def poll(self) -> None:
        """What each keyboard scan of the line editor does."""


@cache
def _draw(word: int) -> tuple[Value, int]:
    """TI BASIC's number from this state, and the state after it. Programs stay on a cycle of 9,348 of them."""
    scale = -1 - LAST_DIGIT
    word = _step(word)
    while not (mantissa := last_digit(word)):
        scale -= 1
        word = _step(word)
    for _ in range(LAST_DIGIT):
        word = _step(word)
        mantissa = mantissa * 100 + last_digit(word)
    return join(mantissa, scale), word


class ConsoleGenerator(Generator):
    """TI BASIC: seven base-100 digits from the 16-bit generator."""

    __slots__ = ()

    def next(self) -> Value:
        value, self.word = _draw(self.word)
        return value

    def seed(self, number: Value) -> None:
        self.word = int.from_bytes(to_bytes(number)[:2], "big")

    def randomize(self, frame: int) -> None:
        self.word = self.word & 0xFF00 | frame & 0xFF

    def restart(self) -> None:
        self.word = POWER_ON_SEED

    def poll(self) -> None:
        """TI BASIC's editor leaves the generator alone."""


class ExtendedGenerator(Generator):
    """Extended BASIC: a 14-digit congruential generator, which RANDOMIZE seeds from the 16-bit one."""

    __slots__ = ("state",)
    state: int

    def next(self) -> Value:
        self.state = state = (self.state * XB_MULTIPLIER + XB_INCREMENT) % 10**14
        return state / 1e14 if state else 0

    def seed(self, number: Value) -> None:
        # A negative seed's first digit is read as 256 less its size. From 200 up that spoils the next number to 0.
        first, rest = divmod(abs(split(number)[0]), 100**LAST_DIGIT)
        if number < 0:
            first = 256 - first
        self.state = first % 100 * 100**LAST_DIGIT + rest if first < 200 else XB_BEFORE_ZERO

    def randomize(self, frame: int) -> None:
        low, high = self._half(), self._half()
        self.state = high * 10**7 + low

    def _half(self) -> int:
        half = 1
        for _ in range(2):
            self.poll()
            half = half * 100 + last_digit(self.word) // 4
        return half

    def restart(self) -> None:
        self.state = XB_FIRST_STATE

    def poll(self) -> None:
        self.word = _step(self.word)


XB_BEFORE_ZERO = -XB_INCREMENT * pow(XB_MULTIPLIER, -1, 10**14) % 10**14


def generator(dialect: Dialect, word: int = POWER_ON_SEED) -> Generator:
    """The generator as RUN leaves it. Only Extended BASIC keeps the `word` that the editor had reached."""
    return ConsoleGenerator(word) if dialect is Dialect.TI else ExtendedGenerator(word)


@lru_cache(maxsize=1 << 14)
def _as_value(chance: Chance) -> Value:
    exact = Decimal(chance.numerator) / chance.denominator if isinstance(chance, Fraction) else Decimal(str(chance))
    return from_decimal(exact)


class Randomness:
    """Where RND's values come from: whoever drives the machine may put its own before the console's.

    RND takes from `forced`, else asks `source`, else the generator. Set `log` to a list to collect the values.
    """

    __slots__ = ("draws", "forced", "generator", "log", "source")

    def __init__(self, generator: Generator) -> None:
        self.generator = generator
        self.forced: deque[Value] = deque()
        self.source: Callable[[], Chance] | None = None
        self.log: list[Value] | None = None
        self.draws = 0

    def copy(self) -> Randomness:
        twin = Randomness(copy(self.generator))
        twin.forced += self.forced
        twin.source, twin.draws = self.source, self.draws
        twin.log = None if self.log is None else self.log[:]
        return twin

    def force(self, chances: Iterable[Chance]) -> None:
        self.forced.extend(map(_as_value, chances))

    def draw(self) -> Value:
        self.draws += 1
        if self.forced:
            value = self.forced.popleft()
        else:
            value = self.generator.next() if self.source is None else _as_value(self.source())
        if self.log is not None:
            self.log.append(value)
        return value
