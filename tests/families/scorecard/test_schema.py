from dataclasses import replace

import pytest
from tigen.spec.five_dice import SPEC as FIVE_DICE
from tigen.spec.yachtzee import SPEC as BASE

from tigen.families.scorecard.schema import Box, Player, Total
from tigen.families.scorecard.screens import Screens
from tigen.schema import AnyDice, At, Colour, InARow, Sum, change, without
from tigen.schema.record import SpecError
from tigen.schema.validation import validate

MORE_BOXES = tuple(Box(f"More {n}", AnyDice(), Sum(), "MORE") for n in range(9))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rows": BASE.rows + MORE_BOXES}, "layout.card: .* is 2 rows below the screen"),
        ({"rows": BASE.rows + MORE_BOXES[:2]}, r"layout.dice \(die 1\): .* overlaps layout.card .* by 1 row"),
        ({"players": (*BASE.players, Player("FIVE", "P5"))}, "layout.card: .* is 4 columns too wide"),
        ({"players": (Player("ANN", "ANNA"),)}, r"players\[0\].heading: 'ANNA' is 1 character too long"),
        ({"players": (Player(" ", "A"),)}, r"players\[0\].name: is blank"),
        ({"rows": change(BASE.rows, "Yacht", label="GRAND YACHT")}, r"rows\[13\].label: .* 2 characters too long"),
        ({"rows": change(BASE.rows, "Yacht", name="ones")}, r"rows\[13\].name: the name 'ones' is used twice"),
        ({"rows": without(BASE.rows, "Total")}, "rows: a card needs at least one Box, and a Total"),
        ({"rows": (*BASE.rows, Total("Again", ""))}, "rows: a card has one Total at most"),
        ({"rows": BASE.rows[6:]}, r"rows\[0\]: 'Subtotal' has no boxes above it"),
        ({"rows": change(FIVE_DICE.rows, "Joker", box="Five Alik")}, "Did you mean 'Five Alike'"),
        ({"rows": change(FIVE_DICE.rows, "Five Alike", pattern=InARow(5))}, r"is not Alike\(5\)"),
        ({"rows": change(FIVE_DICE.rows, "Joker", points=999)}, "layout.stride: is 1 column too narrow for a total"),
        (
            {"keys": replace(BASE.keys, preview="c")},
            r"keys.preview: the key 'c' is bound twice while throwing.*dice\[2\]",
        ),
        ({"keys": replace(BASE.keys, erase="0")}, "keys.erase: the key '0' is bound twice while choosing"),
        ({"layout": replace(BASE.layout, player=At(20, 5))}, r"layout.dice \(die 1\): .* overlaps layout.player"),
        ({"words": replace(BASE.words, winner="GAGN\u00c9")}, "words.winner: .*LATIN CAPITAL LETTER E WITH ACUTE"),
        ({"text_colour": Colour.DARK_BLUE}, "text_colour: DARK_BLUE on DARK_BLUE cannot be seen"),
    ],
)
def test_mistakes_are_told_in_the_terms_of_the_spec(fields, message):
    with pytest.raises(SpecError, match=message):
        validate(replace(BASE, **fields))


def test_the_bundled_art_leaves_room_for_lower_case():
    spec = replace(BASE, title="The quick brown fox jumps", words=replace(BASE.words, help="over the lazy dog {}"))
    assert validate(spec) is None


@pytest.mark.parametrize(
    ("rows", "dividers"), [(BASE.rows, {2, 18}), (BASE.rows[8:], {2, 10}), (BASE.rows + MORE_BOXES[:1], {2})]
)
def test_dividers_follow_the_card_and_give_way(rows, dividers):
    spec = replace(BASE, rows=rows)
    validate(spec)
    assert {tile.row for tile in Screens(spec, "ti").board.tiles} == dividers
