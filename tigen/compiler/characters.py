"""What a program's strings may hold, and how the characters that cannot be typed are written."""

from __future__ import annotations

import itertools
import unicodedata
from functools import reduce

from tigen.basic import syntax as s
from tigen.errors import TigenError

# The cursor and the edge character, ASCII, and the codes that are kept for a program's own glyphs.
_FIRST_CODE, _LAST_CODE = 30, 159


def can_be_typed(text: str) -> bool:
    return text.isascii() and text.isprintable()


def check_characters(text: str, *, typed: bool = False) -> None:
    """Refuse, by name, a character that the TI lacks, or with `typed` one that is not on its keyboard."""
    for char in text:
        if not (can_be_typed(char) if typed else _FIRST_CODE <= ord(char) <= _LAST_CODE):
            name = unicodedata.name(char, "a control character")
            raise TigenError(f"the TI has no {char!r} (U+{ord(char):04X}, {name})", hint="Use plain ASCII.")


def spelt_out(literal: s.Node) -> s.Node:
    """The same node, but in a string with CHR$ for each character that cannot be typed."""
    if not isinstance(literal, s.String) or can_be_typed(literal.text):
        return literal
    parts: list[s.Expression] = []
    for typeable, run in itertools.groupby(literal.text, can_be_typed):
        if typeable:
            parts.append(s.String("".join(run)))
        else:
            parts += (s.Function("CHR$", (s.Number(str(ord(char))),)) for char in run)
    return reduce(lambda left, right: s.Binary("&", left, right), parts)
