"""Expressions and variables. Whatever can fail is written out in the console's order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.tokens import LONGEST_STRING
from tigen.checker.values import unbracketed
from tigen.machine import numbers
from tigen.machine.faults import Cause
from tigen.machine.program.symbols import Array, ArrayParameter, DefFunction, ScalarParameter, Symbol
from tigen.machine.watch import site_of
from tigen.native import ir
from tigen.native.ir import Access, Expression
from tigen.native.language import BOXES, SMALLEST_WHOLE
from tigen.native.lowering import operators
from tigen.native.lowering.intervals import ANY, BYTE, LARGEST_WHOLE, TRUTH, WORD, Interval, between
from tigen.native.lowering.subject import Binding, Cell, Table, TooLong, Variable, key_of
from tigen.native.lowering.writer import CAUSES, Definition, Value, Writer
from tigen.tms9900.assembly import Sym

RELATIONS = {"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
CHANGED = "changed "
"""Before a variable's key, makes a key that is other than zero if any statement assigns the variable."""

_LOGIC = ("AND", "OR", "XOR")
_SERIES = {
    "ATN": Interval(-2, 2, False), "COS": Interval(-2, 2, False), "SIN": Interval(-2, 2, False), "TAN": ANY,
    "EXP": Interval(0, math.inf, False), "LOG": Interval(-300, 300, False), "SQR": Interval(0, 1e65, False),
}  # fmt: skip
_MOST_EXPANSIONS = 200
_EXACT_QUOTIENTS = 1e12
_LONGEST_NUMERAL = 16


class Assignable(NamedTuple):
    """A variable, or with an `offset` from 0 an element of an array."""

    owner: Variable | Table
    offset: Value | None = None


def evaluate(w: Writer, node: s.Expression) -> Value:
    match node:
        case s.Name() | s.Element():
            return _variable(w, node)
        case s.Number(text):
            literal = numbers.parse(text, lambda: w.do("errors.warn", CAUSES[Cause.OVERFLOW]))
            return w.fail(Cause.SYNTAX) if literal is None else w.number(literal)
        case s.String(text):
            return w.text(text)
        case s.Brackets(inner):
            return evaluate(w, inner)
        case s.Binary(sign) if sign in RELATIONS:
            return _truth(w, node)
        case s.Binary("AND" | "OR" | "XOR") | s.Unary("NOT"):
            return operators.from_word(w, *_bits(w, node)[:2])
        case s.Binary("-") if remainder := _remainder(w, node):
            return remainder
        case s.Binary(sign):
            return _binary(w, sign, *_operands(w, node))
        case s.Unary(sign, operand):
            value = number(w, operand, Cause.NOT_A_NUMBER)
            return value if sign == "+" else operators.negate(w, value)
        case s.Function(name, arguments):
            return _function(w, name, arguments)
        case s.SyntaxFault(after=s.Expression() as before):
            evaluate(w, before)
    return w.fail(Cause.SYNTAX)


def number(w: Writer, node: s.Expression, cause: Cause = Cause.MISMATCH) -> Value:
    value = evaluate(w, node)
    return w.fail(cause) if value.is_string else value


def string(w: Writer, node: s.Expression, cause: Cause = Cause.MISMATCH) -> Value:
    value = evaluate(w, node)
    return value if value.is_string else w.fail(cause)


def whole(w: Writer, node: s.Expression, low: int, high: int = LARGEST_WHOLE) -> Value:
    return operators.as_whole(w, number(w, node), low, high)


def held(w: Writer, value: Value, later: Sequence[s.Expression]) -> Value:
    """The value, safe from these expressions: if they could use up the ring of boxes, it gets a box of its own."""
    if value.is_string or value.span.is_word or value.constant is not None:
        return value
    nodes = [node for each in later for node in s.walk(each)]
    defs = any(isinstance(node, s.Variable) and isinstance(w.symbols.get(node.name), DefFunction) for node in nodes)
    if not defs and 2 * sum(not isinstance(node, s.Name | s.Number) for node in nodes) < BOXES - 1:
        return value
    w.expansions += 1
    box = w.subject.boxes(f"held.{w.expansions}")
    return value._replace(word=w.get("arithmetic.own", value.word, box, safe=True))


