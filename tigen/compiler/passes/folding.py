"""Work out constants, drop needless brackets and words, and simplify where the result is the same to the last digit."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from tigen.basic import syntax as s
from tigen.basic.printer import expression_tokens
from tigen.basic.tokens import LONGEST_STRING
from tigen.checker import values
from tigen.checker.memo import by_identity
from tigen.compiler.analysis.effects import odd_zeros, with_values
from tigen.compiler.analysis.expressions import OPPOSITES, ZERO, constant, is_literal, literal
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code
from tigen.machine import numbers

_ONE = s.Number("1")
_EMPTY = s.String("")
_ONE_PATTERN = re.compile("[0-9A-F]{2,16}")


def run(code: Code) -> Code:
    fold, prices = folder(code), Prices(code)
    edits = {}
    for i, step in enumerate(code.steps):
        if not step.delay and (new := fold(step.statement)) is not step.statement and prices.fits(new, step.statement):
            edits[i] = [step.doing(new)]
    return code.edited(edits)


def folder(code: Code) -> Callable[[s.Statement], s.Statement]:
    return _folder(odd_zeros(code))


@lru_cache(maxsize=8)
def _folder(odd: frozenset[str]) -> Callable[[s.Statement], s.Statement]:
    """`odd` are the variables whose zero changes when anything is done to it."""

    def is_odd(node: s.Expression) -> bool:
        return isinstance(node, s.Name | s.Element) and node.name in odd

    def expression(node: s.Expression) -> s.Expression:
        node = s.with_children(node, expression)
        simpler = _simpler(node)
        if simpler is None or simpler == node or (is_odd(simpler) and not isinstance(node, s.Brackets)):
            return node
        return expression(simpler) if isinstance(simpler, s.Binary | s.Unary) else simpler

    @by_identity()
    def statement(old: s.Statement) -> s.Statement:
        new = _plainer(with_values(old, expression))
        match new:
            case s.If(s.Binary("<>", tested, zero)) if zero == ZERO and not is_odd(tested):
                return replace(new, condition=tested)
        return new

    return statement


def _plainer(statement: s.Statement) -> s.Statement:
    match statement:
        case s.Assign(let=True):
            return replace(statement, let=False)
        case s.Goto(spaced=True) | s.Gosub(spaced=True) | s.OnJump(spaced=True):
            return replace(statement, spaced=False)
        case s.For(step=step) if step == _ONE:
            return replace(statement, step=None)
        case s.Call("HCHAR" | "VCHAR", (*place, count)) if len(place) == 3 and count == _ONE:
            return replace(statement, arguments=tuple(place))
        case s.Call("CHAR", (code, s.String(pattern))) if pattern.endswith("0") and _ONE_PATTERN.fullmatch(pattern):
            return replace(statement, arguments=(code, s.String(pattern.rstrip("0") or "0")))
    return statement


def _simpler(node: s.Expression) -> s.Expression | None:
    match node:
        case s.Name() | s.Element() | s.String():
            return None
        case s.Number(text):
            value = constant(node)
            shortest = None if value is None else literal(value)
            return shortest if isinstance(shortest, s.Number) and len(shortest.text) < len(text) else None
        case s.Binary():
            return _computed(node) or _reduced(node)
        case s.Brackets(inner) | s.Unary("+", inner) | s.Unary("-", s.Unary("-", inner)):
            return inner
        case s.Unary("-", operand) if operand == ZERO:
            return ZERO
        case s.Unary("NOT", s.Binary(symbol, left, right)) if symbol in OPPOSITES:
            return s.Binary(OPPOSITES[symbol], left, right)
        case s.Unary("NOT"):
            return _computed(node)
        case s.Function():
            return _computed(node) or _applied(node)
    return None


def _computed(node: s.Expression) -> s.Expression | None:
    """The value of an operation on literals, unless it warns, or would take much more room than the operation."""
    match node:
        case s.Binary("&", s.String(first), s.String(second)) if len(first + second) <= LONGEST_STRING:
            return s.String(first + second)
        case s.Binary("=" | "<>" as symbol, s.String(first), s.String(second)):
            return literal(-((first == second) == (symbol == "=")))
    if not all(map(is_literal, s.children(node))) or (value := values.constant(node)) is None:
        return None
    is_slow = isinstance(node, s.Binary) and node.operator == "^" and isinstance(value, int)
    is_short = len(expression_tokens(literal(value))) <= len(expression_tokens(node)) + 2
    return literal(value) if abs(value) < numbers.LARGEST and (is_slow or is_short) else None


def _reduced(node: s.Binary) -> s.Expression | None:
    """Identities that rounding cannot break."""
    symbol, left, right = node.operator, node.left, node.right
    if symbol == "&" and _EMPTY in (left, right):
        return right if left == _EMPTY else left
    if s.is_string(left) or s.is_string(right):
        return None
    a, b = constant(left), constant(right)
    if (b == 0 and symbol in ("+", "-")) or (b == 1 and symbol in ("*", "/")):
        return left
    if (a == 0 and symbol == "+") or (a == 1 and symbol == "*"):
        return right
    if a == 0 and symbol == "-":
        return s.Unary("-", right)
    if symbol in ("+", "-") and isinstance(right, s.Unary) and right.operator == "-":
        return s.Binary("-" if symbol == "+" else "+", left, right.operand)
    return None


def _applied(call: s.Function) -> s.Expression | None:
    match call.name, call.arguments, [constant(argument) for argument in call.arguments]:
        case "LEN", [s.String(text)], _:
            return literal(len(text))
        case "ASC", [s.String(text)], _ if text:
            return literal(ord(text[0]))
        case "CHR$", _, [int(code)] if 32 <= code <= 126:
            return s.String(chr(code))
        case "STR$", _, [int(whole)]:
            return s.String(numbers.to_text(whole))
        case "SEG$", [s.String(text), _, _], [_, int(start), int(length)] if 1 <= start <= 255 and 0 <= length <= 255:
            return s.String(text[start - 1 : start - 1 + length])
    return None
