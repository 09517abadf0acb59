"""Powers, roots, logarithms and trigonometry.

The console approximates these by polynomials, rounding at every step, and programs see the errors: 9^.5 is not 3,
and COS(0) is not 1. So each function takes the same steps with the same coefficients, in the same arithmetic.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from tigen.machine.numbers import arithmetic
from tigen.machine.numbers.values import LAST_DIGIT, Value, Warn, digits, ignore, join, overflow, split

PI = 3.14159265359

HALF_PI = 1.570796326795
QUARTER_PI = 0.78539816339745
TWO_OVER_PI = 0.63661977236758
ROOT_TEN = 3.162277660169
LOG_TEN = 2.302585092994
LOG10_E = 0.43429448190325
TAN_EIGHTH_PI = 0.4142135623731
TAN_THREE_EIGHTHS_PI = 2.414213562373
MOST_QUARTER_TURNS = 10**10

# Coefficients, highest power first. A pair is the top and the bottom of a ratio.
ROOT_TERMS = (0.5881229, 0.5267875, 0.0058812), (1, 0.0999998)
EXP_TERMS = (18.312360159275, 831.4067212937, 5178.0919915162), (1, 159.3741523603, 2709.3169408516, 4497.6335574058)
LOG_TERMS = (
    (0.35670510308844, -11.983033313688, 63.775482288617, -108.8371223558, 57.947381384444),
    (1, -13.132597728846, 47.451822360261, -64.076458075256, 28.973690692222),
)
SIN_TERMS = (
    -6.447316e-10, 5.688203332688e-08, -3.598809117031e-06, 0.0001604411684698, -0.0046817541310602,
    0.07969262624562, -0.64596409750622, HALF_PI,
)  # fmt: skip
ATN_TERMS = (
    -0.0253571879882, 0.05027913843885, -0.0650699994014, 0.07673712439164, -0.09089547919672, 0.11111049925053,
    -0.14285712697596, 0.19999999978996, -0.33333333333225, 1,
)  # fmt: skip


class BadArgument(ArithmeticError):
    """A function has no value there."""


class BadPower(BadArgument):
    """A power has no value there, which the dialects report differently."""


@dataclass(slots=True)
class ArithmeticEffort:
    """The arithmetic inside a function. The console's time follows it, so SIN(PI/10) is quicker than SIN(1)."""

    steps: int = 0
    digit_pairs: int = 0
    divisor_digits: int = 0


_effort: ContextVar[ArithmeticEffort] = ContextVar("effort")


def with_effort(function: Callable[..., Value], *arguments: object) -> tuple[Value, ArithmeticEffort]:
    """Call one of this module's functions, and count its arithmetic."""
    effort = ArithmeticEffort()
    token = _effort.set(effort)
    try:
        return function(*arguments), effort
    finally:
        _effort.reset(token)


def _count(a: Value, b: Value, digit_pairs: int = 0, divisor_digits: int = 0) -> None:
    """The console has a short way wherever an operand is zero."""
    if a and b and (effort := _effort.get(None)):
        effort.steps += 1
        effort.digit_pairs += digit_pairs
        effort.divisor_digits += divisor_digits


def add(a: Value, b: Value) -> Value:
    _count(a, b)
    return arithmetic.add(a, b)


def multiply(a: Value, b: Value, warn: Warn = ignore) -> Value:
    _count(a, b, digit_pairs=digits(a) * digits(b))
    return arithmetic.multiply(a, b, warn)


def divide(a: Value, b: Value, warn: Warn = ignore) -> Value:
    _count(a, b, divisor_digits=digits(b))
    return arithmetic.divide(a, b, warn)


def _polynomial(coefficients: Sequence[Value], x: Value) -> Value:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = add(coefficient, multiply(x, total))
    return total


def _odd_polynomial(coefficients: Sequence[Value], x: Value) -> Value:
    return multiply(x, _polynomial(coefficients, multiply(x, x)))


def _centred(x: Value) -> Value:
    """(x - 1) / (x + 1). The 1 is taken off in halves, which rounds differently."""
    return divide(add(add(x, -0.5), -0.5), add(x, 1))


