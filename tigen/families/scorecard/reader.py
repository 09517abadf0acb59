"""What the screen of a score card game should show in each state, and how to read it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache

from tigen.families.contract import Cell, Field, Page, View
from tigen.families.reading import area
from tigen.families.scenery import Eye, cells_of
from tigen.families.scorecard.reference import PREVIEW, REFUSAL, SPOILT, Column, Game, Phase
from tigen.families.scorecard.rows import Bonus, Box, Joker, Row, Subtotal, Total
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.families.scorecard.screens import Screens
from tigen.schema.scene import Scene
from tigen.schema.screen import Region

POINTER, MARK = "pointer", "mark"
# Causes come before their effects, since the first wrong field takes the blame.
_ORDER = (Box, Joker, Subtotal, Bonus, Total)


class Reader:
    def __init__(self, spec: ScoreCardGame, dialect: str) -> None:
        self.spec, self.dialect = spec, dialect
        self.screens = Screens(spec, dialect)
        self.eye = Eye(spec.screen_colour, spec.text_colour)
        self.rows = sorted(spec.rows, key=lambda row: _ORDER.index(type(row)))
        self.title = View(self.eye.page("title", self.screens.title))
        self.help = View(self.eye.page("instructions", self.screens.help))
        self.turn_page = cache(self._turn_page)
        self.end_page = cache(self._end_page)
        self.card_fields = cache(self._card_fields)
        self.column_values = lru_cache(maxsize=4096)(self._column_values)

    def view(self, game: Game) -> View:
        if game.phase is Phase.TITLE:
            return self.title
        if game.phase is Phase.HELP:
            return self.help
        card = self._card_values(game)
        if game.phase is not Phase.OVER:
            return View(self.turn_page(len(game.columns), game.phase), game.dice + card + self._panel_values(game))
        flashes = tuple((self.spec.players[player].name.rstrip(), "") for player in game.winners)
        return View(self.end_page(len(game.columns), game.winners, game.new_best), card, flashes)

    def _card_values(self, game: Game) -> tuple[Hashable, ...]:
        values: list[Hashable] = []
        for player, column in enumerate(game.columns):
            playing = player == game.player and game.phase is not Phase.OVER
            start = len(values)
            values += self.column_values(column)
            values.append(POINTER if playing else "")
            if playing and PREVIEW in game.events:
                for box in game.allowed():
                    values[start + box] = f"{game.worth(box)}, as a preview"
        return (*values, game.best) if self.screens.best and len(game.columns) == 1 else tuple(values)

    def _column_values(self, column: Column) -> tuple[Hashable, ...]:
        sums = {Joker: column.jokers or "", Subtotal: column.subtotal, Bonus: column.bonus or "", Total: column.total}
        boxes = ("" if points is None else points for points in column.boxes)
        return (*boxes, *(sums[type(row)] for row in self.rows[len(column.boxes) :]))

    def _panel_values(self, game: Game) -> tuple[Hashable, ...]:
        spec, choosing = self.spec, game.phase is Phase.CHOOSING
        refusal = spec.words.refused.rstrip() if REFUSAL in game.events else ""
        values = (spec.players[game.player].name.rstrip(), POINTER * choosing, game.entry, refusal)
        if spec.throws == 1:
            return values
        letters = "".join(key if die in game.picked else " " for die, key in enumerate(spec.keys.dice))
        marks = (MARK * (die in game.picked) for die in range(len(self.screens.marks)))
        return (
            *values,
            game.throw,
            POINTER * (not choosing),
            SPOILT if game.stray else letters.upper().rstrip(),
            *marks,
        )

    def _turn_page(self, players: int, phase: Phase) -> Page:
        screens, eye = self.screens, self.eye
        dice = [
            eye.die_field(f"die {key}", at, self.spec.dice, self.dialect)
            for key, at in zip(self.spec.keys.dice, screens.dice, strict=True)
        ]
        panel = [
            Field("the player's name", "order of play", cells_of(screens.player), eye.text),
            self._pointer("the pointer at the option", "throws", screens.choose.pointer),
            Field("the option typed", "choosing an option", cells_of(screens.choose.entry), eye.text),
            Field("the refusal", "choosing an option", cells_of(screens.refused), eye.text),
        ]
        if self.spec.throws > 1:
            panel += [
                Field("the number of the throw", "throws", cells_of(screens.throw), eye.number),
                self._pointer("the pointer at the letters", "throws", screens.throw_again.pointer),
                Field("the letters typed", "throws", cells_of(screens.throw_again.entry), eye.text),
            ]
        if mark := self.spec.mark:
            marks = zip(self.spec.keys.dice, screens.marks, strict=False)
            panel += [
                Field(f"the mark at {key}", "throws", cells_of(at), eye.sign(mark.shape, MARK)) for key, at in marks
            ]
        scene = screens.board + self._headings(players) + screens.panel
        if screens.one_prompt:
            scene += (screens.choose if phase is Phase.CHOOSING else screens.throw_again).words
        return self.eye.page("card", scene, (*dice, *self.card_fields(players), *panel))

    def _end_page(self, players: int, winners: tuple[int, ...], new_best: bool) -> Page:
        names = [self._flashing_name(rank, player) for rank, player in enumerate(winners)]
        scene = self.screens.board + self._headings(players) + self.screens.ending
        if self.screens.best and new_best:
            scene += Scene.of_label("best.beaten", self.screens.best.beaten)
        return self.eye.page("game over", scene, self.card_fields(players), names, animated=True)

    def _headings(self, players: int) -> Scene:
        best = self.screens.best
        alone = Scene.of_label("best.label", best.label) if best and players == 1 else Scene()
        return sum((self.screens.heading(player) for player in range(players)), alone)

    def _card_fields(self, players: int) -> tuple[Field, ...]:
        fields = []
        for player in range(players):
            fields += [self._cell(row, player) for row in self.rows]
            place = self.screens.heading_pointer(player)
            fields.append(self._pointer(f"the pointer at player {player + 1}", "order of play", place))
        if self.screens.best and players == 1:
            fields.append(
                Field("the best score", "the best score", cells_of(self.screens.best.number), self.eye.number)
            )
        return tuple(fields)

    def _cell(self, row: Row, player: int) -> Field:
        place = self.screens.cell(self.screens.row_of(row), player)
        return Field(f"{row.name} of player {player + 1}", row.name, cells_of(place), self._read_cell)

    def _read_cell(self, cells: Sequence[Cell]) -> int | str:
        *margin, mark = cells[: -self.screens.preview_digits]
        if self.eye.shows([mark], [self.spec.pointer.shape]) and not self.eye.text(margin):
            return f"{self.eye.number(cells[-self.screens.preview_digits :])}, as a preview"
        return self.eye.number(cells)

    def _pointer(self, name: str, rule: str, place: Region) -> Field:
        return Field(name, rule, cells_of(place), self.eye.sign(self.spec.pointer.shape, POINTER))

    def _flashing_name(self, rank: int, player: int) -> Field:
        """Reads only once another game is on offer, so that the blank before the name is first drawn is no flash."""
        place, again = self.screens.winners, self.screens.again
        name = self.spec.players[player].name.rstrip()

        def read(cells: Sequence[Cell]) -> str | None:
            shown = self.eye.text(cells[:-1])
            return shown if shown in (name, "") and self.eye.text(cells[-1:]) == again.text[-1] else None

        cells = area(place.row + rank, place.column, place.width) + cells_of(again.region(""))[-1:]
        return Field(f"the name of winner {rank + 1}", "winner", cells, read)
