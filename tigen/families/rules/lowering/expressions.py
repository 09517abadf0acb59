"""Expressions. Each becomes a term, after any lines that must run first."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from tigen.errors import TigenError
from tigen.families.rules.lowering import calls, conditions, sequences, terms
from tigen.families.rules.lowering.terms import GAME, Array, Items, Known, Num, Series, Term, Text, literal
from tigen.families.rules.lowering.writer import Writer
from tigen.rules.state import Dice, Many, PerPlayer, Variable
from tigen.schema.record import SpecError, suggestion
from tigen.schema.screen import check_characters

_EXACT = 10**13 - 1  # the console's numbers have thirteen or fourteen digits
_HIGHEST_POWER = 44

_INSTEAD: dict[type, tuple[str, str]] = {
    ast.Div: ("/ gives a fraction, and a game has only whole numbers", "Write // to round down."),
    ast.BitAnd: ("TI BASIC has no operators on bits", "Write 'and', or keep a List of Flags."),
    ast.BitOr: ("TI BASIC has no operators on bits", "Write 'or', or keep a List of Flags."),
    ast.BitXor: ("TI BASIC has no operators on bits", "Write != for flags."),
    ast.Invert: ("TI BASIC has no operators on bits", "Write 'not'."),
    ast.LShift: ("TI BASIC has no operators on bits", "Multiply by 2 ** n."),
    ast.RShift: ("TI BASIC has no operators on bits", "Divide with // 2 ** n."),
    ast.Lambda: ("a lambda cannot be compiled", "Write a method, or a generator such as max(f(x) for x in ...)."),
    ast.NamedExpr: (":= cannot be compiled", "Assign on a line of its own."),
    ast.Dict: ("a dict cannot be made during a game", "Make it a constant outside the class, or use a List."),
    ast.DictComp: ("a dict cannot be made during a game", "Use a list: [... for ... in ...]."),
    ast.SetComp: ("a set cannot be made during a game", "Use count(), or a List of Flags."),
    ast.Starred: ("* cannot spread a list here", "Pass the list itself."),
    ast.GeneratorExp: ("a generator cannot be kept", "Put it straight into sum(), min(), max(), any() or all()."),
}


def _unsupported(w: Writer, node: ast.AST) -> TigenError:
    otherwise = "this kind of expression cannot be compiled", "Use whole numbers and lists."
    return w.mistake(*_INSTEAD.get(type(node), otherwise))


def describe(term: Term) -> str:
    """What a message calls a term."""
    match term:
        case Num(kind=kind):
            return "a number" if kind is int else "True or False" if kind is bool else f"a {kind.__name__}"
        case Text():
            return "words"
        case Known(value=None):
            return "nothing"
        case Known(value=value) if term is not GAME:
            return "a method or a function, without its brackets" if callable(value) else f"a {type(value).__name__}"
    return "the game itself" if term is GAME else "a list"


def term(w: Writer, node: ast.expr) -> Term:
    with w.at(node):
        found = _term(w, node)
        return w.known(found) if isinstance(found, Num) else found


def as_number(w: Writer, found: Term, node: ast.AST | None = None, enums: bool = False) -> Num:
    if not isinstance(found, Num):
        raise w.mistake(f"a number is needed here, and this is {describe(found)}", _number_hint(found), node)
    if terms.is_plain_enum(found.kind) and not enums:
        raise w.mistake(f"a {found.kind.__name__} is not a number", "Compare it with ==, or make it an IntEnum.", node)
    return found


def _number_hint(found: Term) -> str | None:
    match found:
        case Known(value=float()):
            return "A game has only whole numbers. For n * 1.5, write n * 3 // 2."
        case Array(declared=PerPlayer() as declared, indexes=()):
            return f"Say whose: self.{declared.name}[self.player]."
        case Array(declared=Many() as declared, indexes=()):
            return f"Choose one item, as in self.{declared.name}[0], or use sum(), count() or 'in'."
    return None


def number(w: Writer, node: ast.expr, enums: bool = False) -> Num:
    return as_number(w, term(w, node), node, enums)


def several(w: Writer, nodes: Sequence[ast.expr]) -> list[Term]:
    """Terms from left to right. If one changes the game, those before it keep the values that they had."""
    found: list[Term] = []
    for node in nodes:
        facts = w.facts
        with w.aside() as block:
            latest = term(w, node)
        if block.changes:
            after, w.facts = w.facts, facts
            found = [steady(w, earlier) for earlier in found]
            w.facts = after
        w.include(block)
        found.append(latest)
    return found


def steady(w: Writer, found: Term) -> Term:
    """The term as it is now, whatever is changed later. A list stays the same list, as it does in Python."""
    match found:
        case Num():
            return w.kept(found)
        case Text(text=text, words=None):
            name = w.temporary("$")
            w.emit(f"{name} = {text}")
            return Text(name)
        case Items(items=items):
            return Items(tuple(steady(w, item) for item in items))
        case Array(indexes=indexes):
            return replace(found, indexes=tuple(map(w.kept, indexes)))
    return found


def from_python(w: Writer, value: object) -> Term:
    if isinstance(value, int | Enum):
        return literal(value)
    if isinstance(value, str):
        return words(w, value)
    return Known(value)


def words(w: Writer, text: str) -> Text:
    try:
        check_characters(text)
    except SpecError as error:
        raise w.mistake(error.problem, error.hint) from None
    w.program.words.add(text)
    return Text('"' + text.replace('"', '""') + '"', text)


def _term(w: Writer, node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=value):
            return from_python(w, value)
        case ast.Name(id=name):
            return _named(w, name)
        case ast.Attribute(value=owner, attr=name):
            return attribute(w, term(w, owner), name)
        case ast.Subscript(value=owner, slice=ast.Slice() as part):
            return sequences.sliced(w, term(w, owner), part)
        case ast.Subscript(value=owner, slice=ast.Tuple()):
            raise w.mistake("a grid takes one index at a time", "Write grid[row][column].")
        case ast.Subscript(value=owner, slice=index):
            whole, place = several(w, [owner, index])
            return sequences.item(w, whole, as_number(w, place, index, enums=isinstance(whole, Known)))
        case ast.Tuple(elts=items):
            return Items(tuple(several(w, items)))
        case ast.List() | ast.ListComp() | ast.BinOp(left=ast.List(), op=ast.Mult()):
            return sequences.new_list(w, node)
        case ast.BinOp(left=left, op=operator, right=right):
            first, second = several(w, [left, right])
            return binary(w, operator, first, second)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return terms.negate(number(w, operand))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return replace(number(w, operand), kind=int)
        case ast.UnaryOp(op=ast.Not()) | ast.Compare():
            return conditions.as_flag(w, conditions.test(w, node))
        case ast.UnaryOp(op=unary):
            raise _unsupported(w, unary)
        case ast.BoolOp() if joins_flags(w, node):
            return conditions.as_flag(w, conditions.test(w, node))
        case ast.BoolOp(op=joiner, values=operands):
            name = w.temporary()
            return terms.variable(name, kind=_short_cut(w, operands, isinstance(joiner, ast.And), name))
        case ast.IfExp(test=test, body=yes, orelse=no):
            return either(w, conditions.test(w, test), lambda: term(w, yes), lambda: term(w, no))
        case ast.JoinedStr(values=parts):
            values = [part.value if isinstance(part, ast.FormattedValue) else part for part in parts]
            if any(
                isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion > 0) for part in parts
            ):
                raise w.mistake("a message cannot have a format after ':' or '!'", "Write just {value}.")
            return _joined_words(w, [_spelt(w, each) for each in several(w, values)])
        case ast.Call():
            return calls.call(w, node)
    raise _unsupported(w, node)


def _named(w: Writer, name: str) -> Term:
    if name in w.names:
        return w.names[name]
    code = w.function.__code__
    if name in code.co_varnames + code.co_cellvars:
        raise w.mistake(f"{name} has no value yet", "Give it one on an earlier line.")
    if name in code.co_freevars:
        return from_python(w, (w.function.__closure__ or ())[code.co_freevars.index(name)].cell_contents)
    for names in (w.function.__globals__, vars(builtins)):
        if name in names:
            return from_python(w, names[name])
    if hasattr(w.program.rules, name):
        raise w.mistake(f"there is no {name} here", f"Write self.{name}.")
    raise w.mistake(f"there is no {name} here", suggestion(name, [*w.names, *w.function.__globals__]))


def attribute(w: Writer, owner: Term, name: str) -> Term:
    match owner:
        case _ if owner is GAME:
            return _member(w, name)
        case Array(declared=Dice() as dice) if name in ("held", "kind"):
            return state(w, getattr(dice, name))
        case Num(kind=kind) if issubclass(kind, Enum) and name in ("name", "value"):
            if name == "value" and all(type(member.value) is int for member in kind):
                return replace(owner, kind=int)
            return sequences.item(w, Known({member: getattr(member, name) for member in kind}), owner)
        case Array() if name in calls.list_methods(owner):
            raise w.mistake(f"{name} is a method, and is not called", f"Add its brackets: {name}().")
        case Known(value=value) if hasattr(value, name) and not isinstance(getattr(value, name), Variable):
            return from_python(w, getattr(value, name))
        case Known(value=value) if hasattr(value, name):
            raise w.mistake(f"this is the declaration of {name}, and not its value", f"Write self.{name}.")
        case Known(value=value):
            raise w.mistake(f"there is no {name} in this", suggestion(name, (n for n in dir(value) if n[0] != "_")))
    raise w.mistake(f"{describe(owner)} has no {name} that can be used here")


def _member(w: Writer, name: str) -> Term:
    rules = w.program.rules
    if not hasattr(rules, name):
        hint = suggestion(name, (each for each in dir(rules) if each[0] != "_"))
        raise w.mistake(f"{rules.__name__} declares no {name}", hint)
    member = inspect.getattr_static(rules, name)
    if isinstance(member, Variable):
        return state(w, member)
    if isinstance(member, property) and member.fget:
        return calls.call_routine(w, member.fget, [GAME])
    return from_python(w, getattr(rules, name))


def state(w: Writer, declared: Variable[Any]) -> Num | Array:
    """One of the game's variables."""
    w.block.reads.add(w.program.name_of(declared))
    return w.program.term_of(declared)


