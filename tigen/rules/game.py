"""``Game``, the spec that joins a class of rules to its screen, words, colours and tunes."""

from __future__ import annotations

import pickle
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, TypeAlias

from tigen.rules.base import Rules
from tigen.rules.screens import Screens
from tigen.rules.state import MOST_PLAYERS, Dice, Variable
from tigen.rules.widgets import Widget, seat_names
from tigen.schema.art import Colour
from tigen.schema.keys import Key, check_keys, key_name
from tigen.schema.loading import load_again
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import Page, Picture
from tigen.schema.screen import SAFE_WIDTH, Label, Placeholders, Words, check_characters, check_width, fill_in
from tigen.schema.sound import Note, Tune
from tigen.schema.spec import FileName, Spec
from tigen.schema.validation import Between, validate

Line: TypeAlias = Annotated[Words, Between(0, SAFE_WIDTH)]
PlayerName: TypeAlias = Annotated[Words, Between(1, 12)]
Count: TypeAlias = Annotated[int, Between(1, MOST_PLAYERS)]

_LINES_ON_A_PAGE = 18


def _check_paragraphs(text: str) -> None:
    check_characters("".join(text.split()))


@dataclass(frozen=True, kw_only=True)
class Wording(Record):
    """The words round a game. A person who plays alone is told ``you_win``, and ``game_over`` is for no winner."""

    names: Annotated[tuple[PlayerName, ...], Between(1, MOST_PLAYERS)] = tuple(
        f"PLAYER {seat + 1}" for seat in range(MOST_PLAYERS)
    )
    computer: PlayerName = "TI"
    start: Line = "PRESS <start> TO PLAY"
    how_many: Line = "HOW MANY PLAYERS?"
    how_many_computers: Line = "COMPUTER PLAYERS?"
    help: Line = "<help>=INSTRUCTIONS"
    help_title: Line = "HOW TO PLAY"
    any_key: Line = "PRESS ANY KEY"
    wins: Line = "WINS!"
    you_win: Line = "YOU WIN!"
    tie: Line = "IT IS A TIE!"
    game_over: Line = "GAME OVER"
    again: Line = "PRESS <start> TO PLAY AGAIN"


@dataclass(frozen=True, kw_only=True)
class Tunes(Record):
    """``roll`` is played whenever dice are rolled, and ``refusal`` when a move is refused with a reason."""

    title: Tune = (Note(150, 392), Note(150, 523), Note(150, 659), Note(400, (784, 523, 330)))
    roll: Tune = (Note(110, -6, 6),)
    refusal: Tune = (Note(160, 147),)
    win: Tune = (Note(150, 523), Note(150, 659), Note(150, 784), Note(600, (1047, 659, 392)))
    game_over: Tune = (Note(150, 392), Note(150, 330), Note(600, (262, 131)))


@dataclass(frozen=True, kw_only=True)
class Game(Spec):
    """A whole game. ``players`` is the fewest and the most, and ``pace`` the computer's wait before each move."""

    family: ClassVar[str] = "rules"

    rules: type[Rules]
    screen: tuple[Widget | Label | Picture, ...]
    players: Annotated[tuple[Count, ...], Between(2, 2)] = (1, 1)
    file: FileName = ""  # by default the name, as far as a TI file can have it
    subtitle: Line = ""
    instructions: Annotated[str, _check_paragraphs] = ""
    title_page: Page | None = None
    score: Variable[Any] | Callable[..., Any] | None = None
    screen_colour: Colour = Colour.DARK_BLUE
    text_colour: Colour = Colour.WHITE
    accent_colour: Colour = Colour.LIGHT_YELLOW
    words: Wording = field(default_factory=Wording)
    tunes: Tunes = field(default_factory=Tunes)
    start_key: Key = "SPACE"
    help_key: Key = "I"
    joystick: bool = False
    pace: Annotated[int, Between(0, 5000)] = 700  # milliseconds

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(count := self.players, int):
            raise SpecError("", "the fewest and the most go in 'players'", f"Write players=({count}, {count}).")
        if not self.file and isinstance(self.name, str):
            object.__setattr__(self, "file", re.sub("[^A-Z0-9]", "", self.name.upper())[:9])

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot import the class of rules, so it runs the spec's text again."""
        if self.origin is None:
            raise pickle.PicklingError(f"{self.name} was not loaded from a file")
        return load_again, (self.origin,)

    @property
    def seats(self) -> int:
        return self.players[1]

    @property
    def has_computer(self) -> bool:
        return self.rules.declared.has_computer and self.seats > 1

    @property
    def seat_names(self) -> dict[int, str]:
        return seat_names(self.words.names, self.words.computer, self.seats, self.has_computer)

    @cached_property
    def instruction_pages(self) -> list[list[str]]:
        """Paragraphs, filled to the screen's width, on as many pages as they need. An indented one keeps its lines."""
        pages: list[list[str]] = []
        for paragraph in re.split(r"\n\s*\n", textwrap.dedent(fill_in(self.instructions, self.placeholders()))):
            lines = textwrap.wrap(" ".join(paragraph.split()), SAFE_WIDTH)
            if lines and paragraph.strip("\n")[0].isspace():
                lines = textwrap.dedent(paragraph.strip("\n")).rstrip().expandtabs().split("\n")
            if pages and lines and len(pages[-1]) + 1 + len(lines) <= _LINES_ON_A_PAGE:
                pages[-1] += ["", *lines]
            else:
                pages += [lines[start : start + _LINES_ON_A_PAGE] for start in range(0, len(lines), _LINES_ON_A_PAGE)]
        return pages

    def placeholders(self) -> Placeholders:
        return {**super().placeholders(), "start": key_name(self.start_key), "help": key_name(self.help_key)}

    def check(self) -> None:
        if not issubclass(self.rules, Rules) or self.rules is Rules:
            raise SpecError("rules", f"{self.rules.__name__} is not a class of rules", "Write class MyGame(Rules).")
        if not self.rules.declared.moves:
            raise SpecError("rules", f"{self.rules.__name__} has no moves", 'Mark a method with @move("R", "ROLL").')
        if self.players[0] > self.seats:
            raise SpecError("players", f"is {self.players}, and the fewest must come first")
        if len(self.words.names) < self.seats:
            raise SpecError("words.names", f"has {len(self.words.names)} names for {self.seats} players")
        if isinstance(self.score, Variable) and self.score not in self.rules.declared.variables.values():
            raise SpecError("score", f"is not a variable of {self.rules.__name__}")
        digits = [("the number of players", digit) for digit in "01234"]
        check_keys("on the title screen", [*digits, ("start_key", self.start_key), ("help_key", self.help_key)])
        for dice in self.rules.declared.variables.values():
            for kind in dice.kinds if isinstance(dice, Dice) else ():
                try:
                    validate(kind)
                except SpecError as error:
                    raise SpecError(
                        "rules", f"a die of {dice.name}: {error.field}: {error.problem}", error.hint
                    ) from None
        for line in (line for page in self.instruction_pages for line in page):
            check_width("instructions", line, SAFE_WIDTH, "the screen")
        for dialect in ("ti", "xb"):
            Screens(self, dialect).check()
