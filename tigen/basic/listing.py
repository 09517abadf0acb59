"""Reading a listing as people save, paste and post them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.encoding import decode, normalise
from tigen.basic.lister import list_line
from tigen.basic.program import Line, Program
from tigen.basic.reading import LineReading, read_line, skipped_lines
from tigen.basic.repairs import has_entities_in_code, is_open_ended
from tigen.basic.source import Notice, SourceFile, Text
from tigen.basic.surroundings import remove_fences, select_lines
from tigen.basic.tokens import TOKENS, XB_ONLY_WORDS, scan
from tigen.basic.wrapping import unwrap
from tigen.errors import Diagnostic, Place

# An unnumbered first row that names the dialect. Each is a harmless command in its own BASIC.
DIALECT_ROWS = {Dialect.TI: "REM TI BASIC", Dialect.XB: "! Extended BASIC"}

_MOST_ERRORS = 200
_LONGEST_ROW = 2000  # every byte of the longest line could be an escape
# Before TAB or a function, :: can only be two of TI BASIC's print separators.
_WORD = re.compile(r"[A-Z]+[$]?|!|::(?= *(?!TAB\(|(?:CHR|SEG|STR)\$)[A-Z])")
_NOT_CODE = re.compile('"[^"\n]*"|(?:REM|DATA) .*')
_REM = bytes([TOKENS["REM"]])
_PRESCAN_OFF = bytes([TOKENS["!"]]) + b"@P-"
_SEPARATOR = bytes([TOKENS["::"]])


class Listing(NamedTuple):
    """`program` has every line that the editor would take, even if `findings` has errors."""

    program: Program
    dialect: Dialect
    findings: tuple[Diagnostic, ...]
    refused: tuple[int, ...]  # the numbers of the lines that were left out; 0 for a row that has none
    source: SourceFile
    readings: dict[int, LineReading]

    @property
    def errors(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def place(self, number: int, offset: int | None = None) -> Place:
        """Where a line, or the token at `offset` in it, stands in the file."""
        return self.source.place(self.readings[number].origin(offset))


def read_listing(data: bytes | str, file: str, dialect: Dialect | None = None) -> Listing:
    """The program in a text file. Nothing is raised: what is wrong is among the findings."""
    rows = (decode(data) if isinstance(data, bytes) else normalise(data)).split("\n")
    for named, row in DIALECT_ROWS.items():
        if rows[0].strip().upper() == row.upper():
            rows[0], dialect = "", dialect or named
    return _read(SourceFile(file, rows), dialect, verbatim=False)


def read_list_output(records: Iterable[bytes], file: str, dialect: Dialect | None = None) -> Listing:
    """The program in a DIS/VAR 80 file, which holds the TI's own characters."""
    return _read(SourceFile(file, [record.decode("latin-1") for record in records] or [""]), dialect, verbatim=True)


def _read(source: SourceFile, dialect: Dialect | None, *, verbatim: bool) -> Listing:
    """With no dialect, the one that makes more sense of the text; TI BASIC if both make the same."""
    if dialect is not None:
        return _Reader(source, dialect, verbatim).listing()
    readers = {each: _Reader(source, each, verbatim) for each in Dialect}
    code = _NOT_CODE.sub("", "\n".join(row.string for row in source.rows)).upper()
    likely = Dialect.TI if XB_ONLY_WORDS.isdisjoint(_WORD.findall(code)) else Dialect.XB
    first = readers[likely].listing()
    if not _faults(first) and _needed_dialect(first) is likely:
        return first
    listings = {each: first if each is likely else readers[each].listing() for each in Dialect}
    preferred = _needed_dialect(listings[Dialect.XB])
    return min(listings.values(), key=lambda listing: (_faults(listing), listing.dialect is not preferred))


def _faults(listing: Listing) -> int:
    return sum(reading.doubtful for reading in listing.readings.values()) + len(listing.refused)


def _needed_dialect(listing: Listing) -> Dialect:
    """A `::` that ends a line does nothing in Extended BASIC, and prints an empty row in TI BASIC."""
    readings = listing.readings.items() if listing.dialect is Dialect.TI else ()
    parsed = {number for number, reading in readings if not (reading.doubtful or reading.raw or reading.lists_names)}
    return guess_dialect(Program(tuple(map(_without_last_separators, listing.program.lines))), parsed)


def _without_last_separators(line: Line) -> Line:
    while line.tokens.endswith(_SEPARATOR) and scan(line.tokens)[-1].code == _SEPARATOR[0]:
        line = Line(line.number, line.tokens[:-1])
    return line


