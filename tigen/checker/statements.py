"""Faults that show in one statement alone: wrong types, constants out of range, and what the dialect lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.subprograms import BUILT_IN, PATTERN, Parameter, number
from tigen.basic.tokens import XB_ONLY_WORDS
from tigen.checker.findings import Flaw, Kind
from tigen.checker.memo import by_identity
from tigen.checker.values import COMPARISONS, constant, unbracketed
from tigen.machine import numbers
from tigen.machine.numbers import nearest, to_text
from tigen.machine.runtime.addresses import is_layout_free

_NUMBER = Parameter("argument")
_STRING = Parameter("argument", "string")
_FUNCTIONS = {
    "ASC": (_STRING,),
    "LEN": (_STRING,),
    "VAL": (_STRING,),
    "CHR$": (number("argument", 0, 32767),),
    "SEG$": (_STRING, number("position", 1, 32767), number("length", 0, 32767)),
    "POS": (_STRING, _STRING, number("position", 1, 32767)),
    "RPT$": (_STRING, number("count", 0, 32767)),
}


def own_nodes(statement: s.Statement) -> Iterator[s.Node]:
    """The statement and its parts, without the statements in its branches."""
    yield statement
    for part in s.children(statement):
        if not isinstance(part, s.Statement):
            yield from s.walk(part)


def assigned(statement: s.Statement) -> tuple[s.Name | s.Element | s.WholeArray, ...]:
    """The variables that the statement may assign to."""
    match statement:
        case s.Assign(targets) | s.Read(targets) | s.Input(targets):
            return targets
        case s.For(target) | s.Next(target) | s.Accept(target):
            return (target,)
        case s.Call(_, arguments):
            results = (arguments[index] for index in subprograms.results(statement))
            return tuple(each for each in results if isinstance(each, s.Name | s.Element | s.WholeArray))
    return ()


@by_identity()
def is_well_typed(statement: s.Statement) -> bool:
    """Whether strings and numbers each stand where they belong, outside the arguments of a CALL and subscripts."""
    return not any(flaw.kind in (Kind.TYPE, Kind.NAME) for flaw in statement_flaws(statement))


def statement_flaws(statement: s.Statement) -> Iterator[Flaw]:
    for node in own_nodes(statement):
        yield from _expression_flaws(node) if isinstance(node, s.Expression) else _operand_flaws(node)


def _wanted(value: s.Expression | None, subject: str, *, string: bool = False) -> Iterator[Flaw]:
    if value is not None and s.is_string(value) != string and _joined_comparison(value) is None:
        found, wanted = ("a number", "a string") if string else ("a string", "a number")
        yield Flaw(Kind.TYPE, f"{subject} needs {wanted}, and this is {found}", value)


def _joined_comparison(node: s.Expression) -> s.Expression | None:
    """The comparison in the likes of A$&"B"="AB", which is one mistake and not two."""
    operands = (node.left, node.right) if isinstance(node, s.Binary) and node.operator == "&" else ()
    return next((each for each in operands if isinstance(each, s.Binary) and each.operator in COMPARISONS), None)


def _expression_flaws(node: s.Expression) -> Iterator[Flaw]:
    match node:
        case s.Number(text) if numbers.parse(text) is None:
            yield Flaw(Kind.SYNTAX, f"{text} is not a number", node)
        case s.Binary(operator, left, right) if operator in COMPARISONS:
            yield from _wanted(right, "this comparison", string=s.is_string(left))
        case s.Binary("&") if comparison := _joined_comparison(node):
            hint = '& binds more loosely than a comparison. Write (A$&"B")="AB".'
            yield Flaw(Kind.TYPE, "& needs a string, and this comparison is a number", comparison, hint)
        case s.Binary(operator, left, right):
            for operand in (left, right):
                yield from _wanted(operand, operator, string=operator == "&")
            if operator == "/" and constant(right) == 0:
                yield Flaw(Kind.DIVISION_BY_ZERO, "division by zero: the console will print a warning", right)
        case s.Unary(operator, operand):
            yield from _wanted(operand, operator)
        case s.Function(name, arguments):
            for argument, parameter in zip(arguments, _FUNCTIONS.get(name, (_NUMBER, _NUMBER)), strict=False):
                yield from argument_flaws(argument, parameter, name)
            if arguments and _is_bad_argument(name, unbracketed(arguments[0])):
                yield Flaw(Kind.RANGE, f"{name} has no value for this argument", arguments[0])


def _is_bad_argument(function: str, argument: s.Expression) -> bool:
    if isinstance(argument, s.String):
        return (function == "ASC" and not argument.text) or (function == "VAL" and numbers.parse(argument.text) is None)
    value = constant(argument)
    return value is not None and ((function == "SQR" and value < 0) or (function == "LOG" and value <= 0))


def _operand_flaws(node: s.Node) -> Iterator[Flaw]:
    match node:
        case s.Assign(targets, value):
            for target in targets:
                yield from _wanted(value, target.name, string=s.is_string(target))
        case s.Def(name, _, body):
            yield from _wanted(body, name, string=name.endswith("$"))
        case s.If(condition):
            yield from _wanted(condition, "IF")
        case s.For(variable, start, limit, step):
            if isinstance(variable, s.Element) or s.is_string(variable):
                yield Flaw(Kind.NAME, "FOR counts with a plain numeric variable", variable)
            for value in (start, limit, step):
                yield from _wanted(value, "FOR")
            if step is not None and constant(step) == 0:
                yield Flaw(Kind.RANGE, "STEP cannot be 0", step)
        case s.OnJump(selector, targets):
            yield from argument_flaws(selector, number("value", 1, len(targets)), "this ON")
        case s.Input(prompt=prompt, targets=targets, whole_line=whole_line):
            yield from _wanted(prompt, "a prompt", string=True)
            yield from _wanted(targets[0] if whole_line else None, "LINPUT", string=True)
        case s.Open(file=file) | s.Delete(file):
            yield from _wanted(file, "a file's name", string=True)
        case s.Channel(value) | s.Close(value):
            yield from _wanted(value, "a file's number")
        case s.Tab(value) | s.Randomize(value):
            yield from _wanted(value, "TAB" if isinstance(node, s.Tab) else "RANDOMIZE")
        case s.Clause("AT" | "SIZE" as word, arguments):
            for value in arguments:
                yield from _wanted(value, word)
            if word == "SIZE" and constant(arguments[0]) == 0:
                yield Flaw(Kind.RANGE, "SIZE cannot be 0", arguments[0])
        case s.OptionBase(base) if base not in (s.Number("0"), s.Number("1")):
            yield Flaw(Kind.RANGE, "OPTION BASE is 0 or 1", base)


def extended_features(statement: s.Statement) -> Iterator[tuple[s.Node, str]]:
    """The parts of a statement that TI BASIC has no grammar for, each with its name."""
    for node in own_nodes(statement):
        match node:
            case s.Binary(word) | s.Unary(word) | s.Function(word) | s.Simple(word) | s.Keyword(word):
                if word in XB_ONLY_WORDS:
                    yield node, word
            case s.Clause(word) if word.split()[0] in XB_ONLY_WORDS:
                yield node, word
            case s.Print(using=using) if using is not None:
                yield node, "USING"
            case s.Input(whole_line=True):
                yield node, "LINPUT"
            case s.Accept() | s.Image() | s.Run() | s.Sub():
                yield node, type(node).__name__.upper()
            case s.OnEvent(event):
                yield node, f"ON {event}"
            case s.Return(target, following) if following or target is not None:
                yield node, "RETURN to another place"
            case s.Sprite():
                yield node, "sprites"
            case s.WholeArray():
                yield node, "arrays as arguments"


# The arguments of built-in subprograms and functions


def can_see_the_program(call: s.Call) -> bool:
    """Whether the call may run machine code, or touch memory whose contents depend on how the program is stored."""
    if call.name not in ("LOAD", "PEEK"):
        return call.name == "LINK"
    # Each run of arguments is an address and its bytes. An empty string parts two runs, and any other names a file.
    for is_text, group in groupby(call.arguments, s.is_string):
        first, *rest = group
        if is_text:
            is_known = {first, *rest} == {s.String("")}
        else:
            start, writing = constant(first), call.name == "LOAD"
            addresses = range(start, start + len(rest)) if isinstance(start, int) else None
            is_known = addresses is not None and all(is_layout_free(each, writing=writing) for each in addresses)
        if not is_known:
            return True
    return False


def call_flaws(call: s.Call, dialect: Dialect) -> Iterator[Flaw]:
    """What is wrong with a call of a built-in subprogram."""
    subprogram = BUILT_IN[dialect][call.name]
    pairs = subprogram.paired(call.arguments) if subprogram.forms else []
    if pairs is None:
        forms = (", ".join("#" * (p.form == "sprite") + p.what for p in form) for form in subprogram.forms[:2])
        hint = "It takes " + " or ".join(f"({form})" if form else "none" for form in forms) + "."
        yield Flaw(Kind.CALL, f"CALL {call.name} does not take these arguments", call, hint)
        return
    for argument, parameter in pairs:
        yield from argument_flaws(argument, parameter, f"CALL {call.name}")
        if parameter is PATTERN and isinstance(pattern := unbracketed(argument), s.String):
            # The digits beyond those that the dialect uses are never looked at.
            used = pattern.text[: 16 if dialect is Dialect.TI else 64]
            if wrong := re.search("[^0-9A-F]", used):
                yield Flaw(Kind.RANGE, f"a pattern holds only 0-9 and capital A-F, not {wrong[0]!r}", argument)


def argument_flaws(argument: s.Expression, parameter: Parameter, owner: str) -> Iterator[Flaw]:
    subject = f"the {parameter.what} of {owner}"
    value = argument.number if isinstance(argument, s.Sprite) else argument
    wants_string = parameter.form in ("string", "result$")
    if parameter.is_result and not isinstance(argument, s.Name | s.Element):
        yield Flaw(Kind.CALL, f"{subject} must be a variable", argument)
    elif parameter.form != "ALL" and s.is_string(value) != wants_string:
        yield Flaw(Kind.TYPE, f"{subject} must be {'a string' if wants_string else 'a number'}", argument)
    elif (known := constant(value)) is not None and not parameter.allows(nearest(known)):
        allowed = " or ".join(f"{low} to {high}" for low, high in parameter.ranges)
        yield Flaw(Kind.RANGE, f"{subject} is {to_text(known)}, outside {allowed}", argument)
