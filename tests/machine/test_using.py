import pytest

from tigen.machine.faults import BasicError
from tigen.machine.numbers import LARGEST, using

FILLED = [
    ("##", 2.5, " 3"), ("##", -2.5, "-3"), ("##.##", -0.005, " -.01"), ("#.##", -0.5, "-.50"), (".##", -0.5, "***"),
    ("##", -0.4, "-0"), ("+.##", 0.5, "+.50"), ("#", 0, "0"), ("##.", 0.2, "  ."), ("+#", 0, "+0"),
    ("-##", 123, "***"), ("#^^^^", 5, "*****"), (".#^^^^", 5, ".5E+01"), ("+#.#^^^^", 5, "+5.0E+00"),
    ("##^^^^^", 5, " 5E+000"), ("##.#^^^^", 9.99, " 1.0E+01"), ("#.#^^^^", LARGEST, " .9E+**"),
    ("#####", "AB", "AB   "), ("###", "ABCD", "***"),
]  # fmt: skip


@pytest.mark.parametrize(("field", "value", "text"), FILLED)
def test_fields_as_the_firmware_fills_them(field, value, text):
    assert using.fill(field, value) == text


def test_where_fields_start_and_end():
    assert using.parse("A#.#.# +-# ##^^^B") == (["A", "", " +", " ", "^^^B"], ["#.#", ".#", "-#", "##"])


@pytest.mark.parametrize("field", ["#" * 15, "#" * 11 + "^^^^"])
def test_too_many_digits(field):
    with pytest.raises(BasicError):
        using.fill(field, 1)
