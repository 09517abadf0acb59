"""The reference model, against figures that were worked out apart from it."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from tigen.spec.pig import SPEC as PIG

from tigen.families.contract import Move, play
from tigen.families.pig.reference import Game, Phase


def after(*moves, spec=PIG):
    game = Game(spec)
    for key, *dice in moves:
        play(game, Move(key, tuple(dice)))
    return game


def test_the_odds_of_the_computer_holding_at_20():
    @cache
    def outlook(total):
        """From a turn's total so far: the chance of scoring nothing, and the mean score."""
        outcomes = []
        for face in range(1, 7):
            so_far = [2] * (total // 2 - total % 2) + [3] * (total % 2)
            game = after(("1",), ("R", 1, *so_far, face, 1))
            rolled_on = len(game.rolls) > len(so_far) + 2
            outcomes.append(outlook(total + face) if rolled_on else (game.scores[1] == 0, game.scores[1]))
        return [sum(map(Fraction, each)) / 6 for each in zip(*outcomes, strict=True)]

    assert [round(float(figure), 4) for figure in outlook(0)] == [0.6245, 8.1418]


def test_a_one_loses_the_turn_but_not_the_bank():
    game = after(("2",), ("R", 5), ("H",), ("R", 1), ("R", 6), ("R", 1))
    assert (game.scores, game.player, game.turn_total) == ((5, 0), 1, 0)


@pytest.mark.parametrize(("must_roll", "player"), [(True, 0), (False, 1)])
def test_holding_before_a_roll(must_roll, player):
    assert after(("2",), ("H",), spec=replace(PIG, must_roll=must_roll)).player == player


@pytest.mark.parametrize(("last", "phase"), [(3, Phase.PLAYING), (4, Phase.OVER)])
def test_the_first_to_bank_100_wins_at_once(last, phase):
    rolls = [("2",), *[("R", 6)] * 16, ("R", last)]
    assert after(*rolls).phase is Phase.PLAYING
    assert after(*rolls, ("H",)).phase is phase


@pytest.mark.parametrize(("holds_to_win", "banked"), [(True, 12), (False, 24)])
def test_the_computer_holds_as_soon_as_that_wins(holds_to_win, banked):
    spec = replace(PIG, goal=10, computer=replace(PIG.computer, holds_to_win=holds_to_win))
    assert after(("1",), ("R", 1, 6, 6, 6, 6), spec=spec).scores == (0, banked)
