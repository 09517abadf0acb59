"""Powers, roots, logarithms and trigonometry, in the very steps of `tigen.machine.numbers.functions`."""

from collections.abc import Iterable
from typing import Any

from tigen.machine.faults import Cause
from tigen.machine.numbers import Value, to_bytes
from tigen.machine.numbers import functions as model
from tigen.native.language import Num, below, byte, data_area, inline, long_multiply, word
from tigen.native.runtime import decimals, errors, radix
from tigen.native.runtime.radix import BIAS, ONE, operand, total


def _numbers(values: Iterable[Value]) -> Any:
    return data_area(b"".join(map(to_bytes, values)))


_HALF_PI = _numbers([model.HALF_PI])
_QUARTER_PI = _numbers([model.QUARTER_PI])
_TWO_OVER_PI = _numbers([model.TWO_OVER_PI])
_ROOT_TEN = _numbers([model.ROOT_TEN])
_LOG_TEN = _numbers([model.LOG_TEN])
_LOG10_E = _numbers([model.LOG10_E])
_TAN_EIGHTH_PI = _numbers([model.TAN_EIGHTH_PI])
_TAN_THREE_EIGHTHS_PI = _numbers([model.TAN_THREE_EIGHTHS_PI])
_ROOT_TOP = _numbers(model.ROOT_TERMS[0])
_ROOT_BOTTOM = _numbers(model.ROOT_TERMS[1])
_EXP_ODD = _numbers(model.EXP_TERMS[0])
_EXP_EVEN = _numbers(model.EXP_TERMS[1])
_LOG_TOP = _numbers(model.LOG_TERMS[0])
_LOG_BOTTOM = _numbers(model.LOG_TERMS[1])
_SIN = _numbers(model.SIN_TERMS)
_ATN = _numbers(model.ATN_TERMS)

_HALF = BIAS - 1 << 8 | 50
_MOST_QUARTER_TURNS = int.from_bytes(to_bytes(model.MOST_QUARTER_TURNS)[:2], "big")
_LARGEST_TENS = 127

# Numbers that wait while others are worked out.
_x = data_area(8)
_square = data_area(8)
_kept = data_area(8)


def _times(address: int) -> None:
    radix.load_operand(address)
    radix.multiply()


def _over(address: int) -> None:
    radix.load_operand(address)
    radix.divide()


def _plus(address: int) -> None:
    radix.load_operand(address)
    radix.add()


def _plus_short(first: int) -> None:
    radix.set_short(operand, first)
    radix.add()


def _times_short(first: int) -> None:
    radix.set_short(operand, first)
    radix.multiply()


@inline
def _power_of_ten(tens: int) -> int:
    """Its first word."""
    return (tens >> 1) + BIAS << 8 | (10 if tens & 1 else 1)


def _polynomial(terms: int, count: int, x: int) -> None:
    radix.load(terms)
    for _ in range(count - 1):
        terms += 8
        _times(x)
        _plus(terms)


def _odd_polynomial(terms: int, count: int) -> None:
    """Of `total`, whose square is left in `_square`."""
    radix.store(_x)
    _times(_x)
    radix.store(_square)
    _polynomial(terms, count, _square)
    _times(_x)


def _centre() -> None:
    """(x - 1) / (x + 1)."""
    radix.store(_x)
    _plus_short(ONE)
    radix.store(_kept)
    radix.load(_x)
    _plus_short(-_HALF)
    _plus_short(-_HALF)
    _over(_kept)


def _into_fraction() -> int:
    """Move the point of a positive `total` before its first digit, and give the digits that were before the point."""
    count = radix.whole_digits()
    byte[total] = BIAS - 1
    return count


def sqr(value: Num) -> Num:
    decimals.unpack(value, total)
    if word[total] < 0:
        errors.fail(Cause.BAD_ARGUMENT)
    if not value:
        return 0
    tens = _into_fraction()
    radix.store(_x)
    _polynomial(_ROOT_BOTTOM, len(model.ROOT_TERMS[1]), _x)
    radix.store(_kept)
    _polynomial(_ROOT_TOP, len(model.ROOT_TERMS[0]), _x)
    _over(_kept)
    for _ in range(3):
        radix.store(_kept)
        radix.load(_x)
        _over(_kept)
        _plus(_kept)
        _times_short(_HALF)
    _times_short(_power_of_ten(tens))
    return decimals.result()


def log(value: Num) -> Num:
    decimals.unpack(value, total)
    if word[total] <= 0:
        errors.fail(Cause.BAD_ARGUMENT)
    _log()
    return decimals.result()


def _log() -> None:
    tens = 2 * _into_fraction()
    if byte[total + 1] < 10:
        tens -= 1
        _times_short(_power_of_ten(1))
    _times(_ROOT_TEN)
    _centre()
    _odd_polynomial(_LOG_TOP, len(model.LOG_TERMS[0]))
    radix.store(_kept)
    _polynomial(_LOG_BOTTOM, len(model.LOG_TERMS[1]), _square)
    radix.load_operand(_kept)
    radix.exchange()
    radix.divide()
    radix.store(_kept)
    radix.set_whole(total, tens)
    _plus_short(-_HALF)
    _times(_LOG_TEN)
    _plus(_kept)


