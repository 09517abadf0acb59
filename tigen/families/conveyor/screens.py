"""Where everything of a conveyor game stands in one dialect's program, and the shapes that it is drawn with."""

from __future__ import annotations

import functools
import string
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tigen.families.conveyor.schema import ConveyorSpec, Hint, When
from tigen.schema.art import Ink
from tigen.schema.charset import CODES, Characters, Shape
from tigen.schema.hands import DICE, FACES
from tigen.schema.record import SpecError
from tigen.schema.scene import Banner, DiceStyle, Scene, characters
from tigen.schema.screen import (
    COLUMNS,
    ROWS,
    SAFE_WIDTH,
    At,
    Label,
    PerDialect,
    Region,
    centred,
    check_regions,
    fill_in,
)
from tigen.schema.validation import check_screens

# The fields of `art` that are drawn in each field of `colours`.
_GLYPHS = {
    "lamps": ("lamp", "light", "dot", "marker"),
    "frames": ("box", "bar_empty", "left_wall", "right_wall", "floor"),
    "bar": ("bar_full",),
    "tread": ("tread",),
}
# A large sprite is four codes from a multiple of four, down its left side and then down its right.
_QUARTERS = (0, 2, 1, 3)
_SHOWN_TOGETHER = ((When.TURN, When.CHANCE_LEFT), (When.SHIFT,), (When.CHANCE,), (When.GAME_OVER, When.NEW_BEST))
_NO_SET = "as the words leave no colour set for it (lower-case letters take up to four)"


class Palette(NamedTuple):
    """What the colour sets that the words leave are spent on."""

    sprites: bool  # the dice's codes are such that a sprite can show one
    rolling: bool  # the tread has a set of its own, whose colours are swapped to move it
    plain: tuple[str, ...] = ()  # the fields of `colours` that take the text's ink


