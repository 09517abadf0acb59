from random import Random

import pytest

from tigen.basic.dialect import Dialect
from tigen.errors import TigenError
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, Move, improvise, play, typed
from tigen.schema.loading import bundled_games, load_spec


def referee_of(game):
    spec = load_spec(game)
    return family_of(spec).referee(spec, Dialect.TI)


def test_only_a_spec_has_a_family():
    with pytest.raises(TigenError, match="conveyor, pig, rules, scorecard"):
        family_of("pig")


def test_the_last_key_gets_the_dice():
    assert typed("AB", [3]) == (Move("A"), Move("B", (3,)))


def test_missing_dice_are_ones_and_spare_ones_are_dropped():
    referee = referee_of("yachtzee")
    for dice, thrown in [((4, 5), [4, 5, 1, 1, 1]), ((7, 12, 8), [1, 6, 2, 1, 1]), ((6,) * 7, [6] * 5)]:
        assert [die for throw in play(referee.new_game(), Move("1", dice)) for die in throw.dice] == thrown


@pytest.mark.parametrize("name", bundled_games())
def test_a_copy_of_a_game_goes_its_own_way(name):
    referee, random = referee_of(name), Random(1)
    game = referee.new_game()
    while GAME_OVER not in game.events:
        before, twin = referee.view(game), game.copy()
        moves = improvise(twin, referee.random_keys(game, random), random)
        assert referee.view(game) == before
        for move in moves:
            play(game, move)
        assert referee.view(game) == referee.view(twin)
