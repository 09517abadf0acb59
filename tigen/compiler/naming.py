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
        self._numbered: dict[str, Iterator[str]] = {}  # by beginning, so that no search starts again from the first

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
        room = MAX_NAME_LENGTH - len(suffix)
        first = _abbreviations(stem) if self._short else [stem[:room]]
        numbered = _numbered(first[0], room, 10 if self._short else 2)
        candidates = itertools.chain(first, self._numbered.setdefault(first[0] + suffix, numbered))
        legal = next(new for each in candidates if (new := each + suffix) not in self._taken)
        self._taken.add(legal)
        return legal


def _numbered(stem: str, room: int, start: int) -> Iterator[str]:
    for number in map(str, itertools.count(start)):
        yield stem[: room - len(number)] + number


def _abbreviations(stem: str) -> list[str]:
    letters = [letter for letter in stem if letter in ascii_uppercase] or ["V"]
    return [letters[0] + second for second in ["", *letters[1:], *digits, *ascii_uppercase]]
