"""Reads the screen of a conveyor game, and says what the reference model's state should look like on it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Sequence

from tigen.basic.dialect import Dialect
from tigen.families import reading
from tigen.families.contract import Cell, Field, Page, View
from tigen.families.conveyor.reference import Game, State
from tigen.families.conveyor.scenery import PALETTE, Backdrop, Scenery
from tigen.families.conveyor.schema import ConveyorSpec
from tigen.families.reading import area
from tigen.schema.art import Colour, Ink
from tigen.schema.hands import DICE, FACES
from tigen.schema.screen import COLUMNS, At

BLANK = "blank"

Look = tuple[tuple[int, ...], ...]  # the colour of each pixel
Read = Callable[[Sequence[Cell]], Hashable]


class Eye:
    """Knows the game's pictures by their pixels and colours, whatever codes a program gives them."""

    def __init__(self, scenery: Scenery) -> None:
        spec = scenery.spec
        self.size = scenery.size
        self.backdrop = int(Colour.BLACK if spec.colours.screen is Colour.TRANSPARENT else spec.colours.screen)
        self.text_ink = self._resolve(spec.colours.text)
        inks = {name: (name, scenery.ink(field)) for field, names in PALETTE.items() for name in names}
        inks |= {self.bar(colour): ("bar_full", Ink(colour)) for colour in spec.colours.bar}
        del inks["bar_full"]
        tread = scenery.ink("tread")
        inks["tread, moved on"] = "tread", Ink(tread.background, tread.foreground)
        looks = {BLANK: _look([Cell(0, bytes(8), self.backdrop, self.backdrop)])}
        for name, (glyph, ink) in inks.items():
            looks[name] = _look(self._cells([getattr(spec.art, glyph).pattern], ink))
        # Of two pictures that look the same, both go by the name of the first.
        self._names = {look: name for name, look in reversed(looks.items())}
        self.seen = {name: self._names[look] for name, look in looks.items()}

        dice = [self._cells(face, spec.colours.dice) for face in spec.art.dice.patterns(self.size)]
        counted = [reading.pips(die, self.size) for die in dice]
        # Dice that have pips are read by them, so that a face drawn with too many is caught. Others go by their order.
        faces = counted if all(count in FACES for count in counted) else FACES
        self._faces = {_look(die, self.size): face for die, face in zip(dice, faces, strict=True)}

    @staticmethod
    def bar(colour: Colour) -> str:
        return f"{colour.name.lower().replace('_', ' ')} bar"

    def _resolve(self, ink: Ink) -> tuple[int, int]:
        lit, dark = (self.backdrop if c is Colour.TRANSPARENT else int(c) for c in (ink.foreground, ink.background))
        return lit, dark

    def _cells(self, patterns: Sequence[str], ink: Ink) -> list[Cell]:
        return [Cell(0, bytes.fromhex(pattern), *self._resolve(ink)) for pattern in patterns]

    def glyph(self, cell: Cell) -> str:
        if cell.pattern is None and reading.plain_colour(cell) is None:
            return repr(reading.text([cell]))
        return self._names.get(_look([cell]), "an unknown picture")

    def one(self, cells: Sequence[Cell]) -> str:
        return self.glyph(cells[0])

    def runs(self, cells: Sequence[Cell]) -> str:
        return describe([self.glyph(cell) for cell in cells])

    def die(self, cells: Sequence[Cell]) -> Hashable:
        if all(self.glyph(cell) == BLANK for cell in cells):
            return 0
        if (face := self._faces.get(_look(cells, self.size))) is not None:
            return face
        pips = reading.pips(cells, self.size)
        return f"a die of {pips} pips that is not the spec's" if pips in FACES else "no die that can be read"

    def words(self, cells: Sequence[Cell]) -> str:
        """The text, without the spaces after it, and with a remark if it is in the wrong colours."""
        shown = reading.text(cells)
        paper = self.text_ink[1]
        right = all(
            reading.plain_colour(cell) == paper if char == " " else (cell.ink, cell.paper) == self.text_ink
            for char, cell in zip(shown, cells, strict=True)
        )
        return shown.rstrip() if right else f"{shown} (in the wrong colours)"


def _look(cells: Sequence[Cell], across: int = 1) -> Look:
    return tuple(map(tuple, reading.pixels(cells, across)))


