"""The screens that the games for several players have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from tigen.families.drawing import character_tables, drawing, wipe
from tigen.schema.art import Ink
from tigen.schema.charset import Characters
from tigen.schema.keys import key_code, key_name
from tigen.schema.multiplayer import MultiplayerSpec
from tigen.schema.scene import Scene, Sign, characters, check_scenes
from tigen.schema.screen import Label

S = TypeVar("S", bound=MultiplayerSpec)


class MultiplayerScreens(ABC, Generic[S]):
    """The four screens are ``title``, ``help``, and ``board`` with either ``panel`` or ``ending``."""

    board: Scene
    panel: Scene

    def __init__(self, spec: S, dialect: str) -> None:
        self.spec, self.dialect = spec, dialect
        layout, words, placeholders = spec.layout, spec.words, spec.placeholders()
        players = f"1-{len(spec.players)}" if len(spec.players) > 1 else "1"
        self.title = (
            (Scene() if spec.title_page.banner else Scene.of_heading("layout.title_row", spec.title, layout.title_row))
            + Scene.of_heading("layout.how_many_row", f"{words.how_many} {players}", layout.how_many_row)
            + Scene.of_heading("layout.help_row", f"{key_name(spec.keys.help)}={words.help}", layout.help_row)
            + spec.title_page.scene("title_page", placeholders)
        )
        self.help = spec.help_page.scene("help_page", placeholders)
        self.again = Label(f"{words.again} {key_name(spec.keys.again)}", layout.again_row)
        self.ending = Scene.of_label("layout.again_row", self.again)

    def scenes(self) -> Iterable[Scene]:
        return (self.title, self.help, self.board, self.panel, self.ending)

    @abstractmethod
    def words(self) -> Iterable[str]:
        """All that the game writes on its scenes, but for digits."""

    @abstractmethod
    def signs(self) -> Mapping[str, Sign]:
        """All that the game draws on its scenes, but for dice, by field."""

    def characters(self) -> Characters:
        shapes = [*(sign.shape for sign in self.signs().values()), *self.spec.dice.shapes(self.dialect)]
        return characters(self.scenes(), ["0123456789", *self.words()], shapes, self.spec.text_colour)

    def check(self) -> None:
        spec = self.spec
        inks = {"text_colour": Ink(spec.text_colour), "dice.ink": spec.dice.ink}
        inks |= {f"{field}.ink": sign.ink for field, sign in self.signs().items()}
        if banner := spec.title_page.banner:
            inks["title_page.banner.ink"] = banner.ink
        scenes = (self.title, self.help, self.board + self.panel, self.board + self.ending)
        check_scenes(scenes, inks, spec.screen_colour)
        self.characters()

    def tables(self) -> dict[str, object]:
        """The variables that the templates of every such game have."""
        charset = self.characters()
        return {
            **character_tables(charset, self.spec.dice, self.dialect),
            "spec": self.spec,
            "screens": self,
            "title_page": drawing(self.title, charset),
            "help_page": drawing(self.help, charset),
            "ending": drawing(self.ending, charset),
            "panel_wipe": wipe(self.panel, self.board),
            "key_codes": {name: key_code(key) for name, key in vars(self.spec.keys).items() if isinstance(key, str)},
        }
