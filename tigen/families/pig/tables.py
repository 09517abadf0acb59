"""What the pig templates need besides the spec."""

from __future__ import annotations

from tigen.basic.dialect import Dialect
from tigen.families.drawing import drawing, wipe
from tigen.families.pig.schema import PigGame
from tigen.families.pig.screens import Screens
from tigen.schema.validation import fitted


def tables(spec: PigGame, dialect: Dialect) -> dict[str, object]:
    spec, _ = fitted(spec)
    screens = Screens(spec, dialect)
    characters = screens.characters()
    # By the most players that each is for.
    races = {screens.scenery(players): players for players in range(2, len(spec.players) + 1)}
    pages = {most: drawing(screens.board + screens.panel + scenery, characters) for scenery, most in races.items()}
    return {
        **screens.tables(),
        "race_page": pages[len(spec.players)],
        "panel_wipe": wipe(screens.panel, screens.board + screens.scenery(2)),
        "race_pages": pages,
        "sign_codes": {name: characters.codes[sign.shape] for name, sign in vars(spec.signs).items()},
    }