class _Reader:
    def __init__(self, source: SourceFile, dialect: Dialect, verbatim: bool) -> None:
        self.source = source
        self.dialect = dialect
        self.verbatim = verbatim
        self.html = False
        self.findings: list[Notice] = []
        self.readings: dict[int, LineReading] = {}
        self.refused: list[int] = []
        self._read: dict[tuple[int, str], LineReading] = {}

    def read(self, text: Text) -> LineReading:
        key = text.origins[0], text.string
        if (reading := self._read.get(key)) is None:
            reading = self._read[key] = read_line(text, self.dialect, html=self.html, verbatim=self.verbatim)
        return reading

    def listing(self) -> Listing:
        self.enter(self.lines())
        lines = [reading.line for _, reading in sorted(self.readings.items()) if reading.line]
        self.allow_name_lists(lines)
        if self.dialect is Dialect.TI and (self.verbatim or self.is_list_output()):
            lines = [self.as_before_listing(line) for line in lines]
        diagnostics = self.diagnostics()
        if not lines and not self.refused:
            hint = "Each line of a listing starts with its number. `tigen build` compiles BASIC that has labels."
            diagnostics = [Diagnostic("there is no BASIC line in this file", Place(self.source.name), hint)]
        program = Program(tuple(lines))
        return Listing(program, self.dialect, tuple(diagnostics), tuple(self.refused), self.source, self.readings)

    def lines(self) -> list[Text]:
        """The text of each line, without what stands around the listing, and with wrapped rows joined."""
        rows = [row if len(row.string) <= _LONGEST_ROW else self.shortened(row) for row in self.source.rows]
        self.html = any(has_entities_in_code(row.string) for row in rows if "&" in row.string)
        rows, fences, fence_notes = (rows, [], []) if self.verbatim else remove_fences(rows)
        rows, wrap_notes = unwrap(rows, self.read)
        lines, prose_notes = select_lines(rows, fences, self.read)
        self.findings += fence_notes + wrap_notes + prose_notes
        self.refused += [0 for finding in self.findings if finding.severity == "error"]
        # TI BASIC stores the spaces after a remark. If every line has some, though, they only pad the file's rows.
        padded = all(line.string.endswith((" ", "\t")) for line in lines)
        if padded and not all(is_open_ended(line.string) for line in lines):
            return [line.part(0, len(line.string.rstrip(" \t"))) for line in lines]
        return lines

    def shortened(self, row: Text) -> Text:
        if row.string.lstrip()[:1].isdigit() and row.string[_LONGEST_ROW:].strip():
            self.findings.append(Notice("error", "this row is far too long to be a line", row.origins[0]))
            return row.part(0, 0)
        return row.part(0, _LONGEST_ROW)

    def enter(self, texts: Sequence[Text]) -> None:
        """Take each line as the editor would: a later one replaces or deletes an earlier one of its number."""
        previous = errors = 0
        for text in texts:
            reading = self.read(text)
            self.findings += reading.findings
            if reading.line is None:
                self.refused.append(int(number[0]) if (number := re.match("[0-9]{1,9}", reading.text.string)) else 0)
            else:
                self.store(reading, reading.line, previous)
                previous = reading.line.number
            errors += not (reading.sound or reading.raw)
            if errors > _MOST_ERRORS:
                self.findings.append(Notice("error", "gave up here, after so many faults", reading.origin()))
                self.refused.append(0)
                return

    def store(self, reading: LineReading, line: Line, previous: int) -> None:
        earlier = self.readings.pop(line.number, None)
        row = earlier and self.source.place(earlier.origin()).line
        message = None
        if line.tokens or reading.raw:
            self.readings[line.number] = reading
            if earlier:
                message = f"line {line.number} is here twice, and this replaces the one on row {row}"
            elif line.number < previous:
                message = f"line {line.number} is out of order, after line {previous}; it is sorted into place"
        else:
            message = f"a number alone deletes its line, and line {line.number} " + (
                f"was on row {row}" if earlier else "does not exist"
            )
        if message:
            self.findings.append(Notice("warning", message, reading.origin()))

    def allow_name_lists(self, lines: list[Line]) -> None:
        """Programs that cut the pre-scan short with `!@P-` list their names for it, on lines that are jumped over."""
        lists = [number for number, reading in self.readings.items() if reading.lists_names]
        if not lists:
            return
        cut_short = any(_PRESCAN_OFF in line.tokens.upper() for line in lines)
        for number in skipped_lines(lines, self.dialect).intersection(lists):
            reading = self.readings[number]
            self.readings[number] = reading._replace(doubtful=False)
            self.findings = [item for item in self.findings if item.severity != "error" or item not in reading.findings]
            if not cut_short:
                message = f"line {number} is only a list of names, which does no harm as it never runs"
                self.findings.append(Notice("warning", message, reading.origin()))

    def is_list_output(self) -> bool:
        """Whether the text is, to the last space, what TI BASIC's LIST prints."""
        pairs = [(reading.text.string, reading.line) for reading in self.readings.values() if reading.line]
        remarks = [text for text, line in pairs if line.tokens.startswith(_REM)]
        if not 0 < len(remarks) < len(pairs) or not all(re.fullmatch(r"\d+ REM .* ", text, re.S) for text in remarks):
            return False
        others = ((text, line) for text, line in pairs if not line.tokens.startswith(_REM))
        plain = not any(reading.raw for reading in self.readings.values())
        return plain and all(text == list_line(line, self.dialect) for text, line in others)

    def as_before_listing(self, line: Line) -> Line:
        """LIST puts a space before a remark, and the editor another after it. Take both out again."""
        if not line.tokens.startswith(_REM):
            return line
        reading = self.readings[line.number]
        text = reading.text.string[reading.starts[0] + len("REM") :]
        return Line(line.number, _REM + (text.removeprefix(" ") if text.endswith(" ") else text).encode("latin-1"))

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the file. A repair made many times is told once, at its first place."""
        groups: dict[object, list[Notice]] = {}
        for finding in sorted(self.findings, key=lambda finding: finding.offset):
            groups.setdefault(finding if finding.severity == "error" else finding.message, []).append(finding)
        shown, counts = [], Counter[str]()
        for first, *more in groups.values():
            counts[first.severity] += 1
            if counts[first.severity] <= 2 * _MOST_ERRORS:
                message = first.message + f" (and {len(more)} more like it)" * bool(more)
                shown.append(Diagnostic(message, self.source.place(first.offset), first.hint, first.severity))
        if hidden := len(groups) - len(shown):
            shown.append(Diagnostic(f"{hidden:,} more findings are not shown", Place(self.source.name), None, "note"))
        return shown
