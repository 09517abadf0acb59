"""Where everything of a pig game stands: worked out once from the spec, and checked."""

from __future__ import annotations

from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.families.multiplayer import MultiplayerScreens
from tigen.families.pig.schema import PigGame
from tigen.schema.hands import FACES
from tigen.schema.keys import key_name
from tigen.schema.scene import Scene, Sign
from tigen.schema.screen import Label, Region, check_regions
from tigen.schema.validation import check_screens

SCORE_DIGITS = 4


class Lane(NamedTuple):
    """One player's three rows: pointer, name and score; the track, which ends at the finish; the ground."""

    pointer: Region
    name: Region
    score: Region
    track: Region
    ground: Region


class Screens(MultiplayerScreens[PigGame]):
    def __init__(self, spec: PigGame, dialect: str) -> None:
        super().__init__(spec, dialect)
        layout, words, keys = spec.layout, spec.words, spec.keys
        self.names = (*spec.players, spec.computer.name)
        self.name_width = max(map(len, self.names))
        self.lanes = [self._lane(player) for player in range(len(spec.players))]

        at = layout.turn_total
        self.turn_total = Region("layout.turn_total", at.row, at.column + len(words.turn_total), SCORE_DIGITS)
        self.lost = layout.lost.region("layout.lost", len(words.lost) + (self.name_width + 1) * spec.names_loser)
        self.winner = layout.winner.region("layout.winner", self.name_width + 1 + len(words.wins))

        self.title += spec.dice.scene("layout.title_die", layout.title_die, dialect, face=max(FACES))
        self.board = (
            Scene.of_heading("layout.goal_row", f"{words.goal} {spec.goal}", layout.goal_row)
            + Scene(regions=tuple(region for lane in self.lanes for region in lane))
            + spec.dice.scene("layout.die", layout.die, dialect)
            + spec.race_page.scene("race_page", spec.placeholders())
        )
        choices = f"{key_name(keys.roll)}={words.roll}  {key_name(keys.hold)}={words.hold}"
        self.panel = (
            Scene.of_label("layout.turn_total", Label(words.turn_total, at.row, at.column))
            + Scene.of_label("layout.keys_row", Label(choices, layout.keys_row))
            + Scene(regions=(self.turn_total, self.lost))
        )
        self.ending += Scene(regions=(self.winner,))

    def scenery(self, players: int) -> Scene:
        """The pictures that nothing is in the way of, in a race of so many."""
        spare = {region for lane in self.lanes[players:] for region in lane}
        regions = (self.board + self.panel + self.ending).regions
        taken = {cell for region in regions if region not in spare for cell in region.cells()}
        pictures = (picture.scene(f"scenery[{n}]") for n, picture in enumerate(self.spec.scenery))
        return sum((each for each in pictures if taken.isdisjoint(each.regions[0].cells())), Scene())

    def scenes(self) -> list[Scene]:
        return [*super().scenes(), self.scenery(2)]

    def check(self) -> None:
        super().check()
        check_regions(self.scenery(2).regions)

    def words(self) -> list[str]:
        return [self.spec.words.lost, self.spec.words.wins, *self.names]

    def signs(self) -> dict[str, Sign]:
        return {f"signs.{name}": sign for name, sign in vars(self.spec.signs).items()}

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


@check_screens.register
def _check(spec: PigGame) -> None:
    for dialect in Dialect:
        Screens(spec, dialect).check()
