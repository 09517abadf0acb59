"""Operators. Whole numbers are added and multiplied inline, and everything else goes to the radix-100 routines."""

from __future__ import annotations

import operator

from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import memory, numbers
from tigen.machine.faults import Cause
from tigen.machine.runtime import functions
from tigen.machine.translate.values import (
    TRUTH,
    Span,
    StackLoad,
    Value,
    as_whole,
    charge_comparison,
    charge_copy,
    charge_division,
    check_depth,
    constant,
    new_string,
    push,
)
from tigen.machine.translate.writer import BlockWriter

RELATIONS = {"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
POWER_LEVELS = 6

# Python compares ints fastest below 2**30. Larger results are just as exact, by the slower way.
_QUICK = 1_000_000_000
_LONGEST_CODE = 200
_WORD = (-32_768, 32_767)
_ARITHMETIC = {
    "+": (operator.add, numbers.add),
    "-": (operator.sub, numbers.subtract),
    "*": (operator.mul, numbers.multiply),
}
_LOGIC = {"AND": "&", "OR": "|", "XOR": "^"}


def unary(w: BlockWriter, sign: str, value: Value) -> Value:
    if value.string:
        w.fail(Cause.NOT_A_NUMBER)
    if sign == "+":
        return value
    if sign == "NOT":
        if value.span == TRUTH and value.test:
            return _truth(w, f"not ({value.test})")
        return _pure(w, f"(~{as_whole(w, value, *_WORD, Cause.SYNTAX).code})", _WORD)
    if value.constant is not None:
        return constant(-value.constant)
    return _pure(w, f"(-{value.code})", value.span and (-value.span[1], -value.span[0]))


def binary(w: BlockWriter, sign: str, left: Value, right: Value, load: StackLoad) -> Value:
    """`load` includes the waiting left operand."""
    if left.string != right.string or (sign not in RELATIONS and left.string != (sign == "&")):
        w.fail(Cause.MISMATCH)
    if sign in RELATIONS:
        return _relation(w, sign, left, right)
    if sign in _ARITHMETIC:
        return arithmetic(w, sign, left, right)
    if sign in _LOGIC:
        return _logic(w, sign, left, right)
    if sign == "&":
        return _joined(w, left, right, load)
    if sign == "^":
        check_depth(w, load.nested(POWER_LEVELS - 1))
        w.require(load.size + memory.SERIES_RESERVE[w.extended], load.lengths)
        return Value(w.keep(w.call(functions.power, "m", left.code, right.code, right.constant is not None)))
    charge_division(w, left, right)
    return Value(w.keep(w.call(numbers.divide, left.code, right.code, "m.overflow")))


def arithmetic(w: BlockWriter, sign: str, left: Value, right: Value, warns: bool = True) -> Value:
    native, exact = _ARITHMETIC[sign]
    code = f"{left.code} {sign} {right.code}"
    if left.span and right.span:
        corners = [native(a, b) for a in left.span for b in right.span]
        if max(map(abs, corners)) < _QUICK:
            if len(set(corners)) == 1:
                return constant(corners[0])
            return _pure(w, f"({code})", (min(corners), max(corners)), _combined_test(sign, left, right))
    result = w.keep(code)
    operands = left.code, right.code
    slowly = (
        w.call(functions.multiply, "m", *operands) if sign == "*" else w.call(exact, *operands, *["m.overflow"] * warns)
    )
    w.emit(f"if type({result}) is not int or not -{_QUICK} < {result} < {_QUICK}: {result} = {slowly}")
    return Value(result)


def whole_quotient(w: BlockWriter, left: Value, right: Value) -> Value:
    """INT(left/right). Rounding a quotient of small whole numbers cannot carry it up to the next one."""
    if left.string or right.string:
        w.fail(Cause.MISMATCH)
    charge_division(w, left, right, guess=True)
    a, b = left.code, right.code
    checks = [] if left.within(-_QUICK, _QUICK) else [f"type({a}) is int and -{_QUICK} < {a} < {_QUICK}"]
    checks += [] if right.within(1, _QUICK) else [f"type({b}) is int and {b} > 0"]
    slowly = w.call(numbers.floor_divide, a, b, "m.overflow")
    return Value(w.keep(f"{a} // {b} if {' and '.join(checks)} else {slowly}" if checks else f"{a} // {b}"))


def _combined_test(sign: str, left: Value, right: Value) -> str | None:
    """TI BASIC's AND and OR are products and sums of relations."""
    if not (left.test and right.test):
        return None
    if sign == "*":
        return f"({left.test}) and ({right.test})"
    if sign == "+" and left.within(-_QUICK, 0) and right.within(-_QUICK, 0):
        return f"({left.test}) or ({right.test})"
    return None


def _relation(w: BlockWriter, sign: str, left: Value, right: Value) -> Value:
    a, b = left.code, right.code
    if left.string:
        charge_comparison(w, left, right)
    if left.string and sign not in ("=", "<>"):
        a, b = w.call(functions.signed, a), w.call(functions.signed, b)
    return _truth(w, f"{a} {RELATIONS[sign]} {b}")


def _logic(w: BlockWriter, sign: str, left: Value, right: Value) -> Value:
    bitwise = _LOGIC[sign]
    if left.span == right.span == TRUTH and left.test and right.test and sign != "XOR":
        return _truth(w, f"({left.test}) {sign.lower()} ({right.test})")
    return _pure(w, f"({as_whole(w, left, *_WORD).code} {bitwise} {as_whole(w, right, *_WORD).code})", _WORD)


def _joined(w: BlockWriter, left: Value, right: Value, load: StackLoad) -> Value:
    load = push(w, load, right.length)
    result = w.keep(f"{left.code} + {right.code}")
    w.emit(f"if len({result}) > {LONGEST_STRING}: {result} = {w.call(functions.truncated, 'm', result)}")
    value = new_string(w, result, load)
    charge_copy(w, value)
    return value


def _truth(w: BlockWriter, test: str) -> Value:
    return _pure(w, f"(-1 if {test} else 0)", TRUTH, test)


def _pure(w: BlockWriter, code: str, span: Span | None, test: str | None = None) -> Value:
    """Long code is put in a local, since Python limits how deeply brackets may nest."""
    return Value(code, span=span, test=test) if len(code) < _LONGEST_CODE else Value(w.keep(code), span=span)
