"""Numbers as the console reads and prints them."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from tigen.machine.numbers.values import Value, Warn, from_digits, ignore, to_decimal

_NUMBER = re.compile(r" *([-+]?)([0-9]*)(?:(\.)([0-9]*))?(?:E([-+]?[0-9]+))? *")
_PLAIN_LIMIT = 10**10
_TEN_DIGITS = Context(prec=10, rounding=ROUND_HALF_UP)
_SIX_DIGITS = Context(prec=6, rounding=ROUND_HALF_UP)
_LAST_DECIMAL = Decimal("1E-10")
_LARGEST_SHOWN = Decimal("9.99999E127")  # Rounding stops short of overflow.
_WORD_MAX = 32767


def parse(text: str, warn: Warn = ignore) -> Value | None:
    """The number in a literal, a reply or VAL's argument, or None. The console reads `-` and `E5` as 0."""
    match = _NUMBER.fullmatch(text)
    if not match or not text.strip(" "):
        return None
    sign, whole, point, fraction, exponent = match.groups("")
    if point and not (whole or fraction):
        return None
    tens = int(exponent or "0")
    places = len(whole.lstrip("0"))
    if tens <= _WORD_MAX < tens + places:  # The console adds these in a 16-bit word, which turns negative.
        return 0
    return from_digits(sign == "-", whole + fraction, tens - len(fraction), warn)


def to_text(value: Value) -> str:
    """STR$."""
    if isinstance(value, int) and -_PLAIN_LIMIT < value < _PLAIN_LIMIT:
        return str(value)
    size = to_decimal(abs(value))
    return "-" * (value < 0) + (_plain(size) or _scientific(size))


def _plain(size: Decimal) -> str | None:
    """A number that is not whole always keeps its point, even if only zeros follow."""
    if size >= 1:
        shown = _TEN_DIGITS.plus(size)
        if shown >= _PLAIN_LIMIT:
            return None
    elif _SIX_DIGITS.plus(size) % _LAST_DECIMAL:
        return None
    else:
        shown = size.quantize(_LAST_DECIMAL, ROUND_HALF_UP)
    return f"{shown:.10f}".strip("0")


def _scientific(size: Decimal) -> str:
    digits, _, exponent = f"{min(_SIX_DIGITS.plus(size), _LARGEST_SHOWN):.5E}".partition("E")
    sign, tens = exponent[0], exponent[1:]
    return f"{digits.rstrip('0')}E{sign}{tens.zfill(2) if len(tens) <= 2 else '**'}"
