"""The reference model, against figures that were worked out apart from it."""

from itertools import product
from random import Random

import pytest
from tigen.spec.five_dice import SPEC as FIVE_DICE
from tigen.spec.yachtzee import SPEC as YACHTZEE
from tigen.spec.yachtzee_classic import SPEC as CLASSIC

from tigen.basic.dialect import Dialect
from tigen.families import family_of
from tigen.families.contract import improvise, play, typed
from tigen.families.scorecard.reference import Game, Phase, score
from tigen.families.scorecard.schema import Box
from tigen.schema import Alike, Faces, Sum, SumOfAlike

ROLLS = [tuple(sorted(roll)) for roll in product(range(1, 7), repeat=5)]
BOTH_YACHTZEES = {
    "Choice": (7776, 136080),
    "Four of a Kind": (156, 2730),
    "Big Straight": (120, 3600),
    "Yacht": (6, 300),
}
FIGURES = {
    YACHTZEE: {**BOTH_YACHTZEES, "Full House": (420, 12600), "Little Straight": (1200, 21000)},
    CLASSIC: {**BOTH_YACHTZEES, "Full House": (120, 3600), "Little Straight": (450, 7875)},
    FIVE_DICE: {
        "Three of a Kind": (1656, 28980),
        "Four of a Kind": (156, 2730),
        "Full House": (300, 7500),
        "Small Straight": (1200, 36000),
        "Large Straight": (240, 9600),
        "Five Alike": (6, 300),
        "Chance": (7776, 136080),
    },
}


def press(game, keys, dice=()):
    for move in typed(keys, dice):
        play(game, move)
    return game


def solo(spec, *turns, then=(1, 2, 3, 4, 6)):
    """One player keeps each first throw and takes an option with it."""
    game, keys = Game(spec), "1"
    for dice, option in turns:
        press(game, keys, dice)
        keys = f"\r{option}\r"
    return press(game, keys, then)


@pytest.mark.parametrize("spec", FIGURES, ids=lambda spec: spec.name)
def test_how_many_rolls_score_and_their_points(spec):
    points = {row.name: [score(roll, row) for roll in ROLLS] for row in spec.rows[8:] if isinstance(row, Box)}
    assert {name: (sum(map(bool, each)), sum(each)) for name, each in points.items()} == FIGURES[spec]


@pytest.mark.parametrize(
    ("pattern", "points", "dice", "expected"),
    [
        (Alike(2), SumOfAlike(), (3, 3, 5, 5, 6), 10),
        (Alike(3), SumOfAlike(), (4, 4, 4, 4, 6), 12),
        (Alike(2, 2), SumOfAlike(), (2, 2, 2, 6, 6), 16),
        (Alike(2, 2), SumOfAlike(), (2, 2, 2, 2, 6), 0),
        (Faces((6, 6, 1)), Sum(), (1, 2, 3, 6, 6), 18),
        (Faces((6, 6, 1)), Sum(), (1, 1, 2, 3, 6), 0),
    ],
)
def test_other_rules(pattern, points, dice, expected):
    assert score(dice, Box("Box", pattern, points, "")) == expected


@pytest.mark.parametrize(("twos", "bonus"), [((2, 1, 1, 1, 1), 0), ((2, 2, 1, 1, 1), 50)])
def test_the_bonus_comes_at_63(twos, bonus):
    game = solo(YACHTZEE, ((6,) * 5, 6), ((5,) * 5, 5), ((1,) * 5, 1), (twos, 2))
    assert (game.columns[0].bonus, game.scores) == (bonus, [60 + 2 * twos.count(2) + bonus])


def test_the_classic_total_counts_upper_boxes_twice_and_the_bonus_once():
    assert solo(CLASSIC, ((6,) * 5, 6), ((5,) * 5, 5), ((4,) * 5, 4), ((1,) * 5, 7)).scores == [2 * 75 + 50 + 5]


def test_letters_count_once_in_either_case_and_other_keys_not_at_all():
    assert press(solo(YACHTZEE), "eAa 7Z\r", (5, 5, 5)).dice == (5, 2, 3, 4, 5)


def test_there_are_three_throws():
    game = press(solo(YACHTZEE), "A\r")
    assert game.phase is Phase.THROWING
    assert press(game, "A\r").phase is Phase.CHOOSING


@pytest.mark.parametrize("entry", ["", "0", "7", "13", "-1", "1.", "X", "011"])
def test_a_filled_option_or_anything_else_is_refused(entry):
    game = press(solo(YACHTZEE, ((1,) * 5, 7)), f"\r{entry}\r")
    assert (game.events, game.phase, game.scores) == (("refusal",), Phase.CHOOSING, [5])


def test_a_joker_takes_its_own_box_then_a_lower_one_then_an_upper_one():
    fours, junk = (4,) * 5, (1, 2, 3, 5, 5)
    turns = [(fours, 12)]
    assert solo(FIVE_DICE, *turns, then=fours).allowed() == [3]
    turns.append((junk, 4))
    game = solo(FIVE_DICE, *turns, then=fours)
    assert {box + 1: game.worth(box) for box in game.allowed()} == {7: 20, 8: 20, 9: 25, 10: 30, 11: 40, 13: 20}
    game = solo(FIVE_DICE, *turns, *((junk, option) for option in (7, 8, 9, 10, 11, 13)), then=fours)
    assert {box + 1: game.worth(box) for box in game.allowed()} == {1: 0, 2: 0, 3: 0, 5: 0, 6: 0}


def test_a_joker_earns_no_bonus_after_a_zero():
    assert solo(FIVE_DICE, ((1, 2, 3, 4, 5), 12), ((2,) * 5, 2)).scores == [10]


def test_the_best_game_of_five_dice():
    upper = [((face,) * 5, face) for face in range(1, 7)]
    game = solo(FIVE_DICE, ((6,) * 5, 12), *upper, *(((6,) * 5, option) for option in (7, 8, 9, 10, 11, 13)))
    assert (game.phase, game.scores) == (Phase.OVER, [1575])


def test_equal_totals_share_the_win():
    game = press(Game(YACHTZEE), "3" + "".join(f"\r{option}\r" * 3 for option in range(1, 13)))
    assert game.winners == (0, 1, 2)
    assert "tie" in game.events


def test_the_greedy_player_beats_the_random_one():
    referee = family_of(YACHTZEE).referee(YACHTZEE, Dialect.TI)

    def total(player, seed):
        game, random = referee.new_game(), Random(seed)
        while game.phase is not Phase.OVER:
            improvise(game, player(game, random), random)
        return game.scores[0]

    greedy, random = (sum(total(each, n) for n in range(20)) for each in (referee.greedy_keys, referee.random_keys))
    assert greedy > 2 * random
