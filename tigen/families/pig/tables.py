"""What the pig templates need besides the spec."""

from __future__ import annotations

from tigen.basic.dialect import Dialect
from tigen.families.drawing import drawing
from tigen.families.pig.schema import PigGame
from tigen.families.pig.screens import Screens


def tables(spec: PigGame, dialect: Dialect) -> dict[str, object]:
    screens = Screens(spec, dialect)
    characters = screens.characters()
    return {
        **screens.tables(),
        "race_page": drawing(screens.board + screens.panel, characters),
        "sign_codes": {name: characters.codes[sign.shape] for name, sign in vars(spec.signs).items()},
    }
