import pickle
from dataclasses import replace

import pytest
from tigen.spec.yachtzee import SPEC

from tigen.schema import (
    PIPS,
    Alike,
    AnyDice,
    Colour,
    DiceStyle,
    Faces,
    Glyph,
    Hand,
    InARow,
    Ink,
    Label,
    Note,
    Page,
    PerDialect,
    Picture,
    Sum,
    SumOfAlike,
    change,
    without,
)
from tigen.schema.keys import check_keys, key_code, key_name
from tigen.schema.record import SpecError
from tigen.schema.screen import Region, check_regions
from tigen.schema.validation import validate

WHITE = Ink(Colour.WHITE)
HANDS = (Hand("Pair", Alike(2), 5), Hand("Run", InARow(3), 9))


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (Hand("A", AnyDice(), "30"), r"points: should be a whole number or Sum\(...\) .*, not '30'"),
        (Hand("A", AnyDice(), True), "points: should be a whole number"),
        (Hand("A", AnyDice(), 2.5), "points: should be a whole number"),
        (Hand("A", AnyDice(), Sum), r"Add brackets: Sum\(...\)"),
        (Hand("A", AnyDice(), 1000), "points: is 1000, not 0 to 999"),
        (Hand("A", InARow(3), SumOfAlike()), "points: SumOfAlike.. needs an Alike"),
        (Hand("A", Alike(4, 2), 1), "pattern: needs 6 dice, and there are 5"),
        (Hand("A", Faces((1, 7)), 1), r"pattern.faces\[1\]: is 7, not 1 to 6"),
        (Faces((1,) * 7), "faces: has 7 items, 2 too many"),
        (Page(labels=Label("A", 1)), "needs a comma"),
        (Label("A\u2019", 1), r"text: the TI has no .* \(U\+2019, RIGHT SINGLE QUOTATION MARK\)"),
        (Label("A\n", 1), "a control character"),
        (Ink(16), "foreground: should be a Colour, such as Colour.WHITE, not 16"),
        (Note(100, 50), "pitch: is 50, not 110 to 44733"),
        (Glyph("######## " * 7), "art: has 7 rows of pixels, not 8"),
        (Glyph("####### " * 8), "art: the row '#######' has 7 pixels, not 8"),
        (Glyph("####o### " * 8), "art: 'o' in '####o###' is not a pixel"),
        (Picture("", WHITE, 1), "art: has 0 rows of pixels, not 8"),
        (replace(PIPS, small="######## " * 48), "small: faces 1 and 2 look the same"),
        (DiceStyle(ink=WHITE, size=PerDialect(1, 3)), "size.xb: is 3, not 1 to 2"),
        (replace(SPEC, name="../up"), "name: '../up' cannot name a folder"),
        (replace(SPEC.tunes, title=(Note(4000, 440),) * 4), "title: is 1000 milliseconds too long"),
        (replace(SPEC, name="con"), "name: 'con' cannot name a folder"),
        (replace(SPEC, file="DSK1.A"), "file: 'DSK1.A' cannot name a TI file"),
        (replace(SPEC, file="LOAD"), "file: the name 'LOAD' is reserved"),
        (replace(SPEC, file="ABCDEFGHIJ"), "file: has 10 characters, 1 too many"),
    ],
)
def test_a_mistake_names_its_field(record, message):
    with pytest.raises(SpecError, match=message):
        validate(record)


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        ([Region("a", 0, 3, 1)], "1 row above the screen"),
        ([Region("a", 23, 3, 1, 4)], "2 rows below the screen"),
        ([Region("a", 1, 2, 5)], "1 column too far left"),
        ([Region("a", 1, 27, 6)], "2 columns too far right"),
        ([Region("a", 1, 30, 4, edges=True)], "1 column too far right"),
        ([Region("a", 1, 3, 31)], "3 columns too wide"),
        (
            [Region("a", 1, 3, 4, 2), Region("b", 2, 5, 9)],
            r"b: \(row 2, columns 5-13\) overlaps a .* 1 row and 2 columns",
        ),
    ],
)
def test_regions_are_refused_saying_by_how_much(regions, message):
    with pytest.raises(SpecError, match=message):
        check_regions(regions)


def test_regions_may_touch_and_empty_ones_may_be_anywhere():
    assert check_regions([Region("a", 1, 3, 14), Region("b", 1, 17, 14, 24), Region("c", 99, 0, 0)]) is None


def test_keys_are_read_in_either_case():
    assert [key_code(key) for key in ("a", "A", "space", " ", "ENTER")] == [65, 65, 32, 32, 13]
    assert [key_name(key) for key in ("a", " ")] == ["A", "SPACE"]
    with pytest.raises(SpecError, match=r"second: the key 'a' is bound twice in a turn: here and by first"):
        check_keys("in a turn", [("first", "A"), ("second", "a")])


@pytest.mark.parametrize("key", ["", "AB", "{", "\u00df", "\t"])
def test_a_key_that_no_game_can_read(key):
    with pytest.raises(SpecError, match="is not a key"):
        key_code(key)


def test_one_rule_changes_in_one_line():
    assert change(HANDS, "run", points=20) == (HANDS[0], Hand("Run", InARow(3), 20))
    assert without(HANDS, "Pair") == HANDS[1:]
    with pytest.raises(SpecError, match="Did you mean 'Pair'"):
        change(HANDS, "Pairs", points=1)
    with pytest.raises(SpecError, match="Did you mean 'points'"):
        change(HANDS, "Pair", point=1)


def test_a_list_serves_as_a_tuple():
    assert hash(Faces([1, 2])) == hash(Faces((1, 2)))


def test_specs_and_their_errors_reach_other_processes():
    assert pickle.loads(pickle.dumps(SPEC)) == SPEC
    error = SpecError("throws", "is wrong", "Mend it.")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
