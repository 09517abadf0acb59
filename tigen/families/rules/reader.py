"""What the screen of a rule game should show, and how to read it back. Only positions and art come from the widgets."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple

from tigen.families.contract import Cell, Chord, Field, PageLayout, View
from tigen.families.scenery import BLANK, Eye, Read, cells_of
from tigen.rules.base import Rules
from tigen.rules.game import Game
from tigen.rules.panels import Digits, Gauge, Icons, Legal, Marker, Panel, Pointed, Texts
from tigen.rules.reference import Play, Stage
from tigen.rules.screens import Screens
from tigen.rules.state import Cursor
from tigen.rules.values import RuleError
from tigen.schema.loading import place_of_field
from tigen.schema.screen import FIRST_SAFE_COLUMN, centred
from tigen.schema.sound import Note

_SHARE_OF_A_PAUSE = 0.75  # for which its screen must stand, as BASIC cannot time one exactly


class _Meter(NamedTuple):
    """How the slots of a panel are read, and what each value should read as."""

    read: Read
    reading_of: Callable[[int], Hashable]


class Reader:
    def __init__(self, spec: Game, dialect: str) -> None:
        self.spec, self.screens = spec, Screens(spec, dialect)
        self._eye = Eye(spec.screen_colour, spec.text_colour)
        board, hints = self.screens.board.panels, self.screens.hints.panels
        self._meters = {panel: self._meter(panel) for panel in board + hints}
        # The panels that are judged: while a move goes on, while a person chooses one, and when the game is over.
        self._panels = {
            None: [panel for panel in board if not waits_for_the_move(panel)],
            Stage.PLAYING: [*board, *hints],
            Stage.OVER: list(board),
        }
        self._front_page = cache(self._make_front_page)
        self._game_page = cache(self._make_game_page)

    def view(self, game: Play) -> View:
        """Raises RuleError if a widget cannot show its value."""
        sounds = tuple(map(_chord, game.sounds))
        if game.stage not in (Stage.PLAYING, Stage.OVER):
            number = {Stage.HELP: game.page, Stage.COMPUTERS: game.players}.get(game.stage, 0)
            return View(self._front_page(game.stage, number), sounds=sounds)
        stills = tuple(
            (self._board(game, None, moment.state, moment.message), moment.seconds * _SHARE_OF_A_PAUSE)
            for moment in game.moments
        )
        return self._board(game, game.stage, game.state, game.message)._replace(sounds=sounds, stills=stills)

    def _board(self, game: Play, stage: Stage | None, state: Rules, message: str) -> View:
        values: list[Hashable] = []
        for panel in self._panels[stage]:
            values += map(self._meters[panel].reading_of, game.shown(panel, state))
        values.append(_as_centred(message))
        if stage is Stage.OVER:
            values.append(_as_centred(game.result))
        return View(self._game_page(stage, game.players), tuple(values))

    # Pages

    def _make_front_page(self, stage: Stage, number: int) -> PageLayout:
        screens = self.screens
        if stage is Stage.HELP:
            return self._eye.page(f"page {number + 1} of the instructions", screens.help[number])
        prompt = screens.prompt if stage is Stage.TITLE else screens.computers_prompt(number)
        return self._eye.page(stage.value, screens.title + prompt)

    def _make_game_page(self, stage: Stage | None, players: int) -> PageLayout:
        screens = self.screens
        fields = [self._field(panel, slot) for panel in self._panels[stage] for slot in panel.slots(players)]
        fields.append(Field("the message", "messages", cells_of(screens.message), self._read_centred))
        if stage is Stage.OVER:
            fields.append(Field("the result", "the result", cells_of(screens.result), self._read_centred))
            return self._eye.page(stage.value, screens.board.scene + screens.ending, fields)
        if stage is Stage.PLAYING:
            return self._eye.page(stage.value, screens.board.scene + screens.hints.scene, fields)
        pointers = [self._field(panel, ()) for panel in screens.board.panels if waits_for_the_move(panel)]
        cells = cells_of(screens.hint_area) + tuple(cell for pointer in pointers for cell in pointer.cells)
        page = self._eye.page("a pause", screens.board.scene, fields)
        unjudged = Field("what is redrawn when the move is over", "", cells, lambda _cells: None)
        return PageLayout(page.name, page.backdrop, page.fields, (*page.fixed, (unjudged, None)))

    def _field(self, panel: Panel, slot: tuple[int, ...]) -> Field:
        cells = tuple(cell for region in panel.regions(slot) for cell in cells_of(region))
        rule = "the key hints" if isinstance(panel.source, Legal) else panel.name
        return Field(panel.name + "".join(f"[{index}]" for index in slot), rule, cells, self._meters[panel].read)

    # Looks

    def _meter(self, panel: Panel) -> _Meter:
        match look := panel.look:
            case Digits():
                meter = _Meter(partial(self._read_number, look), lambda value: "" if value == look.blank else value)
            case Texts():
                meter = _Meter(self._eye.text, lambda value: look.words[value].rstrip())
            case Icons():
                meter = self._icons(look)
            case Gauge():
                meter = self._gauge(look)
            case Marker():
                meter = self._marker(look)

        @cache
        def reading_of(value: int) -> Hashable:
            check_shown(self.spec, panel, value)
            return meter.reading_of(value)

        return _Meter(meter.read, reading_of)

    def _read_number(self, look: Digits, cells: Sequence[Cell]) -> int | str:
        shown = self._eye.text(cells)
        if re.fullmatch(r" *-?\d+", shown) and shown == f"{int(shown):{'0' * look.zeros}{look.width}d}":
            return int(shown)
        return shown

    def _icons(self, look: Icons) -> _Meter:
        """A picture reads as the first value that has it, and as "" if it is blank."""
        eye = self._eye

        def read(cells: Sequence[Cell]) -> Hashable:
            if shown := eye.text(cells):
                matches = (value for value, shapes in look.pictures.items() if shapes and eye.shows(cells, shapes))
                return next(matches, shown)
            return ""

        return _Meter(read, lambda value: read([eye.cell(shape) for shape in look.pictures[value] or ()]))

    def _gauge(self, look: Gauge) -> _Meter:
        legend = self._eye.signs({"full": look.full, "empty": look.empty})

        def reading_of(value: int) -> str:
            full = _scaled(value, look.high, look.width)
            return legend.reading_of(["full"] * full + ["empty"] * (look.width - full))

        return _Meter(legend.read, reading_of)

    def _marker(self, look: Marker) -> _Meter:
        legend, count = self._eye.signs({"mark": look.shape}), len(look.places)

        def reading_of(value: int) -> str:
            place = value if look.goal is None else _scaled(value, look.goal, count - 1)
            return legend.reading_of(["mark" if each == place else BLANK for each in range(count)])

        return _Meter(legend.read, reading_of)

    def _read_centred(self, cells: Sequence[Cell]) -> str:
        return _if_centred(self._eye.text(cells))


def check_shown(spec: Game, panel: Panel, value: int) -> None:
    """Raise RuleError, at the widget's line, if it has no way to show this value."""
    match look := panel.look:
        case Digits(width) if len(str(value)) > width and value != look.blank:
            problem = f"which is too wide for the {width} digit{'s' * (width > 1)} of its widget"
            hint = "Give the widget more digits=, or keep the value smaller."
        case Texts(known) | Icons(known) if value not in known:
            problem = f"and its widget has no {'word' if isinstance(look, Texts) else 'picture'} for that"
            hint = f"It can show {', '.join(map(str, known))}."
        case _:
            return
    raise RuleError(f"{panel.name} would be {value}, {problem}", place_of_field(spec, panel.field), hint)


def waits_for_the_move(panel: Panel) -> bool:
    """Hints and a cursor's pointer are redrawn only when a move is over."""
    source = panel.source
    return isinstance(source, Legal) or (isinstance(source, Pointed) and isinstance(source.variable, Cursor))


def _scaled(value: int, high: int, most: int) -> int:
    return min(max(value * most // high, 0), most)


def _as_centred(words: str) -> str:
    return _if_centred((" " * (centred(len(words)) - FIRST_SAFE_COLUMN) + words).rstrip())


def _if_centred(row: str) -> str:
    """The words of a row, with the spaces before them unless they are centred."""
    words = row.lstrip()
    if not words or len(row) - len(words) == centred(len(words)) - FIRST_SAFE_COLUMN:
        return words
    return row if row != words else f"{row} (not centred)"


@cache
def _chord(note: Note) -> Chord:
    pitches = note.pitch if isinstance(note.pitch, tuple) else (note.pitch,)
    return Chord(note.milliseconds, tuple((pitch, note.volume) for pitch in pitches if pitch))
