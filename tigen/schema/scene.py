"""The parts of a screen that never change: words, pictures, and the frames of dice."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Annotated, NamedTuple

from tigen.schema.art import BOLD_PIPS, CELL, Colour, DiceArt, DieSize, Glyph, Ink, check_art, check_legible, cut
from tigen.schema.charset import Characters as Characters
from tigen.schema.charset import Shape as Shape
from tigen.schema.charset import allot
from tigen.schema.hands import FACES
from tigen.schema.lettering import LETTER_HEIGHT, large_lines
from tigen.schema.record import Record
from tigen.schema.screen import (
    FIRST_SAFE_COLUMN,
    SAFE_WIDTH,
    At,
    Label,
    PerDialect,
    Placeholders,
    Region,
    Words,
    centred,
    check_regions,
    fill_in,
)
from tigen.schema.validation import Between


class Tile(NamedTuple):
    row: int
    column: int
    shape: Shape


@dataclass(frozen=True)
class Scene:
    """A screen, worked out from a spec. Labels and tiles stay as they are; ``regions`` also has all that changes."""

    labels: tuple[tuple[str, Label], ...] = ()
    tiles: tuple[Tile, ...] = ()
    regions: tuple[Region, ...] = ()

    def __add__(self, other: Scene) -> Scene:
        return Scene(self.labels + other.labels, self.tiles + other.tiles, self.regions + other.regions)

    @classmethod
    def of_label(cls, field: str, label: Label) -> Scene:
        return cls(labels=((field, label),), regions=(label.region(field),))

    @classmethod
    def of_shape(cls, region: Region, shape: Shape) -> Scene:
        return cls(tiles=tuple(Tile(row, column, shape) for row, column in region.cells()), regions=(region,))

    @classmethod
    def of_heading(cls, field: str, text: str, row: int) -> Scene:
        """Centred words that have their row to themselves."""
        indented = " " * (centred(len(text)) - FIRST_SAFE_COLUMN) + text
        return cls.of_label(field, Label(indented.ljust(SAFE_WIDTH), row, FIRST_SAFE_COLUMN))


@dataclass(frozen=True)
class Sign(Record):
    """A glyph that the game moves about, such as a pointer."""

    glyph: Glyph
    ink: Ink

    @property
    def shape(self) -> Shape:
        return Shape(self.glyph.pattern, self.ink)


@dataclass(frozen=True)
class Picture(Record):
    """Art of any number of whole cells, drawn ``repeat`` times side by side. With no column it is centred."""

    art: str
    ink: Ink
    row: int
    column: int | None = None
    repeat: Annotated[int, Between(1, SAFE_WIDTH)] = 1

    def scene(self, field: str) -> Scene:
        rows = [row * self.repeat for row in self.art.split()]
        width = len(rows[0]) // CELL
        at = At(self.row, centred(width) if self.column is None else self.column)
        return Scene(tiles=_tiles(rows, self.ink, at), regions=(at.region(field, width, len(rows) // CELL),))

    def check(self) -> None:
        rows = self.art.split() or [""]
        width, height = (max(round(pixels / CELL), 1) * CELL for pixels in (len(rows[0]), len(rows)))
        check_art("art", self.art, width, height)


BRICK = Glyph("#######. " * (CELL - 1) + "........")


@dataclass(frozen=True)
class Banner(Record):
    """Words in large letters, centred, from ``row`` down: five rows for each of its ``lines``, with one between them.

    Words that cannot be drawn large are shown plain, in the middle of those rows.
    """

    ink: Ink
    row: int
    text: Words = "<title>"
    lines: Annotated[int, Between(1, 3)] = 1
    brick: Glyph = BRICK
    wide_letters: bool = True  # if not, every letter is three bricks wide, and there is only the largest size

    def scene(self, field: str, placeholders: Placeholders) -> Scene:
        text, pitch = fill_in(self.text, placeholders), LETTER_HEIGHT + 1
        if not (lines := large_lines(text, self.brick, self.lines, self.wide_letters)):
            return Scene.of_label(field, Label(text, self.row + self.lines * pitch // 2 - 1))
        return sum((Picture(art, self.ink, self.row + n * pitch).scene(field) for n, art in enumerate(lines)), Scene())


@dataclass(frozen=True)
class Page(Record):
    """Words and pictures that are the spec's own, on one screen."""

    labels: tuple[Label, ...] = ()
    pictures: tuple[Picture, ...] = ()
    banner: Banner | None = None

    def scene(self, field: str, placeholders: Placeholders = MappingProxyType({})) -> Scene:
        labels = [replace(label, text=fill_in(label.text, placeholders)) for label in self.labels]
        parts = [Scene.of_label(f"{field}.labels[{n}]", label) for n, label in enumerate(labels)]
        parts += [picture.scene(f"{field}.pictures[{n}]") for n, picture in enumerate(self.pictures)]
        return sum(parts, self.banner.scene(f"{field}.banner", placeholders) if self.banner else Scene())


