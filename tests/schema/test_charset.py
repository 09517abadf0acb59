import string

import pytest

from tigen.schema import PIPS, At, Colour, DiceStyle, Glyph, Ink, PerDialect, Picture
from tigen.schema.charset import GlyphGroup, allot, colour_set
from tigen.schema.record import SpecError

TEXT, RED, BLUE = Ink(Colour.WHITE), Ink(Colour.DARK_RED), Ink(Colour.DARK_BLUE)


def group(name, count, ink, **options):
    return GlyphGroup(name, tuple(f"{n:016X}" for n in range(count)), ink, **options)


def test_each_glyph_has_an_unused_code_in_a_set_of_its_ink():
    groups = [group("a", 9, RED), group("b", 6, BLUE, consecutive=True), group("c", 20, TEXT), group("d", 3, RED)]
    charset = allot(["Hello, 123"], TEXT, groups)
    for each in groups:
        codes = charset.codes[each.name]
        assert tuple(charset.patterns[code] for code in codes) == each.patterns
        assert {charset.inks[colour_set(code)] for code in codes} == {each.ink}
    assert len(charset.patterns) == 38
    assert not set(charset.patterns) & set(b"Hello, 123")
    assert {charset.inks[colour_set(code)] for code in b"Hello, 123"} == {TEXT}
    assert charset.codes["b"] == tuple(range(charset.codes["b"][0], charset.codes["b"][0] + 6))


def test_equal_patterns_share_a_code():
    first, second, third = allot([], TEXT, [GlyphGroup("a", ("01", "02", "01"), RED)]).codes["a"]
    assert first == third != second


def test_a_group_that_is_alone_shares_no_set():
    codes = allot([], TEXT, [group("a", 1, RED, alone=True), group("b", 1, RED)]).codes
    assert colour_set(codes["a"][0]) != colour_set(codes["b"][0])


def test_too_many_glyphs_or_sets_are_refused_saying_how_many():
    words = [string.ascii_letters, string.digits, "+"]
    with pytest.raises(SpecError, match="2 glyphs too many: it has 50, and the words leave 48"):
        allot(words, TEXT, [group("a", 50, TEXT)])
    with pytest.raises(SpecError, match="1 colour set too many: the pictures need 3, and the words leave 2"):
        allot(words, TEXT, [group("a", 9, RED), group("b", 1, BLUE)])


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
