"""INPUT, LINPUT and ACCEPT at the keyboard."""

from tigen.basic.tokens import LONGEST_STRING
from tigen.emulator.video_chip import OFFSET
from tigen.machine.faults import Cause
from tigen.machine.video import EDGE, MARGIN, PRINT_WIDTH, ROWS, SPACE
from tigen.native.language import Num, Str, data_area, data_byte, program
from tigen.native.runtime import decimals, editor, errors, memory, numerals, printing, radix, screen, sound, strings

NO_PROMPT = -1
_QUOTE, _COMMA = b'",'
_BOTTOM = (ROWS - 1) * PRINT_WIDTH

_QUESTION = data_area(b"\1?")
_TRY_AGAIN = data_area(b"\x0bTRY AGAIN: ")

# The reply is in `strings.line`, up to `_end`, and `_next` is where its next item starts.
_end: int = 0
_next: int = 0


def ask(prompt: Str, kinds: Str) -> int:
    """Whether there is a good reply, with an item for each `$` or `#`. If not, the statement must start again."""
    while True:
        _take_line(prompt)
        items = _count_items()
        # Bad quotes are found before the row is ended; by TI BASIC, only one left open.
        if items or not (program.extended or _count_quotes() & 1):
            screen.scroll()
        if items == strings.length(kinds) and _items_fit(kinds):
            return 1
        if radix.overflowed:
            decimals.warn_of_overflow()
        else:
            errors.warn(Cause.INPUT)
        if program.extended:
            screen.scroll()
            return 0
        prompt = _TRY_AGAIN


def ask_line(prompt: Str) -> Str:
    _take_line(prompt)
    screen.scroll()
    return _kept(strings.line, _end - strings.line)


def next_number() -> Num:
    start, count = _next_item()
    numerals.parse(start, count)
    return decimals.result()


def next_string() -> Str:
    """Two quotes within quotes stand for one."""
    start, count = _next_item()
    if not count or data_byte[start] != _QUOTE:
        return _kept(start, count)
    source, last, count = start + 1, start + count - 1, 0
    while source != last:
        code = data_byte[source]
        data_byte[start + count] = code
        source, count = source + 1 + (code == _QUOTE), count + 1
    return _kept(start, count)


def _kept(address: int, count: int) -> Str:
    strings.reserve(count + strings.OVERHEAD)
    return strings.made_of(address, count)


def _take_line(prompt: Str) -> None:
    global _end, _next
    printing.begin()
    printing.text(_QUESTION if prompt == NO_PROMPT else prompt)
    # The cell after the question mark is skipped, not blanked.
    printing.column = min(printing.at + (prompt == NO_PROMPT), PRINT_WIDTH)
    sound.beep()
    column = printing.open_row()
    screen.blank(screen.BOTTOM_ROW + column, PRINT_WIDTH - column)
    _draw_edge()
    editor.start, editor.capacity = _BOTTOM + column, (5 if program.extended else 4) * PRINT_WIDTH - column
    editor.length, editor.valid = 0, editor.ANY
    _end, _next, printing.column = strings.line + editor.edit(), strings.line, 0


def _draw_edge() -> None:
    memory.fill_video(screen.BOTTOM_ROW + PRINT_WIDTH, EDGE + OFFSET, MARGIN)


def _next_item() -> tuple[int, int]:
    """Its start and length, with its quotes but not its outer spaces. The length is -1 if its quotes are wrong."""
    global _next
    at = start = numerals.after_spaces(_next, _end)
    quoted = at != _end and data_byte[at] == _QUOTE
    inside = 0
    while at != _end:
        code = data_byte[at]
        if quoted and code == _QUOTE:
            inside ^= 1
        elif not inside and (quoted or code == _COMMA):
            break
        at += 1
    count = _trimmed(start, at - start)
    at = numerals.after_spaces(at, _end)
    _next = at + 1
    return start, -1 if inside or (at != _end and data_byte[at] != _COMMA) else count


def _trimmed(start: int, count: int) -> int:
    while count and data_byte[start + count - 1] == SPACE:
        count -= 1
    return count


def _count_items() -> int:
    """Or 0, if the quotes of one are wrong."""
    global _next
    items = 0
    while _next != _end + 1:
        _, count = _next_item()
        if count < 0:
            return 0
        items += 1
    _next = strings.line
    return items


def _count_quotes() -> int:
    quotes = 0
    for index in range(_end - strings.line):
        quotes += data_byte[strings.line + index] == _QUOTE
    return quotes


def _items_fit(kinds: Str) -> int:
    global _next
    for index in range(strings.length(kinds)):
        start, count = _next_item()
        if data_byte[kinds + 1 + index] != ord("$") and (not numerals.parse(start, count) or radix.overflowed):
            return 0
    _next = strings.line
    return 1


def accept(row: int, column: int, size: int, valid: Str, is_string: int) -> Num | Str:
    """With neither AT nor SIZE there is no field: the reply goes over whatever is on the bottom row, and scrolls."""
    scrolls = row < 0 and not size
    if row < 0:
        column = printing.open_row()
    editor.start, editor.valid = (_BOTTOM if row < 0 else row * PRINT_WIDTH) + column, valid
    editor.capacity = LONGEST_STRING if scrolls else min(abs(size) if size else PRINT_WIDTH, PRINT_WIDTH - column)
    if scrolls:
        _draw_edge()
    while True:
        editor.length = editor.capacity if size < 0 else 0
        if size >= 0 and not scrolls:
            screen.blank(editor.cell(0), editor.capacity)
        count = _trimmed(strings.line, editor.edit())
        if is_string or numerals.parse(strings.line, count):
            break
        errors.warn(Cause.MISMATCH if count else Cause.INPUT)
        if scrolls:
            editor.start = _BOTTOM + column
    value = _kept(strings.line, count) if is_string else decimals.result()
    if scrolls:
        screen.scroll()
        printing.column = 0
    elif row < 0:
        printing.column = column + editor.capacity
    return value
