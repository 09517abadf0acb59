"""The plays that every family gets: all keys in all states, and whole games."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from tigen.families.contract import GAME_OVER, TURN, Game, Move, Referee, Touch, improvise, play

# CLEAR (2) breaks any program and QUIT (5) resets the console. The keyboard's upper-case mode lacks ` { | } ~.
KEYS = "".join(map(chr, (1, 3, 4, *range(6, 16), *range(32, 96), *range(97, 123))))

_LONGEST_GAME = 5000  # keys, in case a spec makes a game that a player need never finish


def after(referee: Referee[Any], moves: Sequence[Move]) -> Game:
    """The reference model after some moves from the title screen."""
    game: Game = referee.new_game()
    for move in moves:
        play(game, move)
    return game


def every_key(referee: Referee[Any], way: Sequence[Move], seed: str) -> Iterator[list[Move]]:
    """After `way`, each key and then a legal move, which shows up a key that did harm unseen.

    A key that means something is also held down, and followed by hasty keys.
    """
    random = Random(seed)
    state = after(referee, way)
    unchanged = referee.view(state)[:2]
    for key in KEYS:
        game = state.copy()
        (move,) = improvise(game, key, random)
        means_something = bool(game.events) or referee.view(game)[:2] != unchanged
        rest = improvise(game, referee.random_keys(game, random), random)
        for touch in Touch if means_something and not key.islower() else (Touch.TAP,):
            yield [*way, move._replace(touch=touch), *rest]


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
            turns -= TURN in game.events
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
