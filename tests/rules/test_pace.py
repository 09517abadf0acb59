"""The bundled rule games answer in time, by the figure that `tigen profile GAME --turns 60` gives."""

import pytest

from tests.rules.playing import GAMES, game
from tigen.api.performance import profile
from tigen.basic.dialect import Dialect


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize("name", GAMES)
def test_a_move_takes_under_a_second_of_work(name, dialect):
    assert 0 < profile(game(name), dialect, turns=60).move_mean < 1
