"""FUNCTION and MOD, which the console lacks. A call, or a MOD of costly operands, needs statements of its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from tigen.basic import syntax as s
from tigen.basic.expressions import ARITY
from tigen.checker.values import constant, unbracketed
from tigen.compiler.analysis.effects import with_values
from tigen.compiler.analysis.expressions import is_volatile, names
from tigen.compiler.structured.emitter import is_temporary

_MOST_REPEATED_PARTS = 3  # working out `a + b` twice is quicker than keeping it in a variable


def is_function_call(node: s.Node) -> bool:
    """A call of a FUNCTION is a `Function` whose name is none of the console's own."""
    return isinstance(node, s.Function) and node.name not in ARITY


def needs_statements(node: s.Node) -> bool:
    return is_function_call(node) or (isinstance(node, s.Binary) and node.operator == "MOD")


def remainder(left: s.Expression, right: s.Expression) -> s.Expression:
    quotient = s.Function("INT", (s.Binary("/", left, right),))
    return s.Binary("-", left, s.Binary("*", quotient, right), at=left.at)


def written_out(node: s.Node, defs: Collection[str], *, at_any_cost: bool = False) -> s.Node:
    """A MOD as the console's arithmetic, which has each operand twice, if that is right and cheap. Else `node`."""

    def can_repeat(operand: s.Expression) -> bool:
        if is_volatile(operand) or any(map(needs_statements, s.walk(operand))) or set(names(operand)) & set(defs):
            return False
        cheap = len(s.walk(operand)) <= _MOST_REPEATED_PARTS and not isinstance(operand, s.Function)
        return cheap or at_any_cost or constant(operand) is not None

    match node:
        case s.Binary("MOD", left, right) if all(can_repeat(unbracketed(each)) for each in (left, right)):
            return remainder(left, right)
    return node


def takes_values_first(statement: s.Statement) -> bool:
    """Whether the statement's expressions can be worked out before it. `READ i, a(i)` needs the new `i`."""
    match statement:
        case s.Def() | s.Accept() | s.Run() | s.Read((_, _, *_)) | s.Input((_, _, *_)):
            return False
    return True


class Evaluator:
    """Works out calls and MODs before the statement that holds them, from left to right.

    `keep(value)` stores a value in a new variable, and `call(function)` runs a FUNCTION. Each gives that variable.
    """

    def __init__(
        self, keep: Callable[[s.Expression], s.Expression], call: Callable[[s.Function], s.Expression]
    ) -> None:
        self._keep, self._call = keep, call

    def statement(self, statement: s.Statement) -> s.Statement:
        """What is left of the statement."""
        values: list[s.Expression] = []

        def collect(value: s.Expression) -> s.Expression:
            values.append(value)
            return value

        with_values(statement, collect)
        plain = iter(self.in_order(values))
        return with_values(statement, lambda _: next(plain))

    def in_order(self, values: Sequence[s.Expression]) -> list[s.Expression]:
        """Values to the left of a call are kept, as it may change what they depend on."""
        last = max((i for i, value in enumerate(values) if any(map(needs_statements, s.walk(value)))), default=-1)
        return [self._kept(self._plain(value)) if i < last else self._plain(value) for i, value in enumerate(values)]

    def _plain(self, node: s.Expression) -> s.Expression:
        plain = iter(self.in_order(s.children(node)))
        node = s.with_children(node, lambda _: next(plain))
        if isinstance(node, s.Binary) and node.operator == "MOD":
            return remainder(self._kept(node.left), self._kept(node.right))
        return self._call(node) if isinstance(node, s.Function) and is_function_call(node) else node

    def _kept(self, value: s.Expression) -> s.Expression:
        if isinstance(value, s.Sprite):
            return s.with_children(value, self._kept)
        steady = is_temporary(value) or isinstance(value, s.String | s.Keyword) or constant(value) is not None
        return value if steady else self._keep(value)
