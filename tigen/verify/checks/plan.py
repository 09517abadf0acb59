"""The checks that make a verification, with the plays that every game gets: all keys in all states, and whole games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from tigen.families.contract import GAME_OVER, TURN, Game, Move, Referee, Touch, improvise, play
from tigen.schema.play import RESTART
from tigen.verify.checks.fairness import check_fair_dice, check_games_differ
from tigen.verify.checks.leaks import check_memory
from tigen.verify.checks.sampling import sample, with_animations
from tigen.verify.checks.trees import Tally
from tigen.verify.harness.driver import ANIMATED_TOUCHES, BRISK_TOUCHES, keys_of
from tigen.verify.harness.session import Session

_TURNS_A_CHECK = 2500
_PLAYS_OF_THE_LONGEST = 200  # of those that a cartridge samples; even working them all out would take long


_IGNORED_KEYS_A_PLAY = 8
_LONGEST_GAME = 5000  # keys, in case a spec makes a game that a player need never finish


class Effort(NamedTuple):
    """How much to try. `turns` is the least number to add in whole games; None leaves it to the family."""

    seed: int = 0
    thorough: bool = False
    turns: int | None = None
    plan: Hashable = None  # the referee's, once one process has worked it out
    cartridge: bool = False
    sample: int = 0  # which of the samples of long checks a cartridge is to play, unless it is thorough


class Check(NamedTuple):
    """Either plays with forced dice, or a trial that plays in its own way."""

    name: str
    plays: Callable[[], Iterable[Sequence[Move]]] = list
    once: bool = False  # as in a Scenario: played in only one BASIC, unless the verification is thorough
    essential: int = 0  # as in a Scenario
    trial: Callable[[Session], Tally] | None = None
    sampled: bool = False  # for a cartridge


def checks(referee: Referee[Any], effort: Effort) -> list[Check]:
    """The checks, which depend on the seed and never on how many cores share them."""
    if effort.plan is not None:
        referee.adopt(effort.plan)
    seed = effort.seed
    turns = referee.thorough_turns * effort.thorough if effort.turns is None else effort.turns
    examples = 50 if effort.thorough else 5 if effort.cartridge else 20
    found = [Check("whole games", partial(_first_games, referee, seed))]
    found += [
        Check("every key in every state", partial(every_key, referee, way, f"{seed} {state}"))
        for state, way in referee.input_states().items()
    ]
    found += [Check(*scenario, sampled=True) for scenario in referee.scenarios(effort.thorough)]
    found += [
        Check("stateful search", partial(_search, referee, examples, f"{seed} search {part}"))
        for part in range(10 if effort.thorough else 1)
    ]
    found += [
        Check(
            "whole games",
            partial(_more_games, referee, f"{seed} games {done}", min(_TURNS_A_CHECK, turns - done)),
        )
        for done in range(0, turns, _TURNS_A_CHECK)
    ]
    found.append(Check("the same game again", once=True, trial=partial(check_memory, seed=f"{seed} memory")))
    found.append(Check("the real RND", trial=partial(check_fair_dice, seed=f"{seed} dice")))
    found.append(Check("the real RND", trial=partial(check_games_differ, seed=f"{seed} starts")))
    return _for_a_cartridge(referee, found, effort) if effort.cartridge else found


def _for_a_cartridge(referee: Referee[Any], found: Sequence[Check], effort: Effort) -> list[Check]:
    """Long checks are sampled, and some moves are also watched with their animations."""

    def plays(check: Check) -> Iterable[Sequence[Move]]:
        if check is found[0]:
            before_the_title = ([Move(RESTART, touch=touch)] for touch in ANIMATED_TOUCHES)
            return with_animations(referee, [*check.plays(), *before_the_title], set())
        chosen = check.plays()
        if check.sampled and not effort.thorough:
            chosen = sample(
                list(islice(chosen, _PLAYS_OF_THE_LONGEST if check.once else None)), effort.sample, check.essential
            )
        return with_animations(referee, chosen, set(_watched_in_first_games(referee, effort.seed)))

    due = [check for check in found if not effort.sample or (check.sampled and not check.once)]
    return [check if check.trial else check._replace(plays=partial(plays, check)) for check in due]


@lru_cache(maxsize=1)
def _watched_in_first_games(referee: Referee[Any], seed: int) -> set[Hashable]:
    """The common animations, which other checks need not watch again."""
    watched: set[Hashable] = set()
    list(with_animations(referee, _first_games(referee, seed), watched))
    return watched


def _first_games(referee: Referee[Any], seed: int) -> list[list[Move]]:
    return [whole_games(referee, f"{seed} games", games=4)]


def _more_games(referee: Referee[Any], seed: str, turns: int) -> list[list[Move]]:
    return [whole_games(referee, seed, turns=turns)]


def _search(referee: Referee[Any], examples: int, seed: str) -> list[list[Move]]:
    from tigen.verify.checks.search import search  # Hypothesis is slow to import, and most workers never need it

    return search(referee, examples, seed)


def every_key(referee: Referee[Any], way: Sequence[Move], seed: str) -> Iterator[list[Move]]:
    """After `way`, every key. For each different outcome, one key is also held, and one followed by hasty keys.

    A legal move comes next, to show up a key that did harm unseen. Keys that mean nothing share one. One legal move
    is made after a long wait.
    """
    state = referee.new_game()
    for move in way:
        play(state, move)

    def followed_up(keys: str) -> list[Move]:
        game, random = state.copy(), Random(seed)
        moves = improvise(game, keys, random)
        return moves + improvise(game, referee.random_keys(game, random), random)

    keys_by_outcome: dict[object, str] = defaultdict(str)
    for key in keys_of(referee):
        game = state.copy()
        improvise(game, key, Random(seed))
        keys_by_outcome[referee.view(game)[:2], tuple(game.events)] += key
    ignored = keys_by_outcome.pop((referee.view(state)[:2], ()), "")
    for start in range(0, len(ignored), _IGNORED_KEYS_A_PLAY):
        yield [*way, *followed_up(ignored[start : start + _IGNORED_KEYS_A_PLAY])]
    first, *rest = followed_up(referee.random_keys(state.copy(), Random(seed)))
    yield [*way, first._replace(touch=Touch.LATE), *rest]
    for keys in keys_by_outcome.values():
        first, *rest = followed_up(keys[0])
        yield from ([*way, first._replace(touch=touch), *rest] for touch in BRISK_TOUCHES)
        yield from ([*way, first._replace(key=key)] for key in keys[1:])


def whole_games(referee: Referee[Any], seed: str, *, games: int = 0, turns: int = 0) -> list[Move]:
    """Games in a row until there have been so many, and so many turns, with players of several kinds."""
    random = Random(seed)
    game: Game = referee.new_game()
    tactics = list(referee.tactics().values())
    moves: list[Move] = []
    played = 0
    while played < games or turns > 0:
        player = (referee.random_keys, referee.random_keys, referee.greedy_keys, referee.random_keys)[played % 4]
        cheats = tactics if played % 4 == 3 else []
        for move in _one_game(game, player, cheats, random):
            moves.append(_vary(move, random))
            turns -= game.events.count(TURN)
        played += 1
    return moves


def _one_game(
    game: Game,
    player: Callable[[Any, Random], str],
    tactics: Sequence[Callable[[Any, Random], Sequence[Move]]],
    random: Random,
) -> Iterator[Move]:
    over, keys = False, 0
    while not over and keys < _LONGEST_GAME:
        steered = random.choice(tactics)(game.copy(), random) if tactics and random.random() < 0.1 else ()
        for move in steered or improvise(game.copy(), player(game, random), random):
            play(game, move)
            over |= GAME_OVER in game.events
            keys += 1
            yield move


def _vary(move: Move, random: Random) -> Move:
    """Now and then, the same key as another hand would press it."""
    chance = random.random()
    if chance < 0.05:
        return move._replace(key=move.key.lower())
    if chance < 0.15:
        return move._replace(touch=Touch.HELD if chance < 0.08 else Touch.HASTY)
    return move
