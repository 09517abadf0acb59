"""Reading and rebuilding expressions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeGuard

from tigen.basic import syntax as s
from tigen.machine import numbers
from tigen.machine.numbers import Value

Change = Callable[[s.Expression], s.Expression]

OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
VOLATILE = frozenset({"RND", "EOF", "REC"})
"""Functions whose value depends on when they are called."""
ZERO = s.Number("0")


def operands(node: s.Expression) -> tuple[s.Expression, ...]:
    if isinstance(node, s.Name | s.Number):
        return ()
    if isinstance(node, s.Binary):
        return node.left, node.right
    if isinstance(node, s.Element):
        return node.subscripts
    if isinstance(node, s.Function):
        return node.arguments
    return tuple(child for child in s.children(node) if isinstance(child, s.Expression))


def parts(node: s.Expression) -> list[s.Expression]:
    """`node` and every expression inside it, parents first."""
    found = [node]
    for operand in operands(node):
        found += parts(operand)
    return found


def with_operands(node: s.Expression, change: Change) -> s.Expression:
    """`node` with `change` applied to each of its operands. It is the same object if none changed."""
    old = operands(node)
    if not old:
        return node
    new = tuple(map(change, old))
    if all(a is b for a, b in zip(old, new, strict=True)):
        return node
    match node:
        case s.Binary(operator):
            return s.Binary(operator, *new)
        case s.Element(name):
            return s.Element(name, new)
        case s.Function(name):
            return s.Function(name, new)
        case s.Unary(operator):
            return s.Unary(operator, *new)
        case s.Brackets():
            return s.Brackets(*new)
        case s.Sprite():
            return s.Sprite(*new)
    return node


def upwards(change: Change) -> Change:
    """What applies `change` to everything in an expression, operands first."""

    def visit(node: s.Expression) -> s.Expression:
        return change(with_operands(node, visit))

    return visit


def substituting(values: Mapping[str, s.Expression]) -> Change:
    """What puts expressions in the place of variables."""
    return upwards(lambda node: values.get(node.name, node) if isinstance(node, s.Name) else node)


def replacing(old: s.Expression, new: s.Expression) -> Change:
    def change(node: s.Expression) -> s.Expression:
        return new if node == old else with_operands(node, change)

    return change


def names(node: s.Expression) -> list[str]:
    return [part.name for part in parts(node) if isinstance(part, s.Name | s.Element)]


def is_volatile(node: s.Expression) -> bool:
    return any(isinstance(part, s.Function) and part.name in VOLATILE for part in parts(node))


def is_relation(node: s.Expression) -> TypeGuard[s.Binary]:
    return isinstance(node, s.Binary) and node.operator in OPPOSITES


def is_literal(node: s.Expression) -> bool:
    return isinstance(node, s.String) or constant(node) is not None


def negated(condition: s.Expression) -> s.Expression:
    """The condition that is true when this one is false."""
    if not (isinstance(condition, s.Binary) and condition.operator in OPPOSITES):
        return s.Binary("=", condition, ZERO)
    if condition.operator == "=" and condition.right == ZERO:
        return condition.left
    return s.Binary(OPPOSITES[condition.operator], condition.left, condition.right)


def constant(node: s.Expression | None) -> Value | None:
    """The value of a number or a negated number, unless reading it gives a warning."""
    if isinstance(node, s.Number):
        return number_in(node.text)
    if isinstance(node, s.Unary) and node.operator == "-" and isinstance(node.operand, s.Number):
        value = number_in(node.operand.text)
        return None if value is None else -value
    return None


@lru_cache(maxsize=4096)
def number_in(text: str) -> Value | None:
    value = numbers.parse(text)
    return None if value is None or abs(value) >= numbers.LARGEST else value


@lru_cache(maxsize=4096)
def literal(value: Value) -> s.Expression:
    """The shortest way to write a value, though 1000 stays 1000."""
    if value < 0:
        return s.Unary("-", literal(-value))
    _, digits, exponent = numbers.to_decimal(value).as_tuple()
    written = "".join(map(str, digits))
    significant = written.rstrip("0") or "0"
    tens = int(exponent) + len(written) - len(significant)
    plain = significant + "0" * tens
    if tens < 0:
        plain = significant[:tens] + "." + significant[tens:].rjust(-tens, "0")
    scientific = f"{significant}E{tens}"
    return s.Number(scientific if len(scientific) + 2 < len(plain) else plain)