def _operands(w: Writer, node: s.Binary) -> tuple[Value, Value]:
    left = held(w, evaluate(w, node.left), [node.right])
    right = evaluate(w, node.right)
    if left.is_string != right.is_string or (
        node.operator not in RELATIONS and left.is_string != (node.operator == "&")
    ):
        w.fail(Cause.MISMATCH)
    return left, right


def _binary(w: Writer, sign: str, left: Value, right: Value) -> Value:
    if sign == "&":
        return w.new_string("strings.join", left.word, right.word, longest=(left.longest or 0) + (right.longest or 0))
    return operators.power(w, left, right) if sign == "^" else operators.arithmetic(w, sign, left, right)


def _remainder(w: Writer, node: s.Binary) -> Value | None:
    """A-INT(A/B)*B is how BASIC says that, and only as a whole is it known to be less than B."""
    dividend, product = unbracketed(node.left), unbracketed(node.right)
    if not isinstance(product, s.Binary) or product.operator != "*":
        return None
    for quotient, divisor in ((product.left, product.right), (product.right, product.left)):
        match quotient:
            case s.Function("INT", (s.Binary("/", top, bottom),)) if unbracketed(top) == dividend and bottom == divisor:
                a, b = w.tried(lambda t: number(t, dividend)), w.tried(partial(number, node=divisor))
                if a and b and a.span.whole and a.span.size < _EXACT_QUOTIENTS and b.span.within(1, LARGEST_WHOLE):
                    return operators.remainder(w, held(w, number(w, dividend), [divisor]), number(w, divisor))
    return None


def _bits(w: Writer, node: s.Expression) -> Value:
    """NOT, AND, OR or XOR, as a plain word."""

    def operand(inner: s.Expression, cause: Cause) -> tuple[Value, bool]:
        inner = unbracketed(inner)
        plain = isinstance(inner, s.Binary | s.Unary) and inner.operator in (*_LOGIC, "NOT")
        return (_bits(w, inner) if plain else number(w, inner, cause)), plain

    def word(value: Value, plain: bool, cause: Cause = Cause.BAD_VALUE) -> Value:
        return value if plain else operators.as_whole(w, value, int(WORD.low), LARGEST_WHOLE, cause)

    if isinstance(node, s.Unary):
        value = word(*operand(node.operand, Cause.NOT_A_NUMBER), Cause.SYNTAX)
        return Value(ir.unary("~", value.word), between(-value.span.high - 1, -value.span.low - 1))
    assert isinstance(node, s.Binary)
    left, plain = operand(node.left, Cause.MISMATCH)
    left = left if plain else held(w, left, [node.right])
    right = operand(node.right, Cause.MISMATCH)
    return operators.logic(node.operator, word(left, plain), word(*right))


# Conditions


def _truth(w: Writer, node: s.Expression) -> Value:
    truth, false, end = w.temp(), w.label(), w.label()
    condition(w, node, false, False)
    high = -int(w.reachable)
    w.emit(ir.Set(truth, -1))
    w.jump(end)
    w.place(false)
    low, high = high, 0 if w.reachable else high
    w.emit(ir.Set(truth, 0))
    w.place(end)
    return operators.result(w, truth, TRUTH.meet(between(low, high)))


def _is_truth(node: s.Expression, or_count: bool = False) -> bool:
    """Whether the expression is -1 or 0, or with `or_count` at least never above 0."""
    match unbracketed(node):
        case s.Binary(sign) if sign in RELATIONS:
            return True
        case s.Binary(sign, left, right) if sign in ("AND", "OR") or (or_count and sign == "+"):
            return _is_truth(left, sign == "+") and _is_truth(right, sign == "+")
        case s.Unary("NOT", operand):
            return _is_truth(operand)
    return False


def _junction(node: s.Expression) -> bool | None:
    """True for an OR of tests, and False for an AND. TI BASIC writes these as a sum and a product."""
    if not isinstance(node, s.Binary):
        return None
    if node.operator == "*":
        tests = (_is_truth(each, True) or _junction(unbracketed(each)) is False for each in (node.left, node.right))
        return False if all(tests) else None
    return node.operator != "AND" if node.operator in ("AND", "OR", "+") and _is_truth(node, True) else None


