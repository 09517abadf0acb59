"""A cartridge's main routine, in the runtime's language, that works out one request for each key that is pressed."""

from typing import NoReturn

from tigen.native.language import data_area, data_word
from tigen.native.runtime import (
    decimals,
    functions,
    numerals,
    printing,
    probes,
    radix,
    rnd,
    strings,
    system,
    using,
)

_NAMES = "+ - * / ^ compare INT SQR LOG EXP SIN COS TAN ATN nearest long VAL STR$ USING RND below seed"
OPERATIONS = _NAMES.split()

operation: int = 0
numbers = data_area(16)
words = data_area(4)
text = data_area(256)
answer = data_area(8)


def serve() -> NoReturn:
    system.start()
    while True:
        probes.scan(1)
        strings.reserve(100)
        decimals.unpack(_work(_number(numbers), _number(numbers + 8)), radix.total)
        radix.store(answer)


def _number(address: int) -> int:
    radix.load(address)
    return decimals.result()


def _work(a: int, b: int) -> int:
    code = operation
    if code == OPERATIONS.index("+"):
        return decimals.add(a, b)
    if code == OPERATIONS.index("-"):
        return decimals.subtract(a, b)
    if code == OPERATIONS.index("*"):
        return decimals.multiply(a, b)
    if code == OPERATIONS.index("/"):
        return decimals.divide(a, b)
    if code == OPERATIONS.index("^"):
        return functions.power(a, b)
    if code == OPERATIONS.index("compare"):
        return decimals.compare(a, b)
    if code == OPERATIONS.index("INT"):
        return decimals.floor(a)
    if code == OPERATIONS.index("SQR"):
        return functions.sqr(a)
    if code == OPERATIONS.index("LOG"):
        return functions.log(a)
    if code == OPERATIONS.index("EXP"):
        return functions.exp(a)
    if code == OPERATIONS.index("SIN"):
        return functions.sin(a)
    if code == OPERATIONS.index("COS"):
        return functions.cos(a)
    if code == OPERATIONS.index("TAN"):
        return functions.tan(a)
    if code == OPERATIONS.index("ATN"):
        return functions.atn(a)
    if code == OPERATIONS.index("nearest"):
        radix.set_whole(radix.total, decimals.nearest(a))
        return decimals.result()
    if code == OPERATIONS.index("long"):
        return decimals.from_long(data_word[words], data_word[words + 2])
    if code == OPERATIONS.index("VAL"):
        return numerals.value_of(text)
    if code == OPERATIONS.index("RND"):
        return rnd.draw()
    if code == OPERATIONS.index("below"):
        return rnd.below(a)
    if code == OPERATIONS.index("seed"):
        rnd.seed(a)
        return 0
    printing.begin_at(0, 0)
    if code == OPERATIONS.index("STR$"):
        printing.text(numerals.to_text(a))
    else:
        using.begin(text)
        using.number(a)
        using.flush()
    printing.end(0)
    return 0
