"""The reference model, against the rules of Dice Factory and their check figures."""

import itertools
from collections import Counter
from random import Random
from statistics import median

import pytest
from tigen.spec.dice_factory import SPEC

from tigen.families.contract import improvise, play, typed
from tigen.families.conveyor import players
from tigen.families.conveyor.reference import Game, State

ALL_BUT_TWO_PAIR = frozenset(hand.name for hand in SPEC.hands[:-1])


def press(game, keys, dice=()):
    for move in typed(keys, dice):
        play(game, move)
    return game


def row(faces):
    return [int(face) for face in faces.ljust(13, ".").replace(".", "0")]


def table(top="", belt="", **state):
    """A game in the middle of a turn."""
    game = press(Game(SPEC), " ")
    vars(game).update({"top": row(top), "belt": row(belt), "meter": 0, "basket": 1} | state)
    return game


def test_the_hands_of_all_rolls_are_as_many_and_worth_as_much_as_the_rules_say():
    game = Game(SPEC)
    found = [game.judge(tuple(sorted(dice))) for dice in itertools.product(range(1, 7), repeat=5)]
    counts = Counter(each[0].name if each else None for each in found)
    assert [counts[hand.name] for hand in SPEC.hands] == [6, 240, 960, 300, 150, 1200, 1800]
    assert counts[None] == 3120
    assert sum(each[1] for each in found if each) == 86100


@pytest.mark.parametrize(
    ("dice", "name", "points"),
    [
        ("44456", "THREE OF A KIND", 12),
        ("12345", "LARGE STRAIGHT", 40),
        ("11122", "FULL HOUSE", 25),
        ("33333", "YAHTZEE", 50),
        ("22226", "FOUR OF A KIND", 8),
        ("11556", "2 PAIR", 12),
    ],
)
def test_a_hand_scores_and_all_five_dice_go(dice, name, points):
    game = press(table(dice[:2], dice[2:]), " ", [6, 6])
    assert (game.score, game.boxes) == (points, {name})
    assert (game.top, game.belt) == (row(""), row("6"))


def test_sixes_over_sixes_leave_one_on_top_and_two_on_the_belt():
    game = press(table("6665", "6665"), " ", [1, 1])
    assert (game.score, game.top, game.belt) == (25, row("6"), row("166"))


def test_the_game_starts_with_a_half_full_belt_and_one_step():
    game = press(Game(SPEC), " ", [1, 2, 3, 4, 5, 6, 2, 3])
    assert (game.belt, game.basket, game.meter) == (row("2654321"), 3, 1)


def test_a_full_board_has_22_groups():
    assert press(table("5656565656565", "1231231231231"), " ").groups_tried == list(range(22))


def test_only_the_scan_scores():
    game = press(table(".44", "444"), " ", [1, 1])
    assert game.score == 0
    assert press(game, " ").score == 50


@pytest.mark.parametrize(("keys", "heat"), [("B", 0), ("A", 3), (" ", 5), ("NS", 5), ("ND", 5), ("X\r", 5)])
def test_what_an_action_costs(keys, heat):
    assert press(table("3", basket=5), keys).meter == heat + 1


def test_a_die_that_falls_adds_its_value():
    game = press(table(belt="...........24", double_time=True), "A", [5, 6, 3])
    assert (game.meter, game.discarded, game.belt, game.basket) == (7, 2, row("65"), 3)


@pytest.mark.parametrize(("keys", "top"), [("NS", "2..........31"), ("ND", "312")])
def test_a_shift_wraps_round(keys, top):
    assert press(table("12..........3"), keys).top == row(top)


@pytest.mark.parametrize("keys", ["NN", "XSSX", "Z", "\r", "S", "NAN"])
def test_cancelling_and_other_keys_cost_nothing(keys):
    game = press(table("1", "2"), keys)
    assert (game.state, game.meter, game.chances, game.top, game.belt) == (State.TURN, 0, 1, row("1"), row("2"))


@pytest.mark.parametrize(("moves", "points"), [("", 20), ("DD", 20), ("S", 17), ("S" * 24, 6), ("S" * 40, 1)])
def test_chance_takes_five_cells_and_fewer_at_the_left_end(moves, points):
    game = press(table("5656565656565", "1231231231231"), f"X{moves}\r")
    assert (game.score, game.boxes) == (points, set())
    assert press(game, "X").state is State.TURN


@pytest.mark.parametrize(("meter", "double_time"), [(49, False), (50, True)])
def test_double_time_comes_on_above_50(meter, double_time):
    assert press(table(meter=meter), "A").double_time is double_time


def test_double_time_counts_only_if_it_was_on_when_the_turn_began():
    assert press(table(meter=50), "A", [2, 3, 4]).belt == row("2")
    assert press(table(meter=50), " ", [2, 3, 4]).belt == row("32")


@pytest.mark.parametrize(("meter", "state"), [(99, State.TURN), (100, State.OVER)])
def test_the_game_is_over_above_100(meter, state):
    assert press(table(meter=meter), "A").state is state


def test_a_shift_change_rescues_and_later_hands_light_the_new_round():
    game = table("66...11", "666..225", meter=100, chances=0, boxes=ALL_BUT_TWO_PAIR, double_time=True)
    press(game, " ")
    assert {"rescue", "shift change in mid-scan"} <= set(game.events)
    assert (game.state, game.meter, game.chances, game.double_time) == (State.TURN, 1, 1, True)
    assert (game.score, game.boxes) == (56, {"YAHTZEE"})


def test_the_score_stops_at_its_top():
    assert press(table("66", "666", score=99990), " ").score == 99999


def test_the_best_score_outlives_a_game():
    game = press(table(score=70, meter=100), " A\r")
    assert (game.state, game.score, game.best, game.double_time) == (State.TURN, 0, 70, False)


def test_a_copy_plays_on_alone():
    game = table("1", "2")
    press(game.copy(), "BNS")
    assert (game.top, game.belt, game.meter) == (row("1"), row("2"), 0)


def length_of_game(choose, seed):
    game, random = Game(SPEC), Random(seed)
    while game.state is not State.OVER:
        improvise(game, choose(game, random), random)
    return game.turns


def test_the_balance_is_near_that_of_the_rules():
    def shots(game, random):
        return players.keys_to_a_turn(game) or random.choice(game.spec.column_keys)

    assert 25 <= median(length_of_game(shots, seed) for seed in range(150)) <= 31
    assert median(length_of_game(players.greedy_keys, seed) for seed in range(20)) >= 50
