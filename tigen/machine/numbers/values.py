"""What a number is: seven base-100 digits and an exponent, and how a Python value stands for them."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

Value = int | float
Warn = Callable[[], object]
"""Called on overflow, after which the console goes on with the largest number."""

WHOLE_LIMIT = 10**14
LARGEST = 9.9999999999999e127
SMALLEST = 1e-128

LAST_DIGIT = 6
"""How many powers of 100 the last digit stands below the first."""
BIAS = 64


def ignore() -> None:
    """The `Warn` of callers that have no screen to warn on."""


def overflow(negative: bool, warn: Warn) -> float:
    warn()
    return -LARGEST if negative else LARGEST


def split(value: Value) -> tuple[int, int]:
    """The signed seven digits as one integer, and the power of 100 of the last. Zero is (0, 0)."""
    if not value:
        return 0, 0
    digits, _, tens = f"{value:.13e}".partition("e")
    exponent, odd = divmod(int(tens), 2)
    mantissa = int(digits.replace(".", ""))
    return (mantissa if odd else mantissa // 10), exponent - LAST_DIGIT


def join(mantissa: int, scale: int, warn: Warn = ignore) -> Value:
    """The console's number for `mantissa * 100**scale`: seven digits, with halves rounded away from zero."""
    if not mantissa:
        return 0
    size = abs(mantissa)
    excess = (len(str(size)) + 1) // 2 - (LAST_DIGIT + 1)
    if excess > 0:
        unit = 100**excess
        size = (size + unit // 2) // unit
        scale += excess
    value = float(f"{size}e{2 * scale}")
    if value > LARGEST:
        return overflow(mantissa < 0, warn)
    if value < SMALLEST:
        return 0
    if value < WHOLE_LIMIT and value.is_integer():
        value = int(value)
    return -value if mantissa < 0 else value


def to_decimal(value: Value) -> Decimal:
    return Decimal(repr(value))


def from_decimal(number: Decimal, warn: Warn = ignore) -> Value:
    negative, digits, tens = number.as_tuple()
    assert isinstance(tens, int), "infinities and NaNs are not numbers on the console"
    return from_digits(bool(negative), "".join(map(str, digits)), tens, warn)


def from_digits(negative: bool, digits: str, tens: int, warn: Warn = ignore) -> Value:
    """The console's number for the decimal `digits` times 10**tens."""
    significant = digits.lstrip("0")
    kept = significant[:16]  # Later digits cannot change how a half rounds.
    scale, odd = divmod(tens + len(significant) - len(kept), 2)
    size = int(kept or "0") * 10**odd
    return join(-size if negative else size, scale, warn)


def to_bytes(value: Value) -> bytes:
    """The eight bytes in the console's memory and in INTERNAL files."""
    if not value:
        return bytes(8)
    mantissa, scale = split(abs(value))
    first, *rest = (mantissa // 100**place % 100 for place in range(LAST_DIGIT, -1, -1))
    word: int = (scale + LAST_DIGIT + BIAS) << 8 | first
    return (-word if value < 0 else word).to_bytes(2, "big", signed=True) + bytes(rest)


def from_bytes(data: bytes) -> Value:
    word = int.from_bytes(data[:2], "big", signed=True)
    if not word:
        return 0
    exponent, mantissa = divmod(abs(word), 256)
    for digit in data[2:8]:
        mantissa = mantissa * 100 + digit
    return join(-mantissa if word < 0 else mantissa, exponent - BIAS - LAST_DIGIT)


@lru_cache(maxsize=1024)
def digits(value: Value) -> int:
    """About how many of its seven base-100 digits the number uses."""
    return (len(repr(value).partition("e")[0].replace(".", "").strip("-0")) + 1) // 2
