"""The programs that pig specs compile to."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.families import variants
from tests.families.pig.specs import SMALL, random_specs
from tigen.api.verification import playthrough
from tigen.basic.dialect import Dialect


@variants.examples(5)
@given(random_specs(highest_goal=60), st.sampled_from(Dialect))
def test_random_specs_build_and_verify(spec, dialect):
    assert not variants.broken_rules(spec, dialect, optimise=True)


def test_every_field_changes_the_program():
    assert variants.fields_with_no_effect(SMALL) == {"name", "file"}


@pytest.mark.parametrize("dialect", Dialect)
def test_awkward_words_appear_as_typed(dialect):
    words = replace(SMALL.words, lost='"NO"::!', wins="{{,}}")
    game = playthrough(replace(SMALL, goal=2, players=('A,"B"', "{% C %}"), words=words), dialect)
    game.press("2R", [1])
    assert all(text in "\n".join(game.screen) for text in ('A,"B"', "{% C %}", '"NO"::!'))
    game.press("R", [2])
    game.press("H")
    assert "{% C %} {{,}}" in "\n".join(game.screen)


@pytest.mark.parametrize(
    ("template", "right", "wrong", "rule"),
    [
        ("turn", "turn_total >= {{", "turn_total > {{", "dice"),
        ("turn", "turn_total >= goal", "turn_total > goal", "dice"),
        ("turn", '{{ "AND turn_total" if spec.must_roll }}', "", "order of play"),
        ("turn", "{{ screen.blank(total.row, total.column, total.width - 1) }}", "", "turn total"),
        ("race", "    score(player) = 0\n", "", "score"),
        ("race", "INT(score(player) * track_length / goal)", "score(player) * track_length / goal", "track"),
        ("main", "score(player) < goal", "score(player) <= goal", "order of play"),
    ],
)
def test_a_planted_fault_is_caught(tmp_path, template, right, wrong, rule):
    templates = variants.planted(tmp_path, f"pig/{template}.bas.j2", right, wrong)
    assert rule in variants.broken_rules(SMALL, templates=templates)


def test_the_small_game_passes_without_a_fault():
    assert not variants.broken_rules(SMALL)


def test_a_loss_names_its_loser_and_the_computers_is_cleared():
    game = playthrough(SMALL, "xb")
    game.press("2R", [1])
    assert game.shown["the message of a lost turn"] == "PLAYER 1 OINK!"
    game = playthrough(SMALL, "xb")
    game.press("1R", [1, 1])
    assert (game.shown["the message of a lost turn"], game.shown["the die"]) == ("", "")
