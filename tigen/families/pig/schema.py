"""The spec of a press-your-luck game: roll one die as often as you dare, and race to a goal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

from tigen.schema.hands import FACES, Face
from tigen.schema.keys import Key, check_keys
from tigen.schema.multiplayer import CommonKeys, CommonLayout, CommonWording, MultiplayerSpec
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import Page, Picture, Sign
from tigen.schema.screen import At, Placeholders, Words
from tigen.schema.sound import Tune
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
    # Milliseconds for which its lost turn is shown. With 0 that stays up until the next roll.
    shows_loss_for: Annotated[int, Between(0, 5000)] = 0


@dataclass(frozen=True, kw_only=True)
class Keys(CommonKeys):
    roll: Key
    hold: Key

    def check(self) -> None:
        super().check()
        check_keys("during a turn", [("roll", self.roll), ("hold", self.hold)])


@dataclass(frozen=True, kw_only=True)
class Wording(CommonWording):
    goal: Words
    turn_total: Words
    lost: Words
    roll: Words
    hold: Words
    wins: Words


@dataclass(frozen=True, kw_only=True)
class Layout(CommonLayout):
    title_die: At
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
class PigGame(MultiplayerSpec):
    family: ClassVar[str] = "pig"
    extras: ClassVar[tuple[str, ...]] = ("names_loser", "title_page.banner", "scenery")

    goal: Score
    losing_faces: Annotated[tuple[Face, ...], Between(1, len(FACES) - 1)]
    must_roll: bool
    players: Annotated[tuple[Name, ...], Between(2, 6)]
    computer: Computer
    keys: Keys
    words: Wording
    layout: Layout
    race_page: Page
    signs: Signs
    tunes: Tunes
    names_loser: bool = False
    scenery: tuple[Picture, ...] = ()

    def placeholders(self) -> Placeholders:
        *others, last = map(str, sorted(self.losing_faces))
        faces = f"{', '.join(others)} OR {last}" if others else last
        return {**super().placeholders(), "goal": self.goal, "losing_faces": faces}

    def check(self) -> None:
        if len(set(self.losing_faces)) < len(self.losing_faces):
            raise SpecError("losing_faces", "has a face twice")
        lowest = min(set(FACES) - set(self.losing_faces))
        if (excess := self.computer.holds_at - lowest * _LONGEST_COMPUTER_TURN) > 0:
            raise SpecError(
                "computer.holds_at", f"is {excess} too high: a turn could pass {_LONGEST_COMPUTER_TURN} rolls"
            )
