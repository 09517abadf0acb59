"""Many games on the reference model alone, to see how a spec's numbers balance."""

from __future__ import annotations

import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from tigen.basic.dialect import Dialect
from tigen.errors import Place, TigenError
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, TURN, Player, Referee, improvise
from tigen.schema import Spec
from tigen.schema.loading import function_in
from tigen.verify.workers import Progress, Workers

Strategy = str | Callable[[Any], Any]  # a function, or its name in the spec's file

_GAMES_A_TASK = 50
_LONGEST_GAME = 2000  # turns; a spec may let a good player go on for ever
_LONGEST_TURN = 1000  # moves; a player may make moves that lead nowhere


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


class _Outcome(NamedTuple):
    """One game. `seated` names the player in each person's seat."""

    seated: tuple[str, ...]
    scores: Sequence[int]
    winners: Collection[int]
    moves: Counter[str]
    events: Counter[str]


@dataclass
class Simulation:
    """The games in which one kind of player has every person's seat. Each seat gives a score.

    `wins_against` comes from other games, in which this player and one other take turns to sit first.
    """

    game: str
    player: str
    scores: list[int] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)  # in how many games each came about
    unfinished: int = 0  # games broken off, which count as far as they got
    wins_by_seat: list[int] = field(default_factory=list)  # games won outright
    ties: int = 0
    wins_against: dict[str, int] = field(default_factory=dict)  # games won outright, by the other player
    move_counts: Counter[str] = field(default_factory=Counter)  # in all the games together
    event_counts: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: _Outcome) -> None:
        self.scores += outcome.scores
        self.turns.append(outcome.events[TURN])
        self.unfinished += not outcome.events[GAME_OVER]
        self.wins_by_seat += [0] * (len(outcome.scores) - len(self.wins_by_seat))
        if len(outcome.winners) == 1:
            self.wins_by_seat[min(outcome.winners)] += 1
        self.ties += len(outcome.winners) > 1
        self.move_counts += outcome.moves
        for event in outcome.events.keys() - {TURN, GAME_OVER}:
            self.events[event] += 1
            self.event_counts[event] += outcome.events[event]

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "player": self.player,
            "games": len(self.turns),
            "unfinished": self.unfinished,
            "score": Spread.of(self.scores)._asdict(),
            "turns": Spread.of(self.turns)._asdict(),
            "events": dict(sorted(self.events.items())),
            "wins_by_seat": self.wins_by_seat,
            "ties": self.ties,
            "wins_against": self.wins_against,
            "move_counts": dict(sorted(self.move_counts.items())),
            "event_counts": dict(sorted(self.event_counts.items())),
        }


def simulate_spec(
    spec: Spec,
    games: int | None,
    seed: int,
    people: int | None,
    strategies: Sequence[Strategy],
    workers: Workers,
    progress: Progress | None,
) -> list[Simulation]:
    """A Simulation for each of the family's players, and then for each strategy."""
    referee = family_of(spec).referee(spec, Dialect.TI)
    if people is not None and people not in referee.people:
        fewest, most = referee.people[0], referee.people[-1]
        raise TigenError(f"{spec.name} is for {f'{fewest} to ' * (fewest < most)}{most}, not for {people} players")
    games = games or referee.usual_games()
    totals = {name: Simulation(spec.name, name) for name in _players(spec, referee, strategies)}
    tables = [(name,) * (people or referee.usual_people) for name in totals]
    if (rivals := people or max(referee.people[0], 2)) > 1 and rivals in referee.people:
        tables += [(pair * rivals)[:rivals] for pair in combinations(totals, 2)]
    batches = [range(first, min(first + _GAMES_A_TASK, games)) for first in range(0, games, _GAMES_A_TASK)]
    tasks = [(spec, strategies, table, batch, seed) for batch in batches for table in tables]
    won: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in (outcome for batch in workers.map(_play_games, tasks, progress) for outcome in batch):
        playing = set(outcome.seated)
        if len(playing) == 1:
            totals[outcome.seated[0]].add(outcome)
            continue
        winning = {outcome.seated[seat] for seat in outcome.winners}
        for name in playing:
            won[name][min(playing - {name})] += winning == {name}
    for name, total in totals.items():
        total.wins_against = {other: won[name][other] for other in totals if other in won[name]}
    return list(totals.values())


def _players(spec: Spec, referee: Referee[Any], strategies: Sequence[Strategy]) -> dict[str, Player[Any]]:
    players = dict(referee.players())
    for strategy in strategies:
        function = function_in(spec, strategy) if isinstance(strategy, str) else strategy
        name = strategy if isinstance(strategy, str) else getattr(function, "__name__", "strategy")
        if name in players:
            raise TigenError(f"there is already a player called {name!r}", hint="Give the strategy another name.")
        players[name] = _with_errors_placed(referee.player_of(function), function)
    return players


def _with_errors_placed(player: Player[Any], strategy: Callable[[Any], Any]) -> Player[Any]:
    """Whatever goes wrong in an author's strategy is reported at its line."""
    code = getattr(strategy, "__code__", None)
    place = code and Place(code.co_filename, code.co_firstlineno)

    def placed(game: Any, random: Random) -> str:
        try:
            keys = player(game, random)
        except TigenError:
            raise
        except Exception as error:
            trace = traceback.extract_tb(error.__traceback__)
            frames = [frame for frame in trace if place and frame.filename == place.file]
            where = Place(frames[-1].filename, frames[-1].lineno, excerpt=frames[-1].line) if frames else place
            raise TigenError(f"Python cannot run this strategy: {error}", where) from None
        if not isinstance(keys, str) or not keys:
            raise TigenError(f"this strategy returns {keys!r}", place, 'Return the keys of a move, such as "R".')
        return keys

    return placed


def _play_games(
    spec: Spec, strategies: Sequence[Strategy], table: tuple[str, ...], numbers: range, seed: int
) -> list[_Outcome]:
    referee = family_of(spec).referee(spec, Dialect.TI)
    players = _players(spec, referee, strategies)
    swapped = tuple(min(set(table) - {name}, default=name) for name in table)
    return [_play(referee, players, swapped if n % 2 else table, Random(f"{seed} {n}")) for n in numbers]


def _play(referee: Referee[Any], players: dict[str, Player[Any]], seated: tuple[str, ...], random: Random) -> _Outcome:
    game, moves, events = referee.new_game(), Counter[str](), Counter[str]()
    keys, moves_this_turn = referee.opening_for(len(seated)), 0
    while True:
        for key in keys:
            improvise(game, key, random)
            for event in game.events:
                events[event] += 1
        moves_this_turn = 0 if TURN in game.events else moves_this_turn + 1
        if events[GAME_OVER] or events[TURN] >= _LONGEST_GAME or moves_this_turn > _LONGEST_TURN:
            break
        keys = players[seated[referee.seat(game)]](game, random)
        moves[referee.name_of_move(game, keys)] += 1
    return _Outcome(seated, game.scores, referee.winners(game) if events[GAME_OVER] else (), moves, events)
