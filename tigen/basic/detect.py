"""Working out a program's dialect, which no file format records."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.basic.tokens import NAME, TOKENS, XB_ONLY, scan

LARGEST_TI_PROGRAM = 14_572  # what OLD has room for on a bare console, less the header

_SPRITE_SUBPROGRAMS = {"COINC", "DELSPRITE", "DISTANCE", "LOCATE", "MAGNIFY", "MOTION", "PATTERN", "POSITION", "SPRITE"}
_MACHINE_SUBPROGRAMS = {"ERR", "INIT", "LINK", "LOAD", "PEEK", "SAY", "SPGET", "VERSION"}
_XB_SUBPROGRAMS = _SPRITE_SUBPROGRAMS | _MACHINE_SUBPROGRAMS | {"CHARPAT", "CHARSET"}
# Extended BASIC lets one call do the work of several.
_TI_ARGUMENT_COUNTS = {"CHAR": 2, "COLOR": 3}
_TI_DIMENSIONS = 3
_REM = bytes([TOKENS["REM"]])


def guess_dialect(program: Program) -> Dialect:
    """TI BASIC, unless something in the program needs Extended BASIC."""
    if program.protected or any(needs_extended(line.tokens) for line in program.lines):
        return Dialect.XB
    return Dialect.XB if program.size > LARGEST_TI_PROGRAM and not _uses_xb_words_as_names(program) else Dialect.TI


def listing_dialect(program: Program, dialect: Dialect) -> Dialect:
    """Whose LIST suits a program that was guessed to be `dialect`: TI BASIC's editor ends every remark in a space."""
    remarks = [line.tokens for line in program.lines if line.tokens.startswith(_REM)]
    padded = {remark.endswith(b" ") for remark in remarks}
    if padded == {False} and not _uses_xb_words_as_names(program):
        return Dialect.XB
    if padded == {True} and not any(needs_extended(line.tokens) for line in program.lines):
        return Dialect.TI
    return dialect


def needs_extended(tokens: bytes) -> bool:
    if any(token.code in XB_ONLY for token in scan(tokens)):
        return True
    if any(isinstance(statement, s.Malformed) for statement in parse_line(tokens, Dialect.TI)):
        return not any(isinstance(node, s.Malformed) for node in _nodes(tokens, Dialect.XB))
    return any(map(_is_beyond_ti, parse_line(tokens, Dialect.TI)))


def _nodes(tokens: bytes, dialect: Dialect) -> list[s.Node]:
    return [node for statement in parse_line(tokens, dialect) for node in s.walk(statement)]


def _is_beyond_ti(statement: s.Statement) -> bool:
    if isinstance(statement, s.Dim):
        return any(
            isinstance(item, s.Element) and len(item.subscripts) > _TI_DIMENSIONS for item in statement.variables
        )
    if not isinstance(statement, s.Call):
        return False
    name, arguments = statement.name, statement.arguments
    if name == "COLOR" and arguments[:1] == (s.Number("0"),):
        return True
    return name in _XB_SUBPROGRAMS or len(arguments) > _TI_ARGUMENT_COUNTS.get(name, len(arguments))


def _uses_xb_words_as_names(program: Program) -> bool:
    return any(token.code == NAME and token.text in TOKENS for line in program.lines for token in scan(line.tokens))
