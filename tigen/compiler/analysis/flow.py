"""What the passes ask of the flow graph: procedures, what they change, and the ways into and out of loops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from tigen.basic import syntax as s
from tigen.checker import jumps
from tigen.checker.flow import FlowGraph, reached
from tigen.checker.jumps import falls_through, is_call, is_jump, targets_of
from tigen.checker.memo import by_identity
from tigen.compiler.analysis.effects import effects
from tigen.compiler.ir import Code, Step


def retargeted(statement: s.Statement, new: Mapping[str, s.Target]) -> s.Statement:
    """The statement with other targets in the place of some labels."""
    if new.keys().isdisjoint(targets_of(statement)):
        return statement
    return jumps.retargeted(statement, lambda target: new.get(str(target), target))


def is_straight(statement: s.Statement) -> bool:
    """Whether the next step always runs next, and only after this one."""
    return falls_through(statement) and not (
        is_jump(statement) or is_call(statement) or isinstance(statement, s.For | s.Next | s.Sub | s.OnEvent)
    )


def reference_counts(steps: Iterable[Step]) -> Counter[s.Target]:
    return Counter(target for step in steps for target in targets_of(step.statement))


class StepFlow(FlowGraph):
    """The graph of flat code, where a statement's index is that of its step."""

    def __init__(self, code: Code) -> None:
        super().__init__((step.labels, (step.statement,)) for step in code.steps)
        self._steps = code.steps
        self.traps: dict[int, set[int]] = {}
        """For each ON ERROR with a handler, the steps that may run before the next ON ERROR."""
        for i, statement in enumerate(self.statements):
            if type(statement) is s.OnEvent and statement.target is not None:
                guarded = reached(self.successors[i], lambda j: () if self._sets_trap(j) else self.successors[j])
                self.traps[i] = {j for j in guarded if not self._sets_trap(j)}
        # Each of them may lead to the handler. If it fails before doing anything, that is the edge of the step before.
        for i, guarded in self.traps.items():
            for j in (i, *guarded):
                self.successors[j] = self.successors[j] + self.places(self.named(i))

    def _sets_trap(self, i: int) -> bool:
        return isinstance(statement := self.statements[i], s.OnEvent) and statement.event == "ERROR"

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
        return reached(self.entries, lambda i: self.successors[i] + self.calls.get(i, []))

    @cached_property
    def bodies(self) -> dict[int, set[int]]:
        """The steps that each procedure may run, without those of the procedures that it calls."""
        return {entry: reached([entry], self.successors.__getitem__) for entry in self.callers}

    @cached_property
    def returns(self) -> dict[int, list[int]]:
        """The RETURNs of each procedure."""
        statements = self.statements
        return {entry: [i for i in body if statements[i] == s.Return()] for entry, body in self.bodies.items()}

    @cached_property
    def _changes(self) -> dict[int, frozenset[str]]:
        """What each procedure may change, through its own calls too."""
        callees = {entry: [e for i in body for e in self.calls.get(i, ())] for entry, body in self.bodies.items()}
        own = {
            entry: {name for i in body for name in effects(self.statements[i]).changes}
            for entry, body in self.bodies.items()
        }
        return {
            entry: frozenset(name for callee in reached([entry], callees.__getitem__) for name in own[callee])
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
        runs, (then, *rest) = self._steps[i].runs, [self.index[target] for target in targets_of(branch)]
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


flow_of = by_identity(8)(StepFlow)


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
    then, *otherwise = map(str, targets_of(branch))
    return then, otherwise[0] if otherwise else None
