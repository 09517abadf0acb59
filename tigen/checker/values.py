"""What can be known of an expression without running it."""

from __future__ import annotations

import operator
from collections.abc import Callable

from tigen.basic import syntax as s
from tigen.machine import numbers
from tigen.machine.numbers import Value

COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {"+": numbers.add, "-": numbers.subtract, "*": numbers.multiply, "/": numbers.divide, "^": numbers.power}
_FUNCTIONS: dict[str, Callable[..., Value]] = {"INT": numbers.floor, "ABS": abs, "SGN": numbers.sign}
_FUNCTIONS |= {"MAX": max, "MIN": min}
_ON_BITS = {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}
_WORDS = range(-32768, 32768)


def unbracketed(node: s.Expression) -> s.Expression:
    while isinstance(node, s.Brackets):
        node = node.inner
    return node


def constant(node: s.Expression) -> Value | None:
    """The number that the console would make of `node`, if literals alone decide it and it raises no warning."""
    try:
        return _evaluate(node)
    except (ArithmeticError, numbers.BadArgument):
        return None


def _overflow() -> None:
    raise OverflowError


def _evaluate(node: s.Expression) -> Value | None:
    match unbracketed(node):
        case s.Number(text):
            return numbers.parse(text, _overflow)
        case s.Unary("-" | "+" as sign, operand) if (value := _evaluate(operand)) is not None:
            return -value if sign == "-" else value
        case s.Unary("NOT", operand) if isinstance(value := _evaluate(operand), int) and value in _WORDS:
            return ~value
        case s.Function(name, arguments) if name in _FUNCTIONS and None not in (values := [*map(_evaluate, arguments)]):
            return _FUNCTIONS[name](*values)
        case s.Binary(symbol, left, right) if (b := _evaluate(right)) is not None:
            if (a := _evaluate(left)) is None:
                return None
            if symbol in COMPARISONS:
                return -COMPARISONS[symbol](a, b)
            if symbol in _ON_BITS and all(isinstance(side, int) and side in _WORDS for side in (a, b)):
                return int(_ON_BITS[symbol](a, b))
            return _ARITHMETIC[symbol](a, b, _overflow) if symbol in _ARITHMETIC else None
    return None


def whole(value: int, at: int = 0) -> s.Expression:
    """A whole number as an expression. Literals have no sign."""
    literal = s.Number(str(abs(value)), at=at)
    return s.Unary("-", literal, at=at) if value < 0 else literal