class Screens:
    """The scenes are ``title``, ``instructions`` and ``game``. Templates know this object as ``stage``.

    The cells of the board stand in consecutive screen columns, against the scan order: belt A is at `left`, top A one
    to its right, and so on to the last top cell, at `right`. A large die reaches one column further.
    """

    def __init__(self, spec: ConveyorSpec, dialect: str, palette: Palette) -> None:
        self.spec, self.dialect, self.palette = spec, dialect, palette
        self.layout = spec.layout[dialect]
        self.size = self.layout.die_size
        self.right = self.layout.board.column
        self.left = self.right + 1 - 2 * spec.columns
        self.tread_row = self.layout.board.row
        self.belt_row = self.tread_row - self.size
        self.lights_row = self.belt_row - 1
        self.top_row = self.lights_row - self.size
        # The tread runs in from the edge of the screen, to the far side of the last die.
        self.tread_length = self.right + self.size - 2
        self.heat_digits = len(str(spec.most_heat))
        self.shift_change = fill_in(spec.messages.shift_change, spec.placeholders())
        self.game_over = fill_in(spec.messages.game_over, spec.placeholders())
        spelt = [hand.name for hand in spec.hands if self.layout.spell_hands]
        self.messages = (self.shift_change, self.game_over, *spelt)
        self.message_width = max(map(len, self.messages))

        self.points = self._place_points(spec.panel.points) if spec.panel.points else None

        size = PerDialect(self.size, self.size)
        self.dice = DiceStyle(art=spec.art.dice, ink=spec.colours.dice, size=size, border=0)
        self.shapes = self._shapes()
        self.title, self.instructions, self.game = self._title(), self._instructions(), self._game()
        self.hints = {when: self._hints(when) for when in When}
        self.all_hints = sum(self.hints.values(), Scene())
        # PRINT can write only on the bottom row, and only if nothing else is there.
        at_bottom = [region.field for region in (self.game + self.all_hints).regions if region.last_row == ROWS]
        self.messages_alone_at_bottom = at_bottom == ["panel.message"]

    def _place_points(self, label: Label) -> Region:
        """The digits that can change. The zeros before them, which make them as wide as the score, join the label."""
        spec = self.spec
        fixed = [hand.points for hand in spec.hands if isinstance(hand.points, int)]
        digits = len(str(max([*fixed, max(FACES) * max(DICE, spec.chance_cells)])))
        self._points_label = Label(label.text + "0" * (spec.score_digits - digits), label.row, label.at.column)
        return Region("panel.points", label.row, label.at.column + len(self._points_label.text), digits)

    def _shapes(self) -> dict[str, Shape]:
        colours = self.spec.colours
        inks = vars(colours) | {"bar": Ink(colours.bar[0])} | dict.fromkeys(self.palette.plain, Ink(colours.text))
        recoloured = ("bar", "tread") if self.palette.rolling else ("bar",)
        return {
            name: Shape(getattr(self.spec.art, name).pattern, inks[field], field if field in recoloured else "")
            for field, names in _GLYPHS.items()
            for name in names
            if name != "marker" or not self.layout.spell_hands
        }

    def _title(self) -> Scene:
        spec, page, pitch = self.spec, self.spec.title_page, self.size + 1
        scene = Scene.of_shape(
            Region("title_page.belt_row", page.belt_row, 1, COLUMNS, edges=True), self.shapes["tread"]
        )
        for index, face in enumerate(page.dice):
            at = At(page.belt_row - self.size, centred(len(page.dice) * pitch - 1) + index * pitch)
            scene += self.dice.scene("title_page.dice", at, self.dialect, face)
        own = Banner(spec.colours.lamps, page.banner_row, lines=2, brick=spec.art.brick, wide_letters=page.wide_letters)
        return scene + replace(page, banner=page.banner or own).scene("title_page", spec.placeholders())

    def _instructions(self) -> Scene:
        page, hands = self.spec.instructions, self.spec.hands
        points = [str(hand.points) if isinstance(hand.points, int) else page.varies for hand in hands]
        width = max(len(hand.name) for hand in hands) + 1 + max(map(len, points))
        scene = page.scene("instructions", self.spec.placeholders())
        for row, (hand, worth) in enumerate(zip(hands, points, strict=True), page.hands.row):
            label = Label(hand.name + worth.rjust(width - len(hand.name)), row, page.hands.column)
            scene += Scene.of_label(f"instructions.hands ({hand.name})", label)
        return scene + self._zigzag(page.zigzag) if page.zigzag else scene

    def _zigzag(self, corner: At) -> Scene:
        """A group on a piece of the board. Its dice are like the title's first, which needs no more glyphs."""
        field, face = "instructions.zigzag", [*self.spec.title_page.dice, DICE][0]
        tread = Region(field, corner.row + 2 * self.size, corner.column, DICE + self.size - 1)
        places = (At(corner.row + cell % 2 * self.size, corner.column + cell) for cell in range(DICE))
        dice = (self.dice.scene(field, at, self.dialect, face) for at in places)
        return sum(dice, Scene.of_shape(tread, self.shapes["tread"]))

    def _game(self) -> Scene:
        spec, panel, board = self.spec, self.spec.panel, f"layout.{self.dialect}.board"
        changing = (
            Region(board, self.top_row, self.left, 2 * spec.columns + self.size - 1, 2 * self.size + 1),
            Region(f"{board} (its tread)", self.tread_row, 1, self.tread_length, edges=True),
            panel.sheet.region("panel.sheet", 2, len(spec.hands)),
            panel.score.region("panel.score", spec.score_digits),
            panel.best.region("panel.best", spec.score_digits),
            panel.bar.region("panel.bar", panel.bar_length),
            panel.heat.region("panel.heat", self.heat_digits),
            panel.double_time_lamp.region("panel.double_time_lamp", 1),
            panel.chance_lamp.region("panel.chance_lamp", 1),
            panel.shift_lamp.region("panel.shift_lamp", 1),
            panel.message.region("panel.message", self.message_width),
        )
        scene = Scene(regions=changing) + self._basket("discard") + self._basket("basket")
        if self.points:
            scene += Scene.of_label("panel.points", self._points_label) + Scene(regions=(self.points,))
        fixed = tuple(replace(label, text="") if isinstance(label, Hint) else label for label in panel.labels)
        scene += replace(panel, labels=fixed).scene("panel", spec.placeholders())
        scene += Scene.of_label("title", Label(spec.title, panel.title_row))
        for row, hand in enumerate(spec.hands, panel.sheet.row):
            scene += Scene.of_label(f"panel.sheet ({hand.name})", Label(hand.name, row, panel.sheet.column + 2))
        letters = Label(" ".join(spec.column_keys), self.top_row - 1, self.left + 1)
        return scene + Scene.of_label("the column letters", letters)

    def _hints(self, when: When) -> Scene:
        hints = (
            Scene.of_label(f"panel.labels[{n}]", replace(label, text=fill_in(label.text, self.spec.placeholders())))
            for n, label in enumerate(self.spec.panel.labels)
            if isinstance(label, Hint) and label.when is when
        )
        return sum(hints, Scene())

    def game_with(self, times: Iterable[When]) -> Scene:
        return sum((self.hints[when] for when in times), self.game)

    def _basket(self, name: str) -> Scene:
        """The place of a die, with walls and a floor."""
        at, field, size = getattr(self.layout, name), f"layout.{self.dialect}.{name}", self.size
        return (
            self.dice.scene(field, at, self.dialect)
            + Scene.of_shape(Region(f"{field} (floor)", at.row + size, at.column, size), self.shapes["floor"])
            + Scene.of_shape(Region(f"{field} (wall)", at.row, at.column - 1, 1, size), self.shapes["left_wall"])
            + Scene.of_shape(Region(f"{field} (wall)", at.row, at.column + size, 1, size), self.shapes["right_wall"])
        )

    def characters(self) -> Characters:
        scenes, shapes = (self.title, self.instructions, self.game), self.dice.shapes(self.dialect)
        placed = {
            code: shape
            for face, codes in self.sprite_codes().items()
            for code, shape in zip(codes, self.dice.face(face, self.dialect), strict=True)
        }
        return characters(scenes, [self.words()], [*shapes, *self.shapes.values()], self.spec.colours.text, placed)

    def words(self) -> str:
        labels = (self.title + self.instructions + self.game + self.all_hints).labels
        return "".join([*(label.text for _, label in labels), *self.messages, string.digits])

    def sprite_codes(self) -> dict[int, list[int]]:
        """By face: gaps among the capitals and signs, then the highest codes, which leaves whole sets for the rest.

        The faces on the title page get the gaps, since those can be typed into a string.
        """
        if not self.palette.sprites:
            return {}
        words = self.words()
        free = [first for first in CODES[4::4] if not any(chr(first + part) in words for part in _QUARTERS)]
        if len(free) < len(FACES):
            raise SpecError("art.dice", "the words leave too few codes for sprites")
        firsts = sorted(free, key=lambda code: (code >= ord("`"), code if code < ord("`") else -code))
        faces = sorted(FACES, key=lambda face: face not in self.spec.title_page.dice)
        return {face: [first + part for part in _QUARTERS] for face, first in zip(faces, firsts, strict=False)}


