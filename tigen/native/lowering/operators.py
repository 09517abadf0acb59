"""Arithmetic and relations. Words are worked on directly, and a number that may be boxed has a quick path."""

from __future__ import annotations

import math
from collections.abc import Callable

from tigen.machine import numbers
from tigen.machine.faults import Cause
from tigen.machine.numbers.values import digits
from tigen.native import ir
from tigen.native.ir import Expression
from tigen.native.language import SMALLEST_WHOLE
from tigen.native.lowering import intervals
from tigen.native.lowering.intervals import ANY, LARGEST_WHOLE, WORD, Interval, between
from tigen.native.lowering.writer import CAUSES, Value, Writer

_EXACT: dict[str, Callable[..., numbers.Value]] = {
    "+": numbers.add, "-": numbers.subtract, "*": numbers.multiply, "/": numbers.divide,
}  # fmt: skip
_ROUTINES = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_LOGIC = {"AND": "&", "OR": "|", "XOR": "^"}
_NOT_NEGATIVE = between(0, LARGEST_WHOLE)
_MIRRORED = str.maketrans("<>", "><")
_SAFE_TO_ADD = 1e100
_USUAL_DIGITS = 5


def result(w: Writer, word: Expression, span: Interval) -> Value:
    return w.number(int(span.low)) if span.is_word and span.low == span.high else Value(word, span)


def _folded(w: Writer, sign: str, left: Value, right: Value) -> Value | None:
    if left.constant is None or right.constant is None:
        return None
    overflows: list[bool] = []
    value = _EXACT[sign](left.constant, right.constant, lambda: overflows.append(True))
    return None if overflows else w.number(value)


def _price(w: Writer, sign: str, left: Value, right: Value) -> None:
    """The part of BASIC's time that depends on the numbers, with a guess at the length of those that vary."""
    a, b = (digits(x.constant) if x.constant else 1 if x.span.whole else _USUAL_DIGITS for x in (left, right))
    if sign == "/":
        w.price += w.loaded.rates.divide_nonzero + b * w.loaded.rates.divide_digit
    elif sign == "*" and not (left.span.whole and right.span.whole):
        w.price += a * b * w.loaded.rates.multiply_digit


def arithmetic(w: Writer, sign: str, left: Value, right: Value, warns: bool = True) -> Value:
    """Only NEXT never `warns` of an overflow."""
    _price(w, sign, left, right)
    if folded := _folded(w, sign, left, right):
        return folded
    a, b = left.span, right.span
    if sign in "+-":
        span = intervals.add(a, b if sign == "+" else intervals.negate(b))
        safe = min(a.size, b.size) < _SAFE_TO_ADD
    else:
        span = intervals.multiply(a, b) if sign == "*" else intervals.divide(a, b)
        safe = span.size < math.inf
    if a.is_word and b.is_word and span.is_word and sign != "/":
        return result(w, ir.binary(sign, left.word, right.word), span)
    routine = f"arithmetic.{_ROUTINES[sign]}"
    if not (safe or warns):
        return Value(w.get("arithmetic.add_quietly", left.word, right.word, safe=True), span)
    if sign in "+-" and w.hot and (word := _quick_sum(w, sign, left, right, safe)):
        return Value(word, span)
    return result(w, w.get(routine, left.word, right.word, safe=safe), span)


def _quick_sum(w: Writer, sign: str, left: Value, right: Value, safe: bool) -> ir.Temp | None:
    """Boxes are negative words, so one jump sends them the slow way, along with negative numbers."""
    a, b = (each.span if each.span.is_word else each.span.meet(_NOT_NEGATIVE) for each in (left, right))
    if (
        a.is_empty
        or b.is_empty
        or (quick := intervals.add(a, b if sign == "+" else intervals.negate(b))).low < WORD.low
    ):
        return None
    slow, done, words = w.label(), w.label(), [left.word, right.word]
    for side, each in enumerate((left, right)):
        if not each.span.is_word:
            words[side] = w.keep(each.word)
            w.branch("<", words[side], 0, slow)
    total = w.copy(ir.binary(sign, *words))
    if not quick.is_word:
        wraps_far = quick.high - 0x10000 >= SMALLEST_WHOLE
        w.branch("<", total, 0 if wraps_far or quick.low >= 0 else SMALLEST_WHOLE, slow)
    with w.aside(slow):
        w.emit(ir.Set(total, w.get(f"arithmetic.{_ROUTINES[sign]}", left.word, right.word, safe=safe)))
        w.jump(done)
    w.place(done)
    return total


