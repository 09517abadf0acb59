"""What joins the file statements to the rest of the machine."""

from __future__ import annotations

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause
from tigen.machine.files.records import FileError
from tigen.machine.files.statements import Clauses
from tigen.machine.numbers import Value
from tigen.machine.runtime.printing import Output, Printer
from tigen.machine.runtime.state import MachineState

_CAUSES = {
    "BAD VALUE": Cause.BAD_VALUE,
    "FILE ERROR": Cause.FILE,
    "INCORRECT STATEMENT": Cause.SYNTAX,
    "INPUT ERROR": Cause.INPUT,
    "SYNTAX ERROR": Cause.SYNTAX,
}


def as_basic_error(fault: FileError) -> BasicError:
    if fault.message in _CAUSES:
        return BasicError(_CAUSES[fault.message])
    return BasicError(Cause.DEVICE, fault.message.rpartition(" ")[2], fault.number, fault.absent)


def open_file(m: MachineState, number: int, path: str, clauses: Clauses) -> None:
    m.files.open(number, path, clauses)
    m.claim(m.files.open_files[number].memory, memory.SYMBOL_RESERVE)


def close_file(m: MachineState, number: int, delete: bool) -> None:
    if number in m.files.open_files:
        m.slack += m.files.open_files[number].memory
    m.files.close(number, delete)


def output(m: MachineState, number: int, record: int | None, using: bool) -> Output:
    """File 0 is the screen."""
    if not number and record is not None:
        raise BasicError(Cause.SYNTAX)
    if not number:
        return Printer(m)
    m.files.begin_print(number, record, using)
    return _FileOutput(m, number)


class _FileOutput:
    def __init__(self, m: MachineState, number: int) -> None:
        self._files, self._number = m.files, number

    def room(self) -> int:
        file = self._files.open_files[self._number]
        return file.length - file.column

    def text(self, text: str) -> None:
        self._files.print_value(self._number, text)

    def number(self, number: Value) -> None:
        self._files.print_value(self._number, number)

    def comma(self) -> None:
        self._files.print_separator(self._number, ",")

    def colon(self) -> None:
        self._files.print_separator(self._number, ":")

    def tab(self, column: int) -> None:
        self._files.print_tab(self._number, column)

    def end(self, pending: bool) -> None:
        self._files.end_print(self._number, pending)
