"""The built-in subprograms: what arguments each takes, and in what range."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.findings import Flaw, Kind
from tigen.checker.values import constant, is_string, unbracketed
from tigen.machine.numbers import nearest, to_text


@dataclass(frozen=True)
class Parameter:
    """`form` is "number", "string", "sprite", "ALL", or "result" or "result$" for a variable that the call sets."""

    what: str
    form: str = "number"
    ranges: tuple[tuple[int, int], ...] = ()

    def allows(self, value: int) -> bool:
        return not self.ranges or any(low <= value <= high for low, high in self.ranges)


def number(what: str, low: int, high: int) -> Parameter:
    return Parameter(what, ranges=((low, high),))


Form = tuple[Parameter, ...]

_RESULT = Parameter("result", "result")
_ANY = Parameter("value")
_PATTERN = Parameter("pattern", "string")
_ALL = Parameter("ALL", "ALL")
_CELL = number("row", 1, 24), number("column", 1, 32)
_DRAW = (*_CELL, number("character code", 0, 32767))
_COLOUR = number("colour", 1, 16)
_DURATION = Parameter("duration", ranges=((1, 4250), (-4250, -1)))
_VOICE = Parameter("frequency", ranges=((110, 44733), (-8, -1))), number("volume", 0, 30)
_SPRITE = Parameter("sprite number", "sprite", ((1, 28),))
_XB_CODE = number("character code", 32, 143)
_DOT = number("dot row", 1, 256), number("dot column", 1, 256)
_VELOCITY = (number("velocity", -128, 127),) * 2
_NEW_SPRITE = (_SPRITE, _XB_CODE, _COLOUR, *_DOT)

_SHARED: dict[str, list[Form]] = {
    "CLEAR": [()],
    "HCHAR": [_DRAW, (*_DRAW, number("count", 0, 32767))],
    "VCHAR": [_DRAW, (*_DRAW, number("count", 0, 32767))],
    "GCHAR": [(*_CELL, _RESULT)],
    "SCREEN": [(_COLOUR,)],
    "KEY": [(number("keyboard unit", 0, 5), _RESULT, _RESULT)],
    "JOYST": [(number("joystick", 1, 4), _RESULT, _RESULT)],
    "SOUND": [(_DURATION, *_VOICE * voices) for voices in (1, 2, 3, 4)],
}
BUILT_IN: dict[Dialect, dict[str, list[Form]]] = {
    Dialect.TI: _SHARED
    | {
        "CHAR": [(number("character code", 32, 159), _PATTERN)],
        "COLOR": [(number("colour set", 1, 16), _COLOUR, _COLOUR)],
    },
    Dialect.XB: _SHARED
    | {
        "CHAR": [(_XB_CODE, _PATTERN)],
        "COLOR": [(number("colour set", 0, 14), _COLOUR, _COLOUR), (_SPRITE, _COLOUR)],
        "CHARPAT": [(_XB_CODE, Parameter("result", "result$"))],
        "CHARSET": [()],
        "COINC": [(_ALL, _RESULT), (_SPRITE, _SPRITE, _ANY, _RESULT), (_SPRITE, _ANY, _ANY, _ANY, _RESULT)],
        "DELSPRITE": [(_SPRITE,), (_ALL,)],
        "DISTANCE": [(_SPRITE, _SPRITE, _RESULT), (_SPRITE, _ANY, _ANY, _RESULT)],
        "ERR": [(_RESULT,) * 2, (_RESULT,) * 4],
        "LOCATE": [(_SPRITE, *_DOT)],
        "MAGNIFY": [(number("magnification", 1, 4),)],
        "MOTION": [(_SPRITE, *_VELOCITY)],
        "PATTERN": [(_SPRITE, _XB_CODE)],
        "POSITION": [(_SPRITE, _RESULT, _RESULT)],
        "SPRITE": [_NEW_SPRITE, (*_NEW_SPRITE, *_VELOCITY)],
        "VERSION": [(_RESULT,)],
    },
}
# In Extended BASIC these take their arguments any number of times over.
_REPEATING = ("CHAR", "CHARPAT", "COLOR", "DELSPRITE", "LOCATE", "MOTION", "PATTERN", "POSITION", "SPRITE")

# Their arguments are not checked. In TI BASIC a cartridge supplies them.
MACHINE_CODE = ("INIT", "LOAD", "LINK")
SPEECH = ("SAY", "SPGET")
UNCHECKED = (*MACHINE_CODE, *SPEECH, "PEEK")
CARTRIDGE_ONLY = ("PEEKV", "POKEV", "CHARPAT")


def results_of(call: s.Call, dialect: Dialect) -> Sequence[s.Expression]:
    """The arguments that a call may assign to."""
    pairs = _paired(call, dialect) if call.name in BUILT_IN[dialect] else None
    return call.arguments if pairs is None else [value for value, wanted in pairs if wanted.form.startswith("result")]


def call_flaws(call: s.Call, dialect: Dialect) -> Iterator[Flaw]:
    """What is wrong with a call of a built-in subprogram."""
    pairs = _paired(call, dialect)
    if pairs is None:
        forms = (
            ", ".join("#" * (p.form == "sprite") + p.what for p in form) for form in BUILT_IN[dialect][call.name][:2]
        )
        hint = "It takes " + " or ".join(f"({form})" if form else "none" for form in forms) + "."
        yield Flaw(Kind.CALL, f"CALL {call.name} does not take these arguments", call, hint)
        return
    for argument, parameter in pairs:
        yield from argument_flaws(argument, parameter, f"CALL {call.name}")
        if parameter is _PATTERN and isinstance(pattern := unbracketed(argument), s.String):
            # The digits beyond those that the dialect uses are never looked at.
            used = pattern.text[: 16 if dialect is Dialect.TI else 64]
            if wrong := re.search("[^0-9A-F]", used):
                yield Flaw(Kind.RANGE, f"a pattern holds only 0-9 and capital A-F, not {wrong[0]!r}", argument)


def argument_flaws(argument: s.Expression, parameter: Parameter, owner: str) -> Iterator[Flaw]:
    subject = f"the {parameter.what} of {owner}"
    value = argument.number if isinstance(argument, s.Sprite) else argument
    wants_string = parameter.form in ("string", "result$")
    if parameter.form.startswith("result") and not isinstance(argument, s.Name | s.Element):
        yield Flaw(Kind.CALL, f"{subject} must be a variable", argument)
    elif parameter.form != "ALL" and is_string(value) != wants_string:
        yield Flaw(Kind.TYPE, f"{subject} must be {'a string' if wants_string else 'a number'}", argument)
    elif (known := constant(value)) is not None and not parameter.allows(nearest(known)):
        allowed = " or ".join(f"{low} to {high}" for low, high in parameter.ranges)
        yield Flaw(Kind.RANGE, f"{subject} is {to_text(known)}, outside {allowed}", argument)


def _paired(call: s.Call, dialect: Dialect) -> list[tuple[s.Expression, Parameter]] | None:
    """Each argument with its parameter, or None if the arguments have none of the subprogram's forms."""
    forms = sorted(BUILT_IN[dialect][call.name], key=len, reverse=True)
    repeats = dialect is Dialect.XB and call.name in _REPEATING
    pairs: list[tuple[s.Expression, Parameter]] = []
    while True:
        rest = call.arguments[len(pairs) :]
        form = next((form for form in forms if _starts_with(rest, form)), None)
        if form is None:
            return None
        pairs += zip(rest, form, strict=False)
        if len(pairs) == len(call.arguments):
            return pairs
        if not repeats:
            return None


def _starts_with(arguments: Sequence[s.Expression], form: Form) -> bool:
    return len(arguments) >= len(form) and all(
        isinstance(argument, s.Sprite) == (parameter.form == "sprite")
        and isinstance(argument, s.Keyword) == (parameter.form == "ALL")
        for argument, parameter in zip(arguments, form, strict=False)
    )
