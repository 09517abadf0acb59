"""The spec of a score card game: five dice, some throws, and a card with a column for each player."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar

from tigen.basic.dialect import Dialect
from tigen.families.scorecard.rows import Bonus, Box, Card, Joker, Row, Subtotal, Total
from tigen.families.scorecard.screens import Screens
from tigen.schema.art import Colour
from tigen.schema.hands import DICE
from tigen.schema.keys import Key, check_keys
from tigen.schema.record import Record
from tigen.schema.scene import DiceStyle, Page, Sign
from tigen.schema.screen import At, Words
from tigen.schema.sound import Tune
from tigen.schema.spec import Spec
from tigen.schema.validation import Between

__all__ = [
    "Bonus",
    "Box",
    "Joker",
    "Keys",
    "Layout",
    "Player",
    "ScoreCardGame",
    "Subtotal",
    "Total",
    "Tunes",
    "Wording",
]


@dataclass(frozen=True)
class Player(Record):
    """``name`` is shown during the player's turn and for a win, and ``heading`` above their column."""

    name: Annotated[Words, Between(1, 28)]
    heading: Words


@dataclass(frozen=True, kw_only=True)
class Keys(Record):
    """The digits choose players and options, and are not set here."""

    help: Key
    dice: Annotated[tuple[Annotated[Key, Between(1, 1)], ...], Between(DICE, DICE)]
    enter: Key
    erase: Key
    preview: Key
    again: Key

    def check(self) -> None:
        digits = [("the numbers of players and options", digit) for digit in "0123456789"]
        editing = [("enter", self.enter), ("erase", self.erase), ("preview", self.preview)]
        check_keys("on the title screen", [*digits, ("help", self.help)])
        check_keys("while throwing", [*((f"dice[{n}]", key) for n, key in enumerate(self.dice)), *editing])
        check_keys("while choosing", [*digits, *editing])


@dataclass(frozen=True, kw_only=True)
class Wording(Record):
    """The game adds keys and numbers to these words, so they stay true when a rule changes."""

    how_many: Words
    help: Words
    throw: Words
    preview: Words
    throw_again: Words
    choose: Words
    refused: Words
    winner: Words
    again: Words


@dataclass(frozen=True, kw_only=True)
class Layout(Record):
    # The title screen.
    title_row: int
    title_dice: At
    how_many_row: int
    help_row: int
    # The card.
    headings_row: int
    card: At
    label_width: Annotated[int, Between(4, 26)]
    stride: Annotated[int, Between(2, 24)]
    # A turn.
    dice: At
    dice_stride: Annotated[int, Between(1, 6)]
    player: At
    throw: At
    preview: At
    throw_again: At
    choose: At
    # The end.
    winner: At
    again_row: int


@dataclass(frozen=True, kw_only=True)
class Tunes(Record):
    title: Tune
    throw: Tune
    score: Tune
    bonus: Tune
    refused: Tune
    winner: Tune


@dataclass(frozen=True, kw_only=True)
class ScoreCardGame(Spec):
    family: ClassVar[str] = "scorecard"

    rows: tuple[Row, ...]
    throws: Annotated[int, Between(1, 9)]
    players: Annotated[tuple[Player, ...], Between(1, 9)]
    keys: Keys
    words: Wording
    layout: Layout
    title_page: Page
    help_page: Page
    card_page: Page
    screen_colour: Colour
    text_colour: Colour
    dice: DiceStyle
    pointer: Sign
    divider: Sign | None
    tunes: Tunes

    def check(self) -> None:
        Card(self.rows).check()
        for dialect in Dialect:
            Screens(self, dialect).check()
