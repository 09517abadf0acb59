"""A line as the interpreter needs it: its statements in text order, and what the pre-scan will find in each."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.tokens import LINE_NUMBER, NAME, TOKENS, Token, scan

_OPEN, _CLOSE, _COMMA, _SEPARATOR = (TOKENS[spelling] for spelling in ("(", ")", ",", "::"))


class Mention(NamedTuple):
    """A name, and the number of subscripts written after it: None if their bracket is never closed."""

    name: str
    dimensions: int | None


class OutlinedStatement(NamedTuple):
    """A statement, with those that follow it in its branch. `separated` tells that it comes after a `::`."""

    statement: s.Statement
    rest: tuple[s.Statement, ...]
    separated: bool
    tokens: tuple[Token, ...]
    mentions: tuple[Mention, ...]

    @property
    def meant(self) -> s.Statement:
        return s.meant(self.statement)


class Outline(NamedTuple):
    """`steps` is keyed by offset, and includes the statements inside IFs. `targets` are the line numbers named."""

    tokens: bytes
    statements: tuple[s.Statement, ...]
    steps: dict[int, OutlinedStatement]
    targets: tuple[int, ...]

    def after_separator(self, at: int) -> int | None:
        """Where the console goes on after the statement at `at` when it merely looks for the next `::`."""
        return next((start for start, step in self.steps.items() if start > at and step.separated), None)


@lru_cache(maxsize=1 << 14)
def outline(tokens: bytes, dialect: Dialect) -> Outline:
    statements, scanned = parse_line(tokens, dialect), scan(tokens)
    found = list(_flatten(statements))
    starts = [token.at for token in scanned]
    cuts = [bisect_left(starts, statement.at) for statement, _ in found] + [len(scanned)]
    steps = {}
    for (statement, rest), first, end in zip(found, cuts, cuts[1:], strict=False):
        own = tuple(scanned[first:end])
        separated = first > 0 and scanned[first - 1].code == _SEPARATOR
        steps[statement.at] = OutlinedStatement(statement, rest, separated, own, _mentions(own))
    targets = tuple(int(token.text) for token in scanned if token.code == LINE_NUMBER)
    return Outline(tokens, statements, steps, targets)


def _flatten(statements: tuple[s.Statement, ...]) -> Iterator[tuple[s.Statement, tuple[s.Statement, ...]]]:
    for index, statement in enumerate(statements):
        yield statement, statements[index + 1 :]
        if isinstance(statement, s.If):
            yield from _flatten(statement.then)
            yield from _flatten(statement.otherwise)
        elif isinstance(statement, s.StrayElse):
            yield from _flatten(statement.skipped)


def _mentions(tokens: Sequence[Token]) -> tuple[Mention, ...]:
    """The pre-scan reads tokens and not grammar, so a name counts even in a statement that makes no sense."""
    return tuple(
        Mention(token.text, _count_subscripts(tokens[index + 1 :]))
        for index, token in enumerate(tokens)
        if token.code == NAME
    )


def _count_subscripts(tokens: Sequence[Token]) -> int | None:
    if not tokens or tokens[0].code != _OPEN:
        return 0
    depth, count = 0, 1
    for token in tokens:
        depth += (token.code == _OPEN) - (token.code == _CLOSE)
        if not depth:
            return count
        count += depth == 1 and token.code == _COMMA
    return None
