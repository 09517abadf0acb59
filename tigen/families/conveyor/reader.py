"""Reads the screen of a conveyor game, and says what the reference model's state should look like on it."""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable, Sequence
from fractions import Fraction

from tigen.basic.dialect import Dialect
from tigen.families.contract import Cell, Field, Page, View
from tigen.families.conveyor.reference import EMPTY, Game, State
from tigen.families.conveyor.schema import ConveyorSpec, When
from tigen.families.conveyor.screens import arrange
from tigen.families.reading import area
from tigen.families.scenery import BLANK, Eye, Read, cells_of
from tigen.schema.art import Colour, Ink
from tigen.schema.charset import Shape
from tigen.schema.hands import DICE
from tigen.schema.play import GAME_OVER, TURN
from tigen.schema.screen import At

_TREAD_MOVED = "tread moved on"


def _bar_name(colour: Colour) -> str:
    return f"{colour.name.lower().replace('_', ' ')} bar"


def _hints(game: Game) -> tuple[When, ...]:
    if game.state is State.TURN:
        return (When.TURN, When.CHANCE_LEFT) if game.chances else (When.TURN,)
    if game.state is State.OVER:
        return (When.GAME_OVER, When.NEW_BEST) if game.new_best else (When.GAME_OVER,)
    return (When.SHIFT,) if game.state is State.SHIFT else (When.CHANCE,)