def binary(w: Writer, operator: ast.operator, first: Term, second: Term) -> Term:
    if isinstance(first, Text) and isinstance(second, Text) and isinstance(operator, ast.Add):
        return _joined_words(w, [first, second])
    if type(operator) in _INSTEAD or isinstance(operator, ast.MatMult):
        raise _unsupported(w, operator)
    left, right = as_number(w, first), as_number(w, second)
    match operator:
        case ast.Add():
            return terms.add(left, right)
        case ast.Sub():
            return terms.subtract(left, right)
        case ast.Mult():
            return w.checked(terms.multiply(left, right), -_EXACT, _EXACT)
        case ast.Pow():
            return _power(w, left, right)
    if right.constant == 0:
        raise w.mistake("this divides by 0")
    if right.low <= 0 <= right.high:
        right = w.simple(right)
        w.emit(f"ASSERT {right.text} <> 0")
    return terms.floor_divide(left, right) if isinstance(operator, ast.FloorDiv) else terms.modulo(left, right)


def _power(w: Writer, base: Num, exponent: Num) -> Term:
    """By multiplying, or from a table: the console's own ^ is slow, and not always exact."""
    if exponent.constant is not None and 0 <= exponent.constant <= _HIGHEST_POWER:
        base, result = w.simple(base), literal(1)
        for _ in range(exponent.constant):
            result = terms.multiply(result, base)
        return w.checked(result, -_EXACT, _EXACT)
    if base.constant is None or exponent.high < 0:
        raise w.mistake("** needs a constant on one side, and an exponent of 0 or more", "Multiply in a loop.")
    powers = [base.constant**n for n in range(int(min(exponent.high, _HIGHEST_POWER)) + 1)]
    exact = tuple(power for power in powers if abs(power) <= _EXACT)
    return sequences.item(w, Known(exact), w.checked(exponent, 0, len(exact) - 1))


