"""Expressions and variables. Whatever has an effect is written out as a statement, in the console's order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.machine import memory, numbers
from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.program.symbols import Array, ArrayParameter, DefFunction, Scalar, ScalarParameter, Symbol
from tigen.machine.runtime import functions
from tigen.machine.translate import operators
from tigen.machine.translate.values import (
    ARGUMENT,
    CALLER_LEVELS,
    IDLE,
    StackLoad,
    Value,
    as_whole,
    charge_copy,
    charge_unless_zero,
    check_depth,
    constant,
    new_string,
    push,
    total,
)
from tigen.machine.translate.writer import BlockWriter

# Levels of nesting that a function's arguments stand under, in TI BASIC and in Extended BASIC. The others take 2.
_LEVELS = {
    "SEG$": (1, 2), "POS": (1, 1), "RPT$": (1, 1),
    **dict.fromkeys(("ASC", "CHR$", "INT", "LEN", "STR$", "VAL"), (2, 3)),
    **dict.fromkeys(("ATN", "COS", "EXP", "LOG", "SIN", "SQR", "TAN"), (4, 3)),
}  # fmt: skip
_TI_DEF_LEVELS = 7  # that calling a DEF needs
_SERIES: dict[str, Callable[..., numbers.Value]] = {
    "ATN": numbers.atn, "COS": numbers.cos, "EXP": numbers.exp, "LOG": numbers.log,
    "SIN": numbers.sin, "SQR": numbers.sqr, "TAN": numbers.tan,
}  # fmt: skip
_BYTE = (0, 255)


class Assignable(NamedTuple):
    """A variable that can be assigned. `slot` is code."""

    slot: str
    string: bool


def evaluate(w: BlockWriter, node: s.Expression, load: StackLoad = IDLE) -> Value:
    check_depth(w, load)
    match node:
        case s.Name() | s.Element():
            return _variable(w, node, load)
        case s.Number(text):
            return _literal(w, text)
        case s.Binary(sign):
            return operators.binary(w, sign, *_operands(w, node, load))
        case s.String(text):
            return new_string(w, repr(text), load, len(text))
        case s.Brackets(inner):
            return evaluate(w, inner, load.nested(1))
        case s.Function(name, arguments):
            return _function(w, name, arguments, load)
        case s.Unary(sign, operand):
            return operators.unary(w, sign, evaluate(w, operand, load.nested(1)))
        case s.SyntaxFault(after=s.Expression() as before):
            evaluate(w, before, load)
    return w.fail(Cause.SYNTAX)


def number(w: BlockWriter, node: s.Expression, load: StackLoad = IDLE, cause: Cause = Cause.MISMATCH) -> Value:
    value = evaluate(w, node, load)
    if value.string:
        w.fail(cause)
    return value


def string(w: BlockWriter, node: s.Expression, load: StackLoad = IDLE, cause: Cause = Cause.MISMATCH) -> Value:
    value = evaluate(w, node, load)
    if not value.string:
        w.fail(cause)
    return value


def whole(w: BlockWriter, node: s.Expression, low: int, high: int = LARGEST_WHOLE, load: StackLoad = IDLE) -> Value:
    return as_whole(w, number(w, node, load), low, high)


def _literal(w: BlockWriter, text: str) -> Value:
    value = numbers.parse(text, lambda: w.emit("m.overflow()"))
    if value is None:
        w.fail(Cause.SYNTAX)
    return constant(value) if isinstance(value, int) else Value(f"({value!r})")


def _operands(w: BlockWriter, node: s.Binary, load: StackLoad) -> tuple[Value, Value, StackLoad]:
    left = evaluate(w, node.left, load)
    levels = 2 if node.operator in operators.RELATIONS else 1
    waiting = push(w, load.nested(levels), left.length)
    return left, evaluate(w, node.right, waiting), waiting


# Variables


def symbol_of(w: BlockWriter, node: s.Variable) -> Symbol:
    """A name may lack a symbol, or have the wrong kind, where the pre-scan was switched off."""
    symbol = w.symbols.get(node.name)
    if symbol is None:
        w.fail(Cause.SYNTAX)
    subscripts = node.subscripts if isinstance(node, s.Element) else ()
    if symbol.dimensions != len(subscripts):
        w.fail(Cause.SYNTAX)
    return symbol


def _variable(w: BlockWriter, node: s.Variable, load: StackLoad) -> Value:
    is_string = node.name.endswith("$")
    if isinstance(node, s.Name) and w.definition and node.name == w.definition.parameter:
        return Value(ARGUMENT, is_string)
    symbol = symbol_of(w, node)
    if isinstance(symbol, DefFunction):
        return _defined(w, node, symbol, load)
    return Value(f"v[{_slot(w, node, symbol, load)}]", is_string)


def _defined(w: BlockWriter, node: s.Variable, symbol: DefFunction, load: StackLoad) -> Value:
    """Call a DEF."""
    is_string = node.name.endswith("$")
    written = node.subscripts if isinstance(node, s.Element) else ()
    arguments = [evaluate(w, each, load.nested(1 + w.extended)) for each in written]
    if not w.extended:
        check_depth(w, load.nested(_TI_DEF_LEVELS))
    levels = f"{CALLER_LEVELS} + {load.levels}" if w.definition else load.levels
    if arguments and arguments[0].string:
        load = load.holding(f"len({arguments[0].code})")
    held = "+".join((str(load.size), *load.lengths))
    result = w.keep(w.call(functions.call, "m", symbol.address, held, levels, *(each.code for each in arguments)))
    if not is_string:
        return Value(result)
    w.require(memory.STRING_RESERVE + memory.STRING_HEADER, (f"len({result})",))
    return Value(result, string=True, length=f"len({result})")


def _slot(w: BlockWriter, node: s.Variable, symbol: Symbol, load: StackLoad) -> str:
    if isinstance(symbol, Scalar):
        return str(symbol.slot)
    if isinstance(symbol, ScalarParameter):
        return f"v[{symbol.slot}]"
    assert isinstance(node, s.Element) and isinstance(symbol, Array | ArrayParameter)
    inner = push(w, load.nested(2))
    parts = []
    for index, subscript in enumerate(node.subscripts):
        value = number(w, subscript, inner, Cause.NOT_A_NUMBER)
        if isinstance(symbol, Array):
            valid = symbol.subscripts[index]
            parts.append(as_whole(w, value, valid.low, valid.high, valid.cause, valid.origin, valid.step))
        else:
            parts.append(Value(w.keep(f"v[{symbol.slot}].subscripts[{index}][{value.code}]")))
    return total(parts)


def place(w: BlockWriter, node: s.Expression, load: StackLoad = IDLE) -> Assignable:
    if not isinstance(node, s.Name | s.Element):
        if isinstance(node, s.SyntaxFault) and isinstance(node.after, s.Name | s.Element):
            place(w, node.after, load)
        w.fail(Cause.SYNTAX)
    symbol = symbol_of(w, node)
    if isinstance(symbol, DefFunction):
        w.fail(Cause.MISUSED_NAME)
    slot = _slot(w, node, symbol, load.nested(-1))
    return Assignable(w.keep(slot) if isinstance(node, s.Element) and "v[" in slot else slot, node.name.endswith("$"))


def store(w: BlockWriter, target: Assignable, value: Value, load: StackLoad = IDLE) -> None:
    """A variable adopts a temporary string and copies any other, and only then gives up its old one."""
    if value.string != target.string:
        w.fail(Cause.MISMATCH)
    if target.string:
        if value.length is None:
            charge_copy(w, new_string(w, value.code, load))
        sizes = w.name(memory.STRING_SIZES)
        w.emit(f"m.slack += {sizes}[len(v[{target.slot}])] - {sizes}[len({value.code})]")
        w.assured = memory.STRING_RESERVE  # which was free beside the new string
    w.emit(f"v[{target.slot}] = {value.code}")


# Functions


def _function(w: BlockWriter, name: str, arguments: Sequence[s.Expression], load: StackLoad) -> Value:
    if name == "PI":
        return Value(repr(numbers.PI))
    if name == "RND":
        w.require(load.size + memory.XB_RND_RESERVE * w.extended, load.lengths)
        return Value(w.keep("m.random.draw()"))
    inner = load.nested(_LEVELS.get(name, (2, 2))[w.extended])
    if name in ("MAX", "MIN"):
        first = number(w, arguments[0], inner)
        return Value(w.keep(f"{name.lower()}({first.code}, {number(w, arguments[1], push(w, inner)).code})"))
    if name in ("SEG$", "POS", "RPT$", "LEN", "ASC", "VAL"):
        return _of_string(w, name, string(w, arguments[0], inner), arguments[1:], inner)
    if name == "INT" and isinstance(quotient := arguments[0], s.Binary) and quotient.operator == "/":
        check_depth(w, inner)
        return _floored(w, operators.whole_quotient(w, *_operands(w, quotient, inner)[:2]), load)
    return _of_number(w, name, number(w, arguments[0], inner), load)


def _floored(w: BlockWriter, result: Value, load: StackLoad) -> Value:
    if w.extended:
        _room_for_series(w, load)
    else:
        charge_unless_zero(w, result, w.rates.int_nonzero)
    return result


def _room_for_series(w: BlockWriter, load: StackLoad) -> None:
    check_depth(w, load.nested(operators.POWER_LEVELS))
    w.require(load.size + memory.SERIES_RESERVE[w.extended], load.lengths)


def _room_to_parse(w: BlockWriter, text: str, load: StackLoad) -> None:
    """To read a number, the console copies its text and adds a space."""
    new_string(w, text, load._replace(size=load.size + 1))


def _of_number(w: BlockWriter, name: str, value: Value, load: StackLoad) -> Value:
    code = value.code
    match name:
        case "INT":
            return _floored(w, value if value.span else Value(w.keep(w.call(numbers.floor, code))), load)
        case "ABS":
            return Value(w.keep(f"abs({code})"))
        case "SGN":
            return Value(w.keep(w.call(numbers.sign, code)), span=(-1, 1))
        case "CHR$":
            return new_string(w, w.keep(f"chr({as_whole(w, value, 0, LARGEST_WHOLE).code} & 255)"), load, 1)
        case "STR$":
            charge_unless_zero(w, value, w.rates.format_nonzero)
            return new_string(w, w.keep(w.call(numbers.to_text, code)), load)
        case "EOF" | "REC":
            return Value(w.keep(f"m.files.{name.lower()}({w.call(numbers.nearest, code)})"))
    _room_for_series(w, load)
    return Value(w.keep(w.call(functions.series, "m", w.name(_SERIES[name]), code)))


def _of_string(w: BlockWriter, name: str, text: Value, others: Sequence[s.Expression], load: StackLoad) -> Value:
    match name:
        case "LEN":
            return Value(f"len({text.code})", span=_BYTE)
        case "ASC":
            code = f"ord({text.code}[0]) if {text.code} else {w.call(functions.first_code, text.code)}"
            return Value(w.keep(code), span=_BYTE)
        case "VAL":
            _room_to_parse(w, text.code, push(w, load, text.length))
            return Value(w.keep(w.call(functions.value_of, "m", text.code)))
    load = push(w, load, text.length)
    if name == "POS":
        wanted = string(w, others[0], load)
        start = whole(w, others[1], 1, load=push(w, load, wanted.length))
        found = w.keep(w.call(functions.position, "m", text.code, wanted.code, start.code))
        return Value(found, span=(0, 2 * LARGEST_WHOLE))
    if name == "RPT$":
        result = w.call(functions.repeated, "m", text.code, whole(w, others[0], 0, load=load).code)
    else:
        start = as_whole(w, number(w, others[0], load), 1, LARGEST_WHOLE, origin=-1)
        count = whole(w, others[1], 0, load=push(w, load))
        result = f"{text.code}[{start.code}:{total([start, count])}]"
    value = new_string(w, w.keep(result), load)
    charge_copy(w, value)
    return value
