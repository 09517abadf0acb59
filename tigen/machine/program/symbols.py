"""What the pre-scan makes of each name. All values live in one flat list, so a symbol is mostly an index into it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import prod

from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import CheckedRange, between


@dataclass(frozen=True)
class Scalar:
    slot: int
    dimensions = 0


@dataclass(frozen=True)
class Array:
    """Its elements lie from `slot` on, with the last subscript varying fastest."""

    slot: int
    base: int
    bounds: tuple[int, ...]

    @property
    def dimensions(self) -> int:
        return len(self.bounds)

    @property
    def size(self) -> int:
        return prod(bound + 1 - self.base for bound in self.bounds)

    @cached_property
    def subscripts(self) -> tuple[CheckedRange, ...]:
        """One range a dimension. What they make of an element's subscripts adds up to its slot."""
        ranges, step, start = [], 1, self.slot
        for bound in reversed(self.bounds):
            ranges.append(between(self.base, bound, Cause.BAD_SUBSCRIPT, start - step * self.base, step))
            step, start = step * (bound + 1 - self.base), 0
        return tuple(reversed(ranges))


@dataclass(frozen=True)
class ScalarParameter:
    """Its slot holds the slot of the argument. The next slot takes an argument that is passed by value."""

    slot: int
    dimensions = 0


@dataclass(frozen=True)
class ArrayParameter:
    """Its slot holds the Array that was passed."""

    slot: int
    dimensions: int


@dataclass(frozen=True)
class DefFunction:
    """A DEF, whose body is translated at `address`."""

    address: int
    parameter: str | None

    @property
    def dimensions(self) -> int:
        return int(self.parameter is not None)


Symbol = Scalar | Array | ScalarParameter | ArrayParameter | DefFunction


@dataclass
class Scope:
    """The main program, or a SUB with the address of its header. `symbols` are in order of first mention."""

    name: str = ""
    header: int = 0
    parameters: list[str] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)

    def signature(self) -> object:
        return self.name, self.header, tuple(self.parameters), tuple(self.symbols.items())
