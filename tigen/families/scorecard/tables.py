"""What the score card templates need besides the spec."""

from __future__ import annotations

from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.families.drawing import drawing
from tigen.families.scorecard.rows import OPTION_DIGITS, SPOILT, Card
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.families.scorecard.scoring import rules
from tigen.families.scorecard.screens import Screens
from tigen.schema.hands import FACES, SumOfFace
from tigen.schema.scene import Scene
from tigen.schema.screen import Label
from tigen.schema.validation import fitted


class Names(NamedTuple):
    """Players' names, all of one length. What they share is drawn once, as TI BASIC takes 86 ms a letter."""

    prefix: str
    endings: list[str]


def tables(spec: ScoreCardGame, dialect: Dialect) -> dict[str, object]:
    spec, _ = fitted(spec)
    screens = Screens(spec, dialect)
    card, characters, keys = screens.rows, screens.characters(), spec.keys
    names = _names(spec, screens.player.width)
    prefix = Scene.of_label("", Label(names.prefix, screens.player.row, screens.player.column))
    return {
        **screens.tables(),
        "card_page": drawing(screens.board + screens.panel + prefix, characters),
        "pointer": characters.codes[spec.pointer.shape],
        "mark": characters.codes[spec.mark.shape] if spec.mark and screens.marks else None,
        "names": names,
        "headings": [player.heading.rjust(screens.heading_width) for player in spec.players],
        "letters": "".join(keys.dice).upper(),
        "option_digits": OPTION_DIGITS,
        "spoilt": ord(SPOILT),
        "card": card,
        "rules": rules(card),
        "own_options": _own_options(card),
    }


def _names(spec: ScoreCardGame, width: int) -> Names:
    padded = [player.name.ljust(width) for player in spec.players]
    shared = max(length for length in range(width) if len({name[:length] for name in padded}) == 1)
    return Names(padded[0][:shared], [name[shared:] for name in padded])


def _own_options(card: Card) -> list[int]:
    """For each face, the first upper option that adds it up, or 0."""
    upper = [box.points for box in card.boxes[: card.upper_count]]
    return [upper.index(SumOfFace(face)) + 1 if SumOfFace(face) in upper else 0 for face in FACES]
