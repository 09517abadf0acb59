"""Telling a listing from what stands around it: fences, titles, signatures and commands."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Sequence

from tigen.basic.dialect import Dialect
from tigen.basic.reading import LIST_WIDTHS, LineReading, read_line
from tigen.basic.repairs import PROMPT, SPACES
from tigen.basic.source import Notice, Text
from tigen.basic.tokens import TOKENS
from tigen.basic.wrapping import leading_number, takes_anything

_TAG = r"\[/?(?:code|pre|quote)(?:=[^\]]{0,40})?\]|</?(?:code|pre)(?: [^>]{0,80})?>"
_IN_MARKUP = re.compile(r"[\[<`~\x1b]")  # every tag, fence and colour code has one of these
_OPENING = re.compile(rf"{PROMPT.pattern}(?:(?:{_TAG})+|(?:```+|~~~+) ?(?:[A-Za-z][\w+-]*\s*$)?)", re.IGNORECASE)
_CLOSING = re.compile(r"(?:\[/(?:code|pre|quote)\]|(?:</code>)?</pre>|</code>|(?<!`)```|<br ?/?>)\s*$", re.IGNORECASE)
_COLOUR = re.compile(r'("[^"]*")|\x1b\[[0-9;]*m')  # in a string, it may be meant for a printer
# What may stand without a number among the lines: a comment, a rule, a command, or the console's answer.
_ASIDE = re.compile(
    r"(?:REM\b|[!#';]|//).*|[-=_*~. ]{3,}|(?:NEW|RUN|LIST|SIZE|BYE|CALL FILES\(\d\))(?: [-\d]+)?|(?:OLD|SAVE) \S+"
    r"|TI BASIC READY|\* READY \*|\*\* DONE \*\*",
    re.IGNORECASE,
)
_LONGEST_PROSE = 100  # rows that start with a number
_NEARBY = 8  # rows
_YEARS = range(1900, 2100)
_BEFORE_STATEMENT = re.compile(r"\A(?:\w+:(?!:)|\W*+(?=\w*\d)\w+ (?!=))")  # a label, or a line number with a slip in it
# A statement that does not parse may still be plain to see, as it is with a slip or with a label for a line number.
_FAULTY_STATEMENT = re.compile(
    r'CALL \w+\(|(?:PRINT|INPUT|DISPLAY) ?(?:"|#|AT\()|[A-Z]\w*\$?='
    r"|(?:IF|FOR) .*[=<>]|IF .* THEN |GO ?(?:TO|SUB) \w+$"
)
_FIRST_WORD = re.compile(r"\d+\s*([A-Za-z]+)")


def remove_fences(rows: Sequence[Text]) -> tuple[list[Text], list[int], list[Notice]]:
    """The rows without the markup of forums and terminals, and the offsets at which it stood."""
    kept, offsets = [], []
    for marked in rows:
        if not _IN_MARKUP.search(marked.string):
            kept.append(marked)
            continue
        row = marked.replaced(_COLOUR, lambda match: match[1] or "") if "\x1b" in marked.string else marked
        if row is not marked:
            offsets.append(marked.origins[0])
        if opening := _OPENING.match(row.string):
            offsets.append(row.origins[0])
            row = row.part(opening.end())
        if closing := _CLOSING.search(row.string):
            offsets.append(row.origins[closing.start()])
            row = row.part(0, closing.start())
        kept.append(row)
    return kept, offsets, [Notice("note", "dropped the markup around the listing", at) for at in offsets]


def select_lines(
    rows: Sequence[Text], fences: list[int], read: Callable[[Text], LineReading]
) -> tuple[list[Text], list[Notice]]:
    """The rows that are meant as lines of the program, and a word on each of the others."""
    return _Selector(rows, fences, read).select()


def _bare(row: Text) -> str:
    prompt = PROMPT.match(row.string)
    return row.string[prompt.end() if prompt else 0 :].rstrip(SPACES)


def _reads_as_basic(row: str) -> bool:
    """Whether the row would be a line in either dialect, if it had a number."""
    code = _BEFORE_STATEMENT.sub("", row).strip()
    line = Text(f"1 {code}", range(len(code) + 3))
    # TI BASIC would take `Call me any time` too, as it allows a subprogram any name.
    dialects = [Dialect.XB] if code.upper().startswith("CALL") else list(Dialect)
    return bool(_FAULTY_STATEMENT.match(code)) or any(read_line(line, dialect).sound for dialect in dialects)


class _Selector:
    def __init__(self, rows: Sequence[Text], fences: list[int], read: Callable[[Text], LineReading]) -> None:
        self.rows = rows
        self.fences = fences
        self.read = read
        self.numbers = [leading_number(row) for row in rows]
        self.has_lines = any(number is not None for number in self.numbers)
        # The listing proper runs from the first sound line to the last.
        numbered = [index for index, number in enumerate(self.numbers) if number is not None]
        self.first = next(filter(self.is_sound, numbered[:_LONGEST_PROSE]), len(rows))
        self.last = -1
        if self.first < len(rows):
            self.last = next(filter(self.is_sound, numbered[::-1][:_LONGEST_PROSE]), numbered[-1])

    def is_sound(self, index: int) -> bool:
        return self.read(self.rows[index]).sound

    def select(self) -> tuple[list[Text], list[Notice]]:
        lines, findings = [], []
        latest = 0
        for index, row in enumerate(self.rows):
            if self.numbers[index] is None:
                if _bare(row):
                    findings.append(self.judge_unnumbered(index, self.fence_between(latest, index)))
            elif not self.first <= index <= self.last and self.is_numbered_prose(index):
                message = f"took this for a title or a signature, and not for line {self.numbers[index]}"
                findings.append(Notice("warning", message, row.origins[0]))
            else:
                lines.append(row)
                latest = index
        return lines, findings

    def fence_between(self, earlier: int, later: int) -> bool:
        start, end = self.rows[earlier].origins[0], self.rows[later].origins[0]
        return bisect.bisect(self.fences, start) < bisect.bisect(self.fences, end)

    def judge_unnumbered(self, index: int, after_fence: bool) -> Notice:
        row = self.rows[index]
        inside = self.first < index < self.last and not after_fence
        if _ASIDE.fullmatch(_bare(row)) or not (inside or self.is_stray_code(index)):
            return Notice("note", "ignored text that is not part of the program", row.origins[0])
        hint = "Give it a number, join it to the row before, or delete it."
        return Notice("error", "this row has no line number", row.origins[0], hint)

    def is_stray_code(self, index: int) -> bool:
        """Whether a row outside the listing is a statement, or the end of a line wrapped at some other width."""
        row = self.rows[index]
        if self.has_lines and _reads_as_basic(_bare(row)):
            return True
        if self.last < 0 or index != self.last + 1 or len(self.rows[self.last].string) < LIST_WIDTHS[0]:
            return False
        before = self.rows[self.last]
        joined = before.padded(len(before.string) + 1).then(row)
        return not takes_anything(before, self.read) and (self.read(joined).sound or self.read(before.then(row)).sound)

    def is_numbered_prose(self, index: int) -> bool:
        """Whether a row like `1983 DICE GAME` is no line. Wherever it may be a mistyped one, it is not prose."""
        if self.last < 0:
            return False
        text, number = _bare(self.rows[index]), self.numbers[index] or 0
        if _reads_as_basic(text.lstrip("0123456789-/.:)',")):
            return False
        if re.match(r"\d+(?:[-/.:)',]|(?:st|nd|rd|th)\b)", text):
            return True
        word = _FIRST_WORD.match(text)
        if not word or word[1].upper() in TOKENS or '"' in text or "=" in text:
            return False
        if index < self.first:
            between = self.rows[index + 1 : min(self.first, index + _NEARBY)]
            return number >= (self.numbers[self.first] or 0) or any(leading_number(row) is None for row in between)
        between = self.rows[max(self.last + 1, index - _NEARBY) : index]
        after_prose = any(_bare(row) and leading_number(row) is None for row in between)
        after_fence = self.fence_between(self.last, index)
        return after_prose or after_fence or (number in _YEARS and (bool(between) or not text.isupper()))
