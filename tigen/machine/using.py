"""The formats of PRINT USING and IMAGE."""

import re
from collections.abc import Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from tigen.machine.numbers import LARGEST, Value, to_decimal

_FIELD = re.compile(r"([-+]?(?:#+\.?#*|\.#+)(?:\^{4,5})?)")
_MOST_DIGITS = 14
_MOST_SCIENTIFIC_DIGITS = 10
_WIDE = Context(prec=200, rounding=ROUND_HALF_UP)


class BadImage(Exception):
    """IMAGE ERROR."""


class Format:
    """`texts[i]` comes before `fields[i]`, and one more text ends the format."""

    def __init__(self, text: str) -> None:
        if not text:
            raise BadImage
        parts = _FIELD.split(text)
        self.texts, self.fields = parts[::2], parts[1::2]


_format = lru_cache(maxsize=256)(Format)


def rows(format_text: str, values: Sequence[Value | str]) -> list[str]:
    """Surplus values repeat the format on a new row, and the last row stops at the first field without a value."""
    image = _format(format_text)
    if values and not image.fields:
        raise BadImage
    result = [image.texts[0]]
    for count, value in enumerate(values):
        index = count % len(image.fields)
        if count and not index:
            result.append(image.texts[0])
        result[-1] += fill(image.fields[index], value) + image.texts[index + 1]
    return result


def fill(field: str, value: Value | str) -> str:
    """`value` in the width of `field`, or stars if it does not fit."""
    text = value.ljust(len(field)) if isinstance(value, str) else _number(field, value)
    return text.rjust(len(field)) if text is not None and len(text) <= len(field) else "*" * len(field)


def _number(field: str, value: Value) -> str | None:
    if field.count("#") > (_MOST_SCIENTIFIC_DIGITS if "^" in field else _MOST_DIGITS):
        raise BadImage
    signed = field[0] in "+-"
    sign = "-" if value < 0 else "+" if field[0] == "+" else " " * signed
    before, point, after = field.rstrip("^").partition(".")
    size = to_decimal(abs(value))
    if "^" not in field:
        return sign + _fixed(size, len(after), point)
    # In scientific form the first place is always the sign's.
    places = max(len(before) - 1, 0)
    if places + len(after) == 0:
        return None
    digits = places + len(after)
    largest = Context(prec=digits, rounding=ROUND_DOWN).plus(to_decimal(LARGEST))
    size = min(Context(prec=digits, rounding=ROUND_HALF_UP).plus(size), largest)
    tens = size.adjusted() + 1 - places if size else 0
    return sign + _fixed(size.scaleb(-tens), len(after), point) + _exponent(tens, field.count("^") - 2)


def _fixed(size: Decimal, decimals: int, point: str) -> str:
    whole, _, fraction = f"{_WIDE.quantize(size, Decimal(1).scaleb(-decimals)):f}".partition(".")
    return (whole.lstrip("0") if point else whole) + point + fraction


def _exponent(tens: int, width: int) -> str:
    digits = str(abs(tens)).zfill(width)
    return "E" + ("-" if tens < 0 else "+") + (digits if len(digits) == width else "*" * width)
