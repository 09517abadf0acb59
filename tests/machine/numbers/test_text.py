import pytest

from tigen.machine import numbers

PRINTED = {
    "-0": "0", "9999999999": "9999999999", "9999999999.4": "9999999999.", "9999999999.5": "1.E+10",
    "12345650000": "1.23457E+10", "123456789.05": "123456789.1", "1.00000000049": "1.", "-.5": "-.5",
    ".99999999995": "1.", "99.999999995": "100.", "1E-10": ".0000000001", "1.5E-10": "1.5E-10",
    "9.9999999999E-11": ".0000000001", ".000033333333333": ".0000333333", "3.3333333E-6": "3.33333E-06",
    "9.999995E99": "1.E+**", "9.999999E127": "9.99999E+**",
    "-1.5E-128": "-1.5E-**", " +5. ": "5", "-": "0", "E5": "0",
}  # fmt: skip


@pytest.mark.parametrize(("text", "printed"), PRINTED.items())
def test_reading_and_printing(text, printed):
    assert numbers.to_text(numbers.parse(text)) == printed


@pytest.mark.parametrize("text", ["", " ", ".", "1E", "1E+", "1e2", "1 2", "- 1", "--1", "12A", "1.2.3", "²", "1\n"])
def test_what_is_not_a_number(text):
    assert numbers.parse(text) is None


def test_a_huge_exponent_overflows_without_being_worked_out():
    warnings = []
    assert numbers.parse("1E" + "9" * 200, lambda: warnings.append(1)) == numbers.LARGEST
    assert warnings == [1]
