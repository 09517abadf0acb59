"""The flow graph, which the checker and the compiler share: which statement may follow which."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.checker.jumps import falls_through, has_branches, is_call, is_jump, targets_of
from tigen.checker.memo import by_identity
from tigen.checker.values import constant


def _nodes(statements: Iterable[s.Statement]) -> Iterator[s.Statement]:
    """The statements, and those in their branches. An IF that only jumps counts as one."""
    for statement in statements:
        yield statement
        if has_branches(statement):
            yield from _nodes(statement.then + statement.otherwise)


@by_identity()
def _shape(statement: s.Statement) -> tuple[type[s.Statement], tuple[s.Target, ...], bool]:
    """The statement's kind, with every jump a GOTO and every call a GOSUB; its targets; whether it falls through."""
    if has_branches(statement):
        return s.If, (), True
    meant = s.meant(statement)
    jumps = is_jump(meant) or isinstance(meant, s.Return | s.Run)
    return s.Gosub if is_call(meant) else s.Goto if jumps else type(meant), targets_of(meant), falls_through(meant)


class FlowGraph:
    """Statements are known by their index, in the order of the text. Conditions are never evaluated.

    `lines` gives the numbers or labels of each line, and its statements.
    """

    def __init__(self, lines: Iterable[tuple[Iterable[s.Target], Sequence[s.Statement]]]) -> None:
        self.statements: list[s.Statement] = []
        self.index: dict[s.Target, int] = {}
        """The first statement of each line."""
        self._onward: list[list[int]] = []  # where each statement leads if it does not jump
        for labels, statements in lines:
            self.index.update(dict.fromkeys(labels, len(self.statements)))
            self._add(statements, self._after(statements))
        self.entries = [0, *(i for i, statement in enumerate(self.statements) if type(statement) is s.Sub)]
        """The start of the main program, and each SUB."""
        self.loops: dict[int, int] = {}
        """Each FOR's NEXT, paired by counting, as the pre-scan pairs them."""
        self.calls: dict[int, list[int]] = {}
        """Where each GOSUB and ON GOSUB may go."""
        self.successors: list[list[int]] = []
        """What can run next. After a call, that is the statement which its RETURN comes back to."""
        self._connect()

    def _after(self, statements: Sequence[s.Statement]) -> int:
        """The next index once these statements have been added."""
        return len(self.statements) + len(list(_nodes(statements)))

    def _add(self, statements: Sequence[s.Statement], line_end: int) -> None:
        for position, statement in enumerate(statements, 1):
            ends_line = position == len(statements) or isinstance(statement, s.StrayElse)
            onward = [line_end if ends_line else self._after([statement])]
            self.statements.append(statement)
            self._onward.append(onward)
            if has_branches(statement):
                otherwise = self._after(statement.then) if statement.otherwise else onward[0]
                onward[:] = len(self.statements), otherwise
                self._add(statement.then, line_end)
                self._add(statement.otherwise, line_end)

    def _connect(self) -> None:
        ends = {*self.entries[1:], len(self.statements)}  # running into a SUB ends the program, as the last line does
        open_loops: list[int] = []
        for i, (kind, targets, falls) in enumerate(map(_shape, self.statements)):
            places = self.places(targets) if targets else []
            # Going on past a missing line keeps one mistake from making all the rest look dead.
            goes_on = falls or len(places) < len(targets)
            following = [after for after in self._onward[i] if after not in ends] if goes_on else []
            if kind is s.Gosub:
                self.calls[i] = places
            elif kind is s.Goto:
                following += places
            elif kind is s.Sub:
                open_loops.clear()
            elif kind is s.For:
                open_loops.append(i)
            elif kind is s.Next and open_loops:
                start = open_loops.pop()
                self.loops[start], body = i, self.successors[start]
                if not self.trips(start):
                    self.successors[start] = body + following
                following += body
            self.successors.append(following)

    def places(self, targets: Iterable[s.Target]) -> list[int]:
        return [self.index[target] for target in targets if self.index.get(target, math.inf) < len(self.statements)]

    def named(self, i: int) -> tuple[s.Target, ...]:
        """The lines that a statement names, without those of branches that are statements of their own."""
        return _shape(self.statements[i])[1]

    def meant(self, i: int) -> s.Statement:
        """The statement, or as much of a malformed one as could be read."""
        return s.meant(self.statements[i])

    def where(self, kind: type[s.Statement]) -> list[int]:
        return [i for i, statement in enumerate(self.statements) if isinstance(s.meant(statement), kind)]

    def trips(self, start: int) -> range | None:
        """What the variable of a FOR goes through, if the loop's numbers are whole constants."""
        if not isinstance(loop := self.statements[start], s.For):
            return None
        first, limit, step = (constant(part or s.Number("1")) for part in (loop.start, loop.limit, loop.step))
        if isinstance(first, int) and isinstance(limit, int) and isinstance(step, int) and step:
            return range(first, limit + (1 if step > 0 else -1), step)
        return None

    @cached_property
    def predecessors(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.statements]
        for i, following in enumerate(self.successors):
            for successor in following:
                found[successor].append(i)
        return found


class ListingFlow(FlowGraph):
    """The graph of a numbered program. `lines` has the line of each statement."""

    def __init__(self, program: Program, dialect: Dialect) -> None:
        parsed = {number: parse_line(tokens, dialect) for number, tokens in program.lines}
        super().__init__(([number], statements) for number, statements in parsed.items())
        self.lines = [number for number, statements in parsed.items() for _ in _nodes(statements)]
        self._subprograms = {each.name: i for i, each in enumerate(self.statements) if isinstance(each, s.Sub)}

    def called(self, i: int) -> list[int]:
        """The subroutines, subprograms and error handlers that a statement may start."""
        match self.meant(i):
            case s.OnEvent():
                return self.places(self.named(i))
            case s.Call(name) if name in self._subprograms:
                return [self._subprograms[name]]
        return self.calls.get(i, [])

    @cached_property
    def live(self) -> set[int]:
        return self.from_start(lambda i: self.successors[i] + self.called(i))

    def from_start(self, onward: Callable[[int], Iterable[int]]) -> set[int]:
        return reached([0] if self.statements else [], onward)

    def leading_to(self, goals: Iterable[int]) -> set[int]:
        """The statements from which one of `goals` can be reached, through calls too."""
        callers: defaultdict[int, list[int]] = defaultdict(list)
        for i in range(len(self.statements)):
            for entry in self.called(i):
                callers[entry].append(i)
        return reached(goals, lambda i: self.predecessors[i] + callers[i])

    @cached_property
    def unscanned(self) -> set[int]:
        """The statements between `!@P-` and `!@P+`, which the pre-scan passes over."""
        hidden, hiding = set(), False
        for i, statement in enumerate(self.statements):
            if isinstance(statement, s.Remark) and statement.tail and not statement.attached:
                switch = statement.text[:3].upper()
                hiding = switch == "@P-" or (hiding and (switch != "@P+" or statement.at > 0))
            if hiding:
                hidden.add(i)
        return hidden


def reached(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    """All that can be reached from `starts`, themselves included."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        for neighbour in neighbours(pending.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return seen
