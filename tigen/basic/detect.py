"""Working out a program's dialect, which no file format records."""

from __future__ import annotations

from collections.abc import Container

from tigen.basic import syntax as s
from tigen.basic.dialect import MOST_DIMENSIONS, Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.basic.subprograms import BUILT_IN
from tigen.basic.tokens import NAME, TOKENS, UNQUOTED, XB_ONLY, Token, scan

LARGEST_TI_PROGRAM = 14_572  # what OLD has room for on a bare console, less the header

_XB_SUBPROGRAMS = BUILT_IN[Dialect.XB].keys() - BUILT_IN[Dialect.TI].keys()
# Extended BASIC lets one call do the work of several.
_TI_ARGUMENT_COUNTS = {name: len(BUILT_IN[Dialect.TI][name].forms[0]) for name in ("CHAR", "COLOR")}
_TELLING_CALLS = {name.encode() for name in (*_XB_SUBPROGRAMS, *_TI_ARGUMENT_COUNTS)}
_CALL = bytes([TOKENS["CALL"], UNQUOTED])
_REM, _DIM = bytes([TOKENS["REM"]]), bytes([TOKENS["DIM"]])


def guess_dialect(program: Program, parsed: Container[int] = ()) -> Dialect:
    """TI BASIC, unless something in the program needs Extended BASIC. `parsed` lines are known to parse in TI BASIC."""
    if program.protected or _needs_extended(program, parsed):
        return Dialect.XB
    return Dialect.XB if program.size > LARGEST_TI_PROGRAM and not _uses_xb_words_as_names(program) else Dialect.TI


def listing_dialect(program: Program, dialect: Dialect) -> Dialect:
    """Whose LIST suits a program that was guessed to be `dialect`: TI BASIC's editor ends every remark in a space."""
    remarks = [line.tokens for line in program.lines if line.tokens.startswith(_REM)]
    padded = {remark.endswith(b" ") for remark in remarks}
    if padded == {False} and not _uses_xb_words_as_names(program):
        return Dialect.XB
    if padded == {True} and not _needs_extended(program):
        return Dialect.TI
    return dialect


def _needs_extended(program: Program, parsed: Container[int] = ()) -> bool:
    suspects = (line.tokens for line in program.lines if _may_have_extended_words(line.tokens))
    if any(_has_extended_words(scan(tokens)) for tokens in suspects):
        return True
    doubtful = (line.tokens for line in program.lines if line.number not in parsed or line.tokens.startswith(_DIM))
    return any(map(_only_extended_parses, doubtful))


def _only_extended_parses(tokens: bytes) -> bool:
    statements = parse_line(tokens, Dialect.TI)
    if any(isinstance(statement, s.Malformed) for statement in statements):
        nodes = (node for statement in parse_line(tokens, Dialect.XB) for node in s.walk(statement))
        return not any(isinstance(node, s.Malformed) for node in nodes)
    arrays = (item for statement in statements if isinstance(statement, s.Dim) for item in statement.variables)
    return any(isinstance(item, s.Element) and len(item.subscripts) > MOST_DIMENSIONS[Dialect.TI] for item in arrays)


def _may_have_extended_words(tokens: bytes) -> bool:
    """A glance at the bytes, which spares most lines a scan. After CALL come the name's length and its letters."""
    called = tokens[3 : 3 + int.from_bytes(tokens[2:3])] if tokens.startswith(_CALL) else None
    return called in _TELLING_CALLS or not XB_ONLY.isdisjoint(tokens)


def _has_extended_words(tokens: list[Token]) -> bool:
    if any(token.code in XB_ONLY for token in tokens):
        return True
    if [token.code for token in tokens[:2]] != [TOKENS["CALL"], UNQUOTED]:
        return False
    name, depth, arguments = tokens[1].text, 0, 1
    for token in tokens:
        depth += (token.code == TOKENS["("]) - (token.code == TOKENS[")"])
        arguments += depth == 1 and token.code == TOKENS[","]
    colours_set_zero = [token.text for token in tokens[1:5]] == ["COLOR", "(", "0", ","]
    return name in _XB_SUBPROGRAMS or arguments > _TI_ARGUMENT_COUNTS.get(name, arguments) or colours_set_zero


def _uses_xb_words_as_names(program: Program) -> bool:
    return any(token.code == NAME and token.text in TOKENS for line in program.lines for token in scan(line.tokens))
