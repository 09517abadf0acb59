"""Collects flat steps, and turns conditions into jumps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from tigen.basic import syntax as s
from tigen.checker.jumps import falls_through, targets_of
from tigen.checker.values import unbracketed
from tigen.compiler.analysis.expressions import OPPOSITES, ZERO, is_relation, negated
from tigen.compiler.ir import Step, branch


def is_temporary(node: s.Node) -> bool:
    """Whether it is a variable of `Emitter.new_variable`. No name in a source has a space."""
    return isinstance(node, s.Name) and " " in node.name


class Emitter:
    """Each step gets the labels placed since the last, and the origin, section and delay mark now in force.

    `prepare(statement)` may emit what must come before a statement, and gives what is left of it.
    """

    def __init__(self, serial: Iterator[int], prepare: Callable[[s.Statement], s.Statement]) -> None:
        self.steps: list[Step] = []
        self.source = s.Statement()
        self.section: str | None = None
        self.delay = False
        self._serial = serial
        self._prepare = prepare
        self._labels: list[str] = []
        self._named: set[s.Target] = set()

    def new_label(self) -> str:
        return f"#{next(self._serial)}"

    def new_variable(self, purpose: str, *, string: bool) -> s.Name:
        return s.Name(f"{purpose} {next(self._serial)}" + "$" * string)

    def place(self, label: str) -> None:
        self._labels.append(label)

    def emit(self, statement: s.Statement) -> None:
        if statement.origin is None:
            statement = replace(statement, origin=self.source.origin, at=self.source.at)
        outer, self.source = self.source, statement
        statement = self._prepare(statement)
        self.source = outer
        self._named.update(targets_of(statement))
        self.steps.append(Step(statement, tuple(self._labels), self.section, self.delay))
        self._labels.clear()

    @property
    def reachable(self) -> bool:
        """Whether control may arrive at the next step."""
        if any(label in self._named or not label.startswith("#") for label in self._labels):
            return True
        return not self.steps or falls_through(self.steps[-1].statement)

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

    def stop_unless(self, condition: s.Expression) -> None:
        """ON with one target and a value of 0 stops with BAD VALUE. Unlike an IF, it has no way that never runs."""
        passed = self.new_label()
        match unbracketed(condition):
            case s.Binary("AND", left, right) if not (is_relation(left) and _is_plain_relation(right)):
                self.stop_unless(left)
                self.stop_unless(right)
            case s.Binary("AND", left, right):  # the usual test of a range, in one statement
                self.emit(s.OnJump(s.Binary("*", left, right), (passed,)))
            case s.Binary("OR", left, right):
                self.jump_if(left, passed)
                self.stop_unless(right)
            case s.Unary("NOT", operand):
                self.stop_unless(_negation(operand))
            case test:
                relation = test if is_relation(test) else s.Binary("<>", test, ZERO)
                self.emit(s.OnJump(s.Unary("-", relation), (passed,)))
        self.place(passed)


def _is_plain_relation(node: s.Expression) -> bool:
    """A comparison that cannot stop the program, and so needs no short cut to guard it."""
    return is_relation(node) and not any(isinstance(part, s.Element | s.Function) for part in s.walk(node))


def _negation(condition: s.Expression) -> s.Expression:
    match unbracketed(condition):
        case s.Binary("AND" | "OR" as operator, left, right):
            return s.Binary("OR" if operator == "AND" else "AND", _negation(left), _negation(right))
        case s.Unary("NOT", operand):
            return operand
    return negated(unbracketed(condition))
