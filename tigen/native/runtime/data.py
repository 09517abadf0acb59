"""READ. Each item of DATA is a word in a table of numbers and in one of strings, at the same `position`."""

from tigen.machine.faults import Cause
from tigen.machine.numbers import LARGEST, to_bytes
from tigen.native.language import BOX_TAG, Num, Str, cold, data_area, data_word
from tigen.native.runtime import errors

# No box and no string has such an address.
END, NOT_A_NUMBER, UNREADABLE, TOO_LARGE, TOO_SMALL = range(-0x8000, -0x8000 + 5)
EXTREMES = data_area(to_bytes(LARGEST) + to_bytes(-LARGEST))

position: int = 0


def read_number(table: int) -> Num:
    global position
    at = position
    item = data_word[table + at]
    if item != END:
        position = at + 2
    if item <= TOO_SMALL:
        return _faulty(item)
    return item


@cold
def _faulty(item: int) -> Num:
    if item == NOT_A_NUMBER:
        errors.fail(Cause.BAD_DATA)
    if item < TOO_LARGE:
        errors.fail(Cause.NO_DATA)
    errors.warn(Cause.OVERFLOW)
    return BOX_TAG + EXTREMES // 4 + (item - TOO_LARGE) * 2


def read_string(table: int) -> Str:
    global position
    at = position
    item = data_word[table + at]
    if item == END:
        errors.fail(Cause.NO_DATA)
    position = at + 2
    return item
