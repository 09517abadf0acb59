"""Pig and Dice Factory, written in the rule language, against their families' own reference models."""

from functools import cache
from pathlib import Path
from random import Random

import pytest

from tests.rules.pace import pace
from tests.rules.playing import fair, game
from tigen.basic.dialect import Dialect
from tigen.families import family_of
from tigen.families.contract import GAME_OVER
from tigen.rules.reference import Play, Stage


@cache
def referee_of(name):
    return family_of(game(name)).referee(game(name), Dialect.TI)


def rewritten(name):
    return game(Path(__file__).parent / "games" / f"{name.replace('-', '_')}.py")


def side_by_side(name, opening, own_opening, seed):
    """The two models at the start of a game, and a function that presses a key on both, with the same dice."""
    theirs, ours = referee_of(name).new_game(), Play(rewritten(name))
    their_dice, our_dice = fair(seed), fair(seed)
    for key in opening:
        theirs.press(key, their_dice)
    for key in own_opening:
        ours.press(key, our_dice)

    def press(key):
        theirs.press(key, their_dice)
        ours.press(key, our_dice)
        assert (GAME_OVER in theirs.events) == (ours.stage is Stage.OVER)

    return theirs, ours, press


@pytest.mark.parametrize(("opening", "own_opening"), [("1", "21"), ("2", "20"), ("3", "30"), ("4", "40")])
def test_pig(opening, own_opening):
    for seed in range(8):
        theirs, ours, press = side_by_side("pig", opening, own_opening, seed)
        random = Random(seed)
        while ours.stage is Stage.PLAYING:
            press(random.choice("RRRRHQ"))
            state = ours.state
            assert (tuple(state.score), state.total, state.player) == (theirs.scores, theirs.turn_total, theirs.player)
        assert ours.winners == {theirs.player}


def test_dice_factory():
    met = set()
    for seed in range(100):
        theirs, ours, press = side_by_side("dice-factory", " ", " ", seed)
        random = Random(seed)
        # Most games start with some boxes lit, or few would come to a Shift Change.
        for place in random.sample(range(7), seed % 7):
            ours.state.boxes[place] = True
            theirs.boxes |= {theirs.spec.hands[place].name}
        while ours.stage is Stage.PLAYING:
            wild = theirs.state != "turn" or random.random() < 0.1
            for key in random.choice("NXSSD\r AM") if wild else referee_of("dice-factory").typical_keys(theirs, random):
                press(key)
                met.update(theirs.events)
            state = ours.state
            assert (list(state.top), list(state.belt)) == (theirs.top, theirs.belt)
            assert (state.score, state.meter, state.best) == (theirs.score, theirs.meter, theirs.best)
            assert (state.double_time, state.has_chance) == (theirs.double_time, bool(theirs.chances))
            assert sum(state.boxes) == len(theirs.boxes)
    assert met >= {"shift", "chance", "shift change", "several hands in one scan", "double time"}


@pytest.mark.parametrize("dialect", Dialect)
def test_pig_is_nearly_as_quick_as_the_tuned_templates(dialect):
    """Two people hold at 20 in both, with the same dice."""
    ours = pace(rewritten("pig"), dialect, "20", lambda play: "RH"[play.state.total >= 20])
    tuned = pace(game("pig"), dialect, "2", lambda play: "RH"[play.turn_total >= 20])
    assert ours.turn <= 1.25 * tuned.turn


def test_dice_factory_takes_under_three_seconds_a_turn():
    assert pace(rewritten("dice-factory"), Dialect.TI).turn < 3
