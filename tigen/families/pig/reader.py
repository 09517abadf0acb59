"""What the screen of a pig game should show in each state, and how to read it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache

from tigen.families.contract import Cell, Field, Page, View
from tigen.families.pig.reference import Game, Phase
from tigen.families.pig.schema import PigGame
from tigen.families.pig.screens import Lane, Screens
from tigen.families.scenery import Eye, cells_of
from tigen.schema.scene import Scene, Tile

POINTER = "pointer"


class Reader:
    def __init__(self, spec: PigGame, dialect: str) -> None:
        self.spec = spec
        self.screens = Screens(spec, dialect)
        self.eye = Eye(spec.screen_colour, spec.text_colour)
        self.die = self.eye.die_field("the die", spec.layout.die, spec.dice, dialect)
        self.title = View(self.eye.page("title", self.screens.title))
        self.help = View(self.eye.page("instructions", self.screens.help))
        self.race_page = cache(self._race_page)

    def view(self, game: Game) -> View:
        if game.phase is Phase.TITLE:
            return self.title
        if game.phase is Phase.HELP:
            return self.help
        spec, over = self.spec, game.phase is Phase.OVER
        names = (spec.players[0], spec.computer.name) if game.alone else spec.players
        values: list[Hashable] = [game.die or ""]
        for player, score in enumerate(game.scores):
            steps = min(score, spec.goal) * spec.layout.track_length // spec.goal
            values += (names[player].rstrip(), score, steps, POINTER * (player == game.player))
        if over:
            values.append(f"{names[game.player]} {spec.words.wins}".rstrip())
        else:
            values += (game.turn_total, self._loss(names[game.loser]) * (game.die in spec.losing_faces))
        losses = tuple(filter(None, (self._loss(names[player]) for player in game.losers)))
        return View(self.race_page(len(game.scores), over), tuple(values), (game.rolls, losses))

    def _loss(self, name: str) -> str:
        return (f"{name} " * self.spec.names_loser + self.spec.words.lost).rstrip()

    def _race_page(self, players: int, over: bool) -> Page:
        screens, eye = self.screens, self.eye
        lanes = screens.lanes[:players]
        fields = [self.die, *(field for player, lane in enumerate(lanes, 1) for field in self._lane(player, lane))]
        if over:
            fields.append(Field("the winner", "winner", cells_of(screens.winner), eye.text))
        else:
            fields.append(Field("the turn's total", "turn total", cells_of(screens.turn_total), eye.number))
            fields.append(Field("the message of a lost turn", "lost turn", cells_of(screens.lost), eye.text))
        ground = tuple(Tile(*cell, self.spec.signs.ground.shape) for lane in lanes for cell in lane.ground.cells())
        scene = (
            screens.board + screens.scenery(players) + Scene(tiles=ground) + (screens.ending if over else screens.panel)
        )
        rolls = replace(self.die, name="the rolls", read=self._read_roll)
        losses = Field("the messages of lost turns", "lost turn", cells_of(screens.lost), self._read_loss)
        return eye.page("game over" if over else "race", scene, fields, [rolls, losses])

    def _lane(self, player: int, lane: Lane) -> list[Field]:
        pointer = self.eye.sign(self.spec.signs.pointer.shape, POINTER)
        return [
            Field(f"the name of player {player}", "names", cells_of(lane.name), self.eye.text),
            Field(f"the score of player {player}", "score", cells_of(lane.score), self.eye.number),
            Field(f"the steps of player {player}", "track", cells_of(lane.track), self._read_track),
            Field(f"the pointer at player {player}", "order of play", cells_of(lane.pointer), pointer),
        ]

    def _read_track(self, cells: Sequence[Cell]) -> int | str:
        """How far the runner has come, if there is nothing else on the track but the finish."""
        signs, last = self.spec.signs, len(cells) - 1
        shown = [step for step, cell in enumerate(cells) if self.eye.text([cell])]
        if not shown or not self.eye.shows([cells[shown[0]]], [signs.runner.shape]):
            return "no runner"
        if shown != [last] and not (shown[1:] == [last] and self.eye.shows(cells[last:], [signs.finish.shape])):
            return f"{shown[0]}, with no clear way to the finish"
        return shown[0]

    def _read_roll(self, cells: Sequence[Cell]) -> int | None:
        face = self.die.read(cells)
        return face if isinstance(face, int) else None

    def _read_loss(self, cells: Sequence[Cell]) -> str | None:
        shown = self.eye.text(cells)
        return shown if shown and shown in map(self._loss, self.screens.names) else None
