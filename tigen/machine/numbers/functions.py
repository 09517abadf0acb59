"""Powers, roots, logarithms and trigonometry."""

import math
from decimal import Decimal

from tigen.machine.numbers.arithmetic import divide, multiply
from tigen.machine.numbers.values import Value, Warn, from_decimal, ignore, overflow, to_decimal

PI = 3.14159265359


class BadArgument(ArithmeticError):
    """A function has no value there."""


class BadPower(BadArgument):
    """A negative number to a fractional power, which the dialects report differently."""


def _rounded(x: float, warn: Warn = ignore) -> Value:
    return from_decimal(Decimal(x), warn)


def power(a: Value, b: Value, warn: Warn = ignore) -> Value:
    if not b:
        return 1
    if not a:
        return 0 if b > 0 else overflow(True, warn)
    if type(b) is int and abs(b) < 32768:
        return _whole_power(a, b, warn)
    if a < 0 and b % 1:
        raise BadPower
    size = exp(multiply(log(abs(a)), b), warn)
    return -size if a < 0 and b % 2 and abs(b) < 1e14 else size


def _whole_power(a: Value, b: int, warn: Warn) -> Value:
    overflows: list[None] = []
    result: Value = 1
    bits = abs(b)
    while True:
        if bits & 1:
            result = multiply(result, a, lambda: overflows.append(None))
        bits >>= 1
        if not bits:
            break
        a = multiply(a, a, lambda: overflows.append(None))
    if b < 0:
        return 0 if overflows else divide(1, result, warn)
    return overflow(result < 0, warn) if overflows else result


def sqr(a: Value) -> Value:
    if a < 0:
        raise BadArgument
    return from_decimal(to_decimal(a).sqrt())


def log(a: Value) -> Value:
    if a <= 0:
        raise BadArgument
    return from_decimal(to_decimal(a).ln())


def exp(a: Value, warn: Warn = ignore) -> Value:
    return from_decimal(to_decimal(max(-400, min(a, 400))).exp(), warn)


def _angle(a: Value) -> Value:
    if abs(a) > 1.57079632e10:
        raise BadArgument
    return a


def sin(a: Value) -> Value:
    return _rounded(math.sin(_angle(a)))


def cos(a: Value) -> Value:
    return _rounded(math.cos(_angle(a)))


def tan(a: Value, warn: Warn = ignore) -> Value:
    return _rounded(math.tan(_angle(a)), warn)


def atn(a: Value) -> Value:
    return _rounded(math.atan(a))
