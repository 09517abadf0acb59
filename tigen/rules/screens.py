"""Where everything of a rule game stands: worked out once from the spec, and checked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tigen.rules import art
from tigen.rules.moves import Move
from tigen.rules.panels import KIND, Icons, Legal, Part, Texts
from tigen.rules.state import Dice
from tigen.rules.widgets import Box, Setting, ShowDice, Widget
from tigen.schema.art import Glyph, Ink
from tigen.schema.lettering import LETTER_HEIGHT
from tigen.schema.record import SpecError
from tigen.schema.scene import Banner, Characters, Picture, Scene, Tile, characters, check_scenes
from tigen.schema.screen import FIRST_SAFE_COLUMN, ROWS, SAFE_WIDTH, At, Label, Region, centred, check_width, fill_in

if TYPE_CHECKING:
    from tigen.rules.game import Game

_LEFT = FIRST_SAFE_COLUMN
_TITLE_ROWS = range(3, 19)  # for the large title, the dice and the subtitle
_PROMPT_ROW, _HELP_ROW = 20, 22
_FIRST_TEXT_ROW = 4  # of a page of instructions
_DICE_ON_THE_TITLE = 6
_STRIPES = Glyph("######## ######## ######## ........ " * 2)  # what the title's letters are made of


class Screens:
    """The screens of one dialect's program.

    ``title`` shows with ``prompt`` and perhaps then ``computers_prompt``, and each of ``help`` by itself. A game is
    ``board`` with ``hints``, and then with ``ending``. The ``message`` and the ``result`` are words that are centred
    in their rows: they start in the column ``centred(len(words))``.
    """

    def __init__(self, spec: Game, dialect: str) -> None:
        self.spec, self.dialect = spec, dialect
        self.accent = Ink(spec.accent_colour)
        words = spec.words

        fewest, most = spec.players
        ask = f"{words.how_many} {fewest}-{most}" if fewest < most else words.start
        self.title = self._title()
        self.prompt = self._heading("words.how_many" if fewest < most else "words.start", ask, _PROMPT_ROW)
        self.help = self._instructions()

        rows = self._hint_rows()
        top = ROWS - max(len(rows), 1)  # the last row is kept for the ending, as TI BASIC can PRINT only there
        self.hints = sum((self._hint_row(moves, row) for row, moves in enumerate(rows, top)), Part())
        self.hint_area = Region("the key hints", top, _LEFT, SAFE_WIDTH, ROWS - top)
        self.message = Region("the message", top - 1, _LEFT, SAFE_WIDTH)
        self.result = Region("the result", top, _LEFT, SAFE_WIDTH)
        self.ending = self._heading("words.again", words.again, ROWS) + Scene(regions=(self.result,))
        self.board = (
            self._line("title", 1, spec.title)
            + self._line("the line above the message", top - 2)
            + Part(Scene(regions=(self.message,)))
            + sum((self._part(f"screen[{n}]", item) for n, item in enumerate(spec.screen)), Part())
        )

    def computers_prompt(self, players: int) -> Scene:
        """The question that follows the choice of so many players."""
        question = f"{self.spec.words.how_many_computers} 0-{players - 1}"
        return self._heading("words.how_many_computers", question, _PROMPT_ROW)

    def scenes(self) -> list[Scene]:
        """Each whole screen."""
        prompts = [self.prompt, *[self.computers_prompt(self.spec.seats)] * self.spec.has_computer]
        games = [self.board.scene + self.hints.scene, self.board.scene + self.ending]
        return [*(self.title + prompt for prompt in prompts), *self.help, *games]

    def characters(self, messages: Iterable[str] = ()) -> Characters:
        """The character set, given the words of the rules' own messages."""
        spec, panels = self.spec, self.board.panels + self.hints.panels
        words = [*messages, "0123456789-", *spec.seat_names.values()]
        words += [spec.words.wins, spec.words.you_win, spec.words.tie, spec.words.game_over]
        words += [word for panel in panels if isinstance(panel.look, Texts) for word in panel.look.words.values()]
        shapes = [shape for panel in panels for shape in panel.shapes]
        try:
            return characters(self.scenes(), words, shapes, spec.text_colour)
        except SpecError as error:
            hint = "Give ShowDice size=1: a large die takes up to four characters for each face, and a small die one."
            for n, item in enumerate(spec.screen):
                shown = isinstance(item, Widget) and item.only in (None, self.dialect)
                if shown and isinstance(item, ShowDice) and item.cells(self.dialect) > 1 and not item.kinds()[0].art:
                    raise SpecError(f"screen[{n}]", error.problem, hint) from None
            raise

    def check(self) -> None:
        spec = self.spec
        inks = {"text_colour": Ink(spec.text_colour), "accent_colour": self.accent}
        inks |= {f"{panel.field} ({shape.ink})": shape.ink for panel in self.board.panels for shape in panel.shapes}
        check_scenes(self.scenes(), inks, spec.screen_colour)
        for name in spec.seat_names.values():
            check_width("words.wins", f"{name} {spec.words.wins}", SAFE_WIDTH, "the screen")
        self.characters()

    def _setting(self, field: str) -> Setting:
        spec, fewest = self.spec, self.spec.players[0]
        return Setting(
            field, self.dialect, spec.rules, fewest, spec.seats, spec.seat_names, self.accent, spec.placeholders()
        )

    def _part(self, field: str, item: Widget | Label | Picture) -> Part:
        if isinstance(item, Widget):
            return item.part(self._setting(field)) if item.only in (None, self.dialect) else Part()
        if isinstance(item, Picture):
            return Part(item.scene(field))
        return Part(Scene.of_label(field, Label(fill_in(item.text, self.spec.placeholders()), item.row, item.column)))

    def _heading(self, field: str, text: str, row: int) -> Scene:
        text = fill_in(text, self.spec.placeholders())
        check_width(field, text, SAFE_WIDTH, "the screen")
        return Scene.of_heading(field, text, row)

    def _line(self, field: str, row: int, label: str = "") -> Part:
        spaced = f" {label} " if 0 < len(label) <= SAFE_WIDTH - 2 else label
        return Box(At(row, _LEFT), SAFE_WIDTH, label=spaced).part(self._setting(field))

    def _title(self) -> Scene:
        spec = self.spec
        scene = self._heading("words.help", spec.words.help, _HELP_ROW) if spec.instructions.strip() else Scene()
        if spec.title_page is not None:
            return scene + spec.title_page.scene("title_page", spec.placeholders())
        setting = self._setting("the title screen")
        for row in (1, ROWS):
            scene += setting.tiles(art.BAND, At(row, _LEFT), SAFE_WIDTH).scene
        banner = Banner(self.accent, _TITLE_ROWS[0], lines=2, brick=_STRIPES).scene("title", spec.placeholders())
        if not (two_lines := len(banner.regions) == 2):
            banner = Banner(self.accent, _TITLE_ROWS[0] + 2, brick=_STRIPES).scene("title", spec.placeholders())
        scene += banner
        row = _TITLE_ROWS[0] + (2 * LETTER_HEIGHT + 1 if two_lines else LETTER_HEIGHT + 4)
        shown = [item for item in spec.screen if isinstance(item, ShowDice) and item.only is None]
        if dice := min(shown, key=lambda item: not isinstance(item.value, Dice), default=None):
            scene += self._dice_on_show(dice, row + (dice.step < 3))
        return scene + self._heading("subtitle", spec.subtitle, _TITLE_ROWS[-1] - (not two_lines))

    def _dice_on_show(self, dice: ShowDice, row: int) -> Scene:
        """A row of the faces of the game's own dice."""
        setting = self._setting("the title screen")
        look = dice.look(setting)
        if look.height > 3:
            return Scene()
        values = sorted(look.pictures, key=lambda value: (value % KIND + value // KIND) % len(dice.kinds()))
        faces = [picture for value in values if (picture := look.pictures[value])]
        faces = faces[: min(_DICE_ON_THE_TITLE, SAFE_WIDTH // dice.step)]
        first, borders = dice.places(
            setting, At(row, centred((len(faces) - 1) * dice.step + (3 if look.width == 1 else look.width))), len(faces)
        )
        scene = borders.scene
        for n, picture in enumerate(faces):
            region = Region(setting.field, first.row, first.column + n * dice.step, look.width, look.height)
            tiles = tuple(Tile(*cell, shape) for cell, shape in zip(region.cells(), picture, strict=True))
            scene += Scene(tiles=tiles, regions=(region,))
        return scene

    def _instructions(self) -> list[Scene]:
        words = self.spec.words
        frame = self._line("words.help_title", 2, words.help_title) + self._line("the instructions", ROWS - 2)
        frame += Part(self._heading("words.any_key", words.any_key, ROWS - 1))
        pages = [
            [Label(line, row, _LEFT) for row, line in enumerate(page, _FIRST_TEXT_ROW) if line]
            for page in self.spec.instruction_pages
        ]
        return [sum((Scene.of_label("instructions", label) for label in page), frame.scene) for page in pages]

    def _hint_rows(self) -> list[list[Move]]:
        """The moves that have hints, in as few rows as they fit. Each has a cell for its lamp and a space after it."""
        rows: list[list[Move]] = []
        for move in self.spec.rules.declared.moves:
            if not move.label:
                continue
            if _hints_width([move]) > SAFE_WIDTH:
                raise SpecError("rules", f"the label of the move {move.name} is too long for the screen")
            if not rows or _hints_width([*rows[-1], move]) > SAFE_WIDTH:
                rows.append([])
            rows[-1].append(move)
        return rows

    def _hint_row(self, moves: list[Move], row: int) -> Part:
        """Extended BASIC shows only the legal moves. TI BASIC spells too slowly for that, so it lights their lamps."""
        setting, part, column = self._setting("the key hints"), Part(), centred(_hints_width(moves))
        for move in moves:
            if self.dialect == "xb":
                part += setting.panel(Legal(move), At(row, column + 1), Texts({0: "", 1: move.hint}))
            else:
                lamp = Icons({0: (setting.shape(art.LAMP_OFF),), 1: (setting.shape(art.LAMP_ON),)})
                part += setting.panel(Legal(move), At(row, column), lamp)
                part += Part(Scene.of_label(setting.field, Label(move.hint, row, column + 1)))
            column += len(move.hint) + 2
        return part


def _hints_width(moves: list[Move]) -> int:
    return sum(len(move.hint) + 2 for move in moves) - 1
