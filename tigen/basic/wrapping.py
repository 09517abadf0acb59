"""Joining the rows of a listing that was wrapped: by LIST, on the screen or into a file, or by a page of any width."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from tigen.basic.reading import LIST_WIDTHS, LineReading
from tigen.basic.repairs import PROMPT, in_string, is_open_ended
from tigen.basic.source import Notice, Text

_NUMBERED = re.compile(f"{PROMPT.pattern}([0-9]{{1,9}})")
_LIKE_A_LINE = re.compile(r"[0-9]+ *(?:PRINT|DISPLAY|INPUT|CALL|IF|DATA|REM|\w+\$? *=)", re.IGNORECASE)
_LONGEST_LINE = 600  # characters; LIST makes about this of the most tokens that a line holds
_MOST_FAILURES = 200  # beyond them the text is no listing, and trying every join would only take long
_MOST_PIECES = 6  # rows of one line that each start with a number
_ESTABLISHED = 12  # lines, after which even steps in their numbers are a habit and not chance


def leading_number(row: Text) -> int | None:
    match = _NUMBERED.match(row.string)
    return int(match[1]) if match else None


def takes_anything(line: Text, read: Callable[[Text], LineReading]) -> bool:
    """Whether the line would parse whatever came after it, as a remark would. Then a join proves nothing."""
    return read(line.then(Text(" 1 )", [0] * 5))).sound


def unwrap(rows: Sequence[Text], read: Callable[[Text], LineReading]) -> tuple[list[Text], list[Notice]]:
    """The rows with each wrapped line made whole."""
    rows, notices = _unwrap_list_output(rows, read)
    filled = [index for index, row in enumerate(rows) if row.string.strip()]
    if all(_NUMBERED.match(rows[index].string) and read(rows[index]).sound for index in filled):
        return rows, notices
    taken: set[int] = set()
    failures = 0
    for at, first in enumerate(filled):
        pieces = filled[at : at + _MOST_PIECES]
        if first in taken or failures > _MOST_FAILURES or leading_number(rows[first]) is None:
            continue
        rows[first], joins = _join_before_numbers([rows[index] for index in pieces], read)
        taken.update(pieces[1 : 1 + len(joins)])
        notices += joins
        failures += not read(rows[first]).sound
    return [row for index, row in enumerate(rows) if index not in taken], notices


def _join_before_numbers(rows: list[Text], read: Callable[[Text], LineReading]) -> tuple[Text, list[Notice]]:
    """The first row with those after it that only look like lines, as `200 THEN 110` does after `100 IF A>`.

    There is a notice for each row taken. Rows are joined only if they parse together and do not parse apart.
    """
    line = rows[0]
    best: tuple[Text, list[Notice]] = line, []
    notices = []
    for row in rows[1:]:
        number = _NUMBERED.match(row.string)
        if number is None or read(line).raw or read(row).raw:
            break
        piece, complete, stands_alone = row.part(number.start(1)), read(line).sound, read(row).sound
        if complete and (stands_alone or piece.string.strip().isdigit() or not _may_go_on(line, piece, read)):
            break
        message, severity = "joined a line that was wrapped just before a number", "warning" if stands_alone else "note"
        if in_string(line.string):
            if _LIKE_A_LINE.match(piece.string):
                break
            message, severity = f"{message}, inside a string: check the spaces there", "warning"
        notices.append(Notice(severity, message, piece.origins[0]))
        line = line.padded(len(line.string) + (not line.string.endswith(" "))).then(piece)
        if read(line).sound:
            best = line, list(notices)
    return best


def _may_go_on(line: Text, piece: Text, read: Callable[[Text], LineReading]) -> bool:
    """A remark or DATA would swallow a mistyped line, and hide the mistake. Only a list of items goes on."""
    more_items = line.string.rstrip().endswith(",") and re.match(r"[0-9.]+,", piece.string)
    return bool(more_items) or not takes_anything(line, read)


def _unwrap_list_output(rows: Sequence[Text], read: Callable[[Text], LineReading]) -> tuple[list[Text], list[Notice]]:
    """The rows with the lines that LIST wrapped made whole. It wrapped them only if no row is wider than its own."""
    numbered = [index for index, row in enumerate(rows) if _NUMBERED.match(row.string)]
    # A title or a signature may start with a number, and be of any width.
    for first, last in ((0, -1), (1, -1), (0, -2), (1, -2)):
        left_out = numbered[:first] + numbered[len(numbered) + last + 1 :]
        if len(numbered) > len(left_out) and not any(read(rows[index]).sound for index in left_out):
            layout = _layout(rows[numbered[first] : numbered[last] + 1])
            if layout is not None:
                break
    else:
        return list(rows), []
    margin, width = layout
    if len(rows) > 3 and not any(row.string.strip() for row in rows[numbered[0] + 1 : numbered[-1] + 1 : 2]):
        single_spaced = _Joiner([row for row in rows if row.string.strip()], margin, width, read)
        if single_spaced.detect_wrapping():
            return single_spaced.result()
    joiner = _Joiner(rows, margin, width, read)
    joiner.detect_wrapping()
    return joiner.result()


def _layout(rows: Sequence[Text]) -> tuple[int, int] | None:
    """The margin and the width at which these rows may have been wrapped."""
    body = [row.string.rstrip() for row in rows]
    indents = (match.end() for row in body if row and (match := PROMPT.match(row)))
    margin = 0 if body and body[0][:1].isdigit() else min(indents, default=0)
    longest = max(map(len, body), default=0) - margin
    return next(((margin, width) for width in LIST_WIDTHS if width - 1 <= longest <= width), None)


class _Joiner:
    def __init__(self, rows: Sequence[Text], margin: int, width: int, read: Callable[[Text], LineReading]) -> None:
        self.rows = rows
        self.margin = margin
        self.width = width
        self.numbers = [leading_number(row) for row in rows]
        self.last_numbered = max(index for index, number in enumerate(self.numbers) if number is not None)
        self.sound = cache(lambda first, end: read(self.text(first, end)).sound)
        self.wrapped = False
        self.failures = 0
        self.findings: list[Notice] = []
        self.line_numbers: list[int] = []

    def detect_wrapping(self) -> bool:
        """Whether some row can only be a continuation. If so, `result` will judge doubtful rows differently."""
        self.wrapped = any(end - first > 1 for first, end in self.spans())
        return self.wrapped

    def result(self) -> tuple[list[Text], list[Notice]]:
        lines = []
        for first, end in self.spans():
            lines.append(self.text(first, end))
            if end - first > 1:
                self.tell("note", f"joined a line that was wrapped at {self.width} columns", first + 1)
        return lines, self.findings

    def spans(self) -> Iterator[tuple[int, int]]:
        self.failures, self.findings, self.line_numbers = 0, [], []
        first = 0
        while first < len(self.rows):
            end = first + 1
            if (number := self.numbers[first]) is not None and self.failures < _MOST_FAILURES:
                self.line_numbers.append(number)
                while self.could_continue(first, end) and self.continues(first, end):
                    end += 1
            yield first, end
            first = end

    def text(self, first: int, end: int) -> Text:
        """Rows joined. Spaces that were trimmed from the end of a row come back."""
        text = self.rows[first]
        for count, row in enumerate(self.rows[first + 1 : end], 1):
            text = text.padded(self.margin + count * self.width).then(row.part(self.margin))
        return text

    def shortfall(self, row: int) -> int:
        return max(0, self.margin + self.width - len(self.rows[row].string))

    def could_continue(self, first: int, row: int) -> bool:
        """Whether the layout allows `row` to be more of the line that starts at `first`."""
        if row >= len(self.rows) or (row - first) * self.width > _LONGEST_LINE:
            return False
        if len(self.rows[row - 1].string.rstrip()) > self.margin + self.width:
            return False
        blank = not self.rows[row].string.strip()
        if self.shortfall(row - 1) <= 1 and not blank:
            return True
        if not (self.wrapped or self.shortfall(row - 1) <= 1):
            return False
        so_far = self.text(first, row).string
        if is_open_ended(so_far) and self.sound(first, row):
            return not blank and row <= self.last_numbered and not self.starts_line(row)
        return in_string(so_far)

    def parses_from(self, first: int, row: int) -> bool:
        """Whether the rows from `first` make a line that takes in `row`, and perhaps more."""
        while not self.sound(first, row + 1):
            row += 1
            if not self.could_continue(first, row):
                return False
        return True

    def starts_line(self, row: int) -> bool:
        return self.numbers[row] is not None and self.parses_from(row, row)

    def continues(self, first: int, row: int) -> bool:
        complete, joins = self.sound(first, row), self.parses_from(first, row)
        if not complete:
            self.failures += not joins
            return joins or self.numbers[row] is None
        if not joins:  # amid the lines, a row with no number after a full one can only be its faulty end
            return self.numbers[row] is None and self.shortfall(row - 1) == 0 and row < self.last_numbered
        if self.starts_line(row):
            self.weigh(row)
            return False
        # A remark would swallow a mistyped line, and hide the mistake.
        mistyped = re.match(r"\W*\d+ +[A-Za-z]", self.rows[row].string) and self.keeps_step(row)
        return not mistyped

    def weigh(self, row: int) -> None:
        """Report a row that parses both as a line and as more of the line before."""
        full, number, previous = self.shortfall(row - 1) == 0, self.numbers[row], self.line_numbers[-1]
        keeps_step = self.keeps_step(row)
        if not full and (keeps_step or not self.wrapped):
            return
        choice = f"this row could be line {number}, or more of line {previous} wrapped at {self.width} columns"
        hint = "Join the two rows, or put an empty row between them."
        if keeps_step and (not self.wrapped or len(self.numbers) - self.numbers.count(None) >= _ESTABLISHED):
            self.tell("warning", f"{choice}; by its number it is a line", row, hint)
        else:
            self.tell("error", choice, row, hint)

    def keeps_step(self, row: int) -> bool:
        """Whether the row's number is the one that the lines around it lead one to expect."""
        number, earlier = self.numbers[row] or 0, self.line_numbers[-2:]
        ahead = range(row + 1, min(self.last_numbered + 1, row + _LONGEST_LINE // self.width))
        following = next((self.numbers[index] for index in ahead if self.starts_line(index)), None)
        if number <= earlier[-1] or (following is not None and following <= number):
            return False
        steps = {earlier[-1] - earlier[0], (following or number) - number} - {0}
        return number - earlier[-1] in (steps or {10})

    def tell(self, severity: str, message: str, row: int, hint: str | None = None) -> None:
        self.findings.append(Notice(severity, message, self.rows[row].part(self.margin).origins[0], hint))
