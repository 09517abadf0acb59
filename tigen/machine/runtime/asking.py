"""INPUT, LINPUT and ACCEPT at the keyboard, and the line editor with which they take a reply."""

from __future__ import annotations

from collections.abc import Sequence

from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import keyboard, numbers
from tigen.machine.faults import Cause
from tigen.machine.numbers import replies
from tigen.machine.runtime import ending, messages, screen, sound
from tigen.machine.runtime.printing import Printer, open_row
from tigen.machine.runtime.state import MachineState, ReplyField
from tigen.machine.video import COLUMNS, MARGIN, PRINT_WIDTH, ROWS

VALID = {"UALPHA": "ABCDEFGHIJKLMNOPQRSTUVWXYZ ", "DIGIT": "0123456789", "NUMERIC": "0123456789.+-E"}

_ENDING_KEYS = (keyboard.ENTER, keyboard.UP, keyboard.DOWN)
_SCREENFUL = ROWS * PRINT_WIDTH
_REPEAT_AFTER, _REPEAT_EVERY = 254, 30  # scans of a key that stays down


def prompt(m: MachineState, text: str | None) -> int:
    """Print INPUT's prompt, and give the column after it."""
    printer = Printer(m)
    printer.text("?" if text is None else text)
    # The cell after the question mark is skipped, not blanked.
    return min(printer.column + (text is None), PRINT_WIDTH)


def begin_input(m: MachineState, column: int) -> None:
    sound.beep(m)
    m.column = column
    column = open_row(m)
    screen.write(m, screen.BOTTOM_ROW + column, screen.BLANK_ROW[MARGIN + column :])
    rows = 5 if m.translation.setup.extended else 4
    m.editor = ReplyField((ROWS - 1) * PRINT_WIDTH + column, rows * PRINT_WIDTH - column)


def _take_reply(m: MachineState) -> str:
    assert m.editor is not None
    text, m.editor, m.column = m.editor.text(m.video), None, 0
    return text


def input_line(m: MachineState) -> list[str]:
    text = _take_reply(m)
    screen.scroll(m)
    return [text]


def input_values(m: MachineState, strings: Sequence[bool]) -> list[numbers.Value | str] | None:
    """The values of a finished reply. None means that the console has warned, and asks again."""
    text = _take_reply(m)
    # Bad quotes are found before the row is ended; by TI BASIC, only one left open.
    if replies.split(text) is not None or not (m.translation.setup.extended or text.count('"') % 2):
        screen.scroll(m)
    overflows: list[bool] = []
    values = replies.values(text, strings, lambda: overflows.append(True))
    if values is None:
        messages.warn(m, Cause.OVERFLOW if overflows else Cause.INPUT)
        if m.translation.setup.extended:
            screen.scroll(m)
        else:
            begin_input(m, prompt(m, "TRY AGAIN: "))
    return values


def begin_accept(
    m: MachineState, target: int, row: int | None, column: int, size: int | None, valid: str | None
) -> None:
    """With neither AT nor SIZE there is no field: the reply goes over whatever is on the bottom row, and scrolls."""
    scrolls = row is None and size is None
    column = open_row(m) if row is None else column
    capacity = LONGEST_STRING if scrolls else min(abs(size or PRINT_WIDTH), PRINT_WIDTH - column)
    start = (ROWS - 1 if row is None else row) * PRINT_WIDTH + column
    m.editor = ReplyField(start, capacity, scrolls=scrolls, keeps_text=(size or 0) < 0, valid=valid, target=target)
    if scrolls:
        screen.write(m, screen.BOTTOM_ROW + PRINT_WIDTH, screen.BLANK_ROW[-MARGIN:])
    elif row is None:
        m.editor.next_column = column + capacity
    _open_field(m, m.editor)


def _open_field(m: MachineState, editor: ReplyField) -> None:
    row, column = divmod(editor.start, PRINT_WIDTH)
    if not (editor.keeps_text or editor.scrolls):
        screen.write(m, row * COLUMNS + MARGIN + column, b" " * editor.capacity)
    editor.cursor, editor.length, editor.inserting = 0, editor.capacity * editor.keeps_text, False


def accepted(m: MachineState, string: bool) -> tuple[int, numbers.Value | str] | None:
    """The slot and the value of a finished ACCEPT. None means that the field is open again, for a better number."""
    editor = m.editor
    assert editor is not None
    text = editor.text(m.video).rstrip(" ")
    value = text if string else numbers.parse(text, m.overflow)
    if value is None:
        messages.warn(m, Cause.MISMATCH if text else Cause.INPUT)
        if editor.scrolls:
            editor.start = (ROWS - 1) * PRINT_WIDTH + editor.start % PRINT_WIDTH
        _open_field(m, editor)
        return None
    m.editor = None
    if editor.scrolls:
        screen.scroll(m)
        m.column = 0
    elif editor.next_column is not None:
        m.column = editor.next_column
    return editor.target, value


# The line editor. It keeps the text in the screen's own cells.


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
