import string

import pytest

from tigen.schema import PIPS, At, Colour, DiceStyle, Glyph, Ink, PerDialect, Picture
from tigen.schema.charset import Shape, allot, colour_set
from tigen.schema.record import SpecError

TEXT, RED, BLUE = Ink(Colour.WHITE), Ink(Colour.DARK_RED), Ink(Colour.DARK_BLUE)


def shapes(count, ink, own_set=""):
    return [Shape(f"{n:016X}", ink, own_set) for n in range(count)]


def test_each_glyph_has_an_unused_code_in_a_set_of_its_ink():
    wanted = shapes(12, RED) + shapes(6, BLUE) + shapes(20, TEXT)
    charset = allot("Hello, 123", TEXT, wanted + wanted, {})
    for shape in wanted:
        code = charset.codes[shape]
        assert (charset.patterns[code], charset.inks[colour_set(code)]) == (shape.pattern, shape.ink)
    assert len(charset.patterns) == 38
    assert not set(charset.patterns) & set(b"Hello, 123")
    assert {charset.inks[colour_set(code)] for code in b"Hello, 123"} == {TEXT}


def test_a_shape_that_is_placed_keeps_its_codes():
    first, second = shapes(2, TEXT)
    charset = allot("", TEXT, [first, second], {34: first, 33: first})
    assert (charset.codes, list(charset.patterns)) == ({first: 34, second: 35}, [33, 34, 35])


def test_a_shape_with_its_own_set_shares_it_with_no_other():
    codes = allot("", TEXT, shapes(1, RED, "bar") + shapes(1, RED), {}).codes
    assert len({colour_set(code) for code in codes.values()}) == 2


def test_too_many_glyphs_or_sets_are_refused_saying_how_many():
    words = string.ascii_letters + string.digits + "+"
    with pytest.raises(SpecError, match="2 glyphs too many: it has 50, and the words leave 48"):
        allot(words, TEXT, shapes(50, TEXT), {})
    with pytest.raises(SpecError, match="1 colour set too many: the pictures need 3, and the words leave 2"):
        allot(words, TEXT, shapes(9, RED) + shapes(1, BLUE), {})


def test_art_becomes_patterns():
    assert (
        Glyph("#....... .#...... ..#..... ...#.... ....#... .....#.. ......#. ########").pattern == "80402010080402FF"
    )
    assert PIPS.patterns(1)[0] == ("FEFEFEEEFEFEFE00",)
    assert [len(face) for face in PIPS.patterns(2)] == [4] * 6


def test_a_picture_is_cut_into_cells_and_the_blank_ones_are_left_out():
    tiles = Picture("########........ " * 8, RED, 5, 7, repeat=2).scene("picture").tiles
    assert [(tile.row, tile.column, tile.shape.pattern) for tile in tiles] == [(5, 7, "FF" * 8), (5, 9, "FF" * 8)]


def test_only_a_small_die_has_a_border():
    style = DiceStyle(ink=TEXT, size=PerDialect(ti=1, xb=2), border=2)
    border = {tile[:2]: tile.shape.pattern for tile in style.scene("die", At(5, 5), "ti").tiles}
    assert (len(border), border[4, 4], border[5, 6]) == (8, "0000000000000103", "C0" * 8)
    assert not style.scene("die", At(5, 5), "xb").tiles
