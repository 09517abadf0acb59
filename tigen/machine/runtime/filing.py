"""What joins the file statements to the rest of the machine."""

from __future__ import annotations

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause
from tigen.machine.files.statements import Clauses
from tigen.machine.runtime.printing import Output, Printer
from tigen.machine.runtime.state import MachineState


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
    return m.files.begin_print(number, record, using) if number else Printer(m)
