"""Where control can go in a numbered program, statement by statement."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.checker.jumps import flattened, own_targets

_LINE_END = -1


class Flow:
    """Statements are numbered in the order of the text, with those inside IFs. Conditions are never evaluated."""

    def __init__(self, program: Program, dialect: Dialect) -> None:
        self.statements: list[s.Statement] = []
        self.lines: list[int] = []  # the line of each statement
        self.starts: dict[s.Target, int] = {}  # the first statement of each line
        self._onward: list[list[int]] = []  # where each statement leads, jumps aside
        for number, tokens in program.lines:
            start = self.starts[number] = len(self.statements)
            self._add(parse_line(tokens, dialect), number)
            for onward in self._onward[start:]:
                onward[:] = [len(self.statements) if index == _LINE_END else index for index in onward]
        self.subprograms = {each.name: index for index, each in enumerate(self.statements) if isinstance(each, s.Sub)}
        self.loop_ends = self._paired_loops()

    def _add(self, statements: Sequence[s.Statement], line: int) -> None:
        for position, statement in enumerate(statements, 1):
            index = len(self.statements)
            more = position < len(statements) and not isinstance(statement, s.StrayElse)
            following = index + sum(1 for _ in flattened(statement)) if more else _LINE_END
            self.statements.append(statement)
            self.lines.append(line)
            self._onward.append([following])
            if isinstance(statement, s.If):
                self._add(statement.then, line)
                self._onward[index] = [index + 1, len(self.statements) if statement.otherwise else following]
                self._add(statement.otherwise, line)

    def meant(self, index: int) -> s.Statement:
        """The statement, or as much of a malformed one as could be read."""
        statement = self.statements[index]
        return statement.partial or statement if isinstance(statement, s.Malformed) else statement

    def where(self, kind: type[s.Statement]) -> list[int]:
        return [index for index in range(len(self.statements)) if isinstance(self.meant(index), kind)]

    def _paired_loops(self) -> dict[int, int]:
        """Each FOR's NEXT, by counting, as the console pairs them."""
        ends: dict[int, int] = {}
        opened: list[int] = []
        for index in range(len(self.statements)):
            match self.meant(index):
                case s.For():
                    opened.append(index)
                case s.Next() if opened:
                    ends[opened.pop()] = index
                case s.Sub():
                    opened.clear()
        return ends

    def _named(self, index: int) -> list[int]:
        return [self.starts[line] for line in self._lines_named(index) if line in self.starts]

    def _lines_named(self, index: int) -> list[s.Target]:
        return [line for inner in self._with_partial_branches(index) for line in own_targets(inner)]

    def _with_partial_branches(self, index: int) -> Iterable[s.Statement]:
        statement = self.meant(index)
        return flattened(statement) if statement is not self.statements[index] else [statement]

    def local(self, index: int) -> list[int]:
        """What can run next without a call or a return, taking it that each call comes back."""
        onward, named = self._onward[index], self._named(index)
        match self.meant(index):
            case s.Goto() | s.OnJump(gosub=False) | s.Return(int()) | s.Run(int()):
                # Go on past a missing line, so that one mistake does not make the rest look dead.
                found = named if len(named) == len(self._lines_named(index)) else named + onward
            case s.Return() | s.Run() | s.Simple("END" | "STOP" | "SUBEND" | "SUBEXIT"):
                found = []
            case s.If():
                found = named + onward
            case s.For() if index in self.loop_ends:
                found = onward + self._onward[self.loop_ends[index]]
            case s.Next() if index in self._loop_starts:
                found = onward + self._onward[self._loop_starts[index]]
            case _:
                found = onward
        return [each for each in found if each < len(self.statements) and not isinstance(self.meant(each), s.Sub)]

    @cached_property
    def _loop_starts(self) -> dict[int, int]:
        return {end: start for start, end in self.loop_ends.items()}

    def called(self, index: int) -> list[int]:
        """The subroutines, subprograms and error handlers that a statement may start."""
        match self.meant(index):
            case s.Gosub() | s.OnJump(gosub=True) | s.OnEvent():
                return self._named(index)
            case s.Call(name) if name in self.subprograms:
                return [self.subprograms[name]]
        return []

    def successors(self, index: int) -> list[int]:
        return self.local(index) + self.called(index)

    @cached_property
    def live(self) -> set[int]:
        return self.from_start(self.successors)

    def from_start(self, successors: Callable[[int], Iterable[int]]) -> set[int]:
        return reached([0] if self.statements else [], successors)

    def leading_to(self, goals: Iterable[int], successors: Callable[[int], Iterable[int]]) -> set[int]:
        """The statements from which one of `goals` can be reached."""
        before: defaultdict[int, list[int]] = defaultdict(list)
        for index in range(len(self.statements)):
            for onward in successors(index):
                before[onward].append(index)
        return reached(goals, before.__getitem__)


def reached(starts: Iterable[int], successors: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return found
