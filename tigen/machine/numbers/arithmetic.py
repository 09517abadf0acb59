"""The four operations, exactly as the console does them.

Each has three paths. Whole numbers use Python's integers. Most other results are worked out in binary and rounded
to seven base-100 digits, which is right unless they fall so near a half that the binary error could tip them. Those,
and very large or small numbers, go digit by digit through the `exact_` functions, which define the result.
"""

import math
from bisect import bisect_right

from tigen.machine.numbers.values import LAST_DIGIT, WHOLE_LIMIT, Value, Warn, ignore, join, overflow, split

# A magnitude from _BOUNDS[i - 1] up to _BOUNDS[i] has its last digit in the units place once multiplied by
# _SCALES[i]. The range ends where a power of ten stops being exact in binary; a scale of 0 marks its outside.
_EXPONENTS = range(-5, LAST_DIGIT + 1)
_BOUNDS = [float(f"1e{2 * exponent}") for exponent in (*_EXPONENTS, LAST_DIGIT + 1)]
_SCALES = [0.0, *(float(100 ** (LAST_DIGIT - exponent)) for exponent in _EXPONENTS), 0.0]

# Two operands, the operation and the scaling each err by at most 2**-53 of up to 1E14 units: 0.045 in all.
_SAFE = 0.44
# Adding and then subtracting this rounds a float to a whole one, in less time than calling round() takes.
_ROUNDER = 1.5 * 2.0**52


def add(a: Value, b: Value, warn: Warn = ignore) -> Value:
    total = a + b
    if type(total) is int and -WHOLE_LIMIT < total < WHOLE_LIMIT:
        return total
    scale = _SCALES[bisect_right(_BOUNDS, abs(total))]
    # After cancellation the operands' errors are too large for the sum's last digit.
    if scale and abs(a) * scale < 1e14 and abs(b) * scale < 1e14:
        scaled = total * scale
        digits = scaled + _ROUNDER - _ROUNDER
        if -_SAFE < scaled - digits < _SAFE:
            result = digits / scale
            return _settle(result) if result.is_integer() else result
    return exact_add(a, b, warn)


def subtract(a: Value, b: Value, warn: Warn = ignore) -> Value:
    return add(a, -b, warn)


def multiply(a: Value, b: Value, warn: Warn = ignore) -> Value:
    product = a * b
    if type(product) is int and -WHOLE_LIMIT < product < WHOLE_LIMIT:
        return product
    scale = _SCALES[bisect_right(_BOUNDS, abs(product))]
    if scale:
        scaled = product * scale
        digits = scaled + _ROUNDER - _ROUNDER
        if -_SAFE < scaled - digits < _SAFE:
            result = digits / scale
            return _settle(result) if result.is_integer() else result
    return exact_multiply(a, b, warn) if product else 0


def divide(a: Value, b: Value, warn: Warn = ignore) -> Value:
    if not b:
        return overflow(a < 0, warn)
    quotient = a / b
    scale = _SCALES[bisect_right(_BOUNDS, abs(quotient))]
    if scale:
        scaled = quotient * scale
        digits = scaled + _ROUNDER - _ROUNDER
        if -_SAFE < scaled - digits < _SAFE:
            result = digits / scale
            return _settle(result) if result.is_integer() else result
    return exact_divide(a, b, warn) if a else 0


def _settle(whole: float) -> Value:
    return int(whole) if -1e14 < whole < 1e14 else whole


def exact_add(a: Value, b: Value, warn: Warn = ignore) -> Value:
    if not a or not b:
        return a or b
    if abs(a) < abs(b):
        a, b = b, a
    (large, scale), (small, small_scale) = split(a), split(b)
    gap = scale - small_scale
    if gap > LAST_DIGIT + 1:
        return a
    # The console keeps two guard digits of the smaller operand, and cuts off the rest.
    kept = abs(small) * 100**2 // 100**gap
    return join(large * 100**2 + (kept if small > 0 else -kept), scale - 2, warn)


def exact_multiply(a: Value, b: Value, warn: Warn = ignore) -> Value:
    (left, left_scale), (right, right_scale) = split(a), split(b)
    return join(left * right, left_scale + right_scale, warn)


def exact_divide(a: Value, b: Value, warn: Warn = ignore) -> Value:
    if not b:
        return overflow(a < 0, warn)
    (left, left_scale), (right, right_scale) = split(a), split(b)
    extra = LAST_DIGIT + 2
    size = abs(left) * 100**extra // abs(right)
    return join(size if (a < 0) == (b < 0) else -size, left_scale - right_scale - extra, warn)


def floor(a: Value) -> Value:
    """INT."""
    return math.floor(a) if -1e14 < a < 1e14 else a


def floor_divide(a: Value, b: Value, warn: Warn = ignore) -> Value:
    """INT(a/b). Below 1E12 no quotient of whole numbers is near enough to the next one to round up to it."""
    if type(a) is int and type(b) is int and b and -(10**12) < a < 10**12:
        return a // b
    return floor(divide(a, b, warn))


def sign(a: Value) -> int:
    """SGN."""
    return (a > 0) - (a < 0)


def nearest(a: Value) -> int:
    """A subscript or other whole argument: halves go up."""
    whole = math.floor(a)
    return whole + (a >= whole + 0.5) if -1e14 < a < 1e14 else whole