def condition(w: Writer, node: s.Expression, label: str, wanted: bool) -> None:
    """Jump to the label if the expression's truth is as wanted. The right of an AND or OR is skipped if it can be."""
    node = unbracketed(node)
    settles = _junction(node)
    if isinstance(node, s.Binary) and node.operator in RELATIONS:
        relation = RELATIONS[node.operator]
        operators.branch(w, relation if wanted else ir.OPPOSITE[relation], *_operands(w, node), label)
    elif isinstance(node, s.Unary) and node.operator == "NOT" and _is_truth(node):
        condition(w, node.operand, label, not wanted)
    elif settles is not None and isinstance(node, s.Binary) and w.tried(lambda t: evaluate(t, node.right)):
        end = w.label()
        condition(w, node.left, label if wanted == settles else end, settles)
        if w.reachable:
            condition(w, node.right, label, wanted)
        w.place(end)
    elif isinstance(node, s.Binary | s.Unary) and node.operator in (*_LOGIC, "NOT"):
        w.branch("!=" if wanted else "==", _bits(w, node).word, 0, label)
    else:
        operators.branch(w, "!=" if wanted else "==", number(w, node), w.number(0), label)


# Variables


def symbol_of(w: Writer, node: s.Variable) -> Symbol:
    """A name may lack a symbol, or have the wrong kind, where the pre-scan was switched off."""
    symbol = w.symbols.get(node.name)
    if symbol is None or symbol.dimensions != (len(node.subscripts) if isinstance(node, s.Element) else 0):
        w.fail(Cause.SYNTAX)
    return symbol


def binding_of(w: Writer, name: str) -> Binding:
    symbol, is_string = w.symbols[name], name.endswith("$")
    assert not isinstance(symbol, DefFunction)
    if isinstance(symbol, ScalarParameter | ArrayParameter) and name in (bindings := dict(w.instance.bindings)):
        return bindings[name]
    key = key_of(name, symbol.slot)
    return Table(key, is_string, symbol) if isinstance(symbol, Array) else Variable(key, is_string)


def _variable(w: Writer, node: s.Variable) -> Value:
    if isinstance(node, s.Name) and w.definitions and node.name == w.definitions[-1].parameter:
        assert w.definitions[-1].argument is not None
        return w.definitions[-1].argument
    symbol = symbol_of(w, node)
    return _defined(w, node, symbol) if isinstance(symbol, DefFunction) else load(w, place(w, node))


def _defined(w: Writer, node: s.Variable, symbol: DefFunction) -> Value:
    """A DEF is written out wherever it is used."""
    site, outer = site_of(symbol.address), w.definitions
    statement = w.subject.statements[site][0]
    definition = s.meant(statement)
    assert isinstance(definition, s.Def)
    argument = None
    if isinstance(node, s.Element):
        argument = held(w, evaluate(w, node.subscripts[0]), [definition.body])
        argument = argument._replace(word=w.keep(argument.word), key=None)
    w.expansions += 1
    if w.expansions > _MOST_EXPANSIONS:
        raise TooLong
    w.definitions = (*outer, Definition(site.line, definition.parameter, argument))
    w.price += w.loaded.pricer(w.instance.scope).expression(definition.body)
    if site.line in (each.line for each in outer):
        w.fail(Cause.TOO_DEEP)
    if argument is not None and argument.is_string != (definition.parameter or "").endswith("$"):
        w.fail(Cause.MISMATCH)
    value = evaluate(w, definition.body)
    if statement is not definition:
        w.fail(Cause.SYNTAX)
    if value.is_string != node.name.endswith("$"):
        w.fail(Cause.MISMATCH)
    w.definitions = outer
    return value


