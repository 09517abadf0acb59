"""Arithmetic on any `Num`s, by way of `radix`."""

from tigen.machine.faults import Cause
from tigen.native.language import (
    BOX_TAG,
    BOXES,
    SMALLEST_WHOLE,
    Fast,
    Num,
    below,
    data_byte,
    inline,
    long_divide,
    program,
    shift_right,
    word,
)
from tigen.native.runtime import errors, memory, radix
from tigen.native.runtime.radix import BIAS, LIMB, operand, total

TOO_LARGE = -32768

_next_box: Fast = 0


def unpack(value: Num, area: int) -> None:
    """Put a number's eight bytes in the scratchpad."""
    if value >= SMALLEST_WHOLE:
        radix.set_whole(area, value)
    else:
        radix.fetch(value << 2, area)


@inline
def _unpack_both(left: Num, right: Num) -> None:
    unpack(left, total)
    unpack(right, operand)


def result() -> Num:
    """`radix.total` as a `Num`. If the work has overflowed, the console warns and goes on."""
    global _next_box
    if radix.overflowed:
        warn_of_overflow()
    first = word[total]
    if not first:
        return 0
    if not word[total + 4] and not word[total + 6]:
        size = _small_whole(abs(first) - (BIAS << 8), word[total + 2])
        if size > 0 and (first > 0 or size <= -SMALLEST_WHOLE):
            return size if first > 0 else -size
    _next_box = _next_box + 8 & 8 * BOXES - 1
    address = program.boxes + _next_box
    radix.store(address)
    return BOX_TAG + shift_right(address, 2)


@inline
def _small_whole(first: int, second: int) -> int:
    """The number with these two words, whose exponent has no bias, if it is whole. It is not above 0 otherwise."""
    if below(first, 0x100):
        return 0 if second else first
    if below(first, 0x200):
        return 0 if second & 0xFF else (first - 0x100) * 100 + (second >> 8)
    return (first - 0x200) * LIMB + radix.as_limb(second) if below(first, 0x204) else 0


@inline
def warn_of_overflow() -> None:
    radix.overflowed = 0
    errors.warn(Cause.OVERFLOW)


def add(left: Num, right: Num) -> Num:
    _unpack_both(left, right)
    radix.add()
    return result()


def subtract(left: Num, right: Num) -> Num:
    _unpack_both(left, right)
    radix.subtract()
    return result()


def multiply(left: Num, right: Num) -> Num:
    _unpack_both(left, right)
    radix.multiply()
    return result()


def divide(left: Num, right: Num) -> Num:
    _unpack_both(left, right)
    radix.divide()
    return result()


def negate(value: Num) -> Num:
    unpack(value, total)
    radix.negate()
    return result()


def floor(value: Num) -> Num:
    unpack(value, total)
    radix.floor()
    return result()


def compare(left: Num, right: Num) -> int:
    _unpack_both(left, right)
    difference = radix.compare()
    return 1 if difference > 0 else -1 if difference else 0


def sign(value: Num) -> int:
    if value < SMALLEST_WHOLE:
        return -1 if data_byte[value << 2] >= 0x80 else 1
    return 1 if value > 0 else -1 if value else 0


def nearest_size(value: Num) -> int:
    """The whole number that is nearest to the size of `value`, unsigned, or >FFFF if that is above 60,000."""
    if value >= SMALLEST_WHOLE:
        return abs(value)
    radix.load(value << 2)
    size = radix.whole_size()
    return size + 1 if size != -1 and radix.digit(radix.whole_digits() + 1) >= 50 else size


def nearest(value: Num) -> int:
    """A subscript or other whole argument, where halves go up; or `TOO_LARGE`, if it does not fit a word."""
    if value >= SMALLEST_WHOLE:
        return value
    size = nearest_size(value)
    if word[total] > 0:
        return TOO_LARGE if size < 0 else size
    after = radix.whole_digits() + 1
    if radix.digit(after) == 50 and not radix.has_digits_after(after):
        size -= 1
    return TOO_LARGE if size < 0 else -size


def from_long(high: int, low: int) -> Num:
    """A signed 32-bit number."""
    negative = high
    if high < 0:
        high, low = ~high if low else -high, -low
    top, high = divmod(high, LIMB)
    low, word[memory.buffer + 4] = long_divide(high, low, LIMB)
    word[memory.buffer], word[memory.buffer + 2] = long_divide(top, low, LIMB)
    word[memory.buffer + 6] = word[memory.buffer + 8] = 0
    radix.finish_limbs(BIAS + 5, negative)
    return result()
