"""The rules of a score card game, written plainly. The verifier holds the program to these."""

from __future__ import annotations

from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple, Self

from tigen.families.judging import matches, points
from tigen.families.scorecard.rows import Bonus, Box, Joker, Row, Subtotal, Total
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.schema.hands import SumOfFace
from tigen.schema.play import GAME_OVER, TURN, Roll, pressed

Dice = tuple[int, ...]

DICE, FACES = 5, (1, 2, 3, 4, 5, 6)
OPTION_DIGITS = 2
SPOILT = "?"  # stands in the typed option for a key that can be no part of one

THROW = "throw"
PREVIEW = "preview"
REFUSAL = "refusal"
BONUS = "bonus"
JOKER = "joker"
JOKER_BONUS = "joker bonus"
TIE = "tie"
ANOTHER_GAME = "another game"


@cache
def score(dice: Dice, box: Box) -> int:
    """What the dice are worth in a box, jokers apart."""
    return points(box, dice) if matches(box.pattern, dice) else 0


class CardRules:
    """What the spec's rows mean. The program's tables read them with another class, so that a mistake in one shows."""

    def __init__(self, rows: tuple[Row, ...]) -> None:
        self.boxes: list[Box] = []
        self.upper_count = 0  # the boxes above the first Subtotal or Bonus
        self.bonus: Bonus | None = None
        self.joker: Joker | None = None
        for row in rows:
            if isinstance(row, Subtotal | Bonus) and not self.upper_count:
                self.upper_count = len(self.boxes)
            match row:
                case Box():
                    self.boxes.append(row)
                case Bonus():
                    self.bonus = row
                case Joker():
                    self.joker = row
                case Total():
                    self.total = row

    @cached_property
    def joker_box(self) -> int:
        assert self.joker
        return next(at for at, box in enumerate(self.boxes) if box.name.casefold() == self.joker.box.casefold())


class Column(NamedTuple):
    """One player's part of the card. A box is None until it is filled."""

    boxes: tuple[int | None, ...]
    jokers: int = 0
    subtotal: int = 0
    bonus: int = 0
    total: int = 0


class Phase(Enum):
    TITLE = "the title screen"
    HELP = "the instructions"
    THROWING = "throwing"
    CHOOSING = "choosing"
    OVER = "game over"