def place(w: Writer, node: s.Expression) -> Assignable:
    if not isinstance(node, s.Name | s.Element):
        if isinstance(node, s.SyntaxFault) and isinstance(node.after, s.Name | s.Element):
            place(w, node.after)
        w.fail(Cause.SYNTAX)
    if isinstance(symbol_of(w, node), DefFunction):
        w.fail(Cause.MISUSED_NAME)
    owner = binding_of(w, node.name)
    if isinstance(owner, Cell):
        return Assignable(owner.table, load(w, Assignable(owner.offset)))
    if isinstance(owner, Variable):
        return Assignable(owner)
    assert isinstance(node, s.Element)
    index: Expression = 0
    base = owner.shape.base
    for subscript, bound in zip(node.subscripts, owner.shape.bounds, strict=True):
        value = operators.as_whole(w, number(w, subscript, Cause.NOT_A_NUMBER), base, bound, Cause.BAD_SUBSCRIPT)
        index = ir.binary("+", ir.binary("*", index, bound + 1 - base), ir.binary("-", value.word, base))
    return Assignable(owner, Value(index, between(0, owner.shape.size - 1)))


def hidden(purpose: str, owner: object) -> Assignable:
    """A number that the program has no name for."""
    return Assignable(Variable(f"{purpose}.{owner}", False))


def fixed(w: Writer, target: Assignable) -> Assignable:
    """The place, unaffected by what is assigned from now on."""
    owner, offset = target
    return target if offset is None else Assignable(owner, offset._replace(word=w.keep(offset.word)))


def _word_at(w: Writer, target: Assignable) -> ir.Load:
    owner, subject = target.owner, w.subject
    count, index = (owner.shape.size, target.offset.word) if isinstance(owner, Table) and target.offset else (1, 0)
    if owner.is_string:
        slot = ir.binary("+", subject.string_slot(owner.key, count), ir.binary("<<", index, 1))
        return ir.Load(ir.data_access(subject.ram32k), slot)
    if isinstance(owner, Variable):
        return ir.Load(Access.VARIABLE, Sym(owner.key))
    width = 1 if subject.stored(owner.key).within(0, 255) else 2
    subject.array_sizes[owner.key] = count * width + count * width % 2
    address = ir.binary("+", Sym(owner.key), ir.binary("*", index, width))
    return ir.Load(Access.VARIABLE_BYTE if width == 1 else Access.VARIABLE, address)


def load(w: Writer, source: Assignable) -> Value:
    if source.owner.is_string:
        return Value(_word_at(w, source), longest=LONGEST_STRING)
    key, scalar = source.owner.key, isinstance(source.owner, Variable)
    span = w.fact(key) if scalar else w.shared(key)
    assert isinstance(span, Interval)
    if w.subject.analysis.solved and not (both := span.meet(w.subject.stored(key))).is_empty:
        span = both
    if (constant := Value(0, span).constant) is not None:
        return w.number(constant)
    return Value(_word_at(w, source), span, key=key if scalar else None)


def store(w: Writer, target: Assignable, value: Value, changes: bool = True) -> None:
    """`changes` is False for passing an argument to a SUB, which need not be copied back for that."""
    owner = target.owner
    if value.is_string != owner.is_string:
        w.fail(Cause.MISMATCH)
    if changes and w.instance.scope:
        w.note_store(CHANGED + owner.key, TRUTH, scalar=False)
    word = value.word
    if not owner.is_string:
        w.note_store(owner.key, value.span, scalar=isinstance(owner, Variable))
        if not (value.span.is_word or value.constant is not None or w.subject.stored(owner.key).is_word):
            word = _owned(w, target, word)
    where = _word_at(w, target)
    w.emit(ir.Store(where.access, where.address, word))


def _owned(w: Writer, target: Assignable, word: Expression) -> Expression:
    """A boxed number is copied to the variable's own box."""
    box: Expression = w.subject.boxes(
        target.owner.key, target.owner.shape.size if isinstance(target.owner, Table) else 1
    )
    if target.offset is not None:
        box = ir.binary("+", box, ir.binary("<<", target.offset.word, 1))
    if isinstance(word, ir.Temp) and w.add_to_slow_path(word, ir.Call("arithmetic.own", (word, box), (word,))):
        return word
    if not w.hot:
        return w.get("arithmetic.own", word, box, safe=True)
    owned, boxed, done = w.copy(word), w.label(), w.label()
    w.branch("<", owned, SMALLEST_WHOLE, boxed)
    with w.aside(boxed):
        w.emit(ir.Set(owned, w.get("arithmetic.own", owned, box, safe=True)))
        w.jump(done)
    w.place(done)
    return owned


