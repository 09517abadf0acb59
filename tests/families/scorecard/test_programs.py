"""The programs that score card specs compile to."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tigen.spec.yachtzee import SPEC as YACHTZEE

from tests.families import variants
from tests.families.scorecard.specs import SMALL, random_specs
from tigen.api.verification import playthrough, verify_game
from tigen.basic.dialect import Dialect
from tigen.families.scorecard.schema import Player
from tigen.schema import Label, Page, PerDialect, change

EVERY_ROLL = "every roll under every option"


@variants.examples(5)
@given(random_specs(most_boxes=5), st.sampled_from(Dialect))
def test_random_specs_build_and_verify(spec, dialect):
    assert not variants.broken_rules(spec, dialect, optimise=True)


def test_every_field_changes_the_program():
    # Names are for folders, files and reports. The joker's box has one valid value on this card.
    names = {f"rows[{kind}].name" for kind in ("Box", "Subtotal", "Bonus", "Joker", "Total")}
    assert variants.fields_with_no_effect(SMALL) == {"name", "file", "rows[Joker].box", *names}


def test_the_classic_game_has_exactly_three_defects():
    found = verify_game("yachtzee-classic", against="yachtzee", dialect="xb").mismatches
    examples = {mismatch.rule: (mismatch.moves[0].dice, len(mismatch.moves)) for mismatch in found}
    assert examples == {
        "Full House": ((1, 1, 1, 2, 2), 2),
        "Little Straight": ((1, 1, 1, 1, 2), 2),
        "Total": ((1, 1, 1, 1, 1), 4),
    }


@pytest.mark.parametrize("dialect", Dialect)
def test_awkward_words_appear_as_typed(dialect):
    spec = replace(
        SMALL,
        title='"A"::{{B}},!',
        rows=change(SMALL.rows, "Odd", label='{{"!"}},'),
        players=(Player('"::"', '!,"'),),
        words=replace(SMALL.words, refused='NO,"NO"::!'),
        help_page=Page(labels=[Label(text, row) for row, text in enumerate(variants.AWKWARD, 1)]),
    )
    game = playthrough(spec, dialect)
    assert game.screen[1].strip() == '"A"::{{B}},!'
    game.press("I")
    assert [row.strip() for row in game.screen if row.strip()] == list(variants.AWKWARD)
    game.press(" 1\n\n")
    assert all(text in "\n".join(game.screen) for text in ('4 {{"!"}},', '"::"', '!,"', 'NO,"NO"::!'))


@pytest.mark.parametrize("dialect", Dialect)
def test_the_other_size_of_die_works_too(dialect):
    spec = replace(SMALL, dice=replace(SMALL.dice, size=PerDialect(ti=2, xb=1)))
    assert not variants.broken_rules(spec, dialect, only=["throwing again"])


def test_the_card_and_its_preview_as_a_player_sees_them():
    game = playthrough(YACHTZEE)
    game.press("2", (6, 6, 6, 2, 2))
    game.press("\n8\n", (1, 2, 3, 4, 4))
    game.press("?")
    rows = [row.rstrip() for row in game.screen]
    assert rows[11] == "   8 FULL/HS    30 # 0"
    assert rows[13] == "  10 LITTLE ST     #14"
    assert rows[16] == "     TOTAL      30   0"


@pytest.mark.parametrize(
    ("template", "right", "wrong", "scenario", "rule"),
    [
        ("card", "subtotal(player) >= ", "subtotal(player) > ", "the subtotal round the bonus", "Bonus"),
        ("card", "IF before < {{ card.bonus.threshold }} AND", "IF", "the subtotal round the bonus", "Total"),
        ("card", "    total(player) = 0\n", "", "a second game", "Total"),
        ("card", "IF joker > 1", "IF joker > 0", "jokers", "Joker"),
        ("card", "points + 1", "points", "entries, right and wrong", "Fives"),
        ("scoring", "first_allowed = last_upper + 1", "first_allowed = 1", "jokers", "Fives"),
        ("scoring", " OR face = used", "", EVERY_ROLL, "Two Pair"),
        ("throwing", "throw > 1 AND picked(die) = 0", "throw > 2 AND picked(die) = 0", "throwing again", "dice"),
        ("turn", "choice = -1", "choice = 0", "entries, right and wrong", "dice"),
        ("winners", "row = row + 1", "", "winners and ties", "winner"),
        ("winners", "lit = 1 - lit", "lit = 1", "winners and ties", "winner"),
    ],
)
def test_a_planted_fault_is_caught(tmp_path, template, right, wrong, scenario, rule):
    templates = variants.planted(tmp_path, f"scorecard/{template}.bas.j2", right, wrong)
    assert rule in variants.broken_rules(SMALL, templates=templates, only=[scenario])


def test_the_small_card_passes_without_a_fault():
    assert not variants.broken_rules(SMALL)


def test_an_option_typed_at_the_dice_is_refused_and_costs_no_throw():
    game = playthrough(SMALL, "xb")
    game.press("112\n")
    assert game.events == ["refusal"] and "OPTION" not in "\n".join(game.screen)
    game.press("B")
    assert [game.shown[f"the mark at {letter}"] for letter in "AB"] == ["", "mark"]
    game.press("\n", [6])
    assert (game.shown["die B"], game.shown["the number of the throw"]) == (6, 2)