class Game:
    """Every attribute is immutable, so that a shallow copy is a whole one."""

    def __init__(self, spec: ScoreCardGame) -> None:
        self.spec, self.card = spec, CardRules(spec.rows)
        self.phase = Phase.TITLE
        self.events: tuple[str, ...] = ()
        self.columns: tuple[Column, ...] = ()
        self.player = 0
        self.throw = 0
        self.dice: Dice = (1,) * DICE
        self.picked: frozenset[int] = frozenset()
        self.entry = ""
        self.stray = False  # keys have been typed for a throw, and none is a die's
        self.best = 0  # of a lone player
        self.new_best = False

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    @property
    def scores(self) -> list[int]:
        return [column.total for column in self.columns]

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(player for player, total in enumerate(self.scores) if total == max(self.scores))

    @property
    def is_joker(self) -> bool:
        filled = self.card.joker and self.columns[self.player].boxes[self.card.joker_box] is not None
        return bool(filled) and len(set(self.dice)) == 1

    def allowed(self) -> list[int]:
        """The boxes that the dice may go in."""
        open_boxes = [box for box, filled in enumerate(self.columns[self.player].boxes) if filled is None]
        if not self.is_joker:
            return open_boxes
        upper = range(self.card.upper_count)
        own = [box for box in upper if self.card.boxes[box].points == SumOfFace(self.dice[0])][:1]
        return [box for box in own if box in open_boxes] or [b for b in open_boxes if b not in upper] or open_boxes

    def worth(self, box: int) -> int:
        """What the dice would score in a box."""
        rule = self.card.boxes[box]
        if self.is_joker and box >= self.card.upper_count and isinstance(rule.points, int):
            return rule.points
        return score(tuple(sorted(self.dice)), rule)

    def press(self, key: str, roll: Roll) -> None:
        keys = self.spec.keys
        self.events = ()
        if self.phase is Phase.TITLE:
            self._press_at_title(key, roll)
        elif self.phase is Phase.HELP:
            self.phase = Phase.TITLE
        elif self.phase is Phase.OVER:
            if key == pressed(keys.again):
                self.phase, self.events = Phase.TITLE, (ANOTHER_GAME,)
        elif key == pressed(keys.preview):
            self.events = (PREVIEW,)
        elif key == pressed(keys.erase):
            self.picked, self.entry, self.stray = frozenset(), "", False
        elif self.phase is Phase.THROWING:
            self._press_while_throwing(key, roll)
        else:
            self._press_while_choosing(key, roll)

    def _press_at_title(self, key: str, roll: Roll) -> None:
        if key == pressed(self.spec.keys.help):
            self.phase = Phase.HELP
        elif key.isdigit() and 1 <= int(key) <= len(self.spec.players):
            self.columns = (Column((None,) * len(self.card.boxes)),) * int(key)
            self._begin_turn(0, roll)

    def _press_while_throwing(self, key: str, roll: Roll) -> None:
        if key != pressed(self.spec.keys.enter):
            self.picked |= {die for die, letter in enumerate(self.spec.keys.dice) if letter.upper() == key}
            self.stray = self.spec.refuse_strays and not self.picked
            return
        stray, self.stray = self.stray, False
        if self.picked:
            self._throw(roll)
        elif stray:
            self.events = (REFUSAL,)
        else:
            self.phase = Phase.CHOOSING

    def _press_while_choosing(self, key: str, roll: Roll) -> None:
        if key != pressed(self.spec.keys.enter):
            fits = key.isdigit() and len(self.entry) < OPTION_DIGITS
            self.entry = self.entry[:OPTION_DIGITS] + (key if fits else SPOILT)
            return
        entry, self.entry = self.entry, ""
        if entry.isdigit() and int(entry) - 1 in self.allowed():
            self._fill(int(entry) - 1)
            self._end_turn(roll)
        else:
            self.events = (REFUSAL,)

    def _begin_turn(self, player: int, roll: Roll) -> None:
        self.player, self.throw, self.picked = player, 0, frozenset(range(DICE))
        self._throw(roll)

    def _throw(self, roll: Roll) -> None:
        thrown = dict(zip(sorted(self.picked), roll(len(self.picked)), strict=True))
        self.dice = tuple(thrown.get(die, face) for die, face in enumerate(self.dice))
        self.throw += 1
        self.picked = frozenset()
        self.phase = Phase.THROWING if self.throw < self.spec.throws else Phase.CHOOSING
        self.events += (THROW,)

    def _fill(self, box: int) -> None:
        card, before = self.card, self.columns[self.player]
        jokers = before.jokers
        if card.joker and self.is_joker:
            self.events += (JOKER,)
            if before.boxes[card.joker_box]:
                jokers += card.joker.points
                self.events += (JOKER_BONUS,)
        boxes = (*before.boxes[:box], self.worth(box), *before.boxes[box + 1 :])
        upper = sum(filled or 0 for filled in boxes[: card.upper_count])
        lower = sum(filled or 0 for filled in boxes[card.upper_count :])
        bonus = card.bonus.points if card.bonus and upper >= card.bonus.threshold else 0
        if bonus and not before.bonus:
            self.events += (BONUS,)
        after = Column(boxes, jokers, upper, bonus, upper * card.total.upper_times + bonus + lower + jokers)
        self.columns = (*self.columns[: self.player], after, *self.columns[self.player + 1 :])

    def _end_turn(self, roll: Roll) -> None:
        self.events += (TURN,)
        if None in self.columns[-1].boxes:
            self._begin_turn((self.player + 1) % len(self.columns), roll)
            return
        self.phase = Phase.OVER
        self.new_best = len(self.columns) == 1 and self.scores[0] > self.best
        if self.new_best:
            self.best = self.scores[0]
        self.events += (GAME_OVER, TIE) if len(self.winners) > 1 else (GAME_OVER,)
