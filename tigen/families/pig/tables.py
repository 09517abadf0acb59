"""What the pig templates need besides the spec."""

from __future__ import annotations

from tigen.basic.dialect import Dialect
from tigen.families.drawing import character_tables, drawing, wipe
from tigen.families.pig.schema import PigGame
from tigen.families.pig.screens import Screens
from tigen.schema.keys import key_code


def tables(spec: PigGame, dialect: Dialect) -> dict[str, object]:
    screens = Screens(spec, dialect)
    characters = screens.characters()
    return {
        **character_tables(characters, spec.dice, dialect),
        "screens": screens,
        "title_page": drawing(screens.title, characters),
        "help_page": drawing(screens.help, characters),
        "race_page": drawing(screens.race + screens.panel, characters),
        "ending": drawing(screens.ending, characters),
        "panel_wipe": wipe(screens.panel, screens.race),
        "sign_codes": {name: characters.codes[sign.shape] for name, sign in vars(spec.signs).items()},
        "key_codes": {name: key_code(key) for name, key in vars(spec.keys).items()},
    }
