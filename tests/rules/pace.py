"""How long a game's program takes to answer, by the interpreter's clock."""

from functools import cache
from random import Random
from typing import NamedTuple

from tigen.api.games import compile_target
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, TURN, improvise, play
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.rules.reference import COMPUTER_MOVE
from tigen.verify.harness.driver import Patience, rnd_values, settle


class Pace(NamedTuple):
    """Mean console seconds, deliberate waits aside."""

    answer: float  # to a key, or for a move of the computer
    turn: float


def pace(spec, dialect, opening=None, player=None, turns=40):
    """Over whole games of the typical player, or of `player(game)`, each from its first move to its ending."""
    referee, random = family_of(spec).referee(spec, dialect), Random(0)
    compiled, patience = compile_target(spec, dialect), Patience.for_game(referee).at_start()
    started = Machine(Translation(compiled.program, Setup(dialect, disk=True), watch=Watch.WRITES | Watch.PROFILE))
    settle(started, patience)

    is_delay, trace = cache(compiled.is_delay), started.trace

    def waited(machine):
        return (
            machine.waited + sum(ticks for site, ticks in trace.ticks.items() if is_delay(*site)) / trace.rates.second
        )

    def press(machine, game, move):
        machine.writes.clear()
        machine.random.forced.extend(rnd_values(play(game, move), referee.dice_per_rnd, 0))
        machine.keyboard.press(ord(move.key), up=0)
        down, before = machine.seconds, waited(machine)
        return settle(machine, patience) - down - (waited(machine) - before)

    work = answers = played = 0
    while played < turns:
        machine, game = started.copy(), referee.new_game()
        for move in improvise(game.copy(), opening or referee.opening(), random):
            press(machine, game, move)
        while GAME_OVER not in game.events:
            for move in improvise(game.copy(), player(game) if player else referee.typical_keys(game, random), random):
                work += press(machine, game, move)
                answers += 1 + game.events.count(COMPUTER_MOVE)
                played += game.events.count(TURN)
    return Pace(work / answers, work / played)