def exp(value: Num) -> Num:
    decimals.unpack(value, total)
    _exp()
    return decimals.result()


def _exp() -> None:
    _times(_LOG10_E)
    radix.store(_x)
    radix.floor()
    tens = radix.whole_size()
    if below(_LARGEST_TENS, tens):
        if word[total] < 0:
            radix.set_short(total, 0)
        else:
            radix.overflow(0)
        return
    if word[total] < 0:
        tens = -tens
    radix.negate()
    _plus(_x)
    upper_half = word[total] >= _HALF
    if upper_half:
        _plus_short(-_HALF)
    _odd_polynomial(_EXP_ODD, len(model.EXP_TERMS[0]))
    radix.store(_kept)
    _polynomial(_EXP_EVEN, len(model.EXP_TERMS[1]), _square)
    radix.store(_x)
    radix.load_operand(_kept)
    radix.subtract()
    radix.store(_square)
    radix.load(_x)
    _plus(_kept)
    _over(_square)
    if upper_half:
        _times(_ROOT_TEN)
    _times_short(_power_of_ten(tens))


def power(base: Num, exponent: Num, literal: int = 0) -> Num:
    """`literal` says that the exponent is written as a number, which decides the sign of 0 to a negative power."""
    if not exponent:
        return 1
    if base >= 0 and 0 < exponent < 16:
        small = _small_power(base, exponent)
        if small >= 0:
            return small
    decimals.unpack(exponent, total)
    sign, count, size = word[total], radix.whole_digits(), radix.whole_size()
    fraction, odd = radix.has_digits_after(count), radix.digit(count) & 1
    decimals.unpack(base, total)
    negative = word[total] < 0
    if not base:
        if sign < 0:
            radix.overflow(literal - 1)
    elif not fraction and (size >= 0 or (size == -0x8000 and sign < 0)):
        _whole_power(size, sign)
    elif fraction and negative:
        errors.fail(Cause.BAD_POWER)
    else:
        word[total] = abs(word[total])
        _log()
        decimals.unpack(exponent, operand)
        radix.multiply()
        radix.overflowed = 0
        _exp()
        if negative and odd:
            radix.negate()
    return decimals.result()


@inline
def _small_power(base: int, exponent: int) -> int:
    """Or -1, if it does not fit a word."""
    product = base
    for _ in range(exponent - 1):
        high, product = long_multiply(product, base)
        if high or product < 0:
            return -1
    return product


def _whole_power(bits: int, sign: int) -> None:
    radix.store(_x)
    radix.set_short(total, ONE)
    while True:
        if bits & 1:
            _times(_x)
        bits = bits >> 1 & 0x7FFF
        if not bits:
            break
        radix.store(_kept)
        radix.load(_x)
        _times(_x)
        radix.store(_x)
        radix.load(_kept)
    overflowed, radix.overflowed = radix.overflowed, 0
    if sign > 0:
        if overflowed:
            radix.overflow(word[total])
    elif not word[total]:
        errors.fail(Cause.BAD_POWER)
    elif overflowed:
        radix.set_short(total, 0)
    else:
        _reciprocal(ONE)


def _reciprocal(top: int) -> None:
    radix.copy(total, operand)
    radix.set_short(total, top)
    radix.divide()


def sin(value: Num) -> Num:
    decimals.unpack(value, total)
    _sin()
    return decimals.result()


def cos(value: Num) -> Num:
    _cos(value)
    return decimals.result()


def _cos(value: Num) -> None:
    decimals.unpack(value, total)
    _plus(_HALF_PI)
    _sin()


def tan(value: Num) -> Num:
    _cos(value)
    radix.store(_kept)
    decimals.unpack(value, total)
    _sin()
    _over(_kept)
    return decimals.result()


def _sin() -> None:
    negative = word[total] < 0
    word[total] = abs(word[total])
    _times(_TWO_OVER_PI)
    if word[total] >= _MOST_QUARTER_TURNS:
        errors.fail(Cause.BAD_ARGUMENT)
    quarter = radix.digit(radix.whole_digits())  # the last two figures of the turns, as 4 divides 100
    radix.store(_x)
    radix.floor()
    radix.negate()
    _plus(_x)
    if quarter & 1:
        radix.negate()
        _plus_short(ONE)
    _odd_polynomial(_SIN, len(model.SIN_TERMS))
    if quarter >> 1 & 1 != negative:
        radix.negate()


def atn(value: Num) -> Num:
    decimals.unpack(value, total)
    sign, start = word[total], 0
    word[total] = abs(sign)
    radix.load_operand(_TAN_EIGHTH_PI)
    if radix.compare() > 0:
        radix.load_operand(_TAN_THREE_EIGHTHS_PI)
        if radix.compare() < 0:
            start = _QUARTER_PI
            _centre()
        else:
            start = _HALF_PI
            _reciprocal(-ONE)
    _odd_polynomial(_ATN, len(model.ATN_TERMS))
    if start:
        _plus(start)
    if sign < 0:
        radix.negate()
    return decimals.result()
