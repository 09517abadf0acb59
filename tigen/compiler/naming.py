"""Names that the console takes, for the source's long ones."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from string import ascii_uppercase, digits

from tigen.basic import syntax as s
from tigen.basic.editor import COMMANDS, MAX_NAME_LENGTH
from tigen.basic.tokens import TOKENS
from tigen.compiler.analysis.effects import with_names

# Both dialects' words, since the TI BASIC program must run in Extended BASIC too.
RESERVED = frozenset(TOKENS).union(*COMMANDS.values())


class Namer:
    """Gives each name a legal one when it first meets it: like the source's, or with `short` two letters of it."""

    def __init__(self, *, short: bool) -> None:
        self.names: dict[str, str] = {}
        self._short = short
        self._taken = set(RESERVED)

    def renamed(self, statement: s.Statement) -> s.Statement:
        return with_names(statement, self._legal)

    def spare(self, string: bool) -> str:
        """A name that nothing in the source has."""
        return self._fresh("t$" if string else "t")

    def _legal(self, name: str) -> str:
        if name not in self.names:
            self.names[name] = self._fresh(name)
        return self.names[name]

    def _fresh(self, name: str) -> str:
        suffix = "$" * name.endswith("$")
        stem = re.sub(r"\W+", "_", name.rpartition(".")[2].rstrip("$")).upper()
        candidates = _abbreviations(stem) if self._short else _variants(stem, MAX_NAME_LENGTH - len(suffix))
        legal = next(new for each in candidates if (new := each + suffix) not in self._taken)
        self._taken.add(legal)
        return legal


def _variants(stem: str, room: int) -> Iterator[str]:
    yield stem[:room]
    for number in map(str, itertools.count(2)):
        yield stem[: room - len(number)] + number


def _abbreviations(stem: str) -> Iterator[str]:
    letters = [letter for letter in stem if letter in ascii_uppercase] or ["V"]
    yield from (letters[0] + second for second in ["", *letters[1:], *digits, *ascii_uppercase])
    yield from (letters[0] + str(number) for number in itertools.count(10))
