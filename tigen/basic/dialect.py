"""The two BASICs of the TI-99/4A."""

from enum import StrEnum


class Dialect(StrEnum):
    """TI BASIC or Extended BASIC."""

    TI = "ti"
    XB = "xb"

    @property
    def full_name(self) -> str:
        return "TI BASIC" if self is Dialect.TI else "Extended BASIC"


MOST_DIMENSIONS = {Dialect.TI: 3, Dialect.XB: 7}  # of an array
DEFAULT_BOUND = 10  # of an array with no DIM