def joins_flags(w: Writer, node: ast.expr) -> bool:
    """Whether this is an `and` or an `or` of things that are each True or False, so that it is just a condition."""
    if not isinstance(node, ast.BoolOp):
        return False
    with w.trial():
        operands = [term(w, operand) for operand in node.values]
    return all(isinstance(each, Num) and each.kind is bool and each.within(0, 1) for each in operands)


def _short_cut(w: Writer, operands: Sequence[ast.expr], is_and: bool, name: str) -> type:
    """Set `name` to `a and b` or `a or b`, which is the operand that decides it, and return its kind."""
    first = w.assign(name, number(w, operands[0]))
    kinds = [first.kind]
    if operands[1:]:
        test = conditions.nonzero(w, first)
        conditions.branch(
            w, test if is_and else test.negated(), lambda: kinds.append(_short_cut(w, operands[1:], is_and, name))
        )
    return terms.either_kind(kinds[0], kinds[-1])


def either(w: Writer, test: conditions.Test, yes: Callable[[], Term], no: Callable[[], Term]) -> Term:
    """One number or another, or some words or others. Only the one that `test` chooses is worked out."""
    name, found = w.temporary(), []

    def arm(chosen: Callable[[], Term]) -> None:
        found.append(value := chosen())
        if isinstance(value, Text):
            w.emit(f"{name}$ = {value.text}")
        else:
            w.assign(name, as_number(w, value, enums=True))

    conditions.branch(w, test, lambda: arm(yes), lambda: arm(no))
    kinds = [each.kind for each in found if isinstance(each, Num)]
    if found and not kinds:
        return Text(f"{name}$")
    if len(kinds) < len(found):
        raise w.mistake("one side of this gives words, and the other a number")
    return terms.variable(name, kind=terms.either_kind(kinds[0], kinds[-1]) if kinds else int)


def _spelt(w: Writer, found: Term) -> Text:
    if isinstance(found, Text):
        return found
    if isinstance(found, Series) or not isinstance(found, Num) or found.kind is bool or terms.is_plain_enum(found.kind):
        raise w.mistake(
            f"a message cannot show {describe(found)}", "It can show numbers, words, and the .name of a Choice."
        )
    return words(w, str(found.constant)) if found.constant is not None else Text(f"STR$({found.text})")


def _joined_words(w: Writer, parts: list[Text]) -> Text:
    merged = [words(w, "")]
    for part in parts:
        last = merged[-1]
        if part.words is not None and last.words is not None:
            merged[-1] = words(w, last.words + part.words)
        else:
            merged.append(part)
    return merged[0] if len(merged) == 1 else Text(" & ".join(part.text for part in merged if part.words != ""))
