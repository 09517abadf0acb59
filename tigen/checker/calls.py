"""Faults in the arguments of built-in subprograms and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.subprograms import BUILT_IN, PATTERN, Parameter
from tigen.checker.findings import Flaw, Kind
from tigen.checker.values import constant, unbracketed
from tigen.machine.numbers import nearest, to_text
from tigen.machine.runtime.addresses import is_layout_free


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
