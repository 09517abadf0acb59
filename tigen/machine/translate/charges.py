"""Code that charges for work whose length depends on values. What does not is priced by `pricing`."""

from __future__ import annotations

from tigen.machine.numbers.values import digits
from tigen.machine.translate.values import Value
from tigen.machine.translate.writer import Writer


def unless_zero(w: Writer, value: Value, ticks: int) -> None:
    """Several of the console's routines have a short way for zero."""
    if value.constant is not None:
        w.owed += ticks * bool(value.constant)
    elif ticks:
        w.emit(f"if {value.code}: m.ticks += {ticks}")


def division(w: Writer, left: Value, right: Value, *, guess: bool = False) -> None:
    """`guess` takes a divisor that is not constant to be short, to spare a look at it."""
    rates = w.rates
    if right.constant is not None or guess:
        unless_zero(w, left, rates.divide_nonzero + digits(right.constant or 1) * rates.divide_digit)
    else:
        length = w.call(digits, right.code)
        w.emit(f"if {left.code}: m.ticks += {rates.divide_nonzero} + {length} * {rates.divide_digit}")


def comparison(w: Writer, left: Value, right: Value) -> None:
    """Strings that differ mostly do so at once, so only equal ones are charged for their length."""
    if not any(isinstance(side.length, int) and side.length <= 1 for side in (left, right)):
        w.emit(f"if {left.code} == {right.code}: m.ticks += len({left.code}) * {w.rates.compare_byte}")
