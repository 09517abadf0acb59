"""The spec of a score card game: five dice, some throws, and a card with a column for each player."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar

from tigen.families.scorecard.rows import Bonus, Box, Card, Joker, Row, Subtotal, Total
from tigen.schema.hands import DICE
from tigen.schema.keys import Key, check_keys
from tigen.schema.multiplayer import DIGIT_KEYS, CommonKeys, CommonLayout, CommonWording, MultiplayerSpec
from tigen.schema.record import Record
from tigen.schema.scene import Page, Sign
from tigen.schema.screen import At, Placeholders, Words
from tigen.schema.sound import Tune
from tigen.schema.validation import Between

__all__ = [
    "Best",
    "Bonus",
    "Box",
    "Instructions",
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
class Keys(CommonKeys):
    """The digits choose players and options, and are not set here."""

    dice: Annotated[tuple[Annotated[Key, Between(1, 1)], ...], Between(DICE, DICE)]
    enter: Key
    erase: Key
    preview: Key

    def check(self) -> None:
        super().check()
        editing = [("enter", self.enter), ("erase", self.erase), ("preview", self.preview)]
        check_keys("while throwing", [*((f"dice[{n}]", key) for n, key in enumerate(self.dice)), *editing])
        check_keys("while choosing", [*DIGIT_KEYS, *editing])


@dataclass(frozen=True, kw_only=True)
class Wording(CommonWording):
    throw: Words
    preview: Words
    throw_again: Words
    choose: Words
    refused: Words
    winner: Words


@dataclass(frozen=True, kw_only=True)
class Layout(CommonLayout):
    title_dice: At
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


@dataclass(frozen=True, kw_only=True)
class Tunes(Record):
    title: Tune
    throw: Tune
    score: Tune
    bonus: Tune
    refused: Tune
    winner: Tune


@dataclass(frozen=True, kw_only=True)
class Instructions(Page):
    """A page that also has a table of what each row of the card scores, from ``table_row`` down."""

    table_row: int | None = None


@dataclass(frozen=True)
class Best(Record):
    """The words for a lone player's best total, and for beating it."""

    label: Words
    beaten: Words


@dataclass(frozen=True, kw_only=True)
class ScoreCardGame(MultiplayerSpec):
    family: ClassVar[str] = "scorecard"
    extras: ClassVar[tuple[str, ...]] = ("help_page.table_row", "mark", "best", "title_page.banner")

    rows: tuple[Row, ...]
    throws: Annotated[int, Between(1, 9)]
    players: Annotated[tuple[Player, ...], Between(1, 9)]
    keys: Keys
    words: Wording
    layout: Layout
    card_page: Page
    pointer: Sign
    divider: Sign | None
    tunes: Tunes
    refuse_strays: bool = False
    one_prompt: bool = False
    mark: Sign | None = None
    best: Best | None = None

    def placeholders(self) -> Placeholders:
        card = Card(self.rows)
        return {
            **super().placeholders(),
            "throws": self.throws,
            "rethrows": self.throws - 1 or None,
            "bonus": card.bonus.points if card.bonus else None,
            "threshold": card.bonus.threshold if card.bonus else None,
            "joker": card.joker.points if card.joker else None,
            "joker_box": card.boxes[card.joker_box].label if card.joker else None,
        }

    def check(self) -> None:
        Card(self.rows).check()
