import pytest

from tigen.families import reading
from tigen.families.contract import Cell
from tigen.schema import PIPS

BLACK, GREEN, WHITE = 2, 4, 16


def letters(words, ink=BLACK):
    return [Cell(ord(char), None, ink, GREEN) for char in words]


def test_an_area_counts_from_one():
    assert reading.area(2, 3, 2, 2) == (34, 35, 66, 67)


def test_text_is_what_can_be_seen():
    assert reading.text(letters("A 1")) == "A 1"
    assert reading.text(letters("AB", ink=GREEN)) == "  "
    assert reading.text([Cell(65, b"\x01" * 8, BLACK, GREEN)]) == reading.UNREADABLE


@pytest.mark.parametrize("size", [1, 2])
def test_a_die_is_read_by_its_pips_whatever_its_code(size):
    for face, patterns in enumerate(PIPS.patterns(size), 1):
        cells = [Cell(99, bytes.fromhex(pattern), WHITE, BLACK) for pattern in patterns]
        assert reading.pips(cells, size) == face


def test_a_digit_is_no_die():
    assert reading.pips(letters("5")) == "5"
    assert reading.pips(letters(" ")) == 0
