"""The vocabulary that specs are written in. A family's own classes are in ``tigen.families.<family>.schema``."""

from tigen.schema.art import BOLD_PIPS, PIPS, Colour, DiceArt, Glyph, Ink
from tigen.schema.hands import Alike, AnyDice, DifferentFaces, Either, Faces, Hand, InARow, Sum, SumOfAlike, SumOfFace
from tigen.schema.record import change, without
from tigen.schema.scene import Banner, DiceStyle, Page, Picture, Sign
from tigen.schema.screen import At, Label, PerDialect
from tigen.schema.sound import Note
from tigen.schema.spec import Spec

__all__ = [
    "BOLD_PIPS",
    "PIPS",
    "Alike",
    "AnyDice",
    "At",
    "Banner",
    "Colour",
    "DiceArt",
    "DiceStyle",
    "DifferentFaces",
    "Either",
    "Faces",
    "Glyph",
    "Hand",
    "InARow",
    "Ink",
    "Label",
    "Note",
    "Page",
    "PerDialect",
    "Picture",
    "Sign",
    "Spec",
    "Sum",
    "SumOfAlike",
    "SumOfFace",
    "change",
    "without",
]
