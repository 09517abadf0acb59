"""The rules of a conveyor game, written as plainly as they can be."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from tigen.families.conveyor.schema import ConveyorSpec
from tigen.families.judging import matches, points
from tigen.schema.hands import Hand
from tigen.schema.play import GAME_OVER, TURN, Roll, pressed

EMPTY = 0
DICE = 5  # in a group


class State(StrEnum):
    """What the game is waiting for."""

    TITLE = "title"
    INSTRUCTIONS = "instructions"
    TURN = "turn"
    SHIFT = "shift"
    CHANCE = "chance"
    OVER = "game over"


def judge(rules: Sequence[Hand], dice: Sequence[int]) -> tuple[Hand, int] | None:
    """The hand that five dice are, with its points."""
    return next(((hand, points(hand, dice)) for hand in rules if matches(hand.pattern, dice)), None)


class Game:
    """Everything from the title screen on. `top` and `belt` hold the faces from the left, with EMPTY for a gap.

    The cells are numbered in scan order: 0 is the last top cell, 1 the belt below it, 2 the top cell to its left.
    """

    def __init__(self, spec: ConveyorSpec) -> None:
        self.spec = spec
        self.judge = functools.cache(functools.partial(judge, spec.hands))
        self.keys = {name: pressed(key) for name, key in vars(spec.keys).items()}
        self.column_keys = "".join(chr(ord(self.keys["first_column"]) + column) for column in range(spec.columns))
        self.top_score = 10**spec.score_digits - 1
        self.state = State.TITLE
        self.best = 0
        self._forget_last_key()
        self._clear_table()

    def _forget_last_key(self) -> None:
        self.events: list[str] = []
        self.steps_taken = 0
        # The first cell of each full group that the scan has tried, and the hands that it has scored.
        self.groups_tried: list[int] = []
        self.hands_scored: list[Hand] = []
        # Each hand that differs from the one before it, and each Shift Change, which is None.
        self.announced: list[Hand | None] = []

    def _clear_table(self) -> None:
        self.top = [EMPTY] * self.spec.columns
        self.belt = [EMPTY] * self.spec.columns
        self.basket = self.discarded = EMPTY
        self.score = self.last_points = self.turns = self.dot = 0
        self.double_time = self.new_best = False
        self._new_round()

    def _new_round(self) -> None:
        self.meter = self.spec.meter.start
        self.chances = self.spec.chances
        self.boxes: frozenset[str] = frozenset()
        self.last_hand: Hand | None = None

    @property
    def scores(self) -> Sequence[int]:
        return (self.score,)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), top=self.top.copy(), belt=self.belt.copy())
        return twin

    def cells(self) -> list[int]:
        """The board in scan order."""
        return [face for column in zip(reversed(self.top), reversed(self.belt), strict=True) for face in column]

    def press(self, key: str, roll: Roll) -> None:
        self._forget_last_key()
        if self.state is State.TURN:
            self._choose_action(key, roll)
        elif self.state is State.SHIFT:
            self._choose_direction(key, roll)
        elif self.state is State.CHANCE:
            self._move_dot(key, roll)
        elif self.state is State.TITLE and key == self.keys["instructions"]:
            self.state = State.INSTRUCTIONS
        elif self.state is not State.OVER or key == self.keys["again"]:
            self._start_game(roll)

    def _start_game(self, roll: Roll) -> None:
        if self.state is State.OVER:
            self.events.append("another game")
        self._clear_table()
        for _ in range(self.spec.starting_dice):
            self._step_belt(*roll(1))
        self._start_turn(roll)

    def _start_turn(self, roll: Roll) -> None:
        steps = self.spec.double_time_steps if self.double_time else self.spec.steps
        *for_belt, for_basket = roll(steps + 1)
        self.turns += 1
        self.steps_taken = steps
        for die in for_belt:
            self._step_belt(die)
        self._heat(self.spec.meter.per_turn)
        if self.overheated:
            self._end_game()
        else:
            self.basket = for_basket
            self.state = State.TURN

    def _step_belt(self, new_die: int) -> None:
        if (fallen := self.belt.pop()) != EMPTY:
            self.discarded = fallen
            self._heat(fallen * self.spec.meter.discard)
        self.belt.insert(0, new_die)

    def _heat(self, amount: int) -> None:
        self.meter += amount
        if self.meter > self.spec.meter.double_time_above and not self.double_time:
            self.double_time = True
            self.events.append("double time")

    @property
    def overheated(self) -> bool:
        return self.meter > self.spec.meter.limit

    def _choose_action(self, key: str, roll: Roll) -> None:
        if key in self.column_keys:
            column = self.column_keys.index(key)
            self._heat(self.top[column] * self.spec.meter.replace)
            self.top[column] = self.basket
            self._finish_turn(roll)
        elif key == self.keys["skip"]:
            self._heat(self.basket * self.spec.meter.skip)
            self._finish_turn(roll)
        elif key == self.keys["shift"]:
            self.state = State.SHIFT
        elif key == self.keys["chance"] and self.chances:
            self.state = State.CHANCE
            self.dot = 0

    def _choose_direction(self, key: str, roll: Roll) -> None:
        if key == self.keys["shift"]:
            self.state = State.TURN
        elif key in (self.keys["left"], self.keys["right"]):
            cut = 1 if key == self.keys["left"] else -1
            self.top = self.top[cut:] + self.top[:cut]
            self.events.append("shift")
            self._heat(self.basket * self.spec.meter.shift)
            self._finish_turn(roll)

    def _move_dot(self, key: str, roll: Roll) -> None:
        if key == self.keys["chance"]:
            self.state = State.TURN
        elif key == self.keys["left"]:
            self.dot = min(self.dot + 1, 2 * self.spec.columns - 1)
        elif key == self.keys["right"]:
            self.dot = max(self.dot - 1, 0)
        elif key == self.keys["take"]:
            self.chances -= 1
            self.events.append("chance")
            self._add_points(sum(self.cells()[self.dot : self.dot + self.spec.chance_cells]))
            self._remove(self.dot, self.spec.chance_cells)
            self._heat(self.basket * self.spec.meter.chance)
            self._finish_turn(roll)

    def _finish_turn(self, roll: Roll) -> None:
        self.basket = EMPTY
        self.events.append(TURN)
        self._scan()
        if self.overheated:
            self._end_game()
        else:
            self._start_turn(roll)

    def _scan(self) -> None:
        cells = self.cells()
        for first in range(len(cells) - DICE + 1):
            group = cells[first : first + DICE]
            if EMPTY in group:
                continue
            self.groups_tried.append(first)
            if found := self.judge(tuple(sorted(group))):
                self._remove(first, DICE)
                self._score_hand(*found)
                cells = self.cells()

    def _remove(self, first: int, count: int) -> None:
        for cell in range(first, min(first + count, 2 * self.spec.columns)):
            row = self.belt if cell % 2 else self.top
            row[-1 - cell // 2] = EMPTY

    def _score_hand(self, hand: Hand, worth: int) -> None:
        self.events.append("hand")
        if len(self.hands_scored) == 1:
            self.events.append("several hands in one scan")
        if self.announced[-1:] == [None]:
            self.events.append("shift change in mid-scan")
        self.hands_scored.append(hand)
        if hand is not self.last_hand:
            self.announced.append(hand)
        self.last_hand = hand
        self._add_points(worth)
        self.boxes |= {hand.name}
        if len(self.boxes) == len(self.spec.hands):
            self.events += ["shift change", "rescue"] if self.overheated else ["shift change"]
            self.announced.append(None)
            self._new_round()

    def _add_points(self, worth: int) -> None:
        self.score += worth
        self.last_points = worth
        if self.score > self.top_score:
            self.score = self.top_score
            self.events.append("top score")

    def _end_game(self) -> None:
        self.new_best = self.score > self.best
        self.best = max(self.best, self.score)
        self.state = State.OVER
        self.events.append(GAME_OVER)
