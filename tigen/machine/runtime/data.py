"""READ and RESTORE."""

from __future__ import annotations

from bisect import bisect_left

from tigen.basic.syntax import DataItem
from tigen.machine import memory, numbers
from tigen.machine.faults import BasicError, Cause
from tigen.machine.runtime.state import MachineState


def restore(m: MachineState, line: int) -> None:
    if line > m.translation.numbers[-1]:
        raise BasicError(Cause.NO_DATA)
    m.data_index = m.translation.data_from(line)
    _seek_data(m, bisect_left(m.translation.numbers, line))


def _seek_data(m: MachineState, start: int) -> None:
    """Charge for finding the next item, from the line with this index. The console does so before it is wanted."""
    translation = m.translation
    lines = translation.data[1]
    found = lines[m.data_index] if m.data_index < len(lines) else len(translation.numbers)
    m.ticks += (found - start) * translation.rates.data_line_passed


def _next_item(m: MachineState) -> DataItem:
    (items, lines), index, rates = m.translation.data, m.data_index, m.translation.rates
    if index >= len(items) or (item := items[index]) is None:
        raise BasicError(Cause.NO_DATA)
    m.data_index += 1
    m.ticks += len(item.text) * rates.read_byte
    _seek_data(m, lines[index])
    return item


def read_string(m: MachineState) -> str:
    return _next_item(m).text


def read_number(m: MachineState) -> numbers.Value:
    item = _next_item(m)
    if item.quoted or not item.text:
        raise BasicError(Cause.BAD_DATA)
    m.demand(memory.STRING_RESERVE + memory.ENTRY + memory.STRING_HEADER + len(item.text) + 1)
    if (value := numbers.parse(item.text, m.overflow)) is None:
        raise BasicError(Cause.NO_DATA)
    return value
