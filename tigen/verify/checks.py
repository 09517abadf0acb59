"""The list of checks that make a verification. Each is a piece of work for one core."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from tigen.families.contract import Move, Referee
from tigen.verify.fairness import check_fair_dice, check_games_differ
from tigen.verify.plays import every_key, whole_games
from tigen.verify.session import Session
from tigen.verify.tally import Tally

_TURNS_A_CHECK = 2500


class Effort(NamedTuple):
    """How much to try. `turns` is the least number to add in whole games; None leaves it to the family."""

    seed: int = 0
    thorough: bool = False
    turns: int | None = None


class Check(NamedTuple):
    """Either plays with forced dice, or a trial that plays in its own way."""

    name: str
    plays: Callable[[], Iterable[Sequence[Move]]] = list
    once: bool = False  # as in a Scenario: played in only one BASIC, unless the verification is thorough
    trial: Callable[[Session], Tally] | None = None


def checks(referee: Referee[Any], effort: Effort) -> list[Check]:
    """The checks, which depend on the seed and never on how many cores share them."""
    seed = effort.seed
    turns = referee.thorough_turns * effort.thorough if effort.turns is None else effort.turns
    found = [Check("whole games", partial(_games, referee, f"{seed} games", games=4))]
    found += [
        Check("every key in every state", partial(every_key, referee, way, f"{seed} {state}"))
        for state, way in referee.input_states().items()
    ]
    found += [Check(*scenario) for scenario in referee.scenarios(effort.thorough)]
    found += [
        Check("stateful search", partial(_search, referee, 50 if effort.thorough else 20, f"{seed} search {part}"))
        for part in range(10 if effort.thorough else 1)
    ]
    found += [
        Check(
            "whole games",
            partial(_games, referee, f"{seed} games {done}", turns=min(_TURNS_A_CHECK, turns - done)),
        )
        for done in range(0, turns, _TURNS_A_CHECK)
    ]
    found.append(Check("the real RND", trial=partial(check_fair_dice, seed=f"{seed} dice")))
    found.append(Check("the real RND", trial=partial(check_games_differ, seed=f"{seed} starts")))
    return found


def _games(referee: Referee[Any], seed: str, games: int = 0, turns: int = 0) -> list[list[Move]]:
    return [whole_games(referee, seed, games=games, turns=turns)]


def _search(referee: Referee[Any], examples: int, seed: str) -> list[list[Move]]:
    from tigen.verify.search import search  # Hypothesis is slow to import, and most workers never need it

    return search(referee, examples, seed)
