"""For a family's screen reader: the fields of scenes, words, numbers, signs and dice, judged with their colours."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from tigen.families import reading
from tigen.families.contract import Cell, Field, Page
from tigen.schema.art import Colour, Ink
from tigen.schema.hands import FACES
from tigen.schema.scene import DiceStyle, Scene, Shape
from tigen.schema.screen import At, Region

Read = Callable[[Sequence[Cell]], Hashable]


def cells_of(region: Region) -> tuple[int, ...]:
    return reading.area(region.row, region.column, region.width, region.height)


@dataclass(frozen=True)
class Eye:
    """Reads a screen that has these colours."""

    screen: Colour
    text_colour: Colour

    def text(self, cells: Sequence[Cell]) -> str:
        """The words shown, without the spaces after them. Wrong colours are part of the reading."""
        ink, paper = Ink(self.text_colour).shown_on(self.screen)
        right = all(cell.paper == paper for cell in cells) and set(reading.inks(cells)) <= {ink}
        return reading.text(cells).rstrip() + ("" if right else " (in the wrong colours)")

    def number(self, cells: Sequence[Cell]) -> int | str:
        """The number that ends in the last cell. Anything else comes back as text, so blank is ""."""
        shown = self.text(cells)
        digits = shown.lstrip()
        return int(digits) if digits.isdigit() and shown == str(int(digits)).rjust(len(cells)) else shown

    def shows(self, cells: Sequence[Cell], shapes: Sequence[Shape]) -> bool:
        looks = [(bytes.fromhex(pattern), *ink.shown_on(self.screen)) for pattern, ink in shapes]
        return [(cell.pattern, cell.ink, cell.paper) for cell in cells] == looks

    def sign(self, shape: Shape, name: str) -> Read:
        """Reads one cell as ``name`` if it shows the shape, or else as text."""
        return lambda cells: name if self.shows(cells, [shape]) else self.text(cells)

    def die(self, style: DiceStyle, dialect: str) -> Read:
        """Reads the face of a die that is drawn just as the spec has it. An empty place is ""."""
        faces = {face: style.face(face, dialect) for face in FACES}

        def read(cells: Sequence[Cell]) -> int | str:
            for face, shapes in faces.items():
                if self.shows(cells, shapes):
                    return face
            pips = reading.pips(cells, style.size[dialect])
            return f"{pips} pips, in the wrong art" if pips in FACES else self.text(cells)

        return read

    def die_field(self, name: str, at: At, style: DiceStyle, dialect: str) -> Field:
        size = style.size[dialect]
        return Field(name, "dice", cells_of(at.region(name, size, size)), self.die(style, dialect))

    def page(
        self,
        name: str,
        scene: Scene,
        fields: Sequence[Field] = (),
        watched: Sequence[Field] = (),
        animated: bool = False,
    ) -> Page:
        """A page on which the scene's labels and tiles are fixed."""
        return Page(name, int(self.screen.opaque), tuple(fields), self._fixed(scene), tuple(watched), animated)

    def _fixed(self, scene: Scene) -> tuple[tuple[Field, Hashable], ...]:
        items: list[tuple[Field, Hashable]] = [
            (Field(name, "wording", cells_of(label.region(name)), self.text), label.text.rstrip())
            for name, label in scene.labels
            if label.text
        ]
        tiles = sorted(scene.tiles, key=lambda tile: tile[:2])
        for row, group in itertools.groupby(tiles, key=lambda tile: tile.row):
            shapes = {tile.column: tile.shape for tile in group}
            cells = tuple(reading.area(row, column)[0] for column in shapes)
            items.append((Field(f"the art in row {row}", "art", cells, self._art(shapes)), "as in the spec"))
        return tuple(items)

    def _art(self, shapes: Mapping[int, Shape]) -> Read:
        def read(cells: Sequence[Cell]) -> str:
            pairs = zip(cells, shapes.items(), strict=True)
            wrong = [column for cell, (column, shape) in pairs if not self.shows([cell], [shape])]
            return f"wrong in column {wrong[0]}" if wrong else "as in the spec"

        return read
