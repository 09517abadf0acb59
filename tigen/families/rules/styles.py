"""The manners of play and the loaded dice with which the search tries its luck."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from tigen.families.rules import players
from tigen.rules.base import Rules
from tigen.rules.moves import Move
from tigen.rules.reference import Decision, Play
from tigen.rules.values import RuleError

Loading = Callable[[int], int]  # gives a side of a die that has so many
Manner = Callable[[Play], Decision]

_CHARMED = 0.08  # the share of runs in which all dice fall alike, and every place is used: so scores reach their caps


class Style(NamedTuple):
    manner: Manner
    loading: Loading

    @classmethod
    def at_random(cls, rules: type[Rules], random: Random) -> Style:
        if random.random() < _CHARMED:
            side = random.choice((0.0, 0.999, random.random()))
            return cls(_by_habit(_greediest_first(rules, random), random), lambda sides: int(side * sides) + 1)
        return cls(_manner(rules, random), some_loading(random))


def _manner(rules: type[Rules], random: Random) -> Manner:
    declared = rules.declared
    by_habit = _by_habit(random.sample(declared.moves, len(declared.moves)), random)

    def at_random(game: Play) -> Decision:
        return players.random_move(game, random)

    def carelessly(game: Play) -> Decision:
        move = random.choice(game.moves())
        return move, () if move.choices is None else (players.some_number(move.choices - 1, random),)

    def as_the_computer(game: Play) -> Decision:
        try:
            return players.strategy_move(game.copy(), random, rules.computer)
        except RuleError:  # it need not cope with what a person has begun
            return at_random(game)

    def with_slips(game: Play) -> Decision:
        return (carelessly if random.random() < 0.5 else at_random)(game)

    return random.choice([at_random, with_slips, by_habit, by_habit, *[as_the_computer] * declared.has_computer])


def _by_habit(liked: Sequence[Move], random: Random) -> Manner:
    made: set[Decision] = set()

    def by_habit(game: Play) -> Decision:
        """The best liked move that is legal. A place is not chosen twice running, as that often undoes a move."""
        for move in liked:
            for _ in range(min(2 * (move.choices or 0), 12) or 1):
                decision = move, () if move.choices is None else (_argument(game, move, random),)
                if decision not in made and game.is_legal(*decision):
                    if made and next(iter(made))[0] is not move:
                        made.clear()
                    made.update([decision] * (move.choices is not None))
                    return decision
        made.clear()
        return players.random_move(game, random)

    return by_habit


def _greediest_first(rules: type[Rules], random: Random) -> list[Move]:
    """The moves in any order, but for those with places, which come first."""
    moves = rules.declared.moves
    return sorted(random.sample(moves, len(moves)), key=lambda move: move.choices is None)


def _argument(game: Play, move: Move, random: Random) -> int:
    if move.typed and random.random() < 0.6:
        return random.choice(game.likely_numbers(move))
    return random.randrange(move.choices or 1)


def fair_dice(random: Random) -> Loading:
    return lambda sides: int(random.random() * sides) + 1


def given_dice(dice: Sequence[int], random: Random) -> Loading:
    """These dice, and then fair ones."""
    supply = iter(dice)
    return lambda sides: (next(supply, 0) or random.randint(1, sides)) % sides or sides


def some_loading(random: Random) -> Loading:
    """One of the ways in which dice make what is rare: all alike, of few faces, in a run, or high."""
    fair, counter = fair_dice(random), count(random.randrange(6))
    favourites = [random.choice((0.0, 0.999, random.random(), random.random())) for _ in range(3)]
    luck = random.choice((0.5, 0.8, 1.0))

    def favouring(kinds: int) -> Loading:
        return lambda sides: (
            int(random.choice(favourites[:kinds]) * sides) + 1 if random.random() < luck else fair(sides)
        )

    def in_a_run(sides: int) -> int:
        return next(counter) % sides + 1 if random.random() < luck else fair(sides)

    return random.choice([fair, fair, favouring(1), favouring(1), favouring(2), favouring(3), in_a_run])