def describe(names: Sequence[str]) -> str:
    """A row of pictures in words, such as "3 blank, 4 light, 1 dot"."""
    return ", ".join(f"{len(list(run))} {name}" for name, run in itertools.groupby(names))


class Reader:
    """The pages of one dialect's program."""

    def __init__(self, spec: ConveyorSpec, dialect: Dialect) -> None:
        self._spec = spec
        self._scenery = scenery = Scenery(spec, dialect)
        self._eye = eye = Eye(scenery)
        self._cell_count = 2 * spec.columns
        self._lamp = (eye.seen["box"], eye.seen["lamp"])
        self._tread = [describe([eye.seen[name]] * scenery.tread_length) for name in ("tread", "tread, moved on")]
        self._bars = [self._bar(filled) for filled in range(spec.panel.bar_length + 1)]
        self._dark = describe([BLANK] * self._cell_count)
        self._names = [hand.name for hand in spec.hands]
        self._marks = {
            marked: describe([eye.seen["marker"] if name == marked else BLANK for name in self._names])
            for marked in (None, *self._names)
        }
        self._views = {
            State.TITLE: View(Page("title", eye.backdrop, fixed=self._title())),
            State.INSTRUCTIONS: View(Page("instructions", eye.backdrop, fixed=self._fixed(scenery.instructions_page))),
        }
        self._game_page = Page("game", eye.backdrop, self._fields(), self._fixed(scenery.game_page), self._watched())

    def _fixed(self, backdrop: Backdrop) -> tuple[tuple[Field, Hashable], ...]:
        eye = self._eye
        words = [
            (Field(name, "wording", area(label.row, label.at.column, len(label.text)), eye.words), label.text.rstrip())
            for name, label in backdrop.words.items()
        ]
        pictures = [
            (
                Field(name, "art", area(picture.row, picture.column, len(picture.glyphs)), eye.runs),
                describe([eye.seen[glyph or BLANK] for glyph in picture.glyphs]),
            )
            for name, picture in backdrop.pictures.items()
        ]
        return (*words, *pictures)

    def _title(self) -> tuple[tuple[Field, Hashable], ...]:
        belt = Field("the title's belt", "art", area(self._spec.title_page.belt_row, 1, COLUMNS), self._eye.runs)
        dice = [(self._die("a die of the title", "art", at), face) for at, face in self._scenery.title_dice]
        return (*self._fixed(self._scenery.title_page), *dice, (belt, describe([self._eye.seen["tread"]] * COLUMNS)))

    def _die(self, name: str, rule: str, at: At) -> Field:
        size = self._scenery.size
        return Field(name, rule, area(at.row, at.column, size, size), self._eye.die)

    def _fields(self) -> tuple[Field, ...]:
        """In the order of the values that `view` gives."""
        spec, scenery, eye, panel = self._spec, self._scenery, self._eye, self._spec.panel
        columns = [(key, scenery.left + 2 * index) for index, key in enumerate(spec.column_keys)]

        def field(name: str, rule: str, at: At, width: int = 1, read: Read = eye.one) -> Field:
            return Field(name, rule, area(at.row, at.column, width), read)

        sheet = [(name, At(panel.sheet.row + index, panel.sheet.column)) for index, name in enumerate(self._names)]
        return (
            *(self._die(f"top {key}", "the top row", At(scenery.top_row, place + 1)) for key, place in columns),
            *(self._die(f"belt {key}", "the belt", At(scenery.belt_row, place)) for key, place in columns),
            *(field(f"the box of {name}", "the score sheet", at) for name, at in sheet),
            field("the score", "the score", panel.score, spec.score_digits, eye.words),
            field("the meter", "the meter", panel.heat, scenery.heat_digits, eye.words),
            field("the meter's bar", "the meter's bar", panel.bar, panel.bar_length, eye.runs),
            field("the double time lamp", "double time", panel.double_time_lamp),
            field("the Chance lamp", "Chance", panel.chance_lamp),
            field("the shift lamp", "shifting", panel.shift_lamp),
            Field("the lights", "the lights and the dot", self._lights(), eye.runs),
            self._die("the discard basket", "the discard basket", scenery.layout.discard),
            self._die("the player's basket", "the player's basket", scenery.layout.basket),
            field("the best score", "the best score", panel.best, spec.score_digits, eye.words),
            field("the message", "the messages", panel.message, scenery.message_width, eye.words),
            Field("the marker", "the hand's name", self._markers(), eye.runs),
            field("the tread", "the tread", At(scenery.tread_row, 1), scenery.tread_length, eye.runs),
        )

    def _lights(self) -> tuple[int, ...]:
        """The row of lights, in scan order."""
        return area(self._scenery.lights_row, self._scenery.left, self._cell_count)[::-1]

    def _markers(self) -> tuple[int, ...]:
        sheet = self._spec.panel.sheet
        return area(sheet.row, sheet.column + 1, height=len(self._names))

    def _watched(self) -> tuple[Field, ...]:
        at = self._spec.panel.message
        return (
            Field("the groups lit", "the scan", self._lights(), self._lit_group),
            Field("the messages", "the messages", area(at.row, at.column, self._scenery.message_width), self._message),
            Field("the hands marked", "the hand's name", self._markers(), self._marked),
        )

    def _only(self, glyph: str, cells: Sequence[Cell]) -> list[int]:
        """Which cells show a glyph. None do if anything else is among them, as when a page scrolls by."""
        shown = [self._eye.glyph(cell) for cell in cells]
        alone = set(shown) <= {BLANK, self._eye.seen[glyph]}
        return [index for index, name in enumerate(shown) if alone and name != BLANK]

    def _lit_group(self, cells: Sequence[Cell]) -> str | None:
        if not (lit := self._only("light", cells)):
            return None
        return self._group_name(lit[0]) if lit == list(range(lit[0], lit[0] + DICE)) else self._eye.runs(cells)

    def _group_name(self, first: int) -> str:
        return f"from {'belt' if first % 2 else 'top'} {self._spec.column_keys[-1 - first // 2]}"

    def _message(self, cells: Sequence[Cell]) -> str | None:
        shown = self._eye.words(cells)
        return shown if shown in map(str.rstrip, self._scenery.messages) else None

    def _marked(self, cells: Sequence[Cell]) -> str | None:
        return " and ".join(self._names[index] for index in self._only("marker", cells)) or None

    def _bar(self, filled: int) -> str:
        colours, length = self._spec.colours.bar, self._spec.panel.bar_length
        colour = colours[max(filled - 1, 0) * len(colours) // length]
        seen = self._eye.seen
        return describe([seen[Eye.bar(colour)]] * filled + [seen["bar_empty"]] * (length - filled))

    def view(self, game: Game) -> View:
        if game.state in self._views:
            return self._views[game.state]
        spec, scenery, lamp = self._spec, self._scenery, self._lamp
        last_hand = game.last_hand.name if game.last_hand else None
        message = last_hand if last_hand and scenery.layout.spell_hands else ""
        values = (
            *game.top,
            *game.belt,
            *[lamp[name in game.boxes] for name in self._names],
            str(game.score).zfill(spec.score_digits),
            str(game.meter).rjust(scenery.heat_digits),
            self._bars[min(game.meter, spec.meter.limit) * spec.panel.bar_length // spec.meter.limit],
            lamp[game.double_time],
            lamp[game.chances > 0],
            lamp[game.state is State.SHIFT],
            self._dot(game.dot) if game.state is State.CHANCE else self._dark,
            game.discarded,
            game.basket,
            str(game.best).zfill(spec.score_digits),
            (scenery.game_over if game.state is State.OVER else message).rstrip(),
            self._marks[None if scenery.layout.spell_hands else last_hand],
            self._tread[game.turns % 2 if scenery.rolling else 0],
        )
        return View(self._game_page, values, self._passing(game))

    def _dot(self, dot: int) -> str:
        seen = self._eye.seen
        row = [BLANK] * dot + [seen["dot"]] + [seen["light"]] * (self._spec.chance_cells - 1)
        return describe((row + [BLANK] * self._cell_count)[: self._cell_count])

    def _passing(self, game: Game) -> tuple[tuple[Hashable, ...], ...]:
        scenery = self._scenery
        spelt = scenery.layout.spell_hands
        said = [hand.name if hand else scenery.shift_change for hand in game.announced if spelt or not hand]
        if "game over" in game.events:
            said.append(scenery.game_over)
        return (
            tuple(map(self._group_name, game.groups_tried)),
            tuple(map(str.rstrip, said)),
            () if spelt else tuple(hand.name for hand in game.hands_scored),
        )
