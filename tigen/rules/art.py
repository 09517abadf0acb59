"""Kinds of dice, and the pictures that widgets use unless they are given others."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tigen.schema.art import BOLD_PIPS, CELL, PIPS, Colour, Ink, check_art, cut
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import Shape

HIGHEST_FACE = 99
_MOST_PIPS = 6


@dataclass(frozen=True)
class Icon(Record):
    """A widget's picture, of 8x8 pixels or any number of such cells. With no ink it has the accent colour."""

    art: str
    ink: Ink | None = None

    @property
    def width(self) -> int:
        return max(round(len((self.art.split() or [""])[0]) / CELL), 1)

    @property
    def height(self) -> int:
        return max(round(len(self.art.split()) / CELL), 1)

    def shapes(self, ink: Ink) -> tuple[Shape, ...]:
        """Its cells, row by row, in `ink` unless it has its own."""
        return tuple(Shape(pattern, self.ink or ink) for pattern in cut(self.art.split()).values())

    def check(self) -> None:
        check_art("art", self.art, self.width * CELL, self.height * CELL)


@dataclass(frozen=True)
class Die(Record):
    """A kind of die: ``Die(8)`` has the faces 1 to 8, and ``Die((1, 1, 2, 2, 2, 3))`` repeats some.

    ``art`` has an icon for each different face, lowest first. Without it, faces up to 6 are pips, and a die with any
    higher face has numerals.
    """

    faces: int | tuple[int, ...] = 6
    ink: Ink = Ink(Colour.WHITE)  # noqa: RUF009 (an Ink is frozen)
    art: tuple[Icon, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        faces = self.faces if isinstance(self.faces, tuple) else (self.faces,)
        if not all(isinstance(face, int) and 1 <= face <= HIGHEST_FACE for face in faces) or len(self.sides) < 2:
            hint = "0 stands for a die that has not been rolled."
            raise SpecError("", f"a Die has two or more faces from 1 to {HIGHEST_FACE}, not {self.faces!r}", hint)

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The face on each side."""
        return tuple(map(int, self.faces if isinstance(self.faces, tuple) else range(1, self.faces + 1)))

    def icons(self, size: int, bordered: bool = False) -> dict[int, Icon]:
        """The picture of each face. Pips and numerals are `size` cells square; a die's own art is as it is drawn.

        Only inside a border can they reach the edge of the cell, as without one the die would lose its outline.
        """
        faces = sorted(set(self.sides))
        if self.art:
            return {face: Icon(icon.art, icon.ink or self.ink) for face, icon in zip(faces, self.art, strict=True)}
        if faces[-1] > _MOST_PIPS:
            return {face: Icon(_numeral(face, size, faces[-1] > 9, bordered), self.ink) for face in faces}
        rows = (PIPS.large if size > 1 else BOLD_PIPS.small if bordered else PIPS.small).split()
        return {face: Icon(" ".join(rows[face - 1 :: _MOST_PIPS]), self.ink) for face in faces}

    def check(self) -> None:
        if self.art and len(self.art) != len(set(self.sides)):
            raise SpecError("art", f"has {len(self.art)} icons for {len(set(self.sides))} different faces")


def _digits(art: str) -> list[list[str]]:
    return [art.split()[digit::10] for digit in range(10)]


_NARROW_DIGITS = _digits("""
    ### .#. ### ### #.# ### ### ### ### ###
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
    #.# .#. ### .## ### ### ### ..# ### ###
    #.# .#. #.. ..# ..# ..# #.# ..# #.# ..#
    ### ### ### ### ..# ### ### ..# ### ###
""")
_BOLD_DIGITS = _digits("""
    .####. ..##.. .####. .####. ...##. ###### .####. ###### .####. .####.
    ##..## .###.. ##..## ##..## ..###. ##.... ##..## ....## ##..## ##..##
    ##..## ..##.. ....## ....## .####. #####. ##.... ....## ##..## ##..##
    ##..## ..##.. ...##. ..###. ##.##. ....## #####. ...##. .####. ##..##
    ##..## ..##.. ..##.. ....## ##.##. ....## ##..## ...##. ##..## .#####
    ##..## ..##.. .##... ....## ###### ....## ##..## ..##.. ##..## ....##
    ##..## ..##.. ##.... ##..## ...##. ##..## ##..## ..##.. ##..## ##..##
    .####. .####. ###### .####. ...##. .####. .####. ..##.. .####. .####.
""")


def _numeral(face: int, size: int, two_digits: bool, bordered: bool) -> str:
    """A die with its number cut out of it. On a large one each digit keeps to its own cells, so faces share them."""
    if size == 1:
        rows = [["#"] * CELL for _ in range(CELL)]
        if face > 9:
            marks = [(_NARROW_DIGITS[face // 10], 1, 0), (_NARROW_DIGITS[face % 10], 1, 4)]
        elif bordered:
            marks = [(_BOLD_DIGITS[face], 0, 1)]
        else:
            rows = [list(row) for row in (*["#" * 7 + "."] * 7, "." * CELL)]
            marks = [(_NARROW_DIGITS[face], 1, 2)]
    else:
        edge = "." + "#" * 13 + ".."
        rows = [list(row) for row in (edge, *["#" * 15 + "."] * 13, edge, "." * 16)]
        marks = [(_BOLD_DIGITS[face // 10], 4, 1), (_BOLD_DIGITS[face % 10], 4, 8)] if two_digits else []
        marks = marks or [(_BOLD_DIGITS[face], 4, 4)]
    for digit, top, left in marks:
        for down, row in enumerate(digit):
            for across, pixel in enumerate(row):
                if pixel == "#":
                    rows[top + down][left + across] = "."
    return " ".join(map("".join, rows))


def _icons(art: str) -> list[Icon]:
    """Icons of one cell, which are drawn side by side."""
    rows = art.split()
    count = len(rows) // CELL
    return [Icon(" ".join(rows[index::count])) for index in range(count)]


POINTER, LAMP_ON, LAMP_OFF, HELD, BAR_FULL, BAR_EMPTY, RUNNER, FINISH, BAND = _icons("""
    ........ ........ ........ ........ ........ ........ ...##... ##.#.#.. ...#....
    .##..... ..####.. ........ ######## #######. ........ ..####.. #.#.#.#. ..###...
    .####... .######. ........ ######## #######. ........ ..####.. ##.#.#.. .#####..
    .######. .######. ...##... ######## #######. ...#.... ...##... #.#.#.#. #######.
    .######. .######. ...##... ........ #######. ...#.... ..####.. #....... .#####..
    .####... .######. ........ ........ #######. ........ ..####.. #....... ..###...
    .##..... ..####.. ........ ........ #######. ........ .######. #....... ...#....
    ........ ........ ........ ........ ........ ........ .######. #....... ........
""")

ACROSS, DOWN, TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT = _icons("""
    ........ ...##... ........ ........ ...##... ...##...
    ........ ...##... ........ ........ ...##... ...##...
    ........ ...##... ........ ........ ...###.. ..###...
    ######## ...##... .....### ###..... ....#### ####....
    ######## ...##... ....#### ####.... .....### ###.....
    ........ ...##... ...###.. ..###... ........ ........
    ........ ...##... ...##... ...##... ........ ........
    ........ ...##... ...##... ...##... ........ ........
""")
