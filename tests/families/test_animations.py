"""What moves on a cartridge. That each animation ends on the right screen is for `tigen verify --cartridge`."""

import re
from dataclasses import replace
from functools import cache

import pytest

from tests.families.conveyor.specs import SMALL
from tigen.api.games import compile_cartridge
from tigen.api.verification import cartridge_subject
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.families.contract import Touch
from tigen.machine.setup import Watch
from tigen.player.picture import render
from tigen.schema import PerDialect
from tigen.verify.checks.plan import whole_games
from tigen.verify.harness.session import Harness

FRAME = 1 / 60


@cache
def cartridge(game):
    return Cartridge(compile_cartridge(game).image, None, Watch.NOTHING)


def after(game, keys):
    console = Emulator(cartridge(game))
    console.animates = False
    console.keyboard.type(keys)
    console.run(60, 1)
    console.animates = True
    return console


def tap(console, key, frames):
    console.keyboard.held = ord(key)
    console.run(console.seconds + frames * FRAME, None)
    console.keyboard.held = None


@pytest.mark.parametrize(("game", "keys", "move"), [("dice-factory", " ", "A"), ("pig", "2", "R")])
def test_something_moves_in_each_frame(game, keys, move):
    console = after(game, keys)
    tap(console, move, 3)
    start, pictures = round(console.seconds / FRAME), set()
    for frame in range(6):
        console.run((start + frame + 0.9) * FRAME, None)
        pictures.add(render(console.video).tobytes())
    assert len(pictures) == 6


def test_a_rule_games_score_counts_up():
    console = after("crown-and-anchor", " A20\r")
    console.random.forced.extend([0, 0, 0])  # three crowns, which pay the stake back and three times over
    tap(console, " ", 3)
    purses = []
    for _ in range(90):
        console.run(console.seconds + FRAME, None)
        purses += re.findall(r"PURSE +(\d+)", "".join(console.video.rows()))
    assert sorted(set(map(int, purses)))[::12] == [80, 160]


def test_a_brief_key_ends_an_animation_and_is_not_lost():
    console = after("dice-factory", " ")
    console.random.log = []
    tap(console, "A", 3)
    assert not console.random.log  # the die is still in the air
    tap(console, "M", 2)
    console.run(console.seconds + 4 * FRAME, None)
    assert len(console.random.log) == 1  # the first turn is over, well before its die would have arrived
    console.run(console.seconds + 2, None)
    assert len(console.random.log) == 2
    assert [console.video.cells[3 * 32 + column] != ord(" ") for column in (4, 6, 28)] == [True, False, True]


def test_a_variant_with_small_dice_and_a_marker_ends_each_animation_on_the_right_screen():
    spec = replace(SMALL, layout=PerDialect(ti=SMALL.layout.ti, xb=SMALL.layout.ti))
    harness = Harness(cartridge_subject(spec))
    session = harness.start()
    for move in whole_games(harness.referee, "test", games=1):
        assert not session.play(move._replace(touch=Touch.WATCHING))
