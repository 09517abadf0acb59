"""The fields that the games for several players have in common: the title screen, the colours and the ending."""

from __future__ import annotations

from dataclasses import dataclass

from tigen.schema.art import Colour
from tigen.schema.keys import Key, check_keys, key_placeholders
from tigen.schema.record import Record
from tigen.schema.scene import DiceStyle, Page
from tigen.schema.screen import At, Placeholders, Words
from tigen.schema.spec import Spec

DIGIT_KEYS = [("the numbers that players type", digit) for digit in "0123456789"]


@dataclass(frozen=True, kw_only=True)
class CommonKeys(Record):
    help: Key
    again: Key

    def check(self) -> None:
        check_keys("on the title screen", [*DIGIT_KEYS, ("help", self.help)])


@dataclass(frozen=True, kw_only=True)
class CommonWording(Record):
    """The game adds keys, names and numbers to its words, so they stay true when a rule changes."""

    how_many: Words
    help: Words
    again: Words


@dataclass(frozen=True, kw_only=True)
class CommonLayout(Record):
    title_row: int
    how_many_row: int
    help_row: int
    winner: At
    again_row: int


@dataclass(frozen=True, kw_only=True)
class MultiplayerSpec(Spec):
    players: tuple[object, ...]
    keys: CommonKeys
    words: CommonWording
    layout: CommonLayout
    title_page: Page
    help_page: Page
    screen_colour: Colour
    text_colour: Colour
    dice: DiceStyle

    def placeholders(self) -> Placeholders:
        return {**super().placeholders(), **key_placeholders(self.keys)}
