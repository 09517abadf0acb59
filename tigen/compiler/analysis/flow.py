"""The flow graph: which step may follow which."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from tigen.basic import syntax as s
from tigen.checker import jumps
from tigen.compiler.analysis.effects import effects
from tigen.compiler.analysis.expressions import constant
from tigen.compiler.analysis.memo import by_identity
from tigen.compiler.ir import Code, Step

ENDINGS = frozenset({"END", "STOP", "SUBEND", "SUBEXIT"})


@by_identity()
def references(statement: s.Statement) -> tuple[s.Target, ...]:
    """The lines that the statement names, for whatever purpose."""
    return tuple(jumps.targets_of(statement))


def retargeted(statement: s.Statement, new: Mapping[str, s.Target]) -> s.Statement:
    """The statement with other targets in the place of some labels."""
    if new.keys().isdisjoint(references(statement)):
        return statement
    return jumps.retargeted(statement, lambda target: new.get(str(target), target))


def is_call(statement: s.Statement) -> bool:
    return isinstance(statement, s.Gosub) or (isinstance(statement, s.OnJump) and statement.gosub)


def is_jump(statement: s.Statement) -> bool:
    return isinstance(statement, s.Goto | s.If) or (isinstance(statement, s.OnJump) and not statement.gosub)


def falls_through(statement: s.Statement) -> bool:
    """Whether what follows the statement in the listing can run next."""
    if isinstance(statement, s.If):
        return not statement.otherwise or falls_through(statement.then[-1]) or falls_through(statement.otherwise[-1])
    if isinstance(statement, s.Simple):
        return statement.word not in ENDINGS
    return not (is_jump(statement) or isinstance(statement, s.Return | s.Run))


def is_straight(statement: s.Statement) -> bool:
    """Whether the next step always runs next, and only after this one."""
    return falls_through(statement) and not (
        is_jump(statement) or is_call(statement) or isinstance(statement, s.For | s.Next | s.Sub)
    )


def loop_values(loop: s.For) -> range | None:
    """What the variable goes through, if the loop's numbers are whole constants."""
    start, limit, step = constant(loop.start), constant(loop.limit), 1 if loop.step is None else constant(loop.step)
    if isinstance(start, int) and isinstance(limit, int) and isinstance(step, int) and step:
        return range(start, limit + (1 if step > 0 else -1), step)
    return None


def reference_counts(steps: Iterable[Step]) -> Counter[s.Target]:
    return Counter(target for step in steps for target in references(step.statement))


@by_identity()
def _shape(statement: s.Statement) -> tuple[type[s.Statement], tuple[s.Target, ...], bool]:
    """The statement's kind, with every jump a GOTO and every call a GOSUB; its targets; whether it falls through."""
    kind = s.Gosub if is_call(statement) else s.Goto if is_jump(statement) else type(statement)
    return kind, references(statement), falls_through(statement)


