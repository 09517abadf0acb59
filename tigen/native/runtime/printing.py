"""Print lists: PRINT's on the bottom row, DISPLAY AT's anywhere, and those in a field that SIZE gives."""

from tigen.machine.video import CELLS, COLUMNS, MARGIN, PRINT_WIDTH, ROWS, SPACE
from tigen.native.language import Fast, Num, Str, data_byte, inline, program
from tigen.native.runtime import memory, numerals, screen, strings, system

_ZONE = 14
_PRINT, _DISPLAY, _FIELD, _BOTTOM_FIELD = range(4)

column: int = 0
"""Where PRINT goes on, from 0. It is set only at the end of a list, whose own place therefore outlasts a warning."""

# The list's row starts at the cell `_origin`, and it has reached `at` of its `width` columns.
_origin: Fast = 0
width: Fast = 0
at: Fast = 0
_kind: Fast = 0
_column_after: int = 0


def begin() -> None:
    global _origin, width, at, _kind
    _origin, width, _kind = screen.BOTTOM_ROW, PRINT_WIDTH, _PRINT
    at = column


def begin_at(row: int, first: int) -> None:
    """DISPLAY AT has the same rules, but a new row is the one below, and the screen never scrolls."""
    global _origin, width, at, _kind
    _origin, width, at, _kind = row * COLUMNS + MARGIN, PRINT_WIDTH, first, _DISPLAY


def begin_field(row: int, first: int, size: int) -> None:
    """One blanked row of that width, after which nothing more is shown. Row -1 is the place of the next PRINT."""
    global _origin, width, at, _kind, _column_after
    _kind = _FIELD
    if row < 0:
        row, first, _kind = ROWS - 1, open_row(), _BOTTOM_FIELD
    _origin, width, at = row * COLUMNS + MARGIN + first, min(abs(size), PRINT_WIDTH - first), 0
    _column_after = first + width
    _blank_rest()


def open_row() -> int:
    """The print column, on a new row if the last is full."""
    global column
    if column == PRINT_WIDTH:
        screen.scroll()
        column = 0
    return column


def text(string: Str) -> None:
    if string:
        characters(string + 1, data_byte[string])


def characters(address: int, count: int) -> None:
    """An item that does not fit moves whole to a new row, and then breaks at each row's end."""
    global at
    if at and count > width - at:
        colon()
    while count > width:
        full = width
        if not full:
            return
        memory.show(address, _origin, full)
        at = full
        colon()
        address, count = address + full, count - full
    cell = _origin + at
    at += count
    memory.show(address, cell, count)


def number(value: Num) -> None:
    _numeral(numerals.write(value))


def whole(value: int) -> None:
    """As `number`, for any signed word, without the code for decimals."""
    _numeral(numerals.write_whole(value))


def _numeral(start: int) -> None:
    """A number has a space or its sign before it, and a space after it if that fits."""
    global at
    if data_byte[start] != ord("-"):
        start -= 1
        data_byte[start] = SPACE
    characters(start, numerals.text_end() - start)
    if at < width:
        screen.put(_origin + at, SPACE)
        at += 1


def comma() -> None:
    if at < _ZONE < width:
        _skip_to(_ZONE)
    else:
        colon()


def tab(wanted: int) -> None:
    target = (max(wanted, 1) - 1) % max(width, 1)
    if target < at:
        colon()
    _skip_to(min(target, width))


def colon() -> None:
    global _origin, width, at
    if not program.extended:
        _scroll()
    elif _kind >= _FIELD:
        width = 0
    else:
        _blank_rest()
        if _kind == _PRINT:
            _scroll()
        else:
            _origin += COLUMNS if _origin < CELLS - COLUMNS else COLUMNS - CELLS
    at = 0


def end(pending: int) -> None:
    """`pending` says that the list ended in a separator."""
    global column
    if not program.extended or _kind == _PRINT:
        if not pending:
            colon()
        column = at
    elif _kind == _DISPLAY and not pending:
        _blank_rest()
    elif _kind == _BOTTOM_FIELD:
        column = _column_after if pending else 0
        if not pending:
            _scroll()


def display_text(row: int, first: int, string: Str, pending: int) -> None:
    """DISPLAY AT with one string, which is most of an Extended BASIC game's drawing."""
    count = strings.length(string)
    rest = PRINT_WIDTH - first - count
    if rest < 0:
        begin_at(row, first)
        text(string)
        end(pending)
        return
    cell = row * COLUMNS + MARGIN + first
    memory.show(string + 1, cell, count)
    if not pending:
        screen.blank(cell + count, rest)


def display_field(row: int, first: int, size: int, string: Str) -> None:
    """DISPLAY AT with SIZE and one string. Nothing is blanked that the string will cover, so it does not flicker."""
    cell, room = row * COLUMNS + MARGIN + first, min(abs(size), PRINT_WIDTH - first)
    count = min(strings.length(string), room)
    memory.show(string + 1, cell, count)
    if count < room:
        screen.blank(cell + count, room - count)


@inline
def _scroll() -> None:
    system.keep_time()
    screen.scroll()


def _blank_rest() -> None:
    screen.blank(_origin + at, width - at)


def _skip_to(target: int) -> None:
    global at
    screen.blank(_origin + at, target - at)
    at = target
