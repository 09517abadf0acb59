"""The built-in subprograms: which dialect has each, what arguments it takes, and in what range."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect


class Parameter(NamedTuple):
    """`form` is "number", "string", "sprite", "ALL", or "result" or "result$" for a variable that the call sets.

    `ranges` are the whole values that the call accepts, or for a result those that it can give. With none, any will do.
    """

    what: str
    form: str = "number"
    ranges: tuple[tuple[int, int], ...] = ()

    @property
    def is_result(self) -> bool:
        return self.form.startswith("result")

    def allows(self, value: int) -> bool:
        return not self.ranges or any(low <= value <= high for low, high in self.ranges)


def number(what: str, low: int, high: int, form: str = "number") -> Parameter:
    return Parameter(what, form, ((low, high),))


Form = tuple[Parameter, ...]


class Subprogram(NamedTuple):
    """A call has the arguments of one of `forms`, and then any number of the groups in `more`.

    With no `forms`, the arguments follow no such pattern, and any of them may be set.
    """

    forms: tuple[Form, ...]
    more: tuple[Form, ...] = ()

    def paired(self, arguments: Sequence[s.Expression]) -> list[tuple[s.Expression, Parameter]] | None:
        """Each argument with its parameter, or None if the arguments do not fit."""
        pairs: list[tuple[s.Expression, Parameter]] = []
        choices = self.forms
        while fitting := [form for form in choices if _starts_with(arguments[len(pairs) :], form)]:
            longest = max(fitting, key=len)
            pairs += zip(arguments[len(pairs) :], longest, strict=False)
            if len(pairs) == len(arguments):
                return pairs
            choices = self.more
        return None


def _starts_with(arguments: Sequence[s.Expression], form: Form) -> bool:
    return len(arguments) >= len(form) and all(
        isinstance(argument, s.Sprite) == (parameter.form == "sprite")
        and isinstance(argument, s.Keyword) == (parameter.form == "ALL")
        for argument, parameter in zip(arguments, form, strict=False)
    )


def _once(*forms: Form) -> Subprogram:
    return Subprogram(forms)


def _repeated(*forms: Form) -> Subprogram:
    return Subprogram(forms, forms)


PATTERN = Parameter("pattern", "string")

_RESULT, _STRING_RESULT = Parameter("result", "result"), Parameter("result", "result$")
_BYTE = number("result", 0, 255, "result")
_ANY = Parameter("value")
_ALL = Parameter("ALL", "ALL")
_CELL = number("row", 1, 24), number("column", 1, 32)
_DRAW = (*_CELL, number("character code", 0, 32767))
_COLOUR = number("colour", 1, 16)
_DURATION = Parameter("duration", ranges=((1, 4250), (-4250, -1)))
_VOICE = Parameter("frequency", ranges=((110, 44733), (-8, -1))), number("volume", 0, 30)
_SPRITE = number("sprite number", 1, 28, "sprite")
_XB_CODE = number("character code", 32, 143)
_DOT = number("dot row", 1, 256), number("dot column", 1, 256)
_VELOCITY = (number("velocity", -128, 127),) * 2
_NEW_SPRITE = (_SPRITE, _XB_CODE, _COLOUR, *_DOT)
_KEY = number("result", -1, 255, "result"), number("result", -1, 1, "result")
_LEVER = (number("result", -4, 64, "result"),) * 2  # units 3 and 4 have no joystick, and read as 64

_BOTH = {
    "CLEAR": _once(()),
    "GCHAR": _once((*_CELL, _BYTE)),
    "HCHAR": _once(_DRAW, (*_DRAW, number("count", 0, 32767))),
    "JOYST": _once((number("joystick", 1, 4), *_LEVER)),
    "KEY": _once((number("keyboard unit", 0, 5), *_KEY)),
    "SCREEN": _once((_COLOUR,)),
    "SOUND": _once(*((_DURATION, *_VOICE * voices) for voices in (1, 2, 3, 4))),
    "VCHAR": _once(_DRAW, (*_DRAW, number("count", 0, 32767))),
}
_TI = {
    "CHAR": _once((number("character code", 32, 159), PATTERN)),
    "COLOR": _once((number("colour set", 1, 16), _COLOUR, _COLOUR)),
}
_XB = {
    "CHAR": _repeated((_XB_CODE, PATTERN)),
    "CHARPAT": _repeated((_XB_CODE, _STRING_RESULT)),
    "CHARSET": _once(()),
    "COINC": _once((_ALL, _RESULT), (_SPRITE, _SPRITE, _ANY, _RESULT), (_SPRITE, _ANY, _ANY, _ANY, _RESULT)),
    "COLOR": _repeated((number("colour set", 0, 14), _COLOUR, _COLOUR), (_SPRITE, _COLOUR)),
    "DELSPRITE": _repeated((_SPRITE,), (_ALL,)),
    "DISTANCE": _once((_SPRITE, _SPRITE, _RESULT), (_SPRITE, _ANY, _ANY, _RESULT)),
    "ERR": _once((_RESULT,) * 2, (_RESULT,) * 4),
    "INIT": _once(()),
    "LINK": _once(),
    "LOAD": _once(),
    "LOCATE": _repeated((_SPRITE, *_DOT)),
    "MAGNIFY": _once((number("magnification", 1, 4),)),
    "MOTION": _repeated((_SPRITE, *_VELOCITY)),
    "PATTERN": _repeated((_SPRITE, _XB_CODE)),
    "PEEK": Subprogram(((number("address", -32768, 32767), _BYTE),), ((_BYTE,),)),
    "POSITION": _repeated((_SPRITE, _RESULT, _RESULT)),
    "SAY": _once(),
    "SPGET": _repeated((Parameter("word", "string"), _STRING_RESULT)),
    "SPRITE": _repeated(_NEW_SPRITE, (*_NEW_SPRITE, *_VELOCITY)),
    "VERSION": _once((_RESULT,)),
}

BUILT_IN = {Dialect.TI: _BOTH | _TI, Dialect.XB: _BOTH | _XB}
NAMES = BUILT_IN[Dialect.XB].keys()
"""Those of either dialect, since Extended BASIC has all of TI BASIC's."""

MACHINE_CODE = ("INIT", "LINK", "LOAD")
"""These need the memory expansion."""
SPEECH = ("SAY", "SPGET")
KEYBOARD = ("JOYST", "KEY")
FROM_CARTRIDGES = (*MACHINE_CODE, "CHARPAT", "PEEK", "PEEKV", "POKEV")
"""What Mini Memory and Editor/Assembler add to TI BASIC."""


def results(call: s.Call) -> dict[int, Parameter]:
    """The places among a call's arguments that it may set. Of a SUB, or a call that will fail, that is all of them."""
    if call.name in ("LOAD", "SAY"):
        return {}
    pairs = BUILT_IN[Dialect.XB][call.name].paired(call.arguments) if call.name in NAMES else None
    parameters = [_RESULT] * len(call.arguments) if pairs is None else [parameter for _, parameter in pairs]
    return {index: parameter for index, parameter in enumerate(parameters) if parameter.is_result}
