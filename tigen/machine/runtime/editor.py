"""The line editor, with which INPUT and ACCEPT take a reply. It keeps the text in the screen's own cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tigen.machine import keyboard
from tigen.machine.runtime import ending, screen
from tigen.machine.video import COLUMNS, MARGIN, PRINT_WIDTH, ROWS

if TYPE_CHECKING:
    from tigen.machine.machine import Machine

_ENDING_KEYS = (keyboard.ENTER, keyboard.UP, keyboard.DOWN)
_SCREENFUL = ROWS * PRINT_WIDTH
_REPEAT_AFTER, _REPEAT_EVERY = 254, 30  # scans of a key that stays down


@dataclass(slots=True)
class LineEditor:
    """A field of `capacity` cells, of which `length` are in use. `start` counts print columns from the top left.

    `valid` is the characters that may be typed, if not all. `target` is the slot that ACCEPT will assign, and
    `next_column` where printing goes on after a field in the bottom row.
    """

    start: int
    capacity: int
    length: int = 0
    scrolls: bool = True
    keeps_text: bool = False
    valid: str | None = None
    target: int = 0
    next_column: int | None = None
    cursor: int = 0
    inserting: bool = False
    held_for: int = 0

    def copy(self) -> LineEditor:
        return replace(self)

    def text(self, m: Machine) -> str:
        return bytes(m.video.cells[self._cell(index)] for index in range(self.length)).decode("latin-1")

    def edit(self, m: Machine) -> bool:
        """Take keys until the reply is complete, which gives True, or until the machine must pause."""
        m.video.cursor = None
        while m.ticks < m.deadline and (m.keyboard.queue or not m.pauses()):
            key = self._next_key(m)
            if key in _ENDING_KEYS:
                return True
            if key != keyboard.NO_KEY:
                self._obey(m, key)
        m.video.cursor = self._cell(self.cursor)
        return False

    def _next_key(self, m: Machine) -> int:
        m.ticks += m.translation.rates.poll
        m.random.generator.poll()
        key, status = m.keyboard.scan()
        m.ticks += (status > 0) * m.translation.rates.poll_key
        self.held_for = self.held_for + 1 if status < 0 else 0
        if self.held_for >= _REPEAT_AFTER:
            self.held_for -= _REPEAT_EVERY
            return key
        return key if status > 0 else keyboard.NO_KEY

    def _obey(self, m: Machine, key: int) -> None:
        if key >= ord(" "):
            if self.valid is None or chr(key) in self.valid:
                self._type(m, chr(key))
            return
        self.inserting = key == keyboard.INSERT
        if key == keyboard.CLEAR:
            ending.interrupt(m, m.at)
        elif key == keyboard.LEFT:
            self.cursor = max(self.cursor - 1, 0)
        elif key == keyboard.RIGHT:
            self._advance(m)
        elif key == keyboard.ERASE:
            self._show(m, 0, " " * self.length)
            self.cursor = self.length = 0
        elif key == keyboard.DELETE and self.cursor < self.length:
            self._show(m, self.cursor, self.text(m)[self.cursor + 1 :] + " ")
            self.length -= 1

    def _type(self, m: Machine, character: str) -> None:
        rest = self.text(m)[self.cursor :] if self.inserting else ""
        typed = (character + rest)[: self.capacity - self.cursor]
        self.length = max(self.length, self.cursor + len(typed))
        self._make_room(m, self.length - 1)
        self._show(m, self.cursor, typed)
        self._advance(m)

    def _advance(self, m: Machine) -> None:
        self.length = max(self.length, self.cursor + 1)
        self.cursor = min(self.cursor + 1, self.capacity - 1)
        self._make_room(m, self.cursor)

    def _make_room(self, m: Machine, index: int) -> None:
        if self.start + index >= _SCREENFUL:
            screen.scroll(m)
            self.start -= PRINT_WIDTH

    def _show(self, m: Machine, first: int, text: str) -> None:
        for index, character in enumerate(text, first):
            screen.write(m, self._cell(index), character.encode("latin-1"))

    def _cell(self, index: int) -> int:
        row, column = divmod(self.start + index, PRINT_WIDTH)
        return row * COLUMNS + MARGIN + column
