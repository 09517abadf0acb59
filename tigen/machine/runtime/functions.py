"""The string functions, and calls of DEFs."""

from __future__ import annotations

from typing import Any

from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import memory, numbers
from tigen.machine.faults import BasicError, Cause
from tigen.machine.runtime import messages
from tigen.machine.runtime.state import MachineState

_SIGNED = {code: code ^ 0x80 for code in range(256)}
_OVERTIME_SECONDS = 600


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