@dataclass(frozen=True, kw_only=True)
class DiceStyle(Record):
    """How dice look. A face of one cell is four times as quick to draw as one of 2x2.

    ``border`` makes such a face look larger at no cost: so many pixels all round it, drawn once.
    """

    art: DiceArt = BOLD_PIPS
    ink: Ink
    size: PerDialect[DieSize]
    border: Annotated[int, Between(0, CELL - 1)] = 3

    def face(self, face: int, dialect: str) -> tuple[Shape, ...]:
        """The cells of a face, row by row."""
        return tuple(Shape(pattern, self.ink) for pattern in self.art.patterns(self.size[dialect])[face - 1])

    def shapes(self, dialect: str) -> list[Shape]:
        return [shape for face in FACES for shape in self.face(face, dialect)]

    def scene(self, field: str, at: At, dialect: str, face: int | None = None) -> Scene:
        """The place of a die whose face starts ``at``, with its border. With a ``face``, the whole die."""
        size = self.size[dialect]
        region = at.region(field, size, size)
        shapes = zip(region.cells(), self.face(face, dialect), strict=True) if face else ()
        tiles = tuple(Tile(row, column, shape) for (row, column), shape in shapes)
        if size > 1 or not self.border:
            return Scene(tiles=tiles, regions=(region,))
        corner = At(at.row - 1, at.column - 1)
        border = _tiles(self._border_art(), Ink(self.ink.foreground), corner)
        return Scene(tiles=tiles + border, regions=(corner.region(field, 3, 3),))

    def _border_art(self) -> list[str]:
        # How far each pixel of three cells is from the middle cell.
        gaps = [max(CELL - pixel, pixel - 2 * CELL + 1, 0) for pixel in range(3 * CELL)]

        def lit(down: int, across: int) -> bool:
            rounded_off = down == across == self.border
            return 0 < max(down, across) <= self.border and not rounded_off

        return ["".join("#" if lit(down, across) else "." for across in gaps) for down in gaps]


def _tiles(rows: list[str], ink: Ink, at: At) -> tuple[Tile, ...]:
    return tuple(
        Tile(at.row + down, at.column + across, Shape(pattern, ink))
        for (down, across), pattern in cut(rows).items()
        if int(pattern, 16) or ink.background is not Colour.TRANSPARENT
    )


def characters(
    scenes: Iterable[Scene],
    words: Iterable[str],
    shapes: Iterable[Shape],
    text: Colour,
    placed: Mapping[int, Shape] | None = None,
) -> Characters:
    """Allot codes for the scenes, and for the words and shapes that the game draws on them."""
    whole = sum(scenes, Scene())
    written = "".join([*words, *(label.text for _, label in whole.labels)])
    return allot(written, Ink(text), [*shapes, *(tile.shape for tile in whole.tiles)], placed or {})


def check_scenes(scenes: Iterable[Scene], inks: dict[str, Ink], screen: Colour) -> None:
    """Refuse a screen whose parts collide, and inks, by field, that cannot be seen."""
    for scene in scenes:
        check_regions(scene.regions)
    for field, ink in inks.items():
        check_legible(field, ink, screen)
