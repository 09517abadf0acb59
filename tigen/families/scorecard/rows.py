"""The rows of a score card, and how their options are numbered."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, TypeAlias, TypeVar

from tigen.schema.hands import DICE, FACES, Alike, Hand, SumOfFace
from tigen.schema.record import Record, SpecError, suggestion
from tigen.schema.screen import Words
from tigen.schema.validation import Between, check_distinct

OPTION_DIGITS = 2
# Stands in the typed option for a key that can be no part of one.
SPOILT = "?"

Name: TypeAlias = Annotated[str, Between(1, 40)]
Award: TypeAlias = Annotated[int, Between(1, 999)]


@dataclass(frozen=True)
class Box(Hand):
    """An option: each player fills it once, with its points if the dice show its pattern, and otherwise with 0."""

    label: Words


@dataclass(frozen=True)
class Subtotal(Record):
    """The sum of the upper boxes, which are those above the first Subtotal or Bonus."""

    name: Name
    label: Words


@dataclass(frozen=True)
class Bonus(Record):
    """Points that are won once, when the upper boxes add up to the threshold."""

    name: Name
    label: Words
    points: Award
    threshold: Award


@dataclass(frozen=True)
class Joker(Record):
    """Makes five alike a joker once the named ``box`` is filled, and shows the bonuses that jokers have earned."""

    name: Name
    label: Words
    box: str
    points: Award


@dataclass(frozen=True)
class Total(Record):
    """All boxes and bonuses, with the upper boxes counted ``upper_times``."""

    name: Name
    label: Words
    upper_times: Annotated[int, Between(1, 9)] = 1


Row: TypeAlias = Box | Subtotal | Bonus | Joker | Total

_Kind = TypeVar("_Kind", Subtotal, Bonus, Joker, Total)


class Card:
    """A spec's rows, sorted by kind. Boxes count from 0 here, and their options from 1."""

    def __init__(self, rows: tuple[Row, ...]) -> None:
        self.rows = rows
        self.boxes = tuple(row for row in rows if isinstance(row, Box))
        self.subtotal, self.bonus, self.joker = self._only(Subtotal), self._only(Bonus), self._only(Joker)
        if not self.boxes or not (total := self._only(Total)):
            raise SpecError("rows", "a card needs at least one Box, and a Total")
        self.total = total
        divide = next((index for index, row in enumerate(rows) if row in (self.subtotal, self.bonus)), 0)
        self.upper_count = sum(isinstance(row, Box) for row in rows[:divide])

    @cached_property
    def joker_box(self) -> int:
        assert self.joker
        names = [box.name.casefold() for box in self.boxes]
        if self.joker.box.casefold() not in names:
            hint = suggestion(self.joker.box, (box.name for box in self.boxes))
            raise SpecError(f"{self.field(self.joker)}.box", f"no box is named {self.joker.box!r}", hint)
        return names.index(self.joker.box.casefold())

    @property
    def highest_box(self) -> int:
        return max(map(_most, self.boxes))

    @property
    def highest_total(self) -> int:
        """No game scores more than this."""
        upper = sum(map(_most, self.boxes[: self.upper_count])) * self.total.upper_times
        jokers = self.joker.points * (len(self.boxes) - 1) if self.joker else 0
        lower = sum(map(_most, self.boxes[self.upper_count :]))
        return upper + lower + jokers + (self.bonus.points if self.bonus else 0)

    def field(self, row: Row) -> str:
        return f"rows[{self.rows.index(row)}]"

    def check(self) -> None:
        check_distinct("rows", (row.name for row in self.rows))
        if (row := self.subtotal or self.bonus) and not self.upper_count:
            raise SpecError(self.field(row), f"{row.name!r} has no boxes above it to add up")
        if self.joker and self.boxes[self.joker_box].pattern != Alike(DICE):
            raise SpecError(f"{self.field(self.joker)}.box", f"the pattern of {self.joker.box!r} is not Alike({DICE})")

    def _only(self, kind: type[_Kind]) -> _Kind | None:
        found = [row for row in self.rows if isinstance(row, kind)]
        if len(found) > 1:
            raise SpecError("rows", f"a card has one {kind.__name__} at most, and this has {len(found)}")
        return found[0] if found else None


def _most(box: Box) -> int:
    if isinstance(box.points, int):
        return box.points
    return DICE * (box.points.face if isinstance(box.points, SumOfFace) else max(FACES))