def power(a: Value, b: Value, warn: Warn = ignore, literal: bool = False) -> Value:
    """`literal` says that the exponent is written as a number, with or without a sign.

    It matters only when 0 to a negative power overflows. The console then takes whatever sign its last calculation
    left: positive after reading a literal, and negative after reading or working out a negative exponent.
    """
    if not b:
        return 1
    if not a:
        return 0 if b > 0 else overflow(not literal, warn)
    if type(b) is int and -32768 <= b <= 32767:
        return _whole_power(a, b, warn)
    if a < 0 and b % 1:
        raise BadPower
    size = exp(multiply(b, log(abs(a))), warn)
    return -size if a < 0 and type(b) is int and b % 2 else size


def _whole_power(a: Value, b: int, warn: Warn) -> Value:
    if type(a) is int and 0 < b * a.bit_length() <= 46:  # Below 2**46, no product is rounded.
        whole: int = a**b
        return whole
    overflows: list[bool] = []
    result: Value = 1
    bits = abs(b)
    while bits:
        if bits & 1:
            result = multiply(result, a, lambda: overflows.append(True))
        bits >>= 1
        if bits:
            a = multiply(a, a, lambda: overflows.append(True))
    if b < 0 and not result:
        raise BadPower
    if b < 0:
        return 0 if overflows else divide(1, result, warn)
    return overflow(result < 0, warn) if overflows else result


def sqr(a: Value) -> Value:
    if a < 0:
        raise BadArgument
    if not a:
        return 0
    mantissa, scale = split(a)
    fraction = join(mantissa, -1 - LAST_DIGIT)
    root = divide(_polynomial(ROOT_TERMS[0], fraction), _polynomial(ROOT_TERMS[1], fraction))
    for _ in range(3):
        root = multiply(0.5, add(root, divide(fraction, root)))
    return multiply(_power_of_ten(scale + LAST_DIGIT + 1), root)


def _power_of_ten(tens: int) -> Value:
    return join(10 ** (tens % 2), tens // 2)


def log(a: Value) -> Value:
    if a <= 0:
        raise BadArgument
    mantissa, scale = split(a)
    length = len(str(mantissa))
    fraction = join(mantissa * 10 ** (14 - length), -1 - LAST_DIGIT)
    x = _centred(multiply(ROOT_TEN, fraction))
    near = divide(_odd_polynomial(LOG_TERMS[0], x), _polynomial(LOG_TERMS[1], multiply(x, x)))
    return add(near, multiply(LOG_TEN, length + 2 * scale - 0.5))


def exp(a: Value, warn: Warn = ignore) -> Value:
    exponent = multiply(LOG10_E, a)
    tens = int(arithmetic.floor(exponent))
    if tens > 127:
        return overflow(False, warn)
    if tens < -127:
        return 0
    x = add(exponent, -tens)
    upper_half = x >= 0.5
    if upper_half:
        x = add(x, -0.5)
    odd, even = _odd_polynomial(EXP_TERMS[0], x), _polynomial(EXP_TERMS[1], multiply(x, x))
    ratio = divide(add(odd, even), add(even, -odd))
    return multiply(_power_of_ten(tens), multiply(ROOT_TEN, ratio) if upper_half else ratio, warn)


def sin(a: Value) -> Value:
    turns = abs(multiply(TWO_OVER_PI, a))
    if turns >= MOST_QUARTER_TURNS:
        raise BadArgument
    quarter = int(turns)
    x = add(turns, -quarter)
    size = _odd_polynomial(SIN_TERMS, add(1, -x) if quarter & 1 else x)
    return -size if bool(quarter & 2) != (a < 0) else size


def cos(a: Value) -> Value:
    return sin(add(HALF_PI, a))


def tan(a: Value, warn: Warn = ignore) -> Value:
    return divide(sin(a), cos(a), warn)


def atn(a: Value) -> Value:
    x = abs(a)
    if x <= TAN_EIGHTH_PI:
        angle = _odd_polynomial(ATN_TERMS, x)
    elif x < TAN_THREE_EIGHTHS_PI:
        angle = add(QUARTER_PI, _odd_polynomial(ATN_TERMS, _centred(x)))
    else:
        angle = add(HALF_PI, _odd_polynomial(ATN_TERMS, divide(-1, x)))
    return -angle if a < 0 else angle
