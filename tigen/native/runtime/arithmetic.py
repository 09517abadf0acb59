"""The quick paths of BASIC's arithmetic, for numbers that turn out to be small and whole. The rest goes to decimals."""

from tigen.machine.faults import Cause
from tigen.machine.numbers import to_bytes
from tigen.native.language import BOX_TAG, SMALLEST_WHOLE, Num, cold, data_area, long_multiply, resident
from tigen.native.runtime import decimals, errors, memory

NO_WORD = -32768
LOWEST_WORD = data_area(to_bytes(NO_WORD - 0.5))


@resident
def add(a: Num, b: Num) -> Num:
    total = a + b
    if a >= 0 and b >= 0:
        if total >= 0:
            return total
    elif a >= SMALLEST_WHOLE and b >= SMALLEST_WHOLE and total >= SMALLEST_WHOLE:
        return total
    return decimals.add(a, b)


def add_quietly(a: Num, b: Num) -> Num:
    """With no warning of an overflow, which a small number cannot cause."""
    if a >= SMALLEST_WHOLE or b >= SMALLEST_WHOLE:
        return add(a, b)
    before = errors.on_warning
    errors.on_warning = errors.NEXT
    total = decimals.add(a, b)
    errors.on_warning = before
    return total


@resident
def subtract(a: Num, b: Num) -> Num:
    if a >= SMALLEST_WHOLE and b >= SMALLEST_WHOLE:
        difference = a - b
        if difference >= 0:
            if a >= b:
                return difference
        elif a < b and difference >= SMALLEST_WHOLE:
            return difference
    return decimals.subtract(a, b)


@resident
def multiply(a: Num, b: Num) -> Num:
    if a < SMALLEST_WHOLE or b < SMALLEST_WHOLE:
        return decimals.multiply(a, b)
    high, low = long_multiply(abs(a), abs(b))
    if a ^ b >= 0:
        if high == 0 and low >= 0:
            return low
        return decimals.from_long(high, low)
    if high == 0 and 0 <= low <= -SMALLEST_WHOLE:
        return -low
    return decimals.from_long(~high if low else -high, -low)


def divide(a: Num, b: Num) -> Num:
    if a >= 0 and b > 0:
        quotient, rest = divmod(a, b)
        if rest == 0:
            return quotient
    return decimals.divide(a, b)


def floor_divide(a: Num, b: Num) -> Num:
    """INT(a/b)."""
    if b > 0:
        if a >= 0:
            return a // b
        if a >= SMALLEST_WHOLE:
            return ~(~a // b)
    return floor(decimals.divide(a, b))


def remainder(a: Num, b: int) -> int:
    """a-INT(a/b)*b, of a whole number and one above 0."""
    if a >= 0:
        return a % b
    return subtract(a, multiply(floor_divide(a, b), b))


@resident
def floor(a: Num) -> Num:
    if a >= SMALLEST_WHOLE:
        return a
    return decimals.floor(a)


@resident
def negate(a: Num) -> Num:
    if SMALLEST_WHOLE <= a <= -SMALLEST_WHOLE:
        return -a
    return decimals.negate(a)


def absolute(a: Num) -> Num:
    if a >= SMALLEST_WHOLE:
        return abs(a)
    if decimals.sign(a) > 0:
        return a
    return decimals.negate(a)


@resident
def compare(a: Num, b: Num) -> int:
    if a < SMALLEST_WHOLE or b < SMALLEST_WHOLE:
        return decimals.compare(a, b)
    if a < b:
        return -1
    if a > b:
        return 1
    return 0


@resident
def own(a: Num, box: Num) -> Num:
    """The number, in this box if it needs one."""
    if a >= SMALLEST_WHOLE or a == box:
        return a
    return _copied(a, box)


def _copied(a: Num, box: Num) -> Num:
    memory.copy(a << 2, box << 2, 8)
    return box


@cold
def checked(a: Num, low: int, high: int, cause: Cause) -> int:
    """The nearest whole number, which must be in the range."""
    whole = a
    if a < SMALLEST_WHOLE:
        whole = decimals.nearest(a)
        if whole == NO_WORD and (decimals.sign(a) > 0 or decimals.compare(a, BOX_TAG + (LOWEST_WORD // 4)) < 0):
            errors.fail(cause)
    if whole < low or whole > high:
        errors.fail(cause)
    return whole


@resident
def wrapped(position: int, count: int) -> int:
    """A row or column of DISPLAY AT, counted from 0."""
    if position <= 0:
        return 0
    if position <= count:
        return position - 1
    return (position - 1) % count