class Flow:
    """Steps are known by their index. A GOSUB's successor is the step that its RETURN comes back to."""

    def __init__(self, code: Code) -> None:
        self._steps = code.steps
        self.statements = [step.statement for step in code.steps]
        self.index: dict[s.Target, int] = {label: i for i, step in enumerate(code.steps) for label in step.labels}
        self.entries = [0, *(i for i, statement in enumerate(self.statements) if type(statement) is s.Sub)]
        self.loops: dict[int, int] = {}
        """Each FOR's NEXT, paired as the pre-scan pairs them."""
        self.calls: dict[int, list[int]] = {}
        """Where each GOSUB and ON GOSUB may go."""
        self.successors: list[list[int]] = []
        open_loops: list[int] = []
        for i, (kind, targets, falls) in enumerate(map(_shape, self.statements)):
            following = self._after(i) if falls else []
            if kind is s.Gosub:
                self.calls[i] = [self.index[target] for target in targets if target in self.index]
            elif kind is s.Goto:
                following += [self.index[target] for target in targets if target in self.index]
            elif kind is s.For:
                open_loops.append(i)
            elif kind is s.Next and open_loops:
                start = open_loops.pop()
                self.loops[start] = i
                following.append(start + 1)
                if not self.trips(start):
                    self.successors[start] += self._after(i)
            self.successors.append(following)

    def _after(self, i: int) -> list[int]:
        """Running into a SUB ends the program, like running off the last line."""
        return [] if i + 1 == len(self.statements) or i + 1 in self.entries else [i + 1]

    def trips(self, start: int) -> range | None:
        statement = self.statements[start]
        return loop_values(statement) if isinstance(statement, s.For) else None

    @cached_property
    def predecessors(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.statements]
        for i, following in enumerate(self.successors):
            for successor in following:
                found[successor].append(i)
        return found

    @cached_property
    def callers(self) -> dict[int, list[int]]:
        """For the first step of each procedure, the steps that call it."""
        found: dict[int, list[int]] = {}
        for site, entries in self.calls.items():
            for entry in entries:
                found.setdefault(entry, []).append(site)
        return found

    @cached_property
    def reachable(self) -> set[int]:
        return spread(self.entries, lambda i: self.successors[i] + self.calls.get(i, []))

    @cached_property
    def bodies(self) -> dict[int, set[int]]:
        """The steps that each procedure may run, without those of the procedures that it calls."""
        return {entry: spread([entry], self.successors.__getitem__) for entry in self.callers}

    @cached_property
    def returns(self) -> dict[int, list[int]]:
        """The RETURNs of each procedure."""
        statements = self.statements
        return {entry: [i for i in body if isinstance(statements[i], s.Return)] for entry, body in self.bodies.items()}

    @cached_property
    def _changes(self) -> dict[int, frozenset[str]]:
        """What each procedure may change, through its own calls too."""
        callees = {entry: [e for i in body for e in self.calls.get(i, ())] for entry, body in self.bodies.items()}
        own = {
            entry: {name for i in body for name in effects(self.statements[i]).changes}
            for entry, body in self.bodies.items()
        }
        return {
            entry: frozenset(name for callee in spread([entry], callees.__getitem__) for name in own[callee])
            for entry in own
        }

    def changes(self, i: int) -> frozenset[str]:
        """What may have changed by the time that step `i` is done."""
        if i not in self.calls:
            return effects(self.statements[i]).changes
        return frozenset().union(*(self._changes[entry] for entry in self.calls[i]))

    @cached_property
    def innermost(self) -> list[int | None]:
        """For each step, the FOR of the innermost loop that it stands in. A NEXT is inside its loop."""
        found: list[int | None] = [None] * len(self.statements)
        for start in sorted(self.loops):
            found[start + 1 : self.loops[start] + 1] = [start] * (self.loops[start] - start)
        return found

    def is_entered_aside(self, first: int, last: int) -> bool:
        """Whether a step after `first`, up to `last`, can be reached without passing through `first`."""
        return any(
            i in self.callers or any(not first <= before <= last for before in self.predecessors[i])
            for i in range(first + 1, last + 1)
        )

    def taken(self, i: int) -> float:
        """About how often the IF at step `i` is true."""
        branch = self.statements[i]
        assert isinstance(branch, s.If)
        runs, (then, *rest) = self._steps[i].runs, [self.index[target] for target in references(branch)]
        otherwise = rest[0] if rest else min(i + 1, len(self._steps) - 1)
        true, false = self._steps[then].runs, self._steps[otherwise].runs
        if len(self.predecessors[otherwise]) == 1:
            return max(runs - false, 0)
        if len(self.predecessors[then]) == 1:
            return min(true, runs)
        return max(min(runs / 2, true), runs - false)

    def is_left_early(self, start: int) -> bool:
        """Whether the loop at `start` can end other than by its NEXT."""
        end = self.loops[start]
        return any(
            isinstance(self.statements[i], s.Return) or any(not start < after <= end for after in self.successors[i])
            for i in range(start + 1, end)
        )


@by_identity(8)
def flow_of(code: Code) -> Flow:
    return Flow(code)


def spread(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    """All that can be reached from `starts`, themselves included."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        for neighbour in neighbours(pending.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return seen


def copied(steps: Iterable[Step], new_label: Callable[[], str], share: float) -> list[Step]:
    """Steps with labels of their own, that run `share` times as often as the originals."""
    steps = list(steps)
    new = {label: new_label() for step in steps for label in step.labels}
    return [
        replace(
            step,
            statement=retargeted(step.statement, new),
            labels=tuple(new[label] for label in step.labels),
            runs=step.runs * share,
        )
        for step in steps
    ]


def branch_targets(branch: s.If) -> tuple[str, str | None]:
    """The labels after THEN and ELSE."""
    then, *otherwise = map(str, references(branch))
    return then, otherwise[0] if otherwise else None
