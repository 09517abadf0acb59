"""Work that takes the console a time which depends on the values, and is too long to charge for inline."""

from __future__ import annotations

from functools import lru_cache

from tigen.machine import memory, numbers
from tigen.machine.numbers import Value
from tigen.machine.runtime.state import MachineState


@lru_cache(maxsize=1024)
def digits(value: Value) -> int:
    """About how many of its seven base-100 digits the number uses."""
    return (len(repr(value).partition("e")[0].replace(".", "").strip("-0")) + 1) // 2


def multiply(m: MachineState, a: Value, b: Value) -> Value:
    """A product that is not of two small whole numbers. The console multiplies each digit by each."""
    m.ticks += digits(a) * digits(b) * m.translation.rates.multiply_digit
    return numbers.multiply(a, b, m.overflow)


def power(m: MachineState, a: Value, b: Value, literal: bool) -> Value:
    rates = m.translation.rates
    if type(b) is not int:
        m.ticks += rates.power_fraction
    elif b:
        m.ticks += rates.power_whole + (b.bit_length() + b.bit_count() - 1) * rates.power_step
    return numbers.power(a, b, m.overflow, literal)


def collect_garbage(m: MachineState) -> None:
    """New strings have used up the free memory, so the console moves the live ones together."""
    rates = m.translation.rates
    live = m.translation.string_count - m.values.count("")
    m.ticks += rates.collect + live * rates.collect_string
    m.heap = m.free + m.slack - memory.STRING_RESERVE
