"""Tells the pictures of a conveyor game by their pixels and colours, whatever codes a program gives them."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence

from tigen.families import reading
from tigen.families.contract import Cell
from tigen.families.conveyor.stage import Stage
from tigen.schema.art import Colour, Ink
from tigen.schema.hands import FACES

BLANK = "blank"
TREAD_MOVED = "tread moved on"

Look = tuple[tuple[int, ...], ...]  # the colour of each pixel


def bar_name(colour: Colour) -> str:
    return f"{colour.name.lower().replace('_', ' ')} bar"


def describe(names: Sequence[str]) -> str:
    """A row of pictures in words, such as "3 blank, 4 light, 1 dot"."""
    return ", ".join(f"{len(list(run))} {name}" for name, run in itertools.groupby(names))


class Pictures:
    """`seen` is what each picture reads as: its own name, or that of an earlier one that looks just the same."""

    def __init__(self, stage: Stage) -> None:
        spec = stage.spec
        self._screen, self._size = spec.colours.screen, stage.size
        tread = stage.palette.inks["tread"]
        drawn = {name: (name, ink) for name, ink in stage.palette.inks.items()}
        del drawn["bar_full"]
        drawn |= {bar_name(colour): ("bar_full", Ink(colour)) for colour in spec.colours.bar}
        drawn[TREAD_MOVED] = "tread", Ink(tread.background, tread.foreground)
        looks = {BLANK: _look(self._cells(["00" * 8], Ink(spec.colours.text)))}
        looks |= {name: _look(self._cells([getattr(spec.art, art).pattern], ink)) for name, (art, ink) in drawn.items()}
        self._names = {look: name for name, look in reversed(looks.items())}
        self.seen = {name: self._names[look] for name, look in looks.items()}

        dice = [self._cells(face, spec.colours.dice) for face in spec.art.dice.patterns(stage.size)]
        counted = [reading.pips(die, stage.size) for die in dice]
        # Dice that have pips are read by them, so that a face drawn with too many is caught. Others go by their order.
        faces = counted if all(count in FACES for count in counted) else FACES
        self._faces = {_look(die, stage.size): face for die, face in zip(dice, faces, strict=True)}

    def _cells(self, patterns: Sequence[str], ink: Ink) -> list[Cell]:
        return [Cell(0, bytes.fromhex(pattern), *ink.shown_on(self._screen)) for pattern in patterns]

    def name(self, cell: Cell) -> str:
        if cell.pattern is None and reading.plain_colour(cell) is None:
            return repr(reading.text([cell]))
        return self._names.get(_look([cell]), "unknown picture")

    def one(self, cells: Sequence[Cell]) -> str:
        return self.name(cells[0])

    def runs(self, cells: Sequence[Cell]) -> str:
        return describe([self.name(cell) for cell in cells])

    def only(self, glyph: str, cells: Sequence[Cell]) -> list[int]:
        """Which cells show a glyph. None do if anything else is among them."""
        shown = [self.name(cell) for cell in cells]
        alone = set(shown) <= {BLANK, self.seen.get(glyph)}
        return [index for index, name in enumerate(shown) if alone and name != BLANK]

    def die(self, cells: Sequence[Cell]) -> Hashable:
        """A face, or 0 for an empty place."""
        if all(self.name(cell) == BLANK for cell in cells):
            return 0
        if (face := self._faces.get(_look(cells, self._size))) is not None:
            return face
        pips = reading.pips(cells, self._size)
        return f"a die of {pips} pips that is not the spec's" if pips in FACES else "no die that can be read"


def _look(cells: Sequence[Cell], across: int = 1) -> Look:
    return tuple(map(tuple, reading.pixels(cells, across)))
