"""Plans play on the reference model: the keys and dice that bring about a given board."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Self

from tigen.families.contract import Move, improvise, play, typed
from tigen.families.conveyor.players import chance_keys, keys_to_a_turn, tidy_keys
from tigen.families.conveyor.reference import Game, State, judge
from tigen.schema.hands import DICE, FACES, Hand

ROLLS = tuple(itertools.combinations_with_replacement(FACES, DICE))
CHEAPEST = min(FACES)


@functools.lru_cache(maxsize=8)
def rolls_of(hands: tuple[Hand, ...]) -> dict[Hand | None, list[tuple[int, ...]]]:
    """The rolls of each hand, from the fewest points to the most, and under None those that are no hand."""
    found: dict[Hand | None, list[tuple[int, ...]]] = {}
    judged = {roll: judge(hands, roll) or (None, 0) for roll in ROLLS}
    for roll in sorted(ROLLS, key=lambda roll: judged[roll][1]):
        found.setdefault(judged[roll][0], []).append(roll)
    return found


class Script:
    """Play, a turn at a time.

    A turn's dice are rolled by the last key of the turn before. So the keys of a turn are held back until the dice of
    the next are known. A plan that the spec does not allow still makes good play: it only misses its mark.
    """

    def __init__(self, game: Game) -> None:
        self._game = game.copy()
        self._moves: list[Move] = []
        self._held = keys_to_a_turn(game) or game.keys["skip"]
        self._quiet_dice = 0
        self.spec = game.spec
        self.keys = game.keys

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _game=self._game.copy(), _moves=self._moves.copy())
        return twin

    @property
    def moves(self) -> list[Move]:
        return [*self._moves, *typed(self._held)]

    def peek(self) -> Game:
        """The game once the keys that are held back have been pressed, with the cheapest dice."""
        game = self._game.copy()
        for move in typed(self._held):
            play(game, move)
        return game

    def _steps(self) -> int:
        """How often the belt will step in the next turn."""
        return self.peek().steps_taken or self.spec.steps

    def turn(self, keys: str, basket: int = CHEAPEST, belt: Sequence[int] = (), steps: int | None = None) -> Self:
        """The next turn. The last of the dice that come on to the belt are `belt`, and any before them are cheap."""
        dealt = self.spec.starting_dice if self._game.state in (State.TITLE, State.INSTRUCTIONS, State.OVER) else 0
        count = dealt + (steps or self._steps())
        for move in typed(self._held, [*[CHEAPEST] * count, *belt, basket][-count - 1 :]):
            play(self._game, move)
            self._moves.append(move)
        self._held = keys
        return self

    def skip(self, basket: int = CHEAPEST) -> Self:
        return self.turn(self.keys["skip"], basket)

    def arrange(self, top: Mapping[int, int], belt: Mapping[int, int]) -> Self:
        """Bring these faces into these columns, all by the same turn. The top ones are shot in the order given."""
        steps = self._steps()
        actions = [(self.spec.column_keys[column], face) for column, face in top.items()]
        turns = max(len(actions), max(belt) // steps + 1)
        actions[:0] = [(self.keys["skip"], CHEAPEST)] * (turns - len(actions))
        arriving = [belt.get(column, CHEAPEST) for column in reversed(range(turns * steps))]
        for index, (keys, basket) in enumerate(actions):
            self.turn(keys, basket, arriving[index * steps : (index + 1) * steps], steps)
        return self

    def clear_the_way(self, first: int) -> Self:
        """Before a group with three top dice, let Chance make a gap in the belt, or the one ahead of it is full too."""
        if first and first % 2 == 0:
            self.turn(chance_keys(self._game, 2 * self.spec.columns - 1))
        return self

    def group(self, first: int, dice: Sequence[int]) -> Self:
        """Fill the group that starts at a cell, and no other before it. The belt takes the first dice."""
        cells = [divmod(2 * self.spec.columns - 1 - cell, 2) for cell in range(first, first + DICE)]
        belt = [column for column, on_top in cells if not on_top]
        top = [column for column, on_top in cells if on_top]
        outside_in = [top[0], *top[:0:-1]]
        return self.arrange(dict(zip(outside_in, dice[len(belt) :], strict=True)), dict(zip(belt, dice, strict=False)))

    def hand(self, dice: Sequence[int]) -> Self:
        """Make a group in the quickest way, which is at the left end."""
        return self.arrange({0: dice[3], 1: dice[4]}, dict(enumerate(dice[:3])))

    def light_boxes(self, leave: int = 0) -> Self:
        """Score each hand whose box is dark, but for the last `leave` of them."""
        rolls, lit = rolls_of(self.spec.hands), self.peek().boxes
        dark = [hand for hand in self.spec.hands if hand.name not in lit and hand in rolls]
        for hand in dark[: max(len(dark) - leave, 0)]:
            self.hand(rolls[hand][-1])
        return self

    def heat_past(self, level: int, basket: int = max(FACES)) -> Self:
        """Skip until the meter is above a level, or the game is over."""
        while (game := self.peek()).meter <= level and game.state is not State.OVER:
            self.skip(basket)
        return self

    def fill_board(self, first_column: int = 0) -> Self:
        """A belt of 1, 2, 3, 1, 2, 3 under a row of 5, 6, 5, 6 makes none of the usual hands, wherever it stands."""
        for _ in range(3):
            self.quietly(self.keys["skip"])
        for column in range(first_column, self.spec.columns):
            self.quietly(self.spec.column_keys[column], 5 + column % 2)
        return self

    def quietly(self, keys: str, basket: int = CHEAPEST) -> Self:
        """A turn in which the belt goes on with 1, 2, 3, 1, 2, 3."""
        steps = self._steps()
        self._quiet_dice += steps
        belt = [1 + die % 3 for die in range(self._quiet_dice - steps, self._quiet_dice)]
        return self.turn(keys, basket, belt, steps)

    def seek(self, wanted: Callable[[Game], bool], random: Random, tries: int, turns: int = 12) -> list[Move]:
        """The script, and then random play that brings about something, if any of so many tries does."""
        start = self.peek()
        for _ in range(tries):
            game, moves = start.copy(), []
            for _ in range(turns):
                moves += improvise(game, random.choice([tidy_keys(game, random)] * 3 + [self.keys["skip"]]), random)
                if wanted(game):
                    return self.moves + moves
                if game.state is State.OVER:
                    break
        return self.moves
