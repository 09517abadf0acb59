"""Functions, operators and calls of DEFs, where the work is too long to do and to charge for inline."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import memory, numbers
from tigen.machine.clock.costs import Rates
from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value
from tigen.machine.numbers.functions import ArithmeticEffort, with_effort
from tigen.machine.numbers.values import digits
from tigen.machine.runtime import messages
from tigen.machine.runtime.state import MachineState

_SIGNED = {code: code ^ 0x80 for code in range(256)}
_OVERTIME_SECONDS = 600

_FROZEN_PERCENT = 92  # of their time, SIN and the like keep the interrupt that moves sprites switched off


class Overtime(Exception):
    """One statement has run far past the time limit, as DEFs that each call others several times can."""


def signed(text: str) -> str:
    """A key that orders strings as the console does, with the codes from 128 first."""
    return text.translate(_SIGNED)


def truncated(m: MachineState, text: str) -> str:
    if m.translation.setup.extended:
        messages.warn(m, Cause.TRUNCATED)
    return text[:LONGEST_STRING]


def repeated(m: MachineState, text: str, count: int) -> str:
    copies = min(count, LONGEST_STRING + 1)
    m.ticks += min(copies, LONGEST_STRING // (len(text) or 1) + 1) * m.translation.rates.rpt_copy
    result = text * copies
    return result if len(result) <= LONGEST_STRING else truncated(m, result)


def position(m: MachineState, text: str, wanted: str, start: int) -> int:
    translation = m.translation
    first = start - 1
    if first > LONGEST_STRING and translation.setup.extended:
        return first & ~0xFF  # it clears only the low byte of its result
    found = text.find(wanted, first) if first < len(text) else -1
    m.ticks += max((len(text) if found < 0 else found) - first, 0) * translation.rates.pos_byte
    return found + 1


def first_code(text: str) -> int:
    if not text:
        raise BasicError(Cause.BAD_ARGUMENT)
    return ord(text[0])


def value_of(m: MachineState, text: str) -> numbers.Value:
    m.ticks += len(text) * m.translation.rates.val_byte
    if (value := numbers.parse(text, m.overflow)) is None:
        raise BasicError(Cause.BAD_ARGUMENT)
    return value


def call(m: MachineState, address: int, held: int, levels: int, *argument: Any) -> Any:
    """Evaluate the DEF at `address`, while the calling expression holds so many bytes and levels."""
    caller, callers = m.at, m.open_defs
    held += memory.DEF_FRAME
    m.at, m.open_defs = address, (*callers, (caller, held))
    m.slack -= held
    m.demand(memory.DEF_RESERVE - memory.DEF_FRAME)
    # A DEF has no way to stop calling itself, so the console's stack is sure to overflow.
    if caller == address:
        raise BasicError(Cause.TOO_DEEP)
    if callers and m.ticks > m.deadline + _OVERTIME_SECONDS * m.translation.rates.second:
        raise Overtime
    result = m.translation.blocks[address](m, m.values, levels, *argument)
    m.at, m.open_defs = caller, callers
    m.slack += held
    return result


# Work that takes the console a time which depends on the values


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
