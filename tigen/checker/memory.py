"""Which consoles have the memory for a program."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.basic.subprograms import MACHINE_CODE
from tigen.machine.faults import Message, Unsupported
from tigen.machine.machine import Machine
from tigen.machine.memory import Memory, capacity
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

SPARE = 1_000_000
"""Memory that a trial run is lent, so that it can tell by how much a program is too large."""

_FREED_BY_ONE_FILE = 1_036  # CALL FILES(1) gives back two of the disk controller's three buffers
_TRIAL_SECONDS = 30.0  # after the pre-scan


@dataclass(frozen=True)
class Footprint:
    """Bytes of an unexpanded console. The peak includes the reserve that the console itself insists on."""

    dialect: Dialect
    program: int
    variables: int
    peak: int

    @classmethod
    def of(cls, memory: Memory, dialect: Dialect) -> Footprint:
        return cls(dialect, memory.program, memory.symbols, max(memory.peak, memory.program + memory.symbols))

    @property
    def free(self) -> int:
        """What is left at the peak on a bare console. It is negative if the program does not fit."""
        return capacity(Setup(self.dialect)) - self.peak

    @property
    def free_with_disk(self) -> int:
        return capacity(Setup(self.dialect, disk=True)) - self.peak

    @property
    def free_with_one_file(self) -> int:
        return self.free_with_disk + _FREED_BY_ONE_FILE

    def __str__(self) -> str:
        rest = self.peak - self.program - self.variables
        return (
            f"The program takes {self.program:,} bytes, variables {self.variables:,}, and stack and strings {rest:,}."
        )


def trial_run(program: Program, dialect: Dialect, *, ram32k: bool = False) -> Machine:
    """A machine with memory to spare, that has run the program until it first wants a key, or for half a minute.

    It has the memory expansion if asked, or if the program cannot do without.
    """
    translation = Translation(program, Setup(dialect, ram32k=ram32k, spare=SPARE))
    if needs_expansion(translation) and not ram32k:
        return trial_run(program, dialect, ram32k=True)
    machine = Machine(translation)
    with contextlib.suppress(Unsupported):
        machine.run(machine.seconds + _TRIAL_SECONDS)
    return machine


def needs_expansion(translation: Translation) -> bool:
    """Whether it is an Extended BASIC program that calls INIT, LOAD or LINK."""
    return translation.setup.dialect is Dialect.XB and not translation.prescan.called.isdisjoint(MACHINE_CODE)


def free_with_expansion(program: Program, *, disk: bool = True) -> int:
    """What Extended BASIC has left in the fuller of its two memories, with the 32K expansion."""
    memory = trial_run(program, Dialect.XB, ram32k=True).memory()
    video = capacity(Setup(Dialect.XB, disk=disk)) - memory.peak
    return min(video, (memory.expansion_free or 0) - SPARE)


def certain_error(machine: Machine) -> Message | None:
    """What stopped a trial run, unless a device that the trial lacks may be the cause."""
    error = machine.error
    return None if error is None or error.text.startswith("I/O ERROR") else error
