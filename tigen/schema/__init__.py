"""The vocabulary that specs are written in. A family's own classes are in ``tigen.families.<family>.schema``."""

from tigen.schema.art import PIPS, Colour, DiceArt, Glyph, Ink
from tigen.schema.hands import Alike, AnyDice, DifferentFaces, Either, Faces, Hand, InARow, Sum, SumOfAlike, SumOfFace
from tigen.schema.record import change, without
from tigen.schema.screen import At, Label, PerDialect
from tigen.schema.sound import Note
from tigen.schema.spec import Spec

__all__ = [
    "PIPS",
    "Alike",
    "AnyDice",
    "At",
    "Colour",
    "DiceArt",
    "DifferentFaces",
    "Either",
    "Faces",
    "Glyph",
    "Hand",
    "InARow",
    "Ink",
    "Label",
    "Note",
    "PerDialect",
    "Spec",
    "Sum",
    "SumOfAlike",
    "SumOfFace",
    "change",
    "without",
]
