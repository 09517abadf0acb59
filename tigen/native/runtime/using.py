"""PRINT USING, by the rules of `tigen.machine.numbers.using`. Values fill the fields of a copy of the format.

A row is printed once its fields are full or the values end, and more values start the format again.
"""

from tigen.machine.faults import Cause
from tigen.machine.video import SPACE
from tigen.native.language import Num, Str, data_byte, word
from tigen.native.runtime import decimals, errors, memory, numerals, printing, radix, strings

_MOST_DIGITS, _MOST_SCIENTIFIC_DIGITS = 14, 10

_format: Str = 0
_row_end: int = 0

# The next field, whose start is `_row_end` if there is none. It may have a sign, and then a point and `_carets`.
_start: int = 0
_end: int = 0
_digits: int = 0
_decimals: int = 0
_points: int = 0
_carets: int = 0


def begin(image: Str) -> None:
    global _format, _row_end
    count = strings.length(image)
    if not count:
        errors.fail(Cause.IMAGE)
    _format, _row_end = image, strings.line + count
    memory.copy(image + 1, strings.line, count)
    _find_field(strings.line)


def _run(at: int, code: int) -> int:
    """How often the character stands in a row here."""
    start = at
    while at != _row_end and data_byte[at] == code:
        at += 1
    return at - start


def _find_field(start: int) -> None:
    global _start, _end, _digits, _decimals, _points, _carets
    while start != _row_end:
        at = start + (data_byte[start] in (ord("+"), ord("-")))
        before = _run(at, ord("#"))
        _points = min(_run(at + before, ord(".")), 1)
        _decimals = _run(at + before + _points, ord("#"))
        _digits = before + _decimals
        if _digits:
            at += _digits + _points
            carets = min(_run(at, ord("^")), 5)
            _carets = carets if carets >= 4 else 0
            _end = at + _carets
            break
        start += 1
    _start = start


def _width() -> int:
    if _start == _row_end:
        errors.fail(Cause.IMAGE)
    return _end - _start


def _fill_before(end: int, code: int) -> None:
    """Fill the field up to here, and go on to the next."""
    while end != _start:
        end = numerals.prefix(end, code)
    _find_field(_end)


def text(string: Str) -> None:
    count, start = strings.length(string), _start
    if count > _width():
        _fill_before(_end, ord("*"))
    else:
        _fill_before(_end, SPACE)
        memory.copy(string + 1, start, count)


def number(value: Num) -> None:
    width, first = _width(), data_byte[_start]
    if _digits > (_MOST_SCIENTIFIC_DIGITS if _carets else _MOST_DIGITS):
        errors.fail(Cause.IMAGE)
    decimals.unpack(value, radix.total)
    sign = ord("-") if word[radix.total] < 0 else first if first == ord("+") else SPACE if first == ord("-") else 0
    point, at = numerals.spell(), _end
    if _carets:
        # In scientific form the first place is always the sign's.
        places = max(width - _carets - _decimals - _points - 1, 0)
        point = numerals.rounded(point, places + _decimals)
        at = numerals.prefix_exponent(at, point - places if value else 0, _carets - 2)
        point = width if not places + _decimals else places if value else 0
    else:
        point = numerals.rounded(point, point + _decimals)
    whole = max(point, 1 - _points)
    if (sign != 0) + whole + _points + _decimals + _carets > width:
        _fill_before(_end, ord("*"))
        return
    at = numerals.prefix_figures(at, point, point + _decimals)
    if _points:
        at = numerals.prefix(at, ord("."))
    at = numerals.prefix_figures(at, point - whole, point)
    _fill_before(numerals.prefix(at, sign) if sign else at, SPACE)


def comma() -> None:
    if _start == _row_end:
        flush()
        printing.colon()
        begin(_format)


def flush() -> None:
    """The text fills the row to its last column, where an item of a plain list would move whole to the next."""
    count = _start - strings.line
    first = min(count, printing.width - printing.at)
    printing.characters(strings.line, first)
    if count > first:
        printing.characters(strings.line + first, count - first)
