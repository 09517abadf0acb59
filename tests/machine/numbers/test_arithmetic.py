import csv
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tigen.machine import numbers
from tigen.machine.numbers import arithmetic
from tigen.machine.numbers.values import join

DATA = Path(__file__).parents[1] / "data"
ROWS = [
    row
    for name in ("arithmetic.tsv", "function-edges.tsv")
    for row in csv.DictReader((DATA / name).read_text(encoding="utf-8").splitlines(), delimiter="\t")
]
OPERATIONS = {
    "+": numbers.add,
    "-": numbers.subtract,
    "*": numbers.multiply,
    "/": numbers.divide,
    "^": numbers.power,
    "<": lambda a, b, warn: -(a < b),
    "=": lambda a, b, warn: -(a == b),
    ">": lambda a, b, warn: -(a > b),
    "VAL": numbers.parse,
    "EXP": numbers.exp,
    "TAN": numbers.tan,
    "INT": lambda a, warn: numbers.floor(a),
    "SQR": lambda a, warn: numbers.sqr(a),
    "LOG": lambda a, warn: numbers.log(a),
    "SIN": lambda a, warn: numbers.sin(a),
    "COS": lambda a, warn: numbers.cos(a),
    "ATN": lambda a, warn: numbers.atn(a),
}
PATHS = [
    (numbers.add, arithmetic.exact_add),
    (numbers.multiply, arithmetic.exact_multiply),
    (numbers.divide, arithmetic.exact_divide),
    (numbers.floor_divide, lambda a, b: numbers.floor(arithmetic.exact_divide(a, b))),
]


def is_canonical(value):
    return isinstance(value, int) == (value % 1 == 0 and abs(value) < numbers.WHOLE_LIMIT)


def outcome(row):
    texts = [text for text in (row["a"], row["b"]) if text]
    operands = texts if row["op"] == "VAL" else [numbers.from_bytes(bytes.fromhex(text)) for text in texts]
    events = []
    try:
        result = OPERATIONS[row["op"]](*operands, lambda: events.append("overflow"))
    except numbers.BadArgument:
        return "", "error"
    assert is_canonical(result)
    return numbers.to_bytes(result).hex(), "".join(events)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_byte_equals_the_firmware(operation):
    rows = [row for row in ROWS if row["op"] == operation]
    assert rows
    assert [row for row in rows if outcome(row) != (row["result"], row["event"])] == []


def test_no_recorded_operation_is_left_out():
    assert {row["op"] for row in ROWS} == set(OPERATIONS)


def test_roots_of_squares_and_whole_powers_are_exact():
    assert all(numbers.sqr(root * root) == root for root in (*range(1001), 31623, 9999999))
    assert all(numbers.power(a, b) == a**b for a in range(-30, 31) for b in range(47) if abs(a**b) < 10**14)


def test_zero_to_a_negative_literal_overflows_upwards():
    assert numbers.power(0, -1, literal=True) == numbers.LARGEST


def around(centre):
    return st.integers(centre - 200, centre + 200)


WHOLE = st.builds(
    lambda size, sign: join(size * sign, 0),
    st.one_of(*map(around, (0, 10**7, 10**12, 5 * 10**13, 10**14)), st.integers(0, 10**15)),
    st.sampled_from((1, -1)),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(WHOLE, WHOLE)
def test_whole_numbers_agree_with_the_general_path_across_their_limit(a, b):
    for fast, general in PATHS:
        result, expected = fast(a, b), general(a, b)
        assert (result, type(result)) == (expected, type(expected))


def awkward(chance):
    """A number full of the digits that make halves, carries and cancellation."""
    digits = "".join(chance.choice(("00", "99", "50", "49", f"{chance.randrange(100):02}")) for _ in range(7))
    return join(int(digits) * chance.choice((1, -1)), chance.randint(-13, 2))


def test_the_binary_path_agrees_with_the_general_one():
    chance = random.Random(1)
    for _ in range(15000):
        a, b = awkward(chance), awkward(chance)
        for fast, general in PATHS:
            result, expected = fast(a, b), general(a, b)
            assert (result, type(result)) == (expected, type(expected)), (fast.__name__, a, b)


@pytest.mark.parametrize(("value", "whole"), [(1.5, 2), (-0.5, 0), (-1.5, -1), (0.49999999999999, 0), (7, 7)])
def test_whole_arguments_round_half_up(value, whole):
    assert numbers.nearest(value) == whole
