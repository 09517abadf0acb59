"""The programs that conveyor specs compile to."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tigen.spec.dice_factory import SPEC

from tests.families import variants
from tests.families.conveyor.specs import SMALL, random_specs
from tigen.api.verification import playthrough
from tigen.basic.dialect import Dialect
from tigen.compiler.rendering import render_template
from tigen.families.conveyor import FAMILY
from tigen.families.conveyor.scenarios import BASICS
from tigen.schema import At, PerDialect, change

TI, XB = Dialect


def broken_rules(spec, dialect, optimise=False, **options):
    return variants.broken_rules(spec, dialect, optimise=optimise, only={*BASICS, "every Chance position"}, **options)


@variants.examples(2)
@given(random_specs(), st.sampled_from(Dialect))
def test_random_specs_build_and_verify(spec, dialect):
    assert not broken_rules(spec, dialect, optimise=True)


def statements(spec):
    """Of both programs. There are too many fields to compile each variant to the end."""
    contexts = {dialect: {"spec": spec, **FAMILY.tables(spec, dialect)} for dialect in Dialect}
    lines = [line for each in Dialect for line in render_template(FAMILY.template, contexts[each], each, None)]
    return [text for line in lines if not (text := line.excerpt.strip()).startswith("'")]


def test_every_field_changes_the_program():
    before = statements(SMALL)
    same = {path for path, other in variants.field_changes(SMALL).items() if not other or statements(other) == before}
    assert same == {"ConveyorSpec.name", "ConveyorSpec.file"}


@pytest.mark.parametrize("dialect", Dialect)
def test_each_dialect_can_have_the_layout_of_the_other(dialect):
    swapped = PerDialect(ti=SMALL.layout.xb, xb=SMALL.layout.ti)
    assert not broken_rules(replace(SMALL, layout=swapped), dialect, optimise=True)


@pytest.mark.parametrize("dialect", Dialect)
def test_awkward_words_appear_as_typed(dialect):
    spec = replace(
        SPEC,
        title='"Dice"::! {{ a,b }}',
        hands=change(SPEC.hands, "Yahtzee", name='{% "5" %}'),
        messages=replace(SPEC.messages, game_over="A::B, '!'"),
        meter=replace(SPEC.meter, limit=1),
    )
    game = playthrough(spec, dialect)
    assert spec.title in "\n".join(game.screen)
    game.start()
    game.press(" ")
    assert all(text in "\n".join(game.screen) for text in (spec.title, '{% "5" %}', "A::B, '!'"))


def test_a_message_may_start_with_another():
    hands = change(SMALL.hands, "Run", name="THREE AND ONE")
    layout = replace(SMALL.layout, ti=replace(SMALL.layout.ti, spell_hands=True))
    game = playthrough(replace(SMALL, hands=hands, layout=layout, panel=replace(SMALL.panel, message=At(23, 5))), TI)
    game.start([1, 1, 1, 3, 4])
    game.press("A", [2, 6])
    game.press("B")
    assert game.shown["the message"] == "THREE AND ONE"


def test_dice_with_the_wrong_number_of_pips_are_caught():
    small = "\n".join(" ".join(row.split()[::-1]) for row in SPEC.art.dice.small.strip().split("\n"))
    spec = replace(SMALL, art=replace(SMALL.art, dice=replace(SMALL.art.dice, small=small)))
    assert "the belt" in broken_rules(spec, TI)


def test_a_program_is_held_to_the_positions_of_the_spec():
    moved = replace(SMALL, panel=replace(SMALL.panel, best=At(15, 26)))
    assert "the best score" in broken_rules(moved, TI, built_from=SMALL)


@pytest.mark.parametrize(
    ("dialect", "template", "right", "wrong", "rule"),
    [
        (TI, "board_ti", "new_die_{{ steps - 1 - column }}", "new_die_{{ column }}", "the belt"),
        (TI, "actions", "  meter = meter + heat\n  check_double_time\n", "  meter = meter + heat\n", "the belt"),
        (TI, "pages", "    lit(box) = 0\n", "", "the score sheet"),
        (XB, "board_xb", "  tops, belts = 0\n", "  belts = 0\n", "the scan"),
        (XB, "board_xb", "ELSEIF (belts AND bit(place)) <> 0 THEN", "ELSE", "the points of Chance"),
    ],
)
def test_a_planted_fault_is_caught(tmp_path, dialect, template, right, wrong, rule):
    templates = variants.planted(tmp_path, f"conveyor/{template}.bas.j2", right, wrong)
    assert rule in broken_rules(SMALL, dialect, templates=templates)


def test_hints_show_only_the_keys_that_work():
    game = playthrough(SPEC, XB)
    hints = ("A-M SHOOT", "X CHANCE", "S,D MOVE", "N CANCEL", "X CANCEL", "ENTER TAKE")
    for keys, shown in (
        (" ", ["A-M SHOOT", "X CHANCE"]),
        ("N", ["S,D MOVE", "N CANCEL"]),
        ("NX", ["S,D MOVE", "X CANCEL", "ENTER TAKE"]),
        ("\n", ["A-M SHOOT"]),
    ):
        game.press(keys)
        assert [hint for hint in hints if hint in "\n".join(game.screen)] == shown
