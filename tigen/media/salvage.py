"""What can be saved of a file from a tape, when both copies of some of its records are damaged."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from itertools import groupby

from tigen.basic import image
from tigen.basic.program import Line, Program
from tigen.basic.tokens import MAX_LINE_NUMBER, TOKENS
from tigen.media.cassette import RECORD_BYTES

_LOST_LINE = bytes([TOKENS["REM"]]) + b" *** LOST ON TAPE ***"
_USUAL_STEP = 10  # between line numbers

_TableEntry = tuple[int, int] | None  # a line's number and where its tokens start; None if the entry is lost


def salvage(records: Sequence[bytes]) -> tuple[bytes, list[str]]:
    """The file, and what to tell of its gaps. A lost record is empty.

    A BASIC program keeps its whole lines, and has a remark in place of each of the others. Other files have zeros.
    """
    remains = _Remains(records)
    lines, warnings = remains.program()
    if lines:
        return image.to_image(Program(tuple(lines))), warnings
    gaps = [range(index * RECORD_BYTES, (index + 1) * RECORD_BYTES) for index, data in enumerate(records) if not data]
    return remains.data, [f"zeros stand in for bytes {', '.join(f'{gap[0]} to {gap[-1]}' for gap in gaps)}"]


class _Remains:
    """A PROGRAM image with gaps: a header, a table of the lines with the highest first, and then their tokens."""

    def __init__(self, records: Sequence[bytes]) -> None:
        self.records = records
        self.data = b"".join(record or bytes(RECORD_BYTES) for record in records)

    def is_whole(self, start: int, end: int) -> bool:
        return 0 <= start < end <= len(self.data) and all(
            self.records[start // RECORD_BYTES : (end - 1) // RECORD_BYTES + 1]
        )

    def tokens_at(self, start: int) -> bytes:
        """The line that starts there, if it is whole and as long as the byte before it says."""
        if not self.is_whole(start - 1, start):
            return b""
        end = start + self.data[start - 1] - 1
        whole = self.is_whole(start, end + 1) and image.final_zero(self.data, start) == end
        return self.data[start:end] if whole else b""

    def program(self) -> tuple[list[Line], list[str]]:
        """The lines and the warnings; no lines if this is not BASIC."""
        if self.records[0] and not image.is_image(self.data):
            return [], []
        table = self.table() if self.records[0] else self.table_without_header()
        listed = {entry[1] for entry in table if entry}
        unlisted = [tokens for start, tokens in self.lines_after(len(table)) if start not in listed]
        if not self.records[0] and not table:
            if 2 * sum(map(len, unlisted)) < sum(map(len, self.records)):
                return [], []
            table = [None] * (len(unlisted) + 1)
        lines, guessed = [], []
        for number, entry in zip(_numbers(table[::-1]), table[::-1], strict=True):
            if entry:
                tokens = self.tokens_at(entry[1])
            else:  # lines that were typed in order lie in the same order as their entries
                tokens = unlisted.pop() if unlisted else b""
                guessed.append(number)
            lines.append(Line(number, tokens or _LOST_LINE))
        warnings = []
        if lost := [line.number for line in lines if line.tokens is _LOST_LINE]:
            warnings.append(f"a remark, LOST ON TAPE, stands in for {_describe(lost, lines)}")
        if guessed:
            warnings.append(f"some line numbers are lost, so these are guesses: {_describe(guessed, lines)}")
        return lines, warnings

    def entries(self) -> Iterator[_TableEntry]:
        """What follows the header, read as table entries that hold addresses in the console's memory."""
        for at in range(image.HEADER_SIZE, len(self.data), image.ENTRY_SIZE):
            yield struct.unpack_from(">2H", self.data, at) if self.is_whole(at, at + image.ENTRY_SIZE) else None

    def table(self) -> list[_TableEntry]:
        _, high, low, _ = struct.unpack_from(">4H", self.data)
        entries = list(self.entries())[: (high + 1 - low) // image.ENTRY_SIZE]
        return [entry and (entry[0], entry[1] - low + image.HEADER_SIZE) for entry in entries]

    def table_without_header(self) -> list[_TableEntry]:
        """The table runs as long as its numbers fall. Its addresses are shifted to where most of them find a line."""
        entries: list[_TableEntry] = []
        above = MAX_LINE_NUMBER + 1
        for entry in self.entries():
            if entry and not 0 < entry[0] < above:
                break
            above = entry[0] if entry else above
            entries.append(entry)
        starts = {start for start, _ in self.lines_after(0)}
        addresses = [entry[1] for entry in entries if entry]
        shifts = sorted({address - start for address in addresses[:8] for start in starts})
        shift = max(shifts, key=lambda shift: sum(address - shift in starts for address in addresses), default=0)
        table = [entry and (entry[0], entry[1] - shift) for entry in entries]
        while table and not (table[-1] and 0 < table[-1][1] < len(self.data)):
            table.pop()
        return table if sum(address - shift in starts for address in addresses) > 1 else []

    def lines_after(self, entries: int) -> Iterator[tuple[int, bytes]]:
        """Where each whole line starts, and its tokens. A line follows the table or the zero that ends another."""
        first = at = image.HEADER_SIZE + entries * image.ENTRY_SIZE + 1
        end = image.image_size(self.data) if self.records[0] else len(self.data)
        while at < min(end, len(self.data)):
            follows = at == first or (self.data[at - 2] == 0 and self.is_whole(at - 2, at))
            if follows and (tokens := self.tokens_at(at)):
                yield at, tokens
                at += len(tokens) + 1
            at += 1


def _numbers(table: Sequence[_TableEntry]) -> list[int]:
    """The number of each line, lowest first. Lost ones are spread evenly between their neighbours."""
    numbers = [entry[0] if entry else 0 for entry in table]
    at = 0
    for known, run in groupby(list(numbers), bool):
        count = len(list(run))
        if not known:
            below = numbers[at - 1] if at else 0
            usual = min(below + _USUAL_STEP * (count + 1), MAX_LINE_NUMBER + 1)
            above = numbers[at + count] if at + count < len(numbers) else usual
            below = below or max(0, above - _USUAL_STEP * (count + 1))
            numbers[at : at + count] = [below + (above - below) * step // (count + 1) for step in range(1, count + 1)]
        at += count
    return numbers


def _describe(numbers: list[int], lines: list[Line]) -> str:
    """Such as `lines 110 to 150, 300`."""
    runs = [list(run) for chosen, run in groupby((line.number for line in lines), set(numbers).__contains__) if chosen]
    shown = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"line{'s' * (len(numbers) > 1)} {shown}"