def whole_quotient(w: Writer, left: Value, right: Value) -> Value:
    """INT(left/right). Rounding a quotient of small whole numbers cannot carry it up to the next one."""
    a, b = left.span, right.span
    _price(w, "/", left, right)
    if folded := _folded(w, "/", left, right):
        return floor(w, folded)
    if a.is_word and b.is_word and b.low > 0:
        corners = [x // y for x in a[:2] for y in b[:2]]
        span = between(min(corners), max(corners))
        if isinstance(right.word, int) and right.word.bit_count() == 1:
            return result(w, ir.binary(">>", left.word, right.word.bit_length() - 1), span)
        if a.low >= 0:
            return result(w, ir.binary("//", left.word, right.word), span)
    else:
        span = intervals.floor(intervals.divide(a, b))
    return Value(w.get("arithmetic.floor_divide", left.word, right.word, safe=span.size < math.inf or b.low >= 1), span)


def remainder(w: Writer, left: Value, right: Value) -> Value:
    """Of a whole number, by a word above 0."""
    span = between(0, right.span.high - 1 if left.span.low < 0 else min(left.span.high, right.span.high - 1))
    if left.constant is not None and right.constant is not None:
        return w.number(left.constant % right.constant)
    masks = isinstance(right.word, int) and right.word.bit_count() == 1
    if left.span.is_word and (left.span.low >= 0 or masks):
        return result(w, ir.binary("%", left.word, right.word), span)
    return result(w, w.get("arithmetic.remainder", left.word, right.word, safe=True), span)


def floor(w: Writer, value: Value) -> Value:
    if value.span.whole:
        return value
    if value.constant is not None:
        return w.number(numbers.floor(value.constant))
    return result(w, w.get("arithmetic.floor", value.word, safe=True), intervals.floor(value.span))


def negate(w: Writer, value: Value) -> Value:
    span = intervals.negate(value.span)
    if value.constant is not None:
        return w.number(-value.constant)
    if value.span.is_word and span.is_word:
        return Value(ir.unary("-", value.word), span)
    return Value(w.get("arithmetic.negate", value.word, safe=True), span)


def absolute(w: Writer, value: Value) -> Value:
    if value.span.low >= 0:
        return value
    span = intervals.absolute(value.span)
    word = ir.unary("abs", value.word) if value.span.is_word else w.get("arithmetic.absolute", value.word, safe=True)
    return result(w, word, span)


def power(w: Writer, left: Value, right: Value) -> Value:
    """A small whole power of a small whole number is exact, so it is a product."""
    a, b, rates = left.span, right.span, w.loaded.rates
    w.price += rates.power_whole + 2 * rates.power_step if b.whole else rates.power_fraction
    if not b.whole:
        w.price_series(numbers.power, left, right)
    if a.is_word and right.constant == 2:
        left = left._replace(word=w.keep(left.word))
        square = arithmetic(w, "*", left, left)
        return square._replace(span=square.span.meet(Interval(0, math.inf, True)))
    if left.constant == 2 and b.within(0, 14):
        return result(w, ir.binary("<<", 1, right.word), between(2**b.low, 2**b.high))
    span = Interval(-math.inf, math.inf, True) if a.whole and b.within(0, LARGEST_WHOLE) else ANY
    if a.is_word and b.within(0, 40) and a.size**b.high < 1e12:
        span = between(0 if a.low >= 0 else -(a.size**b.high), max(a.size**b.high, 1))
    return Value(w.get("functions.power", left.word, right.word, int(right.constant is not None)), span)


def as_whole(w: Writer, value: Value, low: int, high: int, cause: Cause = Cause.BAD_VALUE) -> Value:
    """The value rounded and checked. Below `SMALLEST_WHOLE` the result is a plain word, and no `Num`."""
    span = intervals.nearest(value.span).meet(between(low, high))
    if value.constant is not None:
        span = intervals.exactly(numbers.nearest(value.constant)).meet(between(low, high))
    if span.is_empty:
        w.fail(cause)
    if value.constant is not None:
        return Value(int(span.low), span)
    if value.span.is_word and value.span == span:
        return value
    slow, done = w.label(), w.label()
    # The result is left less `base`, which an address then makes good for nothing.
    base = max(low, SMALLEST_WHOLE) if high < LARGEST_WHOLE and (value.span.low < low or not value.span.is_word) else 0
    word = w.copy(ir.binary("-", value.word, base))
    if high == LARGEST_WHOLE:
        w.branch("<", word, max(low, SMALLEST_WHOLE), slow)
    else:
        w.branch(">" if value.span.is_word and value.span.low >= low else "u>", word, high - base, slow)
    with w.aside(slow):
        if value.span.is_word:
            w.fail(cause)
        safe = intervals.nearest(value.span) == span
        rounded = w.get("arithmetic.checked", ir.binary("+", word, base), low, high, CAUSES[cause], safe=safe)
        w.emit(ir.Set(word, ir.binary("-", rounded, base)))
        w.jump(done)
    w.place(done)
    w.narrow(value, value.span.meet(Interval(low - 0.5, high + 0.5, False)))
    return Value(ir.binary("+", word, base), span)


def from_word(w: Writer, word: Expression, span: Interval) -> Value:
    """A `Num` for any signed word."""
    if isinstance(word, int):
        return w.number(ir.signed(word))
    if span.is_word:
        return result(w, word, span)
    number, slow, done = w.copy(word), w.label(), w.label()
    w.branch("<", number, SMALLEST_WHOLE, slow)
    with w.aside(slow):
        w.emit(ir.Set(number, w.get("decimals.from_long", -1, number, safe=True)))
        w.jump(done)
    w.place(done)
    return Value(number, span)


def logic(sign: str, left: Value, right: Value) -> Value:
    """Of plain words, and giving one."""
    return Value(ir.binary(_LOGIC[sign], left.word, right.word), intervals.logic(sign, left.span, right.span))


def branch(w: Writer, relation: str, left: Value, right: Value, label: str) -> None:
    """Jump if the numbers are so related, and on either path narrow what is known of them."""
    if left.is_string:
        _branch_on_strings(w, relation, left, right, label)
        return
    opposite, end = ir.OPPOSITE[relation], w.label()
    if intervals.satisfying(relation, left.span, right.span).is_empty:
        return
    if intervals.satisfying(opposite, left.span, right.span).is_empty:
        w.jump(label)
        return
    holds = w.label()
    _compare(w, relation, left, right, holds)
    _learn(w, opposite, left, right)
    w.jump(end)
    w.place(holds)
    _learn(w, relation, left, right)
    w.jump(label)
    w.place(end)


def _learn(w: Writer, relation: str, left: Value, right: Value) -> None:
    w.narrow(left, intervals.satisfying(relation, left.span, right.span))
    w.narrow(right, intervals.satisfying(relation.translate(_MIRRORED), right.span, left.span))


def _compare(w: Writer, relation: str, left: Value, right: Value, label: str) -> None:
    words = left.span.is_word, right.span.is_word
    if all(words) or (any(words) and relation in ("==", "!=")):
        unsigned = relation not in ("==", "!=") and min(left.span.low, right.span.low) >= 0 and right.word != 0
        w.branch("u" * unsigned + relation, left.word, right.word, label)
    elif w.hot and all(each.span.is_word or each.constant is None for each in (left, right)):
        slow, done, a, b = w.label(), w.label(), left.word, right.word
        if not words[0]:
            w.branch("<", a := w.keep(a), 0, slow)
        if not words[1]:
            w.branch("<", b := w.keep(b), 0, slow)
        w.branch(relation, a, b, label)
        with w.aside(slow):
            w.branch(relation, w.get("arithmetic.compare", left.word, right.word, safe=True), 0, label)
            w.jump(done)
        w.place(done)
    else:
        w.branch(relation, w.get("arithmetic.compare", left.word, right.word, safe=True), 0, label)


def _branch_on_strings(w: Writer, relation: str, left: Value, right: Value, label: str) -> None:
    if relation not in ("==", "!="):
        w.branch(relation, w.get("strings.compare", left.word, right.word, safe=True), 0, label)
    elif 0 in (left.word, right.word):
        w.branch(relation, w.get("strings.length", left.word or right.word, safe=True), 0, label)
    else:
        w.branch(ir.OPPOSITE[relation], w.get("strings.equal", left.word, right.word, safe=True), 0, label)
