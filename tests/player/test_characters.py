from pathlib import Path

import pytest

import tigen
from tests.player.consoles import screen_of
from tigen.basic.dialect import Dialect
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.player.characters import patches
from tigen.schema import PIPS


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_shows_its_number(size, face):
    cells = list(enumerate(PIPS.patterns(size)[face - 1]))
    video = screen_of(
        "CALL COLOR(13,16,2)::CALL SCREEN(2)",
        *(f'CALL CHAR({128 + n},"{art}")::CALL HCHAR({2 + n // 2},{5 + n % 2},{128 + n})' for n, art in cells),
    )
    marked = [patch for patch in patches(video) if any(map(str.isdigit, patch.text))]
    assert [(patch.text.strip("┌ "), patch.ink, patch.paper) for patch in marked] == [(str(face), 2, 16)]


def test_other_graphics_become_dots_and_control_codes_stay_off_the_terminal():
    video = screen_of('CALL CHAR(128,"F0F0F0F0F0F0F0F0")::CALL HCHAR(1,1,128)::CALL HCHAR(1,2,27)::CALL HCHAR(1,3,65)')
    assert [patch.text for patch in patches(video)[:3]] == ["⣿\u2800", "  ", "A "]


def test_a_die_that_is_a_sprite_shows_its_number():
    top_left, top_right, bottom_left, bottom_right = PIPS.patterns(2)[4]
    art = top_left + bottom_left + top_right + bottom_right
    video = screen_of(f'CALL CHAR(128,"{art}")', "CALL MAGNIFY(3)::CALL SPRITE(#1,128,16,9,17)")
    assert patches(video)[32 + 2].text == "┌5"


@pytest.mark.parametrize("dialect", Dialect)
def test_dice_factory_shows_each_die_once(dialect):
    program = tigen.load(Path(__file__).parents[2] / "build" / "dice-factory" / f"{dialect}.bas").program
    machine = Machine(Translation(program, Setup(dialect)))
    machine.run(polls=40)
    machine.keyboard.press(" ")
    machine.run(polls=40)
    dice = [patch for patch in patches(machine.video) if patch.paper == 16 and patch.text.strip("┌ ").isdigit()]
    assert len(dice) == 8  # six at the start, one from the belt's first step, and the player's
