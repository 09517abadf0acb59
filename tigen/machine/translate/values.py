"""What the translator knows of a value and of the console's stacks, and the charges that depend on values."""

from __future__ import annotations

from typing import NamedTuple

from tigen.machine import memory
from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import between
from tigen.machine.numbers.values import digits
from tigen.machine.runtime import functions
from tigen.machine.translate.writer import BlockWriter

DEEPEST = 23
"""Levels of the stack on which the console keeps track of an expression."""

ARGUMENT, CALLER_LEVELS = "x", "levels"
"""The locals of a DEF: its argument, and the nesting at which it was called."""

TRUTH = (-1, 0)
Span = tuple[int, int]


class Value(NamedTuple):
    """`code` has no effects, so it can be used late, twice or not at all.

    `span` bounds a value that is sure to be an int. `test` is a quicker way to tell whether it is not zero.
    `length` is set for a temporary string, which takes memory of its own: a number, or the code for one.
    """

    code: str
    string: bool = False
    span: Span | None = None
    test: str | None = None
    length: int | str | None = None

    @property
    def constant(self) -> int | None:
        return self.span[0] if self.span and self.span[0] == self.span[1] else None

    def within(self, low: int, high: int) -> bool:
        return self.span is not None and low <= self.span[0] and self.span[1] <= high


def constant(number: int) -> Value:
    return Value(f"({number})" if number < 0 else str(number), span=(number, number))


class StackLoad(NamedTuple):
    """Levels of nesting in use, bytes of memory held, and the code for the lengths of further strings held."""

    levels: int = 0
    size: int = 0
    lengths: tuple[str, ...] = ()

    def nested(self, levels: int) -> StackLoad:
        return StackLoad(self.levels + levels, self.size, self.lengths)

    def holding(self, length: int | str | None) -> StackLoad:
        """With a temporary string of this length alive, if there is one."""
        if length is None:
            return self
        if isinstance(length, int):
            return StackLoad(self.levels, self.size + memory.STRING_HEADER + length, self.lengths)
        return StackLoad(self.levels, self.size + memory.STRING_HEADER, (*self.lengths, length))


IDLE = StackLoad()


def push(w: BlockWriter, load: StackLoad, length: int | str | None = None) -> StackLoad:
    """Put an entry on the value stack, perhaps for a temporary string."""
    levels, size, lengths = load.holding(length)
    w.require(memory.STACK_RESERVE + size + memory.ENTRY, lengths)
    return StackLoad(levels, size + memory.ENTRY, lengths)


def check_depth(w: BlockWriter, load: StackLoad) -> None:
    if load.levels > DEEPEST:
        w.fail(Cause.TOO_DEEP)
    if w.definition is not None and load.levels > w.deepest:
        w.deepest = load.levels
        with w.branch(f"if {CALLER_LEVELS} > {DEEPEST - load.levels}:"):
            w.fail(Cause.TOO_DEEP)


def new_string(w: BlockWriter, code: str, load: StackLoad, length: int | None = None) -> Value:
    """A temporary string, for which there must be room."""
    value = Value(code, string=True, length=f"len({code})" if length is None else length)
    _, size, lengths = load.holding(value.length)
    w.require(memory.STRING_RESERVE + size, lengths)
    w.emit(f"m.heap = heap = m.heap - ({value.length} + {memory.STRING_HEADER})")
    w.emit(f"if heap < 0: {w.call(functions.collect_garbage, 'm')}")
    return value


def as_whole(
    w: BlockWriter, value: Value, low: int, high: int, cause: Cause = Cause.BAD_VALUE, origin: int = 0, step: int = 1
) -> Value:
    """The value rounded and checked, as `origin + step * value`."""
    span = (origin + step * low, origin + step * high)
    if not value.within(low, high):
        return Value(w.keep(f"{w.name(between(low, high, cause, origin, step))}[{value.code}]"), span=span)
    if value.constant is not None:
        return constant(origin + step * value.constant)
    return value if (origin, step) == (0, 1) else Value(f"({origin} + {step} * {value.code})", span=span)


def total(parts: list[Value]) -> str:
    """The code for the sum of some whole values."""
    known = sum(part.constant for part in parts if part.constant is not None)
    terms = [part.code for part in parts if part.constant is None]
    return " + ".join([*terms, str(known)] if known or not terms else terms)


# Work whose length depends on values. What does not is priced by `pricing`.


def charge_unless_zero(w: BlockWriter, value: Value, ticks: int) -> None:
    """Several of the console's routines have a short way for zero."""
    if value.constant is not None:
        w.owed += ticks * bool(value.constant)
    elif ticks:
        w.emit(f"if {value.code}: m.ticks += {ticks}")


def charge_division(w: BlockWriter, left: Value, right: Value, *, guess: bool = False) -> None:
    """`guess` takes a divisor that is not constant to be short, to spare a look at it."""
    rates = w.rates
    if right.constant is not None or guess:
        charge_unless_zero(w, left, rates.divide_nonzero + digits(right.constant or 1) * rates.divide_digit)
    else:
        length = w.call(digits, right.code)
        w.emit(f"if {left.code}: m.ticks += {rates.divide_nonzero} + {length} * {rates.divide_digit}")


def charge_comparison(w: BlockWriter, left: Value, right: Value) -> None:
    """Strings that differ mostly do so at once, so only equal ones are charged for their length."""
    if not any(isinstance(side.length, int) and side.length <= 1 for side in (left, right)):
        w.emit(f"if {left.code} == {right.code}: m.ticks += len({left.code}) * {w.rates.compare_byte}")


def charge_copy(w: BlockWriter, value: Value) -> None:
    if isinstance(value.length, int):
        w.owed += value.length * w.rates.string_byte
    else:
        w.emit(f"m.ticks += len({value.code}) * {w.rates.string_byte}")