# Functions


def _function(w: Writer, name: str, arguments: Sequence[s.Expression]) -> Value:
    if name == "PI":
        return w.number(numbers.PI)
    if name == "RND":
        return Value(w.get("rnd.draw"), Interval(0, 0.99999999999999, False))
    if name in ("MAX", "MIN"):
        return _extreme(w, name == "MAX", held(w, number(w, arguments[0]), arguments[1:]), number(w, arguments[1]))
    if name in ("SEG$", "POS", "RPT$", "LEN", "ASC", "VAL"):
        return _of_string(w, name, string(w, arguments[0]), arguments[1:])
    if name == "INT":
        return _floor(w, unbracketed(arguments[0]))
    value = number(w, arguments[0])
    match name:
        case "ABS":
            return operators.absolute(w, value)
        case "SGN":
            span = between(numbers.sign(value.span.low), numbers.sign(value.span.high))
            return operators.result(w, w.get("arithmetic.compare", value.word, 0, safe=True), span)
        case "CHR$":
            code = operators.as_whole(w, value, 0, LARGEST_WHOLE)
            if isinstance(code.word, int):
                return w.text(chr(code.word & 0xFF))
            return Value(ir.binary("+", Sym("strings.CHARACTERS"), ir.binary("<<", low_byte(code), 1)), longest=1)
        case "STR$":
            routine = "numerals.whole_to_text" if value.span.is_word else "numerals.to_text"
            return w.new_string(routine, value.word, longest=_LONGEST_NUMERAL)
    w.price_series(getattr(numbers, name.lower()), value)
    return Value(w.get(f"functions.{name.lower()}", value.word), _SERIES[name])


def low_byte(code: Value) -> Expression:
    return code.word if code.span.high <= 0xFF else ir.binary("&", code.word, 0xFF)


def _floor(w: Writer, node: s.Expression) -> Value:
    match node:
        case s.Binary("/"):
            return operators.whole_quotient(w, *_operands(w, node))
        case s.Binary("*", s.Function("RND"), other) | s.Binary("*", other, s.Function("RND")):
            if (sides := w.tried(lambda trial: number(trial, other))) and sides.span.within(1, LARGEST_WHOLE):
                # The product is rounded, so once in many million million times it is the number itself.
                value = number(w, other)
                return Value(w.get("rnd.below", value.word), between(0, value.span.high))
    return operators.floor(w, number(w, node))


def _extreme(w: Writer, largest: bool, first: Value, second: Value) -> Value:
    pick = max if largest else min
    span = Interval(pick(first.span.low, second.span.low), pick(first.span.high, second.span.high), False)
    word, other, end = w.copy(first.word), w.keep(second.word), w.label()
    operators.branch(w, ">=" if largest else "<=", Value(word, first.span), Value(other, second.span), end)
    w.emit(ir.Set(word, other))
    w.place(end)
    return operators.result(w, word, span._replace(whole=first.span.whole and second.span.whole))


def _of_string(w: Writer, name: str, text: Value, others: Sequence[s.Expression]) -> Value:
    longest = text.longest or 0
    match name:
        case "LEN":
            return operators.result(w, w.get("strings.length", text.word, safe=True), between(0, longest))
        case "ASC":
            return Value(w.get("strings.first_code", text.word), BYTE)
        case "VAL":
            return Value(w.get("numerals.value_of", text.word))
        case "POS":
            wanted, start = string(w, others[0]), whole(w, others[1], 1)
            span = between(0, max(LONGEST_STRING, start.span.high))
            return Value(w.get("strings.position", text.word, wanted.word, start.word, safe=True), span)
        case "RPT$":
            count = whole(w, others[0], 0)
            return w.new_string("strings.repeat", text.word, count.word, longest=longest * count.span.high)
    start, count = whole(w, others[0], 1), whole(w, others[1], 0)
    return w.new_string("strings.segment", text.word, start.word, count.word, longest=min(longest, count.span.high))
