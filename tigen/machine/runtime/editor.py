"""The line editor, with which INPUT and ACCEPT take a reply. It keeps the text in the screen's own cells."""

from __future__ import annotations

from tigen.machine import keyboard
from tigen.machine.runtime import ending, screen
from tigen.machine.runtime.state import MachineState, ReplyField
from tigen.machine.video import PRINT_WIDTH, ROWS

_ENDING_KEYS = (keyboard.ENTER, keyboard.UP, keyboard.DOWN)
_SCREENFUL = ROWS * PRINT_WIDTH
_REPEAT_AFTER, _REPEAT_EVERY = 254, 30  # scans of a key that stays down


def edit(m: MachineState, field: ReplyField) -> bool:
    """Take keys until the reply is complete, which gives True, or until the machine must pause."""
    m.video.cursor = None
    while m.ticks < m.deadline and (m.keyboard.queue or not m.pauses()):
        key = _next_key(m, field)
        if key in _ENDING_KEYS:
            return True
        if key != keyboard.NO_KEY:
            _obey(m, field, key)
    m.video.cursor = field.cell(field.cursor)
    return False


def _next_key(m: MachineState, field: ReplyField) -> int:
    m.ticks += m.translation.rates.poll
    m.random.generator.poll()
    key, status = m.keyboard.scan()
    m.ticks += (status > 0) * m.translation.rates.poll_key
    field.held_for = field.held_for + 1 if status < 0 else 0
    if field.held_for >= _REPEAT_AFTER:
        field.held_for -= _REPEAT_EVERY
        return key
    return key if status > 0 else keyboard.NO_KEY


def _obey(m: MachineState, field: ReplyField, key: int) -> None:
    if key >= ord(" "):
        if field.valid is None or chr(key) in field.valid:
            _type(m, field, chr(key))
        return
    field.inserting = key == keyboard.INSERT
    if key == keyboard.CLEAR:
        ending.interrupt(m, m.at)
    elif key == keyboard.LEFT:
        field.cursor = max(field.cursor - 1, 0)
    elif key == keyboard.RIGHT:
        _advance(m, field)
    elif key == keyboard.ERASE:
        _show(m, field, 0, " " * field.length)
        field.cursor = field.length = 0
    elif key == keyboard.DELETE and field.cursor < field.length:
        _show(m, field, field.cursor, field.text(m.video)[field.cursor + 1 :] + " ")
        field.length -= 1


def _type(m: MachineState, field: ReplyField, character: str) -> None:
    rest = field.text(m.video)[field.cursor :] if field.inserting else ""
    typed = (character + rest)[: field.capacity - field.cursor]
    field.length = max(field.length, field.cursor + len(typed))
    _make_room(m, field, field.length - 1)
    _show(m, field, field.cursor, typed)
    _advance(m, field)


def _advance(m: MachineState, field: ReplyField) -> None:
    field.length = max(field.length, field.cursor + 1)
    field.cursor = min(field.cursor + 1, field.capacity - 1)
    _make_room(m, field, field.cursor)


def _make_room(m: MachineState, field: ReplyField, index: int) -> None:
    if field.start + index >= _SCREENFUL:
        screen.scroll(m)
        field.start -= PRINT_WIDTH


def _show(m: MachineState, field: ReplyField, first: int, text: str) -> None:
    for index, character in enumerate(text, first):
        screen.write(m, field.cell(index), character.encode("latin-1"))
