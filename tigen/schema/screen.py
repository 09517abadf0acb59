"""Words, and where things stand on the screen. Rows are 1-24 and columns 1-32, as CALL HCHAR counts them."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Generic, TypeAlias, TypeVar

from tigen.schema.record import Record, SpecError

ROWS = 24
COLUMNS = 32
# Televisions cut off two columns at each side.
FIRST_SAFE_COLUMN = 3
LAST_SAFE_COLUMN = 30
SAFE_WIDTH = LAST_SAFE_COLUMN - FIRST_SAFE_COLUMN + 1


def check_characters(text: str) -> None:
    """Refuse, by name, a character that the console cannot show."""
    for char in text:
        if not " " <= char <= "~":
            name = unicodedata.name(char, "a control character")
            raise SpecError("", f"the TI has no {char!r} (U+{ord(char):04X}, {name})", "Use plain ASCII.")


Words: TypeAlias = Annotated[str, check_characters]

# What each name in angle brackets stands for. None is something that this game does not have.
Placeholders: TypeAlias = Mapping[str, str | int | None]
_PLACEHOLDER = re.compile(r"<([^<>]+)>")


def fill_in(text: str, placeholders: Placeholders) -> str:
    """The words with their placeholders replaced, or nothing if one is None. Unknown names stay as they are typed.

    ``<name?>`` shows nothing itself, and only makes the words depend on the name.
    """
    known = {**placeholders, **{f"{name}?": None if value is None else "" for name, value in placeholders.items()}}
    if any(known.get(name, "") is None for name in _PLACEHOLDER.findall(text)):
        return ""
    return _PLACEHOLDER.sub(lambda found: str(known.get(found[1], found[0])), text)


_Value = TypeVar("_Value")


@dataclass(frozen=True)
class PerDialect(Record, Generic[_Value]):
    """One value for the TI BASIC program and one for the Extended BASIC program."""

    ti: _Value
    xb: _Value

    def __getitem__(self, dialect: str) -> _Value:
        return {"ti": self.ti, "xb": self.xb}[dialect]


@dataclass(frozen=True)
class At(Record):
    """The top left cell of something."""

    row: int
    column: int

    def region(self, field: str, width: int, height: int = 1) -> Region:
        return Region(field, self.row, self.column, width, height)


@dataclass(frozen=True)
class Label(Record):
    """Words at a place. With no column they are centred."""

    text: Words
    row: int
    column: int | None = None

    @property
    def at(self) -> At:
        return At(self.row, centred(len(self.text)) if self.column is None else self.column)

    def region(self, field: str) -> Region:
        return self.at.region(field, len(self.text))


def centred(width: int) -> int:
    """The column at which something of this width starts, in the middle of the screen."""
    return (COLUMNS - width) // 2 + 1


@dataclass(frozen=True)
class Region:
    """The cells that a field of the spec takes up. Only decoration may reach the ``edges``."""

    field: str
    row: int
    column: int
    width: int
    height: int = 1
    edges: bool = False

    @property
    def last_row(self) -> int:
        return self.row + self.height - 1

    @property
    def last_column(self) -> int:
        return self.column + self.width - 1

    def cells(self) -> Iterator[tuple[int, int]]:
        return itertools.product(range(self.row, self.last_row + 1), range(self.column, self.last_column + 1))

    def __str__(self) -> str:
        return f"{_span('row', self.row, self.last_row)}, {_span('column', self.column, self.last_column)}"


def check_regions(regions: Iterable[Region]) -> None:
    """Refuse regions of one screen that leave it, stand in its edge columns, or overlap."""
    shown = [region for region in regions if region.width and region.height]
    for region in shown:
        _check_on_screen(region)
    for first, second in itertools.combinations(shown, 2):
        rows = min(first.last_row, second.last_row) - max(first.row, second.row) + 1
        columns = min(first.last_column, second.last_column) - max(first.column, second.column) + 1
        if rows > 0 and columns > 0:
            size = f"{counted(rows, 'row')} and {counted(columns, 'column')}"
            raise SpecError(second.field, f"({second}) overlaps {first.field} ({first}) by {size}")


def _check_on_screen(region: Region) -> None:
    left, right = (1, COLUMNS) if region.edges else (FIRST_SAFE_COLUMN, LAST_SAFE_COLUMN)
    sideways = None if region.edges else f"Use columns {left} to {right}: televisions cut off the two at each edge."
    for excess, unit, fault, hint in (
        (region.height - ROWS, "row", "too tall for the screen", None),
        (region.width - (right - left + 1), "column", "too wide for the screen", sideways),
        (1 - region.row, "row", "above the screen", None),
        (region.last_row - ROWS, "row", "below the screen", None),
        (left - region.column, "column", "too far left", sideways),
        (region.last_column - right, "column", "too far right", sideways),
    ):
        if excess > 0:
            raise SpecError(region.field, f"({region}) is {counted(excess, unit)} {fault}", hint)


def check_width(field: str, text: str, width: int, room: str) -> None:
    """Refuse words that are wider than their ``room``, which is named in the message."""
    if len(text) > width:
        excess = counted(len(text) - width, "character")
        raise SpecError(field, f"{text!r} is {excess} too long for {room}, which holds {width}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _span(noun: str, first: int, last: int) -> str:
    return f"{noun} {first}" if first == last else f"{noun}s {first}-{last}"
