"""The translator's short cuts give what the long way gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.machine.driving import started, translated
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.program import Program
from tigen.machine import numbers
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

# Around the bound of the inline path, and where whole numbers stop being exact.
WHOLES = st.builds(
    lambda scale, offset, sign: sign * (scale + offset),
    st.sampled_from([0, 31_623, 10**7, 5 * 10**8, 10**9, 10**12, 5 * 10**13, 10**14]),
    st.integers(-120, 120),
    st.sampled_from([1, -1]),
)
NUMBERS = st.builds(lambda whole, tail: numbers.parse(f"{whole}{tail}"), WHOLES, st.sampled_from(["", "", ".5", "E-3"]))
GENERAL = {
    "A+B": numbers.add,
    "A-B": numbers.subtract,
    "A*B": numbers.multiply,
    "INT(A/B)": lambda a, b: numbers.floor(numbers.divide(a, b)),
    "INT(A/7)": lambda a, b: numbers.floor(numbers.divide(a, 7)),
    "A-INT(A/B)*B": lambda a, b: numbers.subtract(a, numbers.multiply(numbers.floor(numbers.divide(a, b)), b)),
    "(A<B)*999999999*99999*(A<B)": lambda a, b: numbers.multiply(999_999_999 * (a < b), 99_999),
}


@pytest.mark.parametrize("expression", GENERAL)
@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(NUMBERS, NUMBERS)
def test_inline_arithmetic_equals_the_general_routines(expression, a, b):
    machine = started(["100 DIM C(0)", "110 A=B", f"120 C(0)={expression}"])
    machine.address = machine.translation.line_start(2)
    machine.values[1:3] = a, b
    machine.run()
    expected = GENERAL[expression](a, b)
    assert (machine.values[0], type(machine.values[0])) == (expected, type(expected))


def last_row(translation):
    machine = Machine(translation)
    machine.run()
    return machine.video.rows()[-5].strip()


def test_a_variant_shares_all_blocks_but_the_one_that_differs():
    def variant(number):
        return translated(["100 GOSUB 130", "110 PRINT A", "120 END", f"130 A={number}", "140 RETURN"])

    first, second = variant(1), variant(2)
    assert (last_row(first), last_row(second), last_row(variant(1))) == ("1", "2", "1")
    assert sum(first.blocks[address] is not block for address, block in second.blocks.items()) == 1


def test_a_variant_with_other_symbols_shares_nothing_wrongly():
    assert last_row(translated(["100 A=1", "110 B=2", "120 PRINT B"])) == "2"
    assert last_row(translated(["100 B=1", "110 A=2", "120 PRINT B"])) == "1"


def test_program_text_stays_text():
    assert last_row(translated(['100 PRINT "\'+1/0+\'\\n{m}"""'])) == "'+1/0+'\\n{m}\""


@pytest.mark.parametrize(
    "text",
    ["IF A THEN " * 80 + "B=1", "B=" + "A+" * 125 + "A", "B=" + "A=" * 125 + "A", "B=" + "A OR " * 125 + "A"],
    ids=["ifs", "sums", "relations", "logic"],
)
def test_the_longest_lines_are_within_pythons_limits(text):
    lines = ["1 A=1", *(f"{n} IF B THEN 11" for n in range(2, 10)), f"10 {text}", "11 END"]
    program = Program(tuple(tokenise(line, Dialect.XB, 254) for line in lines))
    machine = Machine(Translation(program, Setup(Dialect.XB)))
    assert (machine.run(), machine.error) == (State.ENDED, None)
