"""Where everything of a score card game stands: worked out once from the spec, and checked."""

from __future__ import annotations

import textwrap

from tigen.basic.dialect import Dialect
from tigen.families.multiplayer import MultiplayerScreens
from tigen.families.scorecard.explaining import points_table
from tigen.families.scorecard.rows import OPTION_DIGITS, SPOILT, Box, Card, Row
from tigen.families.scorecard.schema import Best, Instructions, ScoreCardGame
from tigen.schema.hands import DICE
from tigen.schema.keys import key_name
from tigen.schema.record import SpecError
from tigen.schema.scene import Picture, Scene, Sign
from tigen.schema.screen import ROWS, SAFE_WIDTH, At, Label, Region, check_regions, check_width, counted
from tigen.schema.validation import check_screens

# The letters of the dice stand this far below the top of their faces.
_LETTER_DROP = 2


class Prompt:
    """A question, then a place for the pointer, then the field for the answer."""

    def __init__(self, field: str, at: At, question: str, width: int) -> None:
        self.pointer = Region(field, at.row, at.column + len(question), 1)
        self.entry = Region(field, at.row, self.pointer.column + 1, width)
        whole = at.region(field, len(question) + 1 + width)
        self.question, self.place = Label(question, at.row, at.column), Scene(regions=(whole,))
        self.words = Scene(labels=((field, self.question),))


class BestScore:
    """It stands where the other players' columns would be: beside the total, with the words for beating it above."""

    def __init__(self, words: Best, screens: Screens) -> None:
        first = screens.cell(screens.row_of(screens.rows.total), 0)
        self.label = Label(words.label, first.row, first.last_column + 3)
        digits = len(str(screens.rows.highest_total))
        self.number = Region("best", first.row, self.label.at.column + len(words.label) + 1, digits)
        self.beaten = Label(words.beaten, first.row - 1, first.last_column + 3)
        self.regions = (self.label.region("best.label"), self.number, self.beaten.region("best.beaten"))


