"""Colours, and pictures drawn as ASCII art: ``#`` is a lit pixel and ``.`` a dark one."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, TypeAlias

from tigen.schema.hands import FACES
from tigen.schema.record import Record, SpecError
from tigen.schema.validation import Between

CELL = 8

DieSize: TypeAlias = Annotated[int, Between(1, 2)]


class Colour(IntEnum):
    """The console's colours, as BASIC numbers them."""

    TRANSPARENT = 1
    BLACK = 2
    MEDIUM_GREEN = 3
    LIGHT_GREEN = 4
    DARK_BLUE = 5
    LIGHT_BLUE = 6
    DARK_RED = 7
    CYAN = 8
    MEDIUM_RED = 9
    LIGHT_RED = 10
    DARK_YELLOW = 11
    LIGHT_YELLOW = 12
    DARK_GREEN = 13
    MAGENTA = 14
    GREY = 15
    WHITE = 16

    @property
    def opaque(self) -> Colour:
        """Behind a transparent screen there is black."""
        return Colour.BLACK if self is Colour.TRANSPARENT else self


@dataclass(frozen=True)
class Ink(Record):
    """The colours of a character's lit and dark pixels. Transparent shows the screen's colour."""

    foreground: Colour
    background: Colour = Colour.TRANSPARENT

    def __str__(self) -> str:
        return f"{self.foreground.name} on {self.background.name}"

    def shown_on(self, screen: Colour) -> tuple[Colour, Colour]:
        """The two colours as they look."""
        lit, dark = (
            screen if colour is Colour.TRANSPARENT else colour for colour in (self.foreground, self.background)
        )
        return lit.opaque, dark.opaque


def check_legible(field: str, ink: Ink, screen: Colour) -> None:
    """Refuse an ink whose two colours look the same on this screen."""
    lit, dark = ink.shown_on(screen)
    if lit is dark:
        raise SpecError(field, f"{lit.name} on {dark.name} cannot be seen")


@dataclass(frozen=True)
class Glyph(Record):
    """One character: eight rows of eight pixels, with white space between the rows."""

    art: str

    @property
    def pattern(self) -> str:
        """The sixteen hexadecimal digits that CALL CHAR takes."""
        return _pattern(self.art.split())

    def check(self) -> None:
        check_art("art", self.art, CELL, CELL)


@dataclass(frozen=True)
class DiceArt(Record):
    """The six faces side by side, with a space between them: ``small`` of 8x8 pixels and ``large`` of 16x16."""

    small: str
    large: str

    def patterns(self, size: int) -> tuple[tuple[str, ...], ...]:
        """For each face from 1 to 6, the patterns of its ``size`` x ``size`` cells, row by row."""
        return _face_patterns(self.small if size == 1 else self.large)

    def check(self) -> None:
        for size, field in enumerate(("small", "large"), 1):
            check_art(field, getattr(self, field), CELL * size, CELL * size * len(FACES))
            faces = self.patterns(size)
            for index, face in enumerate(faces):
                if face in faces[:index]:
                    raise SpecError(field, f"faces {faces.index(face) + 1} and {index + 1} look the same")
                if not any(int(pattern, 16) for pattern in face):
                    raise SpecError(field, f"face {index + 1} is blank")


@functools.lru_cache(maxsize=16)
def _face_patterns(art: str) -> tuple[tuple[str, ...], ...]:
    pieces = art.split()
    return tuple(tuple(cut(pieces[index :: len(FACES)]).values()) for index in range(len(FACES)))


def cut(rows: list[str]) -> dict[tuple[int, int], str]:
    """The pattern of each cell of a picture, by how far down and across the cell is."""
    return {
        (top // CELL, left // CELL): _pattern([row[left : left + CELL] for row in rows[top : top + CELL]])
        for top in range(0, len(rows), CELL)
        for left in range(0, len(rows[0]), CELL)
    }


def _pattern(rows: list[str]) -> str:
    return "".join(f"{int(row.replace('#', '1').replace('.', '0'), 2):02X}" for row in rows)


def check_art(field: str, art: str, width: int, count: int) -> None:
    rows = art.split()
    for row in rows:
        if stray := set(row) - set("#."):
            raise SpecError(field, f"{min(stray)!r} in {row!r} is not a pixel", "Draw with '#' and '.'.")
        if len(row) != width:
            raise SpecError(field, f"the row {row!r} has {len(row)} pixels, not {width}")
    if len(rows) != count:
        raise SpecError(field, f"has {len(rows)} rows of pixels, not {count}")


# The lit pixels are the die and the dark ones its pips, so white ink on any screen gives white dice.
PIPS = DiceArt(
    small="""
        #######. #######. #######. #######. #######. #######.
        #######. #####.#. #####.#. #.###.#. #.###.#. #.###.#.
        #######. #######. #######. #######. #######. #######.
        ###.###. #######. ###.###. #######. ###.###. #.###.#.
        #######. #######. #######. #######. #######. #######.
        #######. #.#####. #.#####. #.###.#. #.###.#. #.###.#.
        #######. #######. #######. #######. #######. #######.
        ........ ........ ........ ........ ........ ........
    """,
    large="""
        .#############.. .#############.. .#############.. .#############.. .#############.. .#############..
        ###############. ###############. ###############. ###############. ###############. ###############.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        .#############.. .#############.. .#############.. .#############.. .#############.. .#############..
        ................ ................ ................ ................ ................ ................
    """,
)

# These small faces fill their cell, so they need the border that a DiceStyle draws round them.
BOLD_PIPS = DiceArt(
    small="""
        ######## ######.. ######.. ..####.. ..####.. ..####..
        ######## ######.. ######.. ..####.. ..####.. ..####..
        ######## ######## ######## ######## ######## ########
        ###..### ######## ###..### ######## ###..### ..####..
        ###..### ######## ###..### ######## ###..### ..####..
        ######## ######## ######## ######## ######## ########
        ######## ..###### ..###### ..####.. ..####.. ..####..
        ######## ..###### ..###### ..####.. ..####.. ..####..
    """,
    large=PIPS.large,
)
