"""The players of a conveyor game. Each gives the keys of one whole move, in any state of the game."""

from __future__ import annotations

import re
from random import Random

from tigen.families.conveyor.reference import EMPTY, Game, State

# The greedy player's judgement: what a new box and a point of heat are worth in points, and when the end is near.
_WORTH_OF_A_BOX, _WORTH_OF_HEAT, _NEAR_THE_END = 20, 3, 8

# It weighs sixteen boards a move, which a search of bytes does far sooner than the reference model's scan.
_FULL_GROUP = re.compile(rb"[^\0]{5}")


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
    """A shot at any column, a skip, a shift either way, or Chance anywhere while there is one."""
    if game.state is not State.TURN:
        return keys_to_a_turn(game)
    moves = [*game.spec.column_keys, game.keys["skip"], shift_keys(game, "left"), shift_keys(game, "right")]
    if game.chances:
        moves.append(chance_keys(game, random.randrange(len(game.cells()))))
    return random.choice(moves)


def tidy_keys(game: Game, random: Random) -> str:
    """Shoot at an empty cell, or at any if there is none."""
    keys = game.spec.column_keys
    empty = [key for key, face in zip(keys, game.top, strict=True) if face == EMPTY]
    return keys_to_a_turn(game) or random.choice(empty or keys)


def greedy_keys(game: Game, random: Random) -> str:
    """The shot, shift or skip that gains most at once. Chance is taken when all of them would lose."""
    if game.state is not State.TURN:
        return keys_to_a_turn(game)
    top, die, costs = game.top, game.basket, game.spec.meter
    gains = {
        key: _gain(game, [*top[:column], die, *top[column + 1 :]], top[column] * costs.replace)
        for column, key in enumerate(game.spec.column_keys)
    }
    gains[game.keys["skip"]] = _gain(game, top, die * costs.skip)
    gains[shift_keys(game, "left")] = _gain(game, top[1:] + top[:1], die * costs.shift)
    gains[shift_keys(game, "right")] = _gain(game, top[-1:] + top[:-1], die * costs.shift)
    best = max(gains.values())
    if game.chances and (best < 0 or game.meter + _NEAR_THE_END > costs.limit):
        cells, reach = game.cells(), game.spec.chance_cells
        return chance_keys(game, max(range(len(cells)), key=lambda dot: sum(cells[dot : dot + reach])))
    return random.choice([keys for keys, gain in gains.items() if gain == best])


def _gain(game: Game, top: list[int], heat: int) -> int:
    """What a top row would be worth over the belt as it is, less the heat that it takes to get it."""
    cells = bytearray(2 * len(top))
    cells[::2], cells[1::2] = top[::-1], game.belt[::-1]
    gain, first = -_WORTH_OF_HEAT * heat, 0
    while group := _FULL_GROUP.search(cells, first):
        first = group.start() + 1
        if found := game.judge(tuple(sorted(group[0]))):
            hand, points = found
            gain += points + _WORTH_OF_A_BOX * (hand.name not in game.boxes)
            first = group.end()
    return gain