class Reader:
    """The pages of one dialect's program."""

    def __init__(self, spec: ConveyorSpec, dialect: Dialect) -> None:
        self._spec, self._dialect = spec, dialect
        self._screens = screens = arrange(spec, dialect)
        eye = Eye(spec.colours.screen, spec.colours.text)
        self._text, self._read_die = eye.text, eye.die(screens.dice, dialect, empty=EMPTY)
        self._signs = signs = eye.signs(self._shapes())
        self._cell_count = 2 * spec.columns
        self._lamp = (signs.seen["box"], signs.seen["lamp"])
        self._tread = [signs.reading_of([name] * screens.tread_length) for name in ("tread", _TREAD_MOVED)]
        self._bars = functools.cache(self._bar)
        self._column_keys = Game(spec).column_keys
        self._dark = signs.reading_of([BLANK] * self._cell_count)
        self._names = [hand.name for hand in spec.hands]
        self._marks = {
            marked: signs.reading_of(["marker" if name == marked else BLANK for name in self._names])
            for marked in (None, *([] if screens.layout.spell_hands else self._names))
        }
        self._views = {
            State.TITLE: View(eye.page("title", screens.title)),
            State.INSTRUCTIONS: View(eye.page("instructions", screens.instructions)),
        }
        self._eye, self._changing = eye, self._fields()
        self._game_page = functools.cache(self._page)

    def _page(self, hints: tuple[When, ...], watched: bool) -> Page:
        return self._eye.page(
            "game", self._screens.game_with(hints), self._changing, self._watched() if watched else ()
        )

    def _shapes(self) -> dict[str, Shape]:
        """The signs, with the bar and the tread in each of their colours."""
        shapes = dict(self._screens.shapes)
        bar, tread = shapes.pop("bar_full"), shapes["tread"]
        shapes |= {_bar_name(colour): bar._replace(ink=Ink(colour)) for colour in self._spec.colours.bar}
        return shapes | {_TREAD_MOVED: tread._replace(ink=Ink(tread.ink.background, tread.ink.foreground))}

    def _die(self, name: str, rule: str, at: At) -> Field:
        size = self._screens.size
        return Field(name, rule, area(at.row, at.column, size, size), self._read_die)

    def _fields(self) -> tuple[Field, ...]:
        """In the order of the values that `view` gives."""
        spec, screens, signs, panel = self._spec, self._screens, self._signs, self._spec.panel
        columns = [(key, screens.left + 2 * index) for index, key in enumerate(self._column_keys)]

        def field(name: str, rule: str, at: At, width: int = 1, read: Read = signs.name) -> Field:
            return Field(name, rule, area(at.row, at.column, width), read)

        points = [Field("the points", "the points", cells_of(screens.points), self._text)] if screens.points else []
        sheet = [(name, At(panel.sheet.row + index, panel.sheet.column)) for index, name in enumerate(self._names)]
        return (
            *(self._die(f"top {key}", "the top row", At(screens.top_row, place + 1)) for key, place in columns),
            *(self._die(f"belt {key}", "the belt", At(screens.belt_row, place)) for key, place in columns),
            *(field(f"the box of {name}", "the score sheet", at) for name, at in sheet),
            field("the score", "the score", panel.score, spec.score_digits, self._text),
            field("the meter", "the meter", panel.heat, screens.heat_digits, self._text),
            field("the meter's bar", "the meter's bar", panel.bar, panel.bar_length, signs.read),
            field("the double time lamp", "double time", panel.double_time_lamp),
            field("the Chance lamp", "Chance", panel.chance_lamp),
            field("the shift lamp", "shifting", panel.shift_lamp),
            Field("the lights", "the lights and the dot", self._lights(), signs.read),
            self._die("the discard basket", "the discard basket", screens.layout.discard),
            self._die("the player's basket", "the player's basket", screens.layout.basket),
            field("the best score", "the best score", panel.best, spec.score_digits, self._text),
            field("the message", "the messages", panel.message, screens.message_width, self._text),
            Field("the marker", "the hand's name", self._markers(), signs.read),
            field("the tread", "the tread", At(screens.tread_row, 1), screens.tread_length, signs.read),
            *points,
        )

    def _lights(self) -> tuple[int, ...]:
        """The row of lights, in scan order."""
        return area(self._screens.lights_row, self._screens.left, self._cell_count)[::-1]

    def _markers(self) -> tuple[int, ...]:
        sheet = self._spec.panel.sheet
        return area(sheet.row, sheet.column + 1, height=len(self._names))

    def _watched(self) -> tuple[Field, ...]:
        at = self._spec.panel.message
        return (
            Field("the groups lit", "the scan", self._lights(), self._lit_group),
            Field("the messages", "the messages", area(at.row, at.column, self._screens.message_width), self._message),
            Field("the hands marked", "the hand's name", self._markers(), self._marked),
        )

    def _lit_group(self, cells: Sequence[Cell]) -> str | None:
        if not (lit := self._signs.find("light", cells)):
            return None
        return self._group_name(lit[0]) if lit == list(range(lit[0], lit[0] + DICE)) else self._signs.read(cells)

    def _group_name(self, first: int) -> str:
        return f"from {'belt' if first % 2 else 'top'} {self._column_keys[-1 - first // 2]}"

    def _message(self, cells: Sequence[Cell]) -> str | None:
        shown = self._text(cells)
        return shown if shown in map(str.rstrip, self._screens.messages) else None

    def _marked(self, cells: Sequence[Cell]) -> str | None:
        return " and ".join(self._names[index] for index in self._signs.find("marker", cells)) or None

    def _bar(self, heat: int) -> str:
        colours, length = self._spec.colours.bar, self._spec.panel.bar_length
        filled = min(math.floor(Fraction(heat * length, self._spec.meter.limit) + Fraction(1, 2)), length)
        colour = colours[min(heat * len(colours) // self._spec.meter.limit, len(colours) - 1)]
        return self._signs.reading_of([_bar_name(colour)] * filled + ["bar_empty"] * (length - filled))

    def view(self, game: Game) -> View:
        if game.state in self._views:
            return self._views[game.state]
        spec, screens, lamp = self._spec, self._screens, self._lamp
        last_hand = game.last_hand.name if game.last_hand else None
        message = last_hand if last_hand and screens.layout.spell_hands else ""
        values: tuple[Hashable, ...] = (
            *game.top,
            *game.belt,
            *[lamp[name in game.boxes] for name in self._names],
            str(game.score).zfill(spec.score_digits),
            str(game.meter).rjust(screens.heat_digits),
            self._bars(game.meter // 10 * 10),
            lamp[game.double_time],
            lamp[game.chances > 0],
            lamp[game.state is State.SHIFT],
            self._dot(game.dot) if game.state is State.CHANCE else self._dark,
            game.discarded if screens.layout.show_discards else EMPTY,
            game.basket,
            str(game.best).zfill(spec.score_digits),
            (screens.game_over if game.state is State.OVER else message).rstrip(),
            self._marks[None if screens.layout.spell_hands else last_hand],
            self._tread[game.turns % 2 if screens.palette.rolling else 0],
        )
        if screens.points:
            values += (str(game.last_points).zfill(screens.points.width),)
        # Nothing is watched while a game starts, as all its words scroll by.
        if game.steps_taken and TURN not in game.events:
            return View(self._game_page(_hints(game), False), values)
        return View(self._game_page(_hints(game), True), values, self._passing(game))

    def _dot(self, dot: int) -> str:
        row = [BLANK] * dot + ["dot"] + ["light"] * (self._spec.chance_cells - 1)
        return self._signs.reading_of((row + [BLANK] * self._cell_count)[: self._cell_count])

    def _passing(self, game: Game) -> tuple[tuple[Hashable, ...], ...]:
        screens = self._screens
        spelt = screens.layout.spell_hands
        said = [hand.name if hand else screens.shift_change for hand in game.announced if spelt or not hand]
        shown = [each for message in said for each in self._on_the_way_to(message)]
        if GAME_OVER in game.events:
            at_once = screens.messages_alone_at_bottom
            shown += [screens.game_over.rstrip()] if at_once else self._on_the_way_to(screens.game_over)
        return (
            tuple(map(self._group_name, game.groups_tried)),
            tuple(shown),
            () if spelt else tuple(hand.name for hand in game.announced if hand),
        )

    def _on_the_way_to(self, message: str) -> list[str]:
        """TI BASIC spells a message out, and so first shows any other that it starts with."""
        if self._dialect is Dialect.XB:
            return [message.rstrip()]
        return sorted(
            {other.rstrip() for other in self._screens.messages if message.startswith(other.rstrip())}, key=len
        )
