"""Two players of a conveyor game. Each gives the keys of one whole move, in any state of the game."""

from __future__ import annotations

from random import Random

from tigen.families.contract import Move, play
from tigen.families.conveyor.reference import EMPTY, Game, State


def keys_to_a_turn(game: Game) -> str:
    """The key that leads from any other state to the choice of an action."""
    keys = game.keys
    any_key = "1" if keys["instructions"] == " " else " "
    return {
        State.TITLE: any_key,
        State.INSTRUCTIONS: any_key,
        State.TURN: "",
        State.SHIFT: keys["shift"],
        State.CHANCE: keys["chance"],
        State.OVER: keys["again"],
    }[game.state]


def shift_keys(game: Game, direction: str) -> str:
    return game.keys["shift"] + game.keys[direction]


def chance_keys(game: Game, dot: int) -> str:
    return game.keys["chance"] + game.keys["left"] * dot + game.keys["take"]


def random_keys(game: Game, random: Random) -> str:
    """Shoot at an empty cell, or at any if there is none."""
    if game.state is not State.TURN:
        return keys_to_a_turn(game)
    keys = game.spec.column_keys
    return random.choice([key for key, face in zip(keys, game.top, strict=True) if face == EMPTY] or keys)


def greedy_keys(game: Game, random: Random) -> str:
    """The shot, shift or skip that gains most at once. Chance is taken in place of one that would only add heat."""
    if game.state is not State.TURN:
        return keys_to_a_turn(game)
    moves = [*game.spec.column_keys, game.keys["skip"], shift_keys(game, "left"), shift_keys(game, "right")]
    gains = {keys: _gain(game, keys) for keys in moves}
    if game.chances and max(gains.values()) <= _gain(game, game.keys["skip"]) <= 0:
        cells, reach = game.cells(), game.spec.chance_cells
        return chance_keys(game, max(range(len(cells)), key=lambda dot: sum(cells[dot : dot + reach])))
    best = max(gains.values())
    return random.choice([keys for keys, gain in gains.items() if gain == best])


def _gain(game: Game, keys: str) -> int:
    """Points, less heat, with a bonus for each new box. The dice still to come make no difference to it."""
    after = game.copy()
    for key in keys:
        play(after, Move(key))
    boxes = len(game.spec.hands) * after.events.count("shift change") + len(after.boxes) - len(game.boxes)
    return after.score - game.score + 20 * boxes - 3 * (after.meter - game.meter)
