"""Three games that were written from the manual alone, each played as a program beside its rules in Python."""

from pathlib import Path
from random import Random

import pytest

import tigen
from tests.rules.playing import game
from tigen.basic.dialect import Dialect
from tigen.families.contract import GAME_OVER
from tigen.rules.reference import check_example
from tigen.verify.reports import balance

GAMES = Path(__file__).parent / "games"
DOWN, FIRE = "↓", "●"
ALWAYS_POSSIBLE = (2, 1, 4, 4)  # for two draws from a bag that may be down to its last two dice, and for their faces


@pytest.mark.parametrize("name", ["knucklebones", "hazard", "goose"])
def test_the_examples_hold(name):
    spec = game(GAMES / f"{name}.py")
    (example,) = spec.rules.declared.examples
    check_example(spec, example)


def finish(play, keys, sides=(6,) * 4):
    """Press keys at random until the game is over. The playthrough compares the screen with the rules after each."""
    random = Random(0)
    for _ in range(400):
        play.press(random.choice(keys), dice=[random.randint(1, most) for most in sides * 8])
        if GAME_OVER in play.events:
            return
    pytest.fail("the game does not end")


@pytest.mark.parametrize("dialect", Dialect)
def test_knucklebones(dialect):
    play = tigen.playthrough(GAMES / "knucklebones.py", dialect)
    play.press(" 0", dice=[4])
    play.press("2", dice=[5])
    play.press("2", dice=[4])
    play.press(DOWN + FIRE, dice=[4])
    assert play.scores == [16, 5]
    play.press("2", dice=[1])
    assert play.scores == [0, 9]
    finish(play, "123")
    play.press("  1")
    finish(play, ["1", "2", "3", DOWN, FIRE])


def test_hazard():
    play = tigen.playthrough(GAMES / "hazard.py", Dialect.TI)
    play.press(" 20\n5 ", dice=[6, 6])
    assert play.screen[13].split()[:2] == ["PURSE", "-20"]
    assert "CRABS! YOU LOSE 20" in "".join(play.screen)
    play.press("5\n6 ", dice=[6, 6])
    assert play.scores == [-15]
    finish(play, ["5\n7", " ", " "])


def test_goose():
    play = tigen.playthrough(GAMES / "goose.py", Dialect.XB)
    play.press("20R", dice=[10, 1, 8, 1])  # the last die in the bag has eight sides, and the first has four
    play.press("B")
    assert play.scores == [18, 0]
    play.press("R", dice=[1, 1, 2, 4])
    play.press("B")
    assert play.scores == [18, 12]
    finish(play, "R12B", ALWAYS_POSSIBLE)
    play.press(" 43")
    finish(play, "R12B", ALWAYS_POSSIBLE)


def test_a_chart_of_scores_below_zero_can_be_read():
    assert "-100 to -" in balance.report(tigen.simulate(GAMES / "hazard.py", games=20))


def test_a_game_that_saves_its_best_score_can_be_a_cartridge(tmp_path):
    tigen.build(GAMES / "hazard.py", out=tmp_path, dialect=Dialect.XB, cartridge=True)
    assert "OPEN" in (tmp_path / "hazard" / "xb.bas").read_text()
    assert "PRESS SPACE TO PLAY" in "".join(tigen.run(tmp_path / "hazard" / "hazard8.bin", polls=400).screen)
