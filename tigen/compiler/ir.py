"""The flat form that passes work on: one statement a step, with labels where a listing has line numbers.

Control flow is explicit. Until lines are packed, each branch of an `If` is a single bare `Goto`. Every step is a
legal statement of its dialect, so the code can be numbered and run before, between and after any passes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tigen.basic.dialect import Dialect
from tigen.basic.syntax import Expression, Goto, If, Statement


@dataclass(frozen=True, slots=True)
class Step:
    statement: Statement
    labels: tuple[str, ...] = ()
    section: str | None = None
    """The named part of the program, such as "scan", that the profiler charges this step to."""
    delay: bool = False
    """The step is there to take time: no pass removes it or makes it faster."""
    joined: bool = False
    """The step continues the line of the one before, after `::`."""
    runs: float = 1.0
    """How often the step is executed in one run of the program."""


@dataclass(frozen=True, slots=True)
class Code:
    steps: tuple[Step, ...]
    dialect: Dialect
    names: Mapping[str, str] = field(default_factory=dict)
    """Each variable that passes renamed or merged: its name before them, and its name now."""

    def with_steps(self, steps: Iterable[Step]) -> Code:
        return replace(self, steps=tuple(steps))

    def lines(self) -> Iterator[tuple[Step, ...]]:
        """The steps of each line. Only the first of a line has labels, and all are of one section."""
        start = 0
        for index in range(1, len(self.steps) + 1):
            if index == len(self.steps) or not self.steps[index].joined:
                yield self.steps[start:index]
                start = index


def branch(condition: Expression, then: str, otherwise: str | None = None) -> If:
    """IF condition THEN then ELSE otherwise."""
    return If(condition, (Goto(then, bare=True),), () if otherwise is None else (Goto(otherwise, bare=True),))
