"""Text that remembers where in its file each character stood, through repairs and joins."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tigen.errors import Place

_LONGEST_EXCERPT = 240


class Text(NamedTuple):
    """`origins` has the offset in the file of each character, and one more for the end."""

    string: str
    origins: Sequence[int]

    def part(self, start: int, end: int | None = None) -> Text:
        string = self.string[start:end]
        start = min(start, len(self.string))
        return Text(string, self.origins[start : start + len(string) + 1])

    def then(self, other: Text) -> Text:
        return Text(self.string + other.string, [*self.origins[:-1], *other.origins])

    def padded(self, width: int) -> Text:
        """Cut or filled with spaces to `width`."""
        missing = width - len(self.string)
        if missing <= 0:
            return self.part(0, width)
        return Text(self.string.ljust(width), [*self.origins, *[self.origins[-1]] * missing])

    def replaced(self, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> Text:
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for match in pattern.finditer(self.string):
            if (new := change(match)) != match[0]:
                pieces += (self.string[done : match.start()], new)
                origins += (*self.origins[done : match.start()], *[self.origins[match.start()]] * len(new))
                done = match.end()
        if not pieces:
            return self
        return Text("".join(pieces) + self.string[done:], [*origins, *self.origins[done:]])


class Notice(NamedTuple):
    """A diagnostic whose place is still an offset in the file."""

    severity: str
    message: str
    offset: int
    hint: str | None = None


class SourceFile:
    def __init__(self, name: str, rows: Sequence[str]) -> None:
        self.name = name
        self.rows: list[Text] = []
        self._starts: list[int] = []
        start = 0
        for row in rows:
            self._starts.append(start)
            self.rows.append(Text(row, range(start, start + len(row) + 1)))
            start += len(row) + 1

    def place(self, offset: int) -> Place:
        index = bisect.bisect_right(self._starts, offset) - 1
        row = self.rows[index].string
        excerpt = row if len(row) <= _LONGEST_EXCERPT else None
        return Place(self.name, index + 1, offset - self._starts[index] + 1, excerpt)