class Screens(MultiplayerScreens[ScoreCardGame]):
    def __init__(self, spec: ScoreCardGame, dialect: str) -> None:
        super().__init__(spec, dialect)
        self.rows = Card(spec.rows)
        layout, words = spec.layout, spec.words
        name_width = max(len(player.name) for player in spec.players)
        self.heading_width = max(1, *(len(player.heading) for player in spec.players))
        self.preview_digits = len(str(self.rows.highest_box))

        self.dice = self._row_of_dice(layout.dice)
        self.player = layout.player.region("layout.player", name_width)
        self.throw = Region("layout.throw", layout.throw.row, layout.throw.column + len(words.throw) + 1, 1)
        self.throw_again = Prompt("layout.throw_again", layout.throw_again, words.throw_again, DICE)
        self.choose = Prompt("layout.choose", layout.choose, words.choose, OPTION_DIGITS + 1)
        entry = self.choose.entry
        self.refused = Region("words.refused", entry.row, entry.last_column + 1, len(words.refused))
        names_column = layout.winner.column + len(words.winner) + 1
        self.winners = Region("layout.winner", layout.winner.row, names_column, name_width, len(spec.players))

        for die, at in enumerate(self._row_of_dice(layout.title_dice), 1):
            self.title += spec.dice.scene(f"layout.title_dice (die {die})", at, dialect, face=die + 1)
        self.ending += Scene.of_label("layout.winner", Label(words.winner, layout.winner.row, layout.winner.column))
        self.ending += Scene(regions=(self.winners,))
        if isinstance(spec.help_page, Instructions) and spec.help_page.table_row is not None:
            for row, line in enumerate(points_table(spec.rows), spec.help_page.table_row):
                self.help += Scene.of_heading("help_page.table_row", line, row)
        # With one throw there is one question, which stays up.
        self.one_prompt = spec.one_prompt and spec.throws > 1
        marked = self.dice if spec.mark and spec.throws > 1 else []
        self.marks = [Region("mark", at.row + _LETTER_DROP, at.column + 1, 1) for at in marked]
        self.best = BestScore(spec.best, self) if spec.best else None
        self.panel = self._panel()
        self.board = self._card()
        self.board += self._dividers()

    def row_of(self, row: Row) -> int:
        return self.spec.layout.card.row + self.spec.rows.index(row)

    def cell(self, row: int, player: int) -> Region:
        """A player's part of a row of the screen. Players count from 0."""
        layout = self.spec.layout
        column = layout.card.column + layout.label_width + player * layout.stride
        return Region(f"players[{player}]", row, column, layout.stride)

    def heading(self, player: int) -> Scene:
        """The words above a column."""
        pointer = self.heading_pointer(player)
        words = self.spec.players[player].heading.rjust(self.heading_width)
        return Scene.of_label(f"players[{player}].heading", Label(words, pointer.row, pointer.column + 1))

    def heading_pointer(self, player: int) -> Region:
        place = self.cell(self.spec.layout.headings_row, player)
        return Region(place.field, place.row, place.last_column - self.heading_width, 1)

    def words(self) -> list[str]:
        spec, players = self.spec, (player.name + player.heading for player in self.spec.players)
        questions = (spec.words.choose, spec.words.throw_again * self.one_prompt)
        return [SPOILT, spec.words.refused, *questions, *players, *(vars(spec.best).values() if spec.best else ())]

    def signs(self) -> dict[str, Sign]:
        return {"pointer": self.spec.pointer} | ({"mark": self.spec.mark} if self.spec.mark and self.marks else {})

    def check(self) -> None:
        spec, layout = self.spec, self.spec.layout
        for row in spec.rows:
            room = layout.label_width - OPTION_DIGITS - 1
            check_width(f"{self.rows.field(row)}.label", row.label, room, "the label beside an option's number")
        for index, player in enumerate(spec.players):
            check_width(f"players[{index}].heading", player.heading, layout.stride - 1, "a heading beside the pointer")
            if not player.name.strip():
                raise SpecError(f"players[{index}].name", "is blank")
        total, box = self.rows.highest_total, self.rows.highest_box
        for width, what in ((len(str(total)), f"a total of {total}"), (self.preview_digits + 1, f"a preview of {box}")):
            if width > layout.stride:
                raise SpecError("layout.stride", f"is {counted(width - layout.stride, 'column')} too narrow for {what}")
        super().check()
        if self.best:
            others = [region for region in self.board.regions if region.field != "layout.card"]
            for scene in (self.panel, self.ending):
                check_regions([*others, *scene.regions, *self.best.regions])

    def _row_of_dice(self, first: At) -> list[At]:
        return [At(first.row, first.column + die * self.spec.layout.dice_stride) for die in range(DICE)]

    def _card(self) -> Scene:
        spec, layout = self.spec, self.spec.layout
        # As many words of the title as fit above the labels.
        corner = [*textwrap.wrap(spec.title, layout.label_width, break_long_words=False), ""][0]
        corner = corner if len(corner) <= layout.label_width else ""
        labels = [("title", Label(corner.ljust(layout.label_width), layout.headings_row, layout.card.column))]
        for row in spec.rows:
            option = self.rows.boxes.index(row) + 1 if isinstance(row, Box) else ""
            label = Label(f"{option:>{OPTION_DIGITS}} {row.label}", self.row_of(row), layout.card.column)
            labels.append((f"{self.rows.field(row)}.label", label))
        width = layout.label_width + layout.stride * len(spec.players)
        regions = (
            layout.card.region("layout.card", width, len(spec.rows)),
            Region("layout.headings_row", layout.headings_row, layout.card.column, width),
        )
        return Scene(labels=tuple(labels), regions=regions) + spec.card_page.scene("card_page", spec.placeholders())

    def _dividers(self) -> Scene:
        """They follow the card as it grows or shrinks, and give way to anything else."""
        spec, top = self.spec, self.spec.layout.card.row
        if spec.divider is None:
            return Scene()
        taken = {row for region in (self.board + self.panel + self.ending).regions for row, _ in region.cells()}
        rows = [row for row in (top - 1, top + len(spec.rows)) if 1 <= row <= ROWS and row not in taken]
        glyph, ink = spec.divider.glyph, spec.divider.ink
        lines = (Picture(glyph.art, ink, row, repeat=SAFE_WIDTH).scene("divider") for row in rows)
        return sum(lines, Scene())

    def _panel(self) -> Scene:
        spec, layout = self.spec, self.spec.layout
        hint = Label(f"{key_name(spec.keys.preview)}={spec.words.preview}", layout.preview.row, layout.preview.column)
        scene = Scene(regions=(self.player, self.refused, *self.marks)) + self.choose.place
        scene += Scene.of_label("layout.preview", hint)
        if not self.one_prompt:
            scene += self.choose.words + (self.throw_again.words if spec.throws > 1 else Scene())
        for die, at in enumerate(self.dice):
            scene += spec.dice.scene(f"layout.dice (die {die + 1})", at, self.dialect)
        if spec.throws == 1:
            return scene
        for die, (at, key) in enumerate(zip(self.dice, spec.keys.dice, strict=True), 1):
            scene += Scene.of_label(f"layout.dice (letter {die})", Label(key.upper(), at.row + _LETTER_DROP, at.column))
        return (
            scene
            + self.throw_again.place
            + Scene.of_label("layout.throw", Label(spec.words.throw, layout.throw.row, layout.throw.column))
            + Scene.of_label("layout.throw", Label(f"/{spec.throws}", self.throw.row, self.throw.column + 1))
            + Scene(regions=(self.throw,))
        )


@check_screens.register
def _check(spec: ScoreCardGame) -> None:
    for dialect in Dialect:
        Screens(spec, dialect).check()
