"""What the spec of a conveyor game is made of. docs/specs-conveyor.md describes every field."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, ClassVar, TypeAlias

from tigen.schema.art import Colour, DiceArt, DieSize, Glyph, Ink, check_legible
from tigen.schema.hands import FACES, Face, Hand
from tigen.schema.keys import Key, check_keys, key_code, key_placeholders
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import Page
from tigen.schema.screen import SAFE_WIDTH, At, Label, PerDialect, Placeholders, Words, check_characters, counted
from tigen.schema.sound import Tune
from tigen.schema.spec import Spec
from tigen.schema.validation import Between, check_distinct

Rate: TypeAlias = Annotated[int, Between(0, 9)]
Heat: TypeAlias = Annotated[int, Between(0, 750)]
Message: TypeAlias = Annotated[Words, Between(1, SAFE_WIDTH)]


@dataclass(frozen=True, kw_only=True)
class Meter(Record):
    """The overheat meter. Each of the last five fields is the cost of one pip of a die that is wasted in that way."""

    start: Heat
    double_time_above: Heat
    limit: Annotated[int, Between(1, 750)]
    per_turn: Rate
    discard: Rate
    replace: Rate
    shift: Rate
    skip: Rate
    chance: Rate

    def check(self) -> None:
        for name in ("double_time_above", "limit"):
            if self.start > getattr(self, name):
                raise SpecError("start", f"is {self.start}, which is already above {name}, {getattr(self, name)}")
        if self.start + self.per_turn > self.limit:
            raise SpecError("per_turn", f"is {self.per_turn}, so that the game is over before the first move")
        if not self.per_turn and not self.discard:
            raise SpecError("per_turn", "is 0, and so is discard, so that a game need never end")


@dataclass(frozen=True, kw_only=True)
class Keys(Record):
    """``first_column`` shoots into the leftmost column, and the keys after it in ASCII into the others."""

    first_column: Key
    shift: Key
    skip: Key
    chance: Key
    left: Key
    right: Key
    take: Key
    instructions: Key
    again: Key

    def check(self) -> None:
        for state, names in (("during a shift", ("shift",)), ("during Chance", ("chance", "take"))):
            check_keys(state, [(name, getattr(self, name)) for name in (*names, "left", "right")])


class When(Enum):
    """The times at which a hint may be shown."""

    TURN = "while the game waits for an action"
    CHANCE_LEFT = "the same, if Chance can be taken"
    SHIFT = "while it waits for the direction of a shift"
    CHANCE = "while the player moves the dot"
    GAME_OVER = "at the end"
    NEW_BEST = "at the end, if the best score was beaten"


@dataclass(frozen=True)
class Hint(Label):
    """A label of the panel that is shown only at one time."""

    when: When = When.TURN


@dataclass(frozen=True, kw_only=True)
class TitlePage(Page):
    """The game's title in large letters from ``banner_row`` down, some dice on a belt, and words."""

    banner_row: int
    dice: Annotated[tuple[Face, ...], Between(0, 9)]
    belt_row: int
    wide_letters: bool = False


@dataclass(frozen=True, kw_only=True)
class Instructions(Page):
    """Words, and a table of the hands and their points. In it, ``varies`` stands for points that depend on the dice."""

    hands: At
    varies: Words
    zigzag: At | None = None


@dataclass(frozen=True, kw_only=True)
class Panel(Page):
    """Where everything stands during a game, but for the dice."""

    title_row: int
    sheet: At
    score: At
    best: At
    bar: At
    bar_length: Annotated[int, Between(1, SAFE_WIDTH)]
    heat: At
    double_time_lamp: At
    chance_lamp: At
    shift_lamp: At
    message: At
    points: Label | None = None


@dataclass(frozen=True, kw_only=True)
class Layout(Record):
    """What one dialect draws in its own way. ``board`` is the row of the tread and the column of the last top cell."""

    die_size: DieSize
    board: At
    discard: At
    basket: At
    spell_hands: bool
    rolling_tread: bool
    show_discards: bool


@dataclass(frozen=True, kw_only=True)
class Messages(Record):
    shift_change: Message
    game_over: Message

    def check(self) -> None:
        for name in ("shift_change", "game_over"):
            if not getattr(self, name).strip():
                raise SpecError(name, "is blank")


@dataclass(frozen=True, kw_only=True)
class Colours(Record):
    """The meter's range is divided evenly among the colours of ``bar``. The whole bar takes the one reached."""

    screen: Colour
    text: Colour
    dice: Ink
    lamps: Ink
    frames: Ink
    tread: Ink
    bar: Annotated[tuple[Colour, ...], Between(1, 8)]
    flash: Colour | None = None

    def check(self) -> None:
        check_legible("text", Ink(self.text), self.screen)
        for name in ("dice", "lamps", "frames", "tread"):
            check_legible(name, getattr(self, name), self.screen)
        for index, colour in enumerate(self.bar):
            check_legible(f"bar[{index}]", Ink(colour), self.screen)


