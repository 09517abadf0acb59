"""How far a block reaches.

It runs on from line to line until control goes elsewhere, or it comes to a line that something outside it jumps to.
A short forward jump becomes a Python `if`, so most loops and subroutines are one function.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.runtime import ending
from tigen.machine.setup import Watch
from tigen.machine.translate import calls
from tigen.machine.translate.expressions import evaluate, number
from tigen.machine.translate.statements import RESUMERS, TRANSLATORS, executes
from tigen.machine.translate.values import ARGUMENT, CALLER_LEVELS, StackLoad, check_depth
from tigen.machine.translate.writer import Block, BlockWriter, Unreachable
from tigen.machine.watch import END, RESUME, address_of, site_of

_MOST_STATEMENTS = 60
_LONGEST_SKIP = 8
_XB_DEF_LEVELS = 10  # of nesting that even the simplest DEF needs


def translate(translation: LoadedProgram, address: int, single: bool) -> tuple[Block, int]:
    """The block at `address`, and the index of the last line that it depends on."""
    w = BlockWriter(translation, address)
    line, at = site_of(address)
    step = translation.lines[line].steps.get(at)
    if address & RESUME and step is not None and isinstance(step.meant, s.Def):
        return _function(w, step.meant, malformed=step.meant is not step.statement), translation.indexes[line]
    builder = _Builder(w, translation.indexes[line], 1 if single else _MOST_STATEMENTS)
    with suppress(Unreachable):
        if step is None or not (at or address & RESUME):
            builder.line(translation.lines[line].statements, whole=True)
        else:
            builder.line((step.statement, *step.rest), whole=False)
        builder.lines(len(translation.numbers))
        w.leave(END)
    return w.compile("m, v", f"line {line}", loops=w.loops), builder.last


def _function(w: BlockWriter, definition: s.Def, malformed: bool) -> Block:
    w.definition = definition
    with suppress(Unreachable):
        if definition.parameter is not None:
            with w.branch(f"if (type({ARGUMENT}) is str) != {definition.parameter.endswith('$')}:"):
                w.fail(Cause.MISMATCH)
        w.owed += w.pricer.expression(definition.body)
        if w.extended:
            check_depth(w, StackLoad(_XB_DEF_LEVELS))
        value = evaluate(w, definition.body, StackLoad(levels=1))
        if malformed:
            w.fail(Cause.SYNTAX)
        if value.string != definition.name.endswith("$"):
            w.fail(Cause.MISMATCH)
        w.leave(value.code)
    return w.compile(f"m, v, {CALLER_LEVELS}, {ARGUMENT}=None", "DEF")


def nothing_after_then(statement: s.If) -> bool:
    match statement:
        case s.If(then=(s.Malformed(b""),), otherwise=()):
            return True
    return False


class _Builder:
    """`index` is the line after the one being translated, and `stop` the line at which an enclosing skip lands."""

    def __init__(self, w: BlockWriter, index: int, most_statements: int) -> None:
        self.w, self.translation = w, w.translation
        self.index = self.last = index
        self.stop = len(self.translation.numbers)
        self._skips: Counter[int] = Counter()
        self._budget = most_statements
        self._number = 0
        self._resuming = bool(w.entry & RESUME)
        self._entering = False

    def lines(self, stop: int) -> None:
        outer, self.stop = self.stop, stop
        try:
            while self.index < stop:
                number = self.translation.numbers[self.index]
                self.last = max(self.last, self.index)
                if self.translation.references[number] > self._skips[number] or self._budget <= 0:
                    self.w.go(address_of(number, 0, self.w.scope))
                self.line(self.translation.lines[number].statements, whole=True)
        finally:
            self.stop = outer

    def line(self, statements: Sequence[s.Statement], whole: bool) -> None:
        self._number = self.translation.numbers[self.index]
        self.index += 1
        self._entering = whole
        self._sequence(statements, outermost=True)

    def _sequence(self, statements: Sequence[s.Statement], outermost: bool = False) -> None:
        w = self.w
        for position, statement in enumerate(statements, 1):
            w.address = address_of(self._number, statement.at, w.scope)
            if position < len(statements):
                w.following = address_of(self._number, statements[position].at, w.scope)
            else:
                w.following = self.translation.line_start(self.index, w.scope)
            self._statement(statement, may_skip=outermost and position == len(statements))
            if isinstance(statement, s.StrayElse):
                break

    def _statement(self, statement: s.Statement, may_skip: bool) -> None:
        w = self.w
        missing = isinstance(statement, s.Malformed) and not statement.tokens  # so it has no address of its own
        if self._budget <= 0 and not missing and not isinstance(statement, s.Goto):
            w.go(w.address)
        self._budget -= 1
        malformed = w.malformed = isinstance(statement, s.Malformed)
        meant = s.meant(statement)
        if self._resuming:
            self._resuming = False
            w.emit(f"m.at = {w.address}")
            RESUMERS[type(meant)](w, meant)
        else:
            self._begin(statement, meant)
            if isinstance(meant, s.If):
                self._if(meant, may_skip and not malformed)
            else:
                TRANSLATORS[type(meant)](w, meant)
        if malformed and not isinstance(meant, s.Def | s.Data | s.Image | s.If):
            w.fail(Cause.SYNTAX)

    def _begin(self, statement: s.Statement, meant: s.Statement) -> None:
        """All that comes before a statement's own work. A pause comes first, so that nothing is done twice."""
        w, watch = self.w, self.translation.watch
        if calls.polls(w, meant):
            with w.branch("if not m.keyboard.queue and m.pauses():"):
                w.leave(w.address)
        if Watch.PROFILE in watch:
            w.settle()
            w.emit(f"m.profile({w.name(site_of(w.address))})")
        if Watch.COVERAGE in watch and executes(statement):
            w.emit(f"m.translation.reached.add({w.name(site_of(w.address))})")
        if self._entering:
            self._entering = False
            w.owed += w.rates.line
            if self.translation.watches_lines:
                w.do(ending.enter_line, w.address)
        if not (isinstance(meant, s.Goto) and meant.target in self.translation.lines):
            w.emit(f"m.at = {w.address}")
        w.owed += w.pricer.statement(meant)
        if w.logs_writes and isinstance(meant, s.Call | s.Print):
            w.settle()

    def _if(self, statement: s.If, may_skip: bool) -> None:
        w, address, malformed = self.w, self.w.address, self.w.malformed
        condition = number(w, statement.condition)
        if nothing_after_then(statement):
            w.fail(Cause.SYNTAX)
        landing = self._landing(statement) if may_skip else None
        with w.branch(f"if {condition.test or condition.code}:") as then_rejoins:
            w.note_branch(1)
            if landing is None:
                self._sequence(statement.then)
            else:
                self._skip(statement.then[0], landing)
        w.address = address
        if not then_rejoins and landing is None:
            self._otherwise(statement, malformed)
            return
        with w.branch("else:"):
            self._otherwise(statement, malformed)
            if landing is not None:
                self.lines(landing)
        self.index = landing or self.index

    def _otherwise(self, statement: s.If, malformed: bool) -> None:
        self.w.note_branch(0)
        if self.w.extended:
            self.w.owed += self.w.pricer.skip(statement.then)
        self._sequence(statement.otherwise)
        if malformed:
            self.w.fail(Cause.SYNTAX)

    def _landing(self, statement: s.If) -> int | None:
        """The index of the line that `IF ... THEN line` jumps to, if that is a short way ahead."""
        match statement:
            case s.If(then=(s.Goto(int(target)),), otherwise=()) if target in self.translation.indexes:
                landing = self.translation.indexes[target]
                if self.index <= landing <= min(self.stop, self.index + _LONGEST_SKIP):
                    return landing
        return None

    def _skip(self, goto: s.Statement, landing: int) -> None:
        w, target = self.w, self.translation.numbers[landing]
        w.address = address_of(self._number, goto.at, w.scope)
        self._begin(goto, goto)
        w.line_address(target)
        self._skips[target] += 1
