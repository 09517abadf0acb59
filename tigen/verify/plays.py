"""The plays that every family gets: all keys in all states, and whole games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from tigen.families.contract import GAME_OVER, TURN, Game, Move, Referee, Touch, improvise, play
from tigen.schema.play import FIRE, RESTART, RESTART_WITHOUT_DISK, STICK_DOWN, STICK_LEFT, STICK_RIGHT, STICK_UP

# CLEAR (2) breaks any program and QUIT (5) resets the console. The keyboard's upper-case mode lacks ` { | } ~.
KEYS = "".join(map(chr, (1, 3, 4, *range(6, 16), *range(32, 96), *range(97, 123))))
# What CALL JOYST gives across and up, and whether the button is down.
JOYSTICK = {
    STICK_UP: (0, 4, False),
    STICK_DOWN: (0, -4, False),
    STICK_LEFT: (-4, 0, False),
    STICK_RIGHT: (4, 0, False),
    FIRE: (0, 0, True),
}
CENTRED = (0, 0, False)
RESTARTS = RESTART + RESTART_WITHOUT_DISK

_IGNORED_KEYS_A_PLAY = 8
_LONGEST_GAME = 5000  # keys, in case a spec makes a game that a player need never finish


def keys_of(referee: Referee[Any]) -> str:
    """All that a player of this game may press."""
    return KEYS + "".join(JOYSTICK) * referee.joystick


def after(referee: Referee[Any], moves: Sequence[Move]) -> Game:
    """The reference model after some moves from the title screen."""
    game: Game = referee.new_game()
    for move in moves:
        play(game, move)
    return game


def every_key(referee: Referee[Any], way: Sequence[Move], seed: str) -> Iterator[list[Move]]:
    """After `way`, every key. For each different outcome, one key is also held, and one followed by hasty keys.

    A legal move comes next, to show up a key that did harm unseen. Keys that mean nothing share one.
    """
    state = after(referee, way)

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
    for keys in keys_by_outcome.values():
        first, *rest = followed_up(keys[0])
        yield from ([*way, first._replace(touch=touch), *rest] for touch in Touch)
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
