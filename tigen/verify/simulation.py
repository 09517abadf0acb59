"""Many games on the reference model alone, to see how a spec's numbers balance."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from tigen.basic.dialect import Dialect
from tigen.errors import TigenError
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, TURN, improvise
from tigen.schema import Spec
from tigen.verify.workers import Progress, Workers

PLAYERS = ("random", "greedy")
_GAMES_A_TASK = 50
_LONGEST_GAME = 2000  # turns; a spec may let a good player go on for ever


class Spread(NamedTuple):
    """`low` and `high` have a tenth of the values beyond them."""

    least: int
    low: int
    median: int
    mean: float
    high: int
    most: int

    @classmethod
    def of(cls, values: list[int]) -> Spread:
        ordered = sorted(values)
        least, low, median, high, most = (ordered[round((len(values) - 1) * at)] for at in (0, 0.1, 0.5, 0.9, 1))
        return cls(least, low, median, round(fmean(values), 2), high, most)


@dataclass
class Simulation:
    """The games of one kind of player. A game of several players gives a score for each."""

    game: str
    player: str
    scores: list[int] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)  # in how many games each came about
    unfinished: int = 0  # games broken off, which count as far as they got

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "player": self.player,
            "games": len(self.turns),
            "unfinished": self.unfinished,
            "score": Spread.of(self.scores)._asdict(),
            "turns": Spread.of(self.turns)._asdict(),
            "events": dict(sorted(self.events.items())),
        }


def simulate_spec(spec: Spec, games: int, seed: int, workers: Workers, progress: Progress | None) -> list[Simulation]:
    """A Simulation for each of PLAYERS."""
    if games < 1:
        raise TigenError(f"cannot simulate {games} games", hint="Ask for 1 or more.")
    batches = [range(first, min(first + _GAMES_A_TASK, games)) for first in range(0, games, _GAMES_A_TASK)]
    totals = {player: Simulation(spec.name, player) for player in PLAYERS}
    for part in workers.map(_play, [(spec, player, batch, seed) for batch in batches for player in PLAYERS], progress):
        total = totals[part.player]
        total.scores += part.scores
        total.turns += part.turns
        total.events.update(part.events)
        total.unfinished += part.unfinished
    return list(totals.values())


def _play(spec: Spec, player: str, numbers: range, seed: int) -> Simulation:
    referee = family_of(spec).referee(spec, Dialect.TI)
    choose = referee.greedy_keys if player == "greedy" else referee.random_keys
    result = Simulation(spec.name, player)
    for number in numbers:
        game, random = referee.new_game(), Random(f"{seed} {number}")
        events: Counter[str] = Counter()
        keys = referee.opening()
        while True:
            for key in keys:
                improvise(game, key, random)
                events.update(game.events)
            if events[GAME_OVER] or events[TURN] >= _LONGEST_GAME:
                break
            keys = choose(game, random)
        result.scores += game.scores
        result.turns.append(events[TURN])
        result.events.update(events.keys() - {TURN, GAME_OVER})
        result.unfinished += not events[GAME_OVER]
    return result
