"""A variant's words follow its spec, and what it has no room for is left out with a note."""

from dataclasses import replace

import pytest
from tigen.spec.dice_factory import SPEC as FACTORY
from tigen.spec.five_dice import SPEC as FIVE_DICE
from tigen.spec.pig import SPEC as PIG
from tigen.spec.yachtzee import SPEC as YACHTZEE

import tigen
from tigen.families.pig.screens import Screens as PigScreens
from tigen.families.scorecard.explaining import points_table
from tigen.families.scorecard.schema import Box
from tigen.families.scorecard.screens import Screens as CardScreens
from tigen.schema import Alike, At, Colour, InARow, Label, SumOfAlike, SumOfFace, change, without
from tigen.schema.editions import first_edition
from tigen.schema.validation import fitted


def instructions(spec):
    screens = (PigScreens if spec.family == "pig" else CardScreens)(spec, "ti")
    return "\n".join(" ".join(label.text.split()) for _, label in screens.help.labels)


@pytest.mark.parametrize(
    ("base", "changes", "gone", "instead"),
    [
        (YACHTZEE, {"rows": without(YACHTZEE.rows, "Bonus")}, "BONUS", ""),
        (YACHTZEE, {"rows": change(YACHTZEE.rows, "Bonus", threshold=60, points=9)}, "63+ 50", "60+ 9"),
        (YACHTZEE, {"rows": change(YACHTZEE.rows, "Big Straight", pattern=InARow(5))}, "23456", "5 IN A ROW 30"),
        (YACHTZEE, {"keys": replace(YACHTZEE.keys, erase="ERASE")}, "FCTN-S", "ERASE FCTN-3"),
        (YACHTZEE, {"throws": 1}, "THROW AGAIN", ""),
        (FIVE_DICE, {"rows": without(FIVE_DICE.rows, "Joker")}, "ITS FACE", ""),
        (PIG, {"losing_faces": (6, 1, 3)}, "ROLL A 1,\n", "ROLL A 1, 3 OR 6,"),
        (PIG, {"goal": 50, "keys": replace(PIG.keys, roll="UP")}, "100", "WITH FCTN-E."),
    ],
)
def test_the_instructions_follow_the_spec(base, changes, gone, instead):
    words = instructions(replace(base, **changes))
    assert gone in instructions(base) and gone not in words and instead in words


def test_a_line_of_the_table_keeps_its_points_when_the_rest_does_not_fit():
    rows = (Box("A", Alike(2), SumOfAlike(), "PAIR"), Box("B", InARow(3), SumOfFace(2), "A VERY LONG LABEL"))
    assert points_table(rows) == ["PAIR 2 ALIKE           THOSE", "A VERY LONG LABEL     THE 2S"]


@pytest.mark.parametrize(
    ("spec", "note"),
    [
        (replace(FACTORY, title="Dice Factory"), "colours.frames is drawn in the text's colour"),
        (replace(FACTORY, panel=replace(FACTORY.panel, best=At(15, 26))), "panel.points is left out"),
        (replace(YACHTZEE, screen_colour=Colour.CYAN), "title_page.banner is left out"),
        (replace(YACHTZEE, help_page=replace(YACHTZEE.help_page, labels=(Label("HI", 12),))), "help_page.table_row"),
    ],
)
def test_what_gives_way_gets_a_note(spec, note):
    assert any(note in each for each in fitted(spec)[1])


def test_the_note_reaches_the_user_and_the_rest_is_built(tmp_path):
    spec = replace(PIG, layout=replace(PIG.layout, title_die=At(7, 16)))
    (note,) = tigen.build(spec, out=tmp_path, dialect="xb").notes
    assert "title_page.banner is left out" in note.message
    assert "PIG!" in tigen.playthrough(spec, "xb").screen[PIG.layout.title_row - 1]


@pytest.mark.parametrize("spec", [FACTORY, YACHTZEE, FIVE_DICE, PIG], ids=lambda spec: spec.name)
def test_a_bundled_game_gives_up_nothing(spec):
    assert fitted(spec) == (spec, [])


def test_a_variant_keeps_its_own_changes_in_the_first_edition():
    mine = Label("MINE", 23)
    first = first_edition(
        replace(FACTORY, chances=2, panel=replace(FACTORY.panel, labels=(*FACTORY.panel.labels, mine)))
    )
    assert (first.chances, first.panel.points, first.sounds.shot) == (2, None, ())
    assert first.panel.labels == (*first_edition(FACTORY).panel.labels, mine)
