"""What stands where in one dialect's program: the board, the three pages, and the glyphs that they are drawn with."""

from __future__ import annotations

import dataclasses
import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tigen.families.conveyor.banner import banner
from tigen.families.conveyor.palette import Palette, choose_palette
from tigen.schema.keys import key_name
from tigen.schema.record import SpecError
from tigen.schema.screen import COLUMNS, ROWS, SAFE_WIDTH, At, Label, Region, centred, check_regions

if TYPE_CHECKING:
    from tigen.families.conveyor.schema import ConveyorSpec


@dataclass(frozen=True)
class Picture:
    """A row of glyphs, by their names in `art`. None is a gap."""

    row: int
    column: int
    glyphs: tuple[str | None, ...]


@dataclass(frozen=True)
class Backdrop:
    """The parts of a page that never change, each under its field in the spec."""

    words: dict[str, Label]
    pictures: dict[str, Picture]

    def regions(self) -> list[Region]:
        return [label.region(field) for field, label in self.words.items()] + [
            Region(field, picture.row, picture.column, len(picture.glyphs)) for field, picture in self.pictures.items()
        ]


class Stage:
    """The geometry that follows from a spec. The templates draw by it, and the screen reader looks by it.

    The cells of the board stand in consecutive screen columns, against the scan order: belt A is at `left`, top A one
    to its right, and so on to the last top cell, at `right`. A large die reaches one column further.
    """

    def __init__(self, spec: ConveyorSpec, dialect: str) -> None:
        self.spec = spec
        self.layout = spec.layout[dialect]
        self._layout_field = f"layout.{dialect}"
        self._dialect = dialect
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
        self.shift_change = self._fill_in(spec.messages.shift_change)
        self.game_over = self._fill_in(spec.messages.game_over)
        spelt = [hand.name for hand in spec.hands if self.layout.spell_hands]
        self.messages = (self.shift_change, self.game_over, *spelt)
        self.message_width = max(map(len, self.messages))

    @cached_property
    def title_page(self) -> Backdrop:
        page = self.spec.title_page
        words = self._labels("title_page", page.labels)
        rows = banner(self.spec.title) or []
        if not rows:
            words["title"] = Label(self.spec.title, page.banner_row + 5)
        pictures = {
            f"title_page.banner_row + {down}": Picture(
                page.banner_row + down, centred(len(row)), tuple("brick" if cell == "#" else None for cell in row)
            )
            for down, row in enumerate(rows)
            if row
        }
        return Backdrop(words, pictures)

    @property
    def title_dice(self) -> list[tuple[At, int]]:
        """Where each die on the title page stands, and its face."""
        page, pitch = self.spec.title_page, self.size + 1
        first = centred(len(page.dice) * pitch - 1)
        return [(At(page.belt_row - self.size, first + index * pitch), face) for index, face in enumerate(page.dice)]

    @cached_property
    def instructions_page(self) -> Backdrop:
        page, hands = self.spec.instructions, self.spec.hands
        points = [str(hand.points) if isinstance(hand.points, int) else page.varies for hand in hands]
        width = max(len(hand.name) for hand in hands) + 1 + max(map(len, points))
        table = {
            f"instructions.hands ({hand.name})": Label(
                hand.name + worth.rjust(width - len(hand.name)), page.hands.row + index, page.hands.column
            )
            for index, (hand, worth) in enumerate(zip(hands, points, strict=True))
        }
        return Backdrop(self._labels("instructions", page.labels) | table, {})

    @cached_property
    def game_page(self) -> Backdrop:
        spec, panel = self.spec, self.spec.panel
        words = self._labels("panel", panel.labels) | {"title": Label(spec.title, panel.title_row)}
        for index, hand in enumerate(spec.hands):
            words[f"panel.sheet ({hand.name})"] = Label(hand.name, panel.sheet.row + index, panel.sheet.column + 2)
        words["the column letters"] = Label(" ".join(spec.column_keys), self.top_row - 1, self.left + 1)
        return Backdrop(words, self._basket("discard") | self._basket("basket"))

    def _basket(self, name: str) -> dict[str, Picture]:
        """The walls and the floor round the place of a die."""
        at, field = getattr(self.layout, name), f"{self._layout_field}.{name}"
        pictures = {f"{field} (floor)": Picture(at.row + self.size, at.column, ("floor",) * self.size)}
        for down in range(self.size):
            pictures[f"{field} (left wall {down + 1})"] = Picture(at.row + down, at.column - 1, ("left_wall",))
            pictures[f"{field} (right wall {down + 1})"] = Picture(
                at.row + down, at.column + self.size, ("right_wall",)
            )
        return pictures

    def _labels(self, field: str, labels: Iterable[Label]) -> dict[str, Label]:
        return {
            f"{field}.labels[{index}]": dataclasses.replace(label, text=self._fill_in(label.text))
            for index, label in enumerate(labels)
        }

    def _fill_in(self, text: str) -> str:
        """Words may name a key or a limit in angle brackets, so that they stay true when it changes."""
        spec = self.spec
        values = {name: key_name(key) for name, key in vars(spec.keys).items()} | {
            "last_column": spec.column_keys[-1],
            "limit": str(spec.meter.limit),
            "double_time_above": str(spec.meter.double_time_above),
            "chance_cells": str(spec.chance_cells),
        }
        return re.sub(r"<(\w+)>", lambda found: values.get(found[1], found[0]), text)

    @cached_property
    def palette(self) -> Palette:
        pages = (self.title_page, self.instructions_page, self.game_page)
        words = [*(label.text for page in pages for label in page.words.values()), *self.messages, string.digits]
        unused = {"marker": self.layout.spell_hands, "brick": not self.title_page.pictures}
        return choose_palette(self.spec, self._dialect, "".join(words), {name for name in unused if unused[name]})

    @cached_property
    def messages_alone_at_bottom(self) -> bool:
        """Whether the messages have the bottom row to themselves, which is the only one that PRINT can write on."""
        regions = self._changing_regions() + self.game_page.regions()
        return [region.field for region in regions if region.last_row == ROWS] == ["panel.message"]

    def check(self) -> None:
        """Refuse what does not fit the screen, or the console's characters."""
        self._check_board_width()
        dice = [at.region("title_page.dice", self.size, self.size) for at, _ in self.title_dice]
        belt = Region("title_page.belt_row", self.spec.title_page.belt_row, 1, COLUMNS, edges=True)
        check_regions([belt, *dice, *self.title_page.regions()])
        check_regions(self.instructions_page.regions())
        check_regions(self._changing_regions() + self.game_page.regions())
        _ = self.palette

    def _check_board_width(self) -> None:
        if (excess := 2 * self.spec.columns + self.size - 1 - SAFE_WIDTH) > 0:
            problem = f"with the large dice of {self._layout_field} the board is {excess} cell too wide for the screen"
            raise SpecError("columns", problem, "Use fewer columns, or die_size=1.")

    def _changing_regions(self) -> list[Region]:
        spec, panel, size = self.spec, self.spec.panel, self.size
        board = f"{self._layout_field}.board"
        return [
            Region(board, self.top_row, self.left, 2 * spec.columns + size - 1, 2 * size + 1),
            Region(f"{board} (its tread)", self.tread_row, 1, self.tread_length, edges=True),
            self.layout.discard.region(f"{self._layout_field}.discard", size, size),
            self.layout.basket.region(f"{self._layout_field}.basket", size, size),
            panel.sheet.region("panel.sheet", 2, len(spec.hands)),
            panel.score.region("panel.score", spec.score_digits),
            panel.best.region("panel.best", spec.score_digits),
            panel.bar.region("panel.bar", panel.bar_length),
            panel.heat.region("panel.heat", self.heat_digits),
            panel.double_time_lamp.region("panel.double_time_lamp", 1),
            panel.chance_lamp.region("panel.chance_lamp", 1),
            panel.shift_lamp.region("panel.shift_lamp", 1),
            panel.message.region("panel.message", self.message_width),
        ]
