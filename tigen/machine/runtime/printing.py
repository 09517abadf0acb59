"""Print lists: at the bottom of the screen, at a place on it, and through a format."""

from __future__ import annotations

from typing import Protocol

from tigen.basic import syntax as s
from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value, to_text, using
from tigen.machine.runtime import screen
from tigen.machine.runtime.state import MachineState
from tigen.machine.video import COLUMNS, MARGIN, PRINT_WIDTH, ROWS

_ZONE = 14


class Output(Protocol):
    """Where a print list goes. `end` is told whether the list ended in a separator."""

    def room(self) -> int: ...
    def text(self, text: str, /) -> None: ...
    def number(self, number: Value, /) -> None: ...
    def comma(self) -> None: ...
    def colon(self) -> None: ...
    def tab(self, column: int) -> None: ...
    def end(self, pending: bool) -> None: ...


class Printer:
    """PRINT's rules, on the bottom row. The column is its own until `end`, so it outlasts a warning in the list."""

    __slots__ = ("column", "m", "origin", "width")

    def __init__(self, m: MachineState) -> None:
        self.m, self.origin, self.width, self.column = m, screen.BOTTOM_ROW, PRINT_WIDTH, m.column

    def room(self) -> int:
        return self.width - self.column

    def text(self, text: str) -> None:
        codes = text.encode("latin-1")
        self.m.ticks += len(codes) * self.m.translation.rates.print_byte
        if self.column and len(codes) > self.width - self.column:
            self.colon()
        while len(codes) > self.width > 0:
            width = self.width
            self._put(codes[:width])
            self.colon()
            codes = codes[width:]
        self._put(codes[: self.width])

    def number(self, number: Value) -> None:
        m = self.m
        text = to_text(number) if number < 0 else " " + to_text(number)
        m.demand(memory.STRING_RESERVE + memory.STRING_HEADER + len(text))
        m.ticks += bool(number) * m.translation.rates.format_nonzero
        self.text(text)
        if self.column < self.width:
            self._put(b" ")

    def comma(self) -> None:
        if self.column < _ZONE < self.width:
            self._skip_to(_ZONE)
        else:
            self.colon()

    def tab(self, column: int) -> None:
        target = (max(column, 1) - 1) % (self.width or 1)
        if target < self.column:
            self.colon()
        self._skip_to(min(target, self.width))

    def colon(self) -> None:
        if self.m.translation.setup.extended:
            self.blank_rest()
        screen.scroll(self.m)
        self.column = 0

    def end(self, pending: bool) -> None:
        if not pending:
            self.colon()
        self.m.column = self.column

    def blank_rest(self) -> None:
        screen.write(self.m, self.origin + self.column, b" " * (self.width - self.column))

    def _skip_to(self, column: int) -> None:
        self.m.ticks += (column - self.column) * self.m.translation.rates.tab_byte
        self._put(b" " * (column - self.column))

    def _put(self, codes: bytes) -> None:
        screen.write(self.m, self.origin + self.column, codes)
        self.column += len(codes)


class DisplayAt(Printer):
    """DISPLAY AT: the same rules, but a new row is the one below, and the screen never scrolls."""

    __slots__ = ()

    def __init__(self, m: MachineState, row: int, column: int) -> None:
        self.m, self.origin, self.width, self.column = m, row * COLUMNS + MARGIN, PRINT_WIDTH, column

    def colon(self) -> None:
        self.m.ticks += self.m.translation.rates.display_row
        self.end(pending=False)
        self.origin = (self.origin + COLUMNS) % (ROWS * COLUMNS)
        self.column = 0

    def end(self, pending: bool) -> None:
        if not pending:
            self.m.ticks += (self.width - self.column) * self.m.translation.rates.display_blank
            self.blank_rest()


class SizedDisplay(Printer):
    """DISPLAY with SIZE: one blanked row of that width, after which nothing more is shown."""

    __slots__ = ("_ends_at",)

    def __init__(self, m: MachineState, row: int | None, column: int, size: int) -> None:
        self._ends_at = None
        if row is None:
            row, column = ROWS - 1, open_row(m)
            self._ends_at = min(column + abs(size), PRINT_WIDTH)
        self.m, self.origin, self.column = m, row * COLUMNS + MARGIN + column, 0
        self.width = min(abs(size), PRINT_WIDTH - column)
        m.ticks += self.width * m.translation.rates.display_blank
        self.blank_rest()

    def colon(self) -> None:
        self.width = self.column = 0

    def end(self, pending: bool) -> None:
        """Without AT the field is part of the bottom row, which goes on after it."""
        if self._ends_at is not None:
            self.m.column = self._ends_at * pending
            if not pending:
                screen.scroll(self.m)


def open_row(m: MachineState) -> int:
    """The print column, on a new row if the last is full."""
    if m.column == PRINT_WIDTH:
        screen.scroll(m)
        m.column = 0
    return m.column


def display_text(m: MachineState, row: int, column: int, text: str, pending: bool) -> None:
    """DISPLAY AT with one string, which is most of an Extended BASIC game's drawing."""
    room = PRINT_WIDTH - column
    if len(text) > room:
        display = DisplayAt(m, row, column)
        display.text(text)
        display.end(pending)
        return
    rates = m.translation.rates
    m.ticks += len(text) * rates.print_byte + (0 if pending else (room - len(text)) * rates.display_blank)
    screen.write(m, row * COLUMNS + MARGIN + column, (text if pending else text.ljust(room)).encode("latin-1"))


def image(m: MachineState, line: int) -> str:
    """The format in an IMAGE statement."""
    found = m.translation.lines.get(line)
    if found is None or not found.statements or not isinstance(statement := found.statements[0], s.Image):
        raise BasicError(Cause.IMAGE)
    return statement.format.text


class Formatter:
    """USING. A row is printed once its fields are full or the values end, and more values start the format again."""

    __slots__ = ("_filled", "_format", "_output", "_row")

    def __init__(self, output: Output, format_text: str) -> None:
        self._output, self._format = output, using.parse(format_text)
        self._row, self._filled = self._format.texts[0], 0

    def value(self, value: Value | str) -> None:
        texts, fields = self._format
        if not fields:
            raise BasicError(Cause.IMAGE)
        self._row += using.fill(fields[self._filled], value) + texts[self._filled + 1]
        self._filled += 1

    def comma(self) -> None:
        if self._filled == len(self._format.fields):
            self.flush()
            self._output.colon()
            self._row, self._filled = self._format.texts[0], 0

    def flush(self) -> None:
        """The text fills the row to its last column, where an item of a plain list would move whole to the next."""
        room = self._output.room()
        self._output.text(self._row[:room])
        if rest := self._row[room:]:
            self._output.text(rest)