@functools.lru_cache(maxsize=16)
def arrange(spec: ConveyorSpec, dialect: str) -> Screens:
    """The screens with the best palette that fits. Sprites are the first to go, and then the decoration's inks."""
    layout = spec.layout[dialect]
    palettes = [Palette(False, layout.rolling_tread), Palette(False, layout.rolling_tread, ("frames",))]
    if dialect == "xb" and layout.die_size == 2 and spec.colours.dice == Ink(spec.colours.text):
        palettes.insert(0, Palette(True, layout.rolling_tread))
    for palette in palettes:
        screens = Screens(spec, dialect, palette)
        with suppress(SpecError):
            screens.characters()
            return screens
    return Screens(spec, dialect, Palette(False, False, ("frames", "tread")))


@check_screens.register
def _check(spec: ConveyorSpec) -> list[str]:
    notes = []
    for dialect in ("ti", "xb"):
        screens = arrange(spec, dialect)
        if (excess := 2 * spec.columns + screens.size - 1 - SAFE_WIDTH) > 0:
            problem = f"with the large dice of layout.{dialect} the board is {excess} cell too wide for the screen"
            raise SpecError("columns", problem, "Use fewer columns, or die_size=1.")
        for scene in (screens.title, screens.instructions, *map(screens.game_with, _SHOWN_TOGETHER)):
            check_regions(scene.regions)
        screens.characters()
        dropped = [name for name in screens.palette.plain if getattr(spec.colours, name) != Ink(spec.colours.text)]
        notes += [f"colours.{name} is drawn in the text's colour, {_NO_SET}" for name in dropped]
        if screens.layout.rolling_tread and not screens.palette.rolling:
            notes.append(f"the tread stands still, {_NO_SET}")
    return notes
