"""Where everything of a pig game stands: worked out once from the spec, and checked."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tigen.schema.art import Ink
from tigen.schema.hands import FACES
from tigen.schema.keys import key_name
from tigen.schema.scene import Characters, Scene, characters, check_scenes
from tigen.schema.screen import Label, Region

if TYPE_CHECKING:
    from tigen.families.pig.schema import PigGame

SCORE_DIGITS = 4


class Lane(NamedTuple):
    """One player's three rows: pointer, name and score; the track, which ends at the finish; the ground."""

    pointer: Region
    name: Region
    score: Region
    track: Region
    ground: Region


class Screens:
    """The four screens are ``title``, ``help``, and ``race`` with either ``panel`` or ``ending``."""

    def __init__(self, spec: PigGame, dialect: str) -> None:
        self.spec, self.dialect = spec, dialect
        layout, words, keys = spec.layout, spec.words, spec.keys
        self.names = (*spec.players, spec.computer.name)
        self.name_width = max(map(len, self.names))
        self.lanes = [self._lane(player) for player in range(len(spec.players))]

        at = layout.turn_total
        self.turn_total = Region("layout.turn_total", at.row, at.column + len(words.turn_total), SCORE_DIGITS)
        self.lost = layout.lost.region("layout.lost", len(words.lost))
        self.winner = layout.winner.region("layout.winner", self.name_width + 1 + len(words.wins))

        self.title = (
            Scene.of_heading("layout.title_row", spec.title, layout.title_row)
            + spec.dice.scene("layout.title_die", layout.title_die, dialect, face=max(FACES))
            + Scene.of_heading("layout.how_many_row", f"{words.how_many} 1-{len(spec.players)}", layout.how_many_row)
            + Scene.of_heading("layout.help_row", f"{key_name(keys.help)}={words.help}", layout.help_row)
            + spec.title_page.scene("title_page")
        )
        self.help = spec.help_page.scene("help_page")
        self.race = (
            Scene.of_heading("layout.goal_row", f"{words.goal} {spec.goal}", layout.goal_row)
            + Scene(regions=tuple(region for lane in self.lanes for region in lane))
            + spec.dice.scene("layout.die", layout.die, dialect)
            + spec.race_page.scene("race_page")
        )
        choices = f"{key_name(keys.roll)}={words.roll}  {key_name(keys.hold)}={words.hold}"
        self.panel = (
            Scene.of_label("layout.turn_total", Label(words.turn_total, at.row, at.column))
            + Scene.of_label("layout.keys_row", Label(choices, layout.keys_row))
            + Scene(regions=(self.turn_total, self.lost))
        )
        again = Label(f"{words.again} {key_name(keys.again)}", layout.again_row)
        self.ending = Scene.of_label("layout.again_row", again) + Scene(regions=(self.winner,))

    def characters(self) -> Characters:
        spec = self.spec
        words = ["0123456789", spec.words.lost, spec.words.wins, *self.names]
        shapes = [*(sign.shape for sign in vars(spec.signs).values()), *spec.dice.shapes(self.dialect)]
        return characters((self.title, self.help, self.race, self.panel, self.ending), words, shapes, spec.text_colour)

    def check(self) -> None:
        spec = self.spec
        inks = {"text_colour": Ink(spec.text_colour), "dice.ink": spec.dice.ink}
        inks |= {f"signs.{name}.ink": sign.ink for name, sign in vars(spec.signs).items()}
        check_scenes((self.title, self.help, self.race + self.panel, self.race + self.ending), inks, spec.screen_colour)
        self.characters()

    def _lane(self, player: int) -> Lane:
        layout = self.spec.layout
        field = f"layout.lanes (player {player + 1})"
        row, column = layout.lanes.row + player * layout.lane_stride, layout.lanes.column
        return Lane(
            pointer=Region(field, row, column, 1),
            name=Region(field, row, column + 1, self.name_width),
            score=Region(field, row, column + 2 + self.name_width, SCORE_DIGITS),
            track=Region(field, row + 1, column, layout.track_length + 1),
            ground=Region(field, row + 2, column, layout.track_length + 1),
        )
