"""Console time of seeded games, for `tigen profile` and for the compiler's profile. Nothing is judged here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import Any

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import TigenError
from tigen.families.contract import TURN, Move, Referee, improvise, play
from tigen.machine.console import Console
from tigen.machine.machine import Machine
from tigen.machine.memory import Memory
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.watch import Site
from tigen.verify.harness.driver import JOYSTICK, Patience, hold, release, rnd_values, scans_a_look, settle, stoppage

_MOST_TRIES = 200


@dataclass
class Timing:
    """Console seconds. A key's time runs from its going down until the next would be accepted."""

    title_seconds: float
    memory: Memory  # at the end
    ready_seconds: float = 0.0  # from RUN to the first move
    moves: int = 0  # as `Referee.moves_timed` counts them
    turns_waited: float = 0.0  # in all, as `Console.waited` counts it
    turn_seconds: list[float] = field(default_factory=list)
    # By statement, for the whole run, and for the keys that are timed.
    counts: Mapping[Site, int] = field(default_factory=dict)
    seconds: Mapping[Site, float] = field(default_factory=dict)
    turn_counts: dict[Site, float] = field(default_factory=lambda: defaultdict(int))
    turn_line_seconds: dict[Site, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def turn_mean(self) -> float:
        return fmean(self.turn_seconds)


def time_games(
    program: Program,
    basic: Dialect,
    referee: Referee[Any],
    *,
    turns: int = 200,
    seed: int = 0,
    by_turn: bool = True,
    spare: int = 0,
) -> Timing:
    """Time a BASIC program, as `time_console` does. `spare` is memory that no real console has."""
    translation = Translation(program, Setup(basic, spare=spare), watch=Watch.WRITES | Watch.PROFILE)
    return time_console(Machine(translation), referee, turns=turns, seed=seed, by_turn=by_turn)


def time_console(machine: Console, referee: Referee[Any], *, turns: int, seed: int = 0, by_turn: bool = True) -> Timing:
    """Play `turns` turns as the typical player does. The console must be logging its writes and its profile.

    Without `by_turn` it is quicker, and the turn_ tables are empty.
    """
    trace = machine.trace
    game, random = referee.new_game(), Random(seed)
    patience = Patience.for_game(referee).at_start()
    patience = patience if isinstance(machine, Machine) else patience.for_cartridge()
    timing = Timing(_ready(machine, patience)[0], machine.memory())

    def press(move: Move) -> tuple[float, float]:
        """The seconds that a move takes, and how many of them are deliberate waits."""
        machine.writes.clear()
        machine.random.forced.clear()
        machine.random.forced.extend(rnd_values(play(game, move), referee.dice_per_rnd, 0))
        if move.key in JOYSTICK:
            hold(machine, move.key)
        else:
            machine.keyboard.press(ord(move.key), down=scans_a_look(referee), up=0)
        down, waited_before = machine.seconds, machine.waited
        ready, waited = _ready(machine, patience)
        if move.key in JOYSTICK:
            release(machine)
            _ready(machine, patience)
        return ready - down, waited - waited_before

    opening = improvise(game.copy(), referee.opening(), random)
    timing.ready_seconds = timing.title_seconds + sum(press(move)[0] for move in opening)
    tries, this_turn = 0, 0.0  # the moves and the seconds since a turn last ended
    while len(timing.turn_seconds) < turns:
        if (tries := tries + 1) > _MOST_TRIES:
            message = f"the game cannot be played: its typical player tried {_MOST_TRIES} moves, and none made a turn"
            raise TigenError(message, hint="Do its rules end every game before the first move?")
        for move in improvise(game.copy(), referee.typical_keys(game, random), random):
            counts, times = (dict(trace.counts), dict(trace.times)) if by_turn else ({}, {})
            seconds, waited = press(move)
            tries = 0 if TURN in game.events else tries
            moves = referee.moves_timed(game)
            if not moves and TURN not in game.events:
                continue
            timing.moves += moves
            timing.turns_waited += waited
            this_turn += seconds
            if ended := game.events.count(TURN) if moves else 1:
                timing.turn_seconds.extend([this_turn / ended] * ended)
                this_turn = 0.0
            if by_turn:
                _add_growth(timing.turn_counts, counts, trace.counts)
                _add_growth(timing.turn_line_seconds, times, trace.times)
    timing.counts, timing.seconds = dict(trace.counts), dict(trace.times)
    timing.memory = machine.memory()
    return timing


def _ready(machine: Console, patience: Patience) -> tuple[float, float]:
    """When the program began to wait, and `waited` then. The idle polls that prove it are taken out of the profile."""
    trace = machine.trace
    profiles, waits = {}, {}

    def remember() -> None:
        profiles[machine.seconds] = dict(trace.counts), dict(trace.ticks)
        waits[machine.seconds] = machine.waited

    since = settle(machine, patience, remember)
    if since is None:
        raise TigenError(f"the game cannot be timed: its program {stoppage(machine)}")
    for counter, earlier in zip((trace.counts, trace.ticks), profiles[since], strict=True):
        counter.clear()
        counter.update(earlier)
    return since, waits[since]


def _add_growth(totals: dict[Site, float], before: Mapping[Site, float], after: Mapping[Site, float]) -> None:
    for site, amount in after.items():
        if growth := amount - before.get(site, 0):
            totals[site] += growth
