"""The line editor, with which INPUT and ACCEPT take a reply. It keeps the text in the screen's own cells."""

from tigen.machine.keyboard import DELETE, DOWN, ENTER, ERASE, INSERT, LEFT, RIGHT, UP
from tigen.machine.video import COLUMNS, MARGIN, PRINT_WIDTH, ROWS, SPACE
from tigen.native.language import Str, data_byte, inline
from tigen.native.runtime import keys, probes, screen, strings, system

ANY = -1
_SCREENFUL = ROWS * PRINT_WIDTH
_BLINK, _REPEAT_AFTER, _REPEAT_EVERY = 20, 45, 5  # in frames

# A field of `capacity` cells, of which `length` are in use. `start` counts print columns from the top left.
start: int = 0
capacity: int = 0
length: int = 0
valid: Str = 0
"""The characters that may be typed, or `ANY`."""

_cursor: int = 0
_inserting: int = 0
_repeat_at: int = 0


def edit() -> int:
    """Take keys until the reply is complete, put it in `strings.line`, and give its length."""
    global _cursor, _inserting, _repeat_at
    _cursor = _inserting = 0
    _repeat_at = system.frames + _REPEAT_AFTER
    while True:
        key = _next_key()
        if key in (ENTER, UP, DOWN):
            break
        if key < SPACE:
            _obey(key)
        elif _allows(key):
            _type(key)
    probes.cursor(-1)
    for index in range(length):
        data_byte[strings.line + index] = screen.get(cell(index))
    return length


def cell(index: int) -> int:
    row, column = divmod(start + index, PRINT_WIDTH)
    return row * COLUMNS + MARGIN + column


def _next_key() -> int:
    """Blink the cursor until a key goes down, or repeats."""
    global _repeat_at
    at, blink_at = cell(_cursor), system.frames + 2
    probes.cursor(at)
    while True:
        key, status = keys.scan(0)
        if status > 0 or (status and system.frames - _repeat_at >= 0):
            _repeat_at = system.frames + (_REPEAT_AFTER if status > 0 else _REPEAT_EVERY)
            screen.hide_cursor()
            return key
        system.keep_time()
        if system.frames - blink_at >= 0:
            blink_at += _BLINK
            screen.blink_cursor(at)


@inline
def _allows(key: int) -> int:
    if valid == ANY:
        return 1
    for index in range(strings.length(valid)):
        if data_byte[valid + 1 + index] == key:
            return 1
    return 0


def _obey(key: int) -> None:
    global _cursor, _inserting, length
    _inserting = key == INSERT
    if key == LEFT:
        _cursor = max(_cursor - 1, 0)
    elif key == RIGHT:
        _advance()
    elif key == ERASE:
        for index in range(length):
            screen.put(cell(index), SPACE)
        _cursor = length = 0
    elif key == DELETE and _cursor < length:
        length -= 1
        for index in range(_cursor, length):
            _move(index + 1, index)
        screen.put(cell(length), SPACE)


def _type(key: int) -> None:
    global length
    if _inserting:
        length = min(max(length, _cursor) + 1, capacity)
        _make_room(length - 1)
        for index in range(length - 1, _cursor, -1):
            _move(index - 1, index)
    screen.put(cell(_cursor), key)
    _advance()


def _move(source: int, target: int) -> None:
    code = screen.get(cell(source))
    screen.put(cell(target), code)


def _advance() -> None:
    global _cursor, length
    length = max(length, _cursor + 1)
    _cursor = min(_cursor + 1, capacity - 1)
    _make_room(_cursor)


def _make_room(index: int) -> None:
    global start
    if start + index >= _SCREENFUL:
        screen.scroll()
        start -= PRINT_WIDTH
