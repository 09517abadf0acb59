"""The verifier's scenarios really reach what they are named for. Only the reference model plays here."""

import itertools
from random import Random

import pytest
from tigen.spec.dice_factory import SPEC

from tests.families.conveyor.specs import ROLLS, SMALL
from tigen.basic.dialect import Dialect
from tigen.families.contract import play
from tigen.families.conveyor import scenarios
from tigen.families.conveyor.referee import ConveyorReferee
from tigen.families.conveyor.reference import Game, State


class Watched(Game):
    """Notes each group that is judged, the gaps at each scan, and the meter whenever it meets a limit."""

    def __init__(self, spec):
        super().__init__(spec)
        self.groups, self.heats, self.gaps = set(), set(), set()

    def _scan(self):
        self.heats.add(("action", self.meter))
        cells = self.cells()
        self.gaps.add(tuple(cell for cell, face in enumerate(cells) if not face))
        super()._scan()
        self.groups.update((first, tuple(cells[first : first + 5])) for first in self.groups_tried)

    def _start_turn(self, roll):
        super()._start_turn(roll)
        self.heats.add(("belt", self.meter))


def played(plays, spec=SPEC):
    """The game at the end of each play. All of them share their notes."""
    start, games = Watched(spec), []
    for moves in plays:
        games.append(start.copy())
        for move in moves:
            play(games[-1], move)
    return games


def test_the_manuals_examples_are_played():
    *hands, sixes = played(scenarios.examples(SPEC))
    assert [game.score for game in hands] == [12, 40, 25, 50]
    assert [hand.name for hand in sixes.hands_scored] == ["FULL HOUSE"]
    assert (sixes.top[:4], sixes.belt[1:5]) == ([6, 0, 0, 0], [6, 6, 0, 0])


def test_every_hand_is_tried_in_every_group():
    game = played(scenarios.each_hand_in_each_group(SPEC, range(22)))[0]
    tried = {(first, (game.judge(tuple(sorted(dice))) or [None])[0]) for first, dice in game.groups}
    assert tried == set(itertools.product(range(22), [*SPEC.hands, None]))


@pytest.mark.parametrize("first", [0, 10, 21])
def test_every_roll_is_tried_at_a_position(first):
    game = played(scenarios.every_roll(SPEC, first))[0]
    assert {tuple(sorted(dice)) for cell, dice in game.groups if cell == first} == set(ROLLS)


def test_a_sixth_of_all_orders_is_tried_for_each_first_die():
    groups = played(scenarios.every_order(SPEC, 4))[0].groups
    assert len({dice for _, dice in groups if dice[0] == 4}) == 7776 // 6


def test_each_cell_is_the_only_gap_and_so_is_each_pair_of_neighbours():
    gaps = played(scenarios.gaps(SPEC))[0].gaps
    assert gaps >= {(cell,) for cell in range(25)} | {(cell, cell + 2) for cell in range(23)}


def test_the_meter_stops_on_both_sides_of_both_limits():
    heats = played(scenarios.meter_boundaries(SPEC))[0].heats
    assert heats >= set(itertools.product(("action", "belt"), (50, 51, 100, 101)))


def test_chance_is_taken_at_every_cell():
    assert {game.dot for game in played(scenarios.chance_positions(SPEC)) if not game.chances} == set(range(26))


def test_the_long_game_reaches_the_top_score():
    assert played(scenarios.top_score(SPEC))[0].best == 99999


def test_the_goals_are_all_the_rare_events():
    rare = {"chance", "double time", "shift change", "rescue", "shift change in mid-scan", "several hands in one scan"}
    assert set(ConveyorReferee(SPEC, Dialect.TI).goals) >= rare | {"game over", "another game"}


def test_every_input_state_is_reached():
    games = played(scenarios.input_states(SPEC).values())
    assert {game.state for game in games} == set(State)
    assert {game.chances for game in games if game.state is State.TURN} == {0, 1}


@pytest.mark.parametrize("tactic", scenarios.TACTICS)
def test_a_tactic_makes_a_turn_from_any_state(tactic):
    for game in played(scenarios.input_states(SMALL).values(), SMALL):
        events = []
        for move in scenarios.TACTICS[tactic](game.copy(), Random(1)):
            play(game, move)
            events += game.events
        assert "turn" in events
