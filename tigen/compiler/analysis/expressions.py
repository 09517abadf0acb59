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


def substituting(values: Mapping[str, s.Expression]) -> Change:
    """What puts expressions in the place of variables."""
    return s.upwards(lambda node: values.get(node.name, node) if isinstance(node, s.Name) else node)


def replacing(old: s.Expression, new: s.Expression) -> Change:
    def change(node: s.Expression) -> s.Expression:
        return new if node == old else s.with_children(node, change)

    return change


def names(node: s.Expression) -> list[str]:
    return [part.name for part in s.walk(node) if isinstance(part, s.Name | s.Element)]


def is_volatile(node: s.Expression) -> bool:
    return any(isinstance(part, s.Function) and part.name in VOLATILE for part in s.walk(node))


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
