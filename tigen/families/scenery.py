"""For a family's screen reader: the fields of scenes, words, numbers, signs and dice, judged with their colours."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from tigen.families import reading
from tigen.families.contract import Cell, Field, Page
from tigen.schema.art import CELL, Colour, Ink
from tigen.schema.hands import FACES
from tigen.schema.scene import DiceStyle, Scene, Shape
from tigen.schema.screen import At, Region

Read = Callable[[Sequence[Cell]], Hashable]
BLANK = "blank"


def cells_of(region: Region) -> tuple[int, ...]:
    return reading.area(region.row, region.column, region.width, region.height)


@cache
def _pixels(cell: Cell) -> Hashable:
    """The colour of each pixel; or, for one of the console's own characters, its code."""
    if cell.pattern is None and reading.plain_colour(cell) is None:
        return cell.code
    return tuple(map(tuple, reading.pixels([cell])))


class Legend:
    """Tells signs apart. ``seen`` is what each reads as: its name, or that of an earlier one that looks the same."""

    def __init__(self, signs: dict[str, Cell]) -> None:
        self._names = {_pixels(cell): name for name, cell in reversed(signs.items())}
        self.seen = {name: self.name([cell]) for name, cell in signs.items()}

    def name(self, cells: Sequence[Cell]) -> str:
        """Reads a field of one cell."""
        (cell,) = cells
        return self._names.get(_pixels(cell), "unknown picture" if cell.pattern else repr(reading.text([cell])))

    def read(self, cells: Sequence[Cell]) -> str:
        return _in_runs([self.name([cell]) for cell in cells])

    def reading_of(self, names: Sequence[str]) -> str:
        """What ``read`` gives for a row of these signs."""
        return _in_runs([self.seen[name] for name in names])

    def find(self, name: str, cells: Sequence[Cell]) -> list[int]:
        """Which cells show a sign. None do if anything else is among them."""
        shown = [self.name([cell]) for cell in cells]
        alone = set(shown) <= {BLANK, self.seen.get(name)}
        return [index for index, each in enumerate(shown) if alone and each != BLANK]


def _in_runs(names: list[str]) -> str:
    """A row of signs in words, such as "3 blank, 4 light, 1 dot"."""
    return ", ".join(f"{len(list(run))} {name}" for name, run in itertools.groupby(names))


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

    def cell(self, shape: Shape) -> Cell:
        return Cell(0, bytes.fromhex(shape.pattern), *shape.ink.shown_on(self.screen))

    def shows(self, cells: Sequence[Cell], shapes: Sequence[Shape]) -> bool:
        """Whether the pixels are those of the shapes, whatever codes the program gives them."""
        return list(map(_pixels, cells)) == [_pixels(self.cell(shape)) for shape in shapes]

    def sign(self, shape: Shape, name: str) -> Read:
        """Reads one cell as ``name`` if it shows the shape, or else as text."""
        return lambda cells: name if self.shows(cells, [shape]) else self.text(cells)

    def signs(self, shapes: Mapping[str, Shape]) -> Legend:
        blank = Shape("00" * CELL, Ink(self.text_colour))
        return Legend({name: self.cell(shape) for name, shape in {BLANK: blank, **shapes}.items()})

    def die(self, style: DiceStyle, dialect: str, empty: Hashable = "") -> Read:
        """Reads the face of a die that is drawn just as the spec has it."""
        size, art = style.size[dialect], [style.face(face, dialect) for face in FACES]
        counted = [reading.pips(list(map(self.cell, shapes)), size) for shapes in art]
        # Dice that have pips are read by them, so that a face drawn with too many is caught. Others go by their order.
        faces = counted if all(count in FACES for count in counted) else FACES

        def read(cells: Sequence[Cell]) -> Hashable:
            for face, shapes in zip(faces, art, strict=True):
                if self.shows(cells, shapes):
                    return face
            pips = reading.pips(cells, size)
            return f"{pips} pips, in the wrong art" if pips in FACES else self.text(cells) or empty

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
