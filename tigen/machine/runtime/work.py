"""Work that takes the console a time which depends on the values, and is too long to charge for inline."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from tigen.machine import memory, numbers
from tigen.machine.clock.costs import Rates
from tigen.machine.numbers import Value
from tigen.machine.numbers.functions import ArithmeticEffort, with_effort
from tigen.machine.numbers.values import digits
from tigen.machine.runtime.state import MachineState

_FROZEN_PERCENT = 92  # of their time, SIN and the like keep the interrupt that moves sprites switched off


def multiply(m: MachineState, a: Value, b: Value) -> Value:
    """A product that is not of two small whole numbers. The console multiplies each digit by each."""
    m.ticks += digits(a) * digits(b) * m.translation.rates.multiply_digit
    return numbers.multiply(a, b, m.overflow)


def power(m: MachineState, a: Value, b: Value, literal: bool) -> Value:
    rates = m.translation.rates
    if type(b) is not int:
        result, effort = with_effort(numbers.power, a, b, m.overflow, literal)
        m.ticks += rates.power_fraction + effort_ticks(rates, effort)
        return result
    if b:
        m.ticks += rates.power_whole + (b.bit_length() + b.bit_count() - 1) * rates.power_step
    return numbers.power(a, b, m.overflow, literal)


def series(m: MachineState, function: Callable[..., Value], argument: Value) -> Value:
    """ATN, COS, EXP, LOG, SIN, SQR or TAN."""
    can_overflow = function in (numbers.exp, numbers.tan)
    result, effort = with_effort(function, argument, m.overflow) if can_overflow else _remembered(function, argument)
    ticks = effort_ticks(m.translation.rates, effort)
    m.ticks += ticks
    if m.translation.setup.extended:
        m.frozen += (m.translation.rates.ticks[function.__name__] + ticks) * _FROZEN_PERCENT // 100
    return result


_remembered = lru_cache(maxsize=1 << 14)(with_effort)


def effort_ticks(rates: Rates, effort: ArithmeticEffort) -> int:
    multiplying, dividing = effort.digit_pairs * rates.series_digit, effort.divisor_digits * rates.series_divisor
    return effort.steps * rates.series_step + multiplying + dividing


def collect_garbage(m: MachineState) -> None:
    """New strings have used up the free memory, so the console moves the live ones together."""
    rates = m.translation.rates
    live = m.translation.string_count - m.values.count("")
    m.ticks += rates.collect + live * rates.collect_string
    m.heap = m.free + m.slack - memory.STRING_RESERVE