@dataclass(frozen=True, kw_only=True)
class Art(Record):
    dice: DiceArt
    brick: Glyph
    lamp: Glyph
    light: Glyph
    dot: Glyph
    marker: Glyph
    box: Glyph
    bar_empty: Glyph
    left_wall: Glyph
    right_wall: Glyph
    floor: Glyph
    bar_full: Glyph
    tread: Glyph

    def check(self) -> None:
        for name in ("lamp", "light", "dot", "marker", "bar_full"):
            if "#" not in getattr(self, name).art:
                raise SpecError(name, "is blank, and the player must see it")
        for name, other in (("dot", "light"), ("lamp", "box"), ("bar_full", "bar_empty")):
            if getattr(self, name).pattern == getattr(self, other).pattern:
                raise SpecError(name, f"looks the same as {other}, and the player must tell them apart")


@dataclass(frozen=True, kw_only=True)
class Sounds(Record):
    """The game goes on as soon as the last note of a tune has begun, so one note costs next to no time."""

    start: Tune
    shot: Tune
    new_hand: Tune
    repeated_hand: PerDialect[Tune]
    chance: Tune
    double_time: Tune
    shift_change: Tune
    game_over: Tune


@dataclass(frozen=True, kw_only=True)
class ConveyorSpec(Spec):
    """A conveyor game. Five dice are the first of ``hands`` that they match."""

    family: ClassVar[str] = "conveyor"
    extras: ClassVar[tuple[str, ...]] = ("panel.points", "instructions.zigzag", "title_page.wide_letters")

    columns: Annotated[int, Between(3, SAFE_WIDTH // 2)]
    starting_dice: Annotated[int, Between(0, SAFE_WIDTH // 2)]
    steps: Annotated[int, Between(1, 3)]
    double_time_steps: Annotated[int, Between(2, 4)]
    hands: Annotated[tuple[Hand, ...], Between(1, 12)]
    meter: Meter
    chances: Annotated[int, Between(1, 9)]
    chance_cells: Annotated[int, Between(1, 9)]
    score_digits: Annotated[int, Between(1, 7)]

    keys: Keys
    messages: Messages
    title_page: TitlePage
    instructions: Instructions
    panel: Panel
    layout: PerDialect[Layout]
    colours: Colours
    art: Art
    sounds: Sounds

    @property
    def column_keys(self) -> str:
        """The key of each column, from the left."""
        first = key_code(self.keys.first_column)
        return "".join(map(chr, range(first, first + self.columns)))

    @property
    def top_score(self) -> int:
        return int("9" * self.score_digits)

    @property
    def most_heat(self) -> int:
        """The most that the meter can show: its limit, and the dearest thing that can then happen."""
        meter = self.meter
        belt = self.double_time_steps * max(FACES) * meter.discard + meter.per_turn
        action = max(FACES) * max(meter.replace, meter.shift, meter.skip, meter.chance)
        return meter.limit + max(belt, action)

    def placeholders(self) -> Placeholders:
        return {
            **super().placeholders(),
            **key_placeholders(self.keys),
            "last_column": self.column_keys[-1],
            "limit": self.meter.limit,
            "double_time_above": self.meter.double_time_above,
            "chance_cells": self.chance_cells,
        }

    def check(self) -> None:
        self._check_belt()
        self._check_hands()
        self._check_turn_keys()

    def _check_belt(self) -> None:
        for name in ("starting_dice", "double_time_steps"):
            if (excess := getattr(self, name) - self.columns) > 0:
                raise SpecError(name, f"is {excess} too many for a belt of {self.columns} columns")
        if self.double_time_steps <= self.steps:
            raise SpecError("double_time_steps", f"is {self.double_time_steps}, and must be more than steps")
        if (excess := self.chance_cells - 2 * self.columns) > 0:
            raise SpecError("chance_cells", f"is {excess} too many for a board of {2 * self.columns} cells")

    def _check_hands(self) -> None:
        check_distinct("hands", (hand.name for hand in self.hands))
        for index, hand in enumerate(self.hands):
            try:
                check_characters(hand.name)
            except SpecError as error:
                raise SpecError(f"hands[{index}].name", error.problem, error.hint) from None
            if not hand.name.strip():
                raise SpecError(f"hands[{index}].name", "is blank")

    def _check_turn_keys(self) -> None:
        first = self.keys.first_column
        if key_code(first) <= ord(" "):
            raise SpecError(
                "keys.first_column", f"{first!r} cannot be shown above a column", "Use a letter or a digit."
            )
        if (excess := ord(self.column_keys[-1]) - ord("_")) > 0:
            raise SpecError("keys.first_column", f"from {first!r} on, the TI has {counted(excess, 'key')} too few")
        columns = [(f"column {number}", key) for number, key in enumerate(self.column_keys, 1)]
        actions = [(f"keys.{name}", getattr(self.keys, name)) for name in ("shift", "skip", "chance")]
        check_keys("during a turn", columns + actions)
