"""The tables that are searched for, against the reference model's own reading of the hands."""

import itertools

import pytest
from hypothesis import given
from tigen.spec.dice_factory import SPEC

from tests.families import variants
from tests.families.conveyor.specs import ROLLS, hand_lists
from tigen.basic.tokens import LONGEST_STRING
from tigen.families.conveyor.reference import judge
from tigen.families.conveyor.tables import hand_tables
from tigen.families.hashing import perfect_hash
from tigen.schema import Faces, Hand, Sum
from tigen.schema.record import SpecError


def looked_up(hands, dice):
    tables = hand_tables(hands)
    outcome = tables.hash.look_up(dice)
    return [None, *((hands[index], points) for index, points in tables.outcomes)][outcome]


def test_the_tables_of_dice_factory_hold_for_all_7776_rolls():
    expected = {roll: judge(SPEC.hands, roll) for roll in ROLLS}
    for dice in itertools.product(range(1, 7), repeat=5):
        assert looked_up(SPEC.hands, dice) == expected[tuple(sorted(dice))]


@variants.examples(10)
@given(hand_lists())
def test_the_tables_of_any_hands_agree_with_the_reference(hands):
    assert [looked_up(hands, roll) for roll in ROLLS] == [judge(hands, roll) for roll in ROLLS]


def test_even_252_different_values_fit_one_string():
    found = perfect_hash({roll: number for number, roll in enumerate(ROLLS)})
    assert len(found.values) <= LONGEST_STRING
    assert [found.look_up(roll) for roll in ROLLS] == list(range(252))


def test_a_hand_that_can_never_be_scored_is_refused():
    with pytest.raises(SpecError, match=r"hands\[2\].*'FOUR OF A KIND' can never be scored"):
        hand_tables(SPEC.hands[::-1])


def test_more_scores_than_there_are_letters_are_refused():
    pairs = [(1, 6), (2, 6), (3, 6), (4, 6), (5, 6), (1, 5), (2, 5), (3, 5), (4, 5), (1, 4), (2, 4), (1, 3)]
    with pytest.raises(SpecError, match=r"\d+ too many"):
        hand_tables(tuple(Hand(str(pair), Faces(pair), Sum()) for pair in pairs))
