"""What the parser has to say of a line: its faults, and whether only Extended BASIC can run it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import MOST_DIMENSIONS, Dialect
from tigen.basic.parser import parse_line
from tigen.basic.tokens import NAME, TOKENS, Token, scan


class SyntaxFault(NamedTuple):
    at: int
    expected: str
    unknown_word: str | None  # the statement's first word, if that is no statement and nothing is assigned to it
    idiom: bool  # written on purpose, though this BASIC fails on it


def syntax_faults(tokens: bytes, dialect: Dialect) -> list[SyntaxFault]:
    """The faults that running the line could reach."""
    return list(_faults(parse_line(tokens, dialect)))


def only_extended_parses(tokens: bytes) -> bool:
    statements = parse_line(tokens, Dialect.TI)
    if any(isinstance(statement, s.Malformed) for statement in statements):
        nodes = (node for statement in parse_line(tokens, Dialect.XB) for node in s.walk(statement))
        return not any(isinstance(node, s.Malformed) for node in nodes)
    arrays = (item for statement in statements if isinstance(statement, s.Dim) for item in statement.variables)
    return any(isinstance(item, s.Element) and len(item.subscripts) > MOST_DIMENSIONS[Dialect.TI] for item in arrays)


def _faults(statements: Sequence[s.Statement]) -> Iterator[SyntaxFault]:
    for statement in statements:
        if isinstance(statement, s.Goto):
            return  # what follows never runs, and programmers list names there for the pre-scan
        if isinstance(statement, s.If):
            yield from _faults(statement.then)
            yield from _faults(statement.otherwise)
        elif isinstance(statement, s.Malformed):
            tokens = scan(statement.tokens)
            unknown = bool(tokens) and tokens[0].code == NAME and all(token.code != TOKENS["="] for token in tokens)
            at, word = (statement.at, tokens[0].text) if unknown else (statement.fault.at, None)
            yield SyntaxFault(at, statement.fault.expected, word, _is_idiom(tokens))


def _is_idiom(tokens: list[Token]) -> bool:
    """Later versions of Extended BASIC have `RUN A$`, and TI BASIC prints a run of colons."""
    codes = [token.code for token in tokens]
    return codes[:2] == [TOKENS["RUN"], NAME] or set(codes) == {TOKENS[":"]}
