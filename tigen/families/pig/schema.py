"""The spec of a press-your-luck game: roll one die as often as you dare, and race to a goal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

from tigen.basic.dialect import Dialect
from tigen.families.pig.screens import Screens
from tigen.schema.art import Colour
from tigen.schema.hands import FACES, Face
from tigen.schema.keys import Key, check_keys
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import DiceStyle, Page, Sign
from tigen.schema.screen import At, Words
from tigen.schema.sound import Tune
from tigen.schema.spec import Spec
from tigen.schema.validation import Between

Name: TypeAlias = Annotated[Words, Between(1, 28)]
Score: TypeAlias = Annotated[int, Between(1, 999)]

# Rolls, of more than a second each. A much longer wait looks like a program that hangs, to the verifier too.
_LONGEST_COMPUTER_TURN = 60


@dataclass(frozen=True, kw_only=True)
class Computer(Record):
    """The opponent of someone who plays alone."""

    name: Name
    holds_at: Score
    holds_to_win: bool


@dataclass(frozen=True, kw_only=True)
class Keys(Record):
    help: Key
    roll: Key
    hold: Key
    again: Key

    def check(self) -> None:
        digits = [("the number of players", digit) for digit in "0123456789"]
        check_keys("on the title screen", [*digits, ("help", self.help)])
        check_keys("during a turn", [("roll", self.roll), ("hold", self.hold)])


@dataclass(frozen=True, kw_only=True)
class Wording(Record):
    """The game adds keys, names and numbers to these words, so they stay true when a rule changes."""

    how_many: Words
    help: Words
    goal: Words
    turn_total: Words
    lost: Words
    roll: Words
    hold: Words
    wins: Words
    again: Words


@dataclass(frozen=True, kw_only=True)
class Layout(Record):
    # The title screen.
    title_row: int
    title_die: At
    how_many_row: int
    help_row: int
    # The race.
    goal_row: int
    lanes: At
    lane_stride: Annotated[int, Between(3, 12)]
    track_length: Annotated[int, Between(1, 27)]
    # A turn.
    die: At
    turn_total: At
    lost: At
    keys_row: int
    # The end.
    winner: At
    again_row: int


@dataclass(frozen=True, kw_only=True)
class Signs(Record):
    pointer: Sign
    runner: Sign
    ground: Sign
    finish: Sign


@dataclass(frozen=True, kw_only=True)
class Tunes(Record):
    title: Tune
    roll: Tune
    lost: Tune
    hold: Tune
    winner: Tune


@dataclass(frozen=True, kw_only=True)
class PigGame(Spec):
    family: ClassVar[str] = "pig"

    goal: Score
    losing_faces: Annotated[tuple[Face, ...], Between(1, len(FACES) - 1)]
    must_roll: bool
    players: Annotated[tuple[Name, ...], Between(2, 6)]
    computer: Computer
    keys: Keys
    words: Wording
    layout: Layout
    title_page: Page
    help_page: Page
    race_page: Page
    screen_colour: Colour
    text_colour: Colour
    dice: DiceStyle
    signs: Signs
    tunes: Tunes

    def check(self) -> None:
        if len(set(self.losing_faces)) < len(self.losing_faces):
            raise SpecError("losing_faces", "has a face twice")
        lowest = min(set(FACES) - set(self.losing_faces))
        if (excess := self.computer.holds_at - lowest * _LONGEST_COMPUTER_TURN) > 0:
            raise SpecError(
                "computer.holds_at", f"is {excess} too high: a turn could pass {_LONGEST_COMPUTER_TURN} rolls"
            )
        for dialect in Dialect:
            Screens(self, dialect).check()
