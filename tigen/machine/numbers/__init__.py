"""The console's radix-100 numbers, held as plain Python values.

A whole number below WHOLE_LIMIT is always an `int`. Any other is the `float` nearest to its 13 or 14 decimal digits,
from which they can be read back. So Python's comparisons, negation and `abs` are exact, and only arithmetic needs
the functions here.
"""

from tigen.machine.numbers.arithmetic import add, divide, floor, floor_divide, multiply, nearest, sign, subtract
from tigen.machine.numbers.functions import PI, BadArgument, BadPower, atn, cos, exp, log, power, sin, sqr, tan
from tigen.machine.numbers.text import parse, to_text
from tigen.machine.numbers.values import (
    LARGEST,
    WHOLE_LIMIT,
    Value,
    Warn,
    from_bytes,
    from_decimal,
    ignore,
    to_bytes,
    to_decimal,
)

__all__ = [
    "LARGEST", "PI", "WHOLE_LIMIT", "BadArgument", "BadPower", "Value", "Warn", "add", "atn", "cos", "divide", "exp",
    "floor", "floor_divide", "from_bytes", "from_decimal", "ignore", "log", "multiply", "nearest", "parse", "power",
    "sign", "sin", "sqr", "subtract", "tan", "to_bytes", "to_decimal", "to_text",
]  # fmt: skip
