"""The flat form that passes work on: one statement a step, with labels where a listing has line numbers.

Control flow is explicit. Until lines are packed, each branch of an `If` is a single bare `Goto`. Every step is a
legal statement of its dialect, so the code can be numbered and run before, between and after any passes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect

DECLARATIONS = (s.Remark, s.Data, s.Image, s.OptionBase, s.Dim, s.Def)
"""Statements that do nothing when they are reached."""


@dataclass(frozen=True, slots=True)
class Step:
    statement: s.Statement
    labels: tuple[str, ...] = ()
    section: str | None = None
    """The named part of the program, such as "scan", that the profiler charges this step to."""
    delay: bool = False
    """The step is there to take time: no pass removes it or takes work out of it."""
    joined: bool = False
    """The step continues the line of the one before, after `::`."""
    runs: float = 1.0
    """How often the step is executed in one run of the program."""

    def doing(self, statement: s.Statement) -> Step:
        """This step with another statement, which comes from the same source line."""
        if statement is self.statement:
            return self
        if statement.origin is None:
            statement = replace(statement, origin=self.statement.origin)
        return Step(statement, self.labels, self.section, self.delay, self.joined, self.runs)

    def labelled(self, *labels: str) -> Step:
        """This step with just these labels."""
        return Step(self.statement, labels, self.section, self.delay, self.joined, self.runs)


@dataclass(frozen=True, slots=True)
class Code:
    steps: tuple[Step, ...]
    dialect: Dialect
    names: Mapping[str, str] = field(default_factory=dict)
    """Each variable that passes renamed or merged: its name before them, and its name now."""
    foreign: bool = False
    """Lifted from somebody's listing. It may count on errors and warnings, and nobody measures its coverage."""
    digits: int = 4
    """The most that a line number will have, which decides how much fits on a line."""
    byte_price: float = 0.004
    """The seconds of console time that are worth as much as one byte of memory."""
    compact: bool = False
    """It would not fit otherwise, so `byte_price` has been set much higher than usual."""

    def with_steps(self, steps: Iterable[Step]) -> Code:
        return replace(self, steps=tuple(steps))

    def edited(self, edits: Mapping[int, Sequence[Step]]) -> Code:
        """The code with some steps replaced, each by any number. A step's labels go to whatever takes its place."""
        if not edits:
            return self
        steps: list[Step] = []
        waiting: tuple[str, ...] = ()
        for index, old in enumerate(self.steps):
            if index in edits:
                waiting += old.labels
            for step in edits.get(index, (old,)):
                steps.append(step.labelled(*dict.fromkeys(waiting + step.labels)) if waiting else step)
                waiting = ()
        if waiting:
            steps.append(self.steps[-1].doing(s.Simple("END")).labelled(*waiting))
        return self.with_steps(steps)

    def rewritten(self, change: Callable[[s.Statement], s.Statement]) -> Code:
        """The code with `change` applied to each statement. It is the same object if none changed."""
        steps = [step.doing(change(step.statement)) for step in self.steps]
        return self if all(new is old for new, old in zip(steps, self.steps, strict=True)) else self.with_steps(steps)

    def lines(self) -> Iterator[tuple[Step, ...]]:
        """The steps of each line. Only the first of a line has labels, and all are of one section."""
        start = 0
        for index in range(1, len(self.steps) + 1):
            if index == len(self.steps) or not self.steps[index].joined:
                yield self.steps[start:index]
                start = index

    def new_labels(self) -> Iterator[str]:
        """Labels that the code does not use."""
        taken = {label for step in self.steps for label in step.labels}
        return (label for number in count() if (label := f"~{number}") not in taken)

    def main_length(self) -> int:
        """How many steps stand before the first SUB."""
        subs = (index for index, step in enumerate(self.steps) if isinstance(step.statement, s.Sub))
        return next(subs, len(self.steps))

    def first_action(self) -> int:
        """The index of the first step that is not a declaration."""
        return next(index for index, step in enumerate(self.steps) if not isinstance(step.statement, DECLARATIONS))


def branch(condition: s.Expression, then: str, otherwise: str | None = None) -> s.If:
    """IF condition THEN then ELSE otherwise."""
    return s.If(condition, (s.Goto(then, bare=True),), () if otherwise is None else (s.Goto(otherwise, bare=True),))
