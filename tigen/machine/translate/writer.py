"""A block's source, together with where in the program its translation stands."""

from __future__ import annotations

from typing import NoReturn

from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.setup import Watch
from tigen.machine.translate.source import BlockSource
from tigen.machine.watch import RESUME, address_of, scope_of, site_of


class Writer(BlockSource):
    """`address` is the statement being translated, and `following` the one that comes next if it does not jump."""

    def __init__(self, translation: LoadedProgram, entry: int) -> None:
        super().__init__()
        self.translation, self.entry = translation, entry
        self.setup, self.rates, self.scope = translation.setup, translation.rates, scope_of(entry)
        self.extended = self.setup.extended
        self.symbols = translation.prescan.scopes[self.scope].symbols
        self.pricer = translation.pricer(self.scope)
        self.logs_writes = Watch.WRITES in translation.watch
        self.address = self.following = entry & ~RESUME
        self.malformed = False
        self.definition: s.Def | None = None
        self.deepest = 0  # in a DEF, the nesting that has been checked for
        self.loops = False

    def go(self, address: int) -> NoReturn:
        if address == self.entry:
            self.settle()
            self.repeat_if("True")
        self.leave(address)

    def repeat_if(self, condition: str) -> None:
        """Go back to the start of this block without leaving it."""
        self.loops = True
        self.emit(f"if {condition} and m.ticks < m.deadline: continue")

    def line_address(self, target: s.Target) -> int:
        """The address of a line that a statement names, with the time that finding it takes."""
        if not isinstance(target, int) or not target:
            self.fail(Cause.SYNTAX)
        if target not in self.translation.lines:
            self.fail(Cause.NO_LINE)
        self.owed += self.pricer.jump(target)
        return address_of(target, 0, self.scope)

    def note_branch(self, outcome: object) -> None:
        if Watch.COVERAGE in self.translation.watch:
            site = site_of(self.address)
            taken = self.name((site, outcome)) if isinstance(outcome, int) else f"({self.name(site)}, {outcome})"
            self.emit(f"m.translation.taken.add({taken})")
