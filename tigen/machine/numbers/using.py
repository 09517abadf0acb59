"""The formats of PRINT USING and IMAGE."""

import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import LARGEST, Value, to_decimal

_FIELD = re.compile(r"([-+]?(?:#+\.?#*|\.#+)(?:\^{4,5})?)")
_MOST_DIGITS = 14
_MOST_SCIENTIFIC_DIGITS = 10
_WIDE = Context(prec=200, rounding=ROUND_HALF_UP)


class Format(NamedTuple):
    """`texts[i]` comes before `fields[i]`, and one more text ends the format."""

    texts: list[str]
    fields: list[str]


@lru_cache(maxsize=256)
def parse(text: str) -> Format:
    if not text:
        raise BasicError(Cause.IMAGE)
    parts = _FIELD.split(text)
    return Format(parts[::2], parts[1::2])


def fill(field: str, value: Value | str) -> str:
    """`value` in the width of `field`, or stars if it does not fit."""
    text = value.ljust(len(field)) if isinstance(value, str) else _number(field, value)
    return text.rjust(len(field)) if text is not None and len(text) <= len(field) else "*" * len(field)


def _number(field: str, value: Value) -> str | None:
    if field.count("#") > (_MOST_SCIENTIFIC_DIGITS if "^" in field else _MOST_DIGITS):
        raise BasicError(Cause.IMAGE)
    signed = field[0] in "+-"
    sign = "-" if value < 0 else "+" if field[0] == "+" else " " * signed
    before, point, after = field.rstrip("^").partition(".")
    size = to_decimal(abs(value))
    if "^" not in field:
        return sign + _fixed(size, len(after), point)
    # In scientific form the first place is always the sign's.
    places = max(len(before) - 1, 0)
    digits = places + len(after)
    if not digits:
        return None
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
