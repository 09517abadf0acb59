"""Collects flat steps, and turns conditions into jumps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tigen.basic import syntax as s
from tigen.checker.values import unbracketed
from tigen.compiler.analysis.expressions import OPPOSITES
from tigen.compiler.ir import Step, branch


class Emitter:
    """Each step gets the labels placed since the last, and the origin, section and delay mark now in force."""

    def __init__(self, serial: Iterator[int]) -> None:
        self.steps: list[Step] = []
        self.source = s.Statement()
        self.section: str | None = None
        self.delay = False
        self._serial = serial
        self._labels: list[str] = []

    def new_label(self) -> str:
        return f"#{next(self._serial)}"

    def new_variable(self, purpose: str, *, string: bool) -> s.Name:
        return s.Name(f"{purpose} {next(self._serial)}" + "$" * string)

    def place(self, label: str) -> None:
        self._labels.append(label)

    def emit(self, statement: s.Statement) -> None:
        if statement.origin is None:
            statement = replace(statement, origin=self.source.origin, at=self.source.at)
        self.steps.append(Step(statement, tuple(self._labels), self.section, self.delay))
        self._labels.clear()

    @property
    def reachable(self) -> bool:
        """Whether control may arrive at the next step."""
        if self._labels or not self.steps:
            return True
        match self.steps[-1].statement:
            case s.Goto() | s.Return() | s.Simple("END" | "STOP") | s.OnJump(gosub=False):
                return False
        return True

    def jump(self, label: str) -> bool:
        """Jump to `label`, unless nothing could get here. Tells whether it did."""
        if reachable := self.reachable:
            self.emit(s.Goto(label))
        return reachable

    def jump_if(self, condition: s.Expression, label: str, *, holds: bool = True) -> None:
        """Jump when the truth of `condition` is `holds`. AND and OR look no further than they must."""
        match unbracketed(condition):
            case s.Unary("NOT", operand):
                self.jump_if(operand, label, holds=not holds)
            case s.Binary("AND" | "OR" as operator, left, right) if (operator == "OR") == holds:
                self.jump_if(left, label, holds=holds)
                self.jump_if(right, label, holds=holds)
            case s.Binary("AND" | "OR", left, right):
                decided = self.new_label()
                self.jump_if(left, decided, holds=not holds)
                self.jump_if(right, label, holds=holds)
                self.place(decided)
            case test if holds:
                self.emit(branch(test, label))
            case s.Binary(operator) as test if operator in OPPOSITES:
                self.emit(branch(replace(test, operator=OPPOSITES[operator]), label))
            case test:
                onward = self.new_label()
                self.emit(branch(test, onward, label))
                self.place(onward)
