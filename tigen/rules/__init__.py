"""The language in which one file is a whole dice game."""

from tigen.rules.art import Die, Icon
from tigen.rules.base import Rules, example, invariant, tabulated
from tigen.rules.game import Game, Tunes, Wording
from tigen.rules.moves import move
from tigen.rules.state import Bag, Best, Choice, Cursor, Dice, Flag, Grid, List, Number, PerPlayer, Typed
from tigen.rules.values import Numbers
from tigen.rules.widgets import Bar, Box, Lamps, ScoreCard, Scores, Show, ShowDice, ShowGrid, ShowList, ShowWord, Track
from tigen.schema import At, Banner, Colour, Ink, Label, Note, Page, PerDialect, Picture

__all__ = [
    "At",
    "Bag",
    "Banner",
    "Bar",
    "Best",
    "Box",
    "Choice",
    "Colour",
    "Cursor",
    "Dice",
    "Die",
    "Flag",
    "Game",
    "Grid",
    "Icon",
    "Ink",
    "Label",
    "Lamps",
    "List",
    "Note",
    "Number",
    "Numbers",
    "Page",
    "PerDialect",
    "PerPlayer",
    "Picture",
    "Rules",
    "ScoreCard",
    "Scores",
    "Show",
    "ShowDice",
    "ShowGrid",
    "ShowList",
    "ShowWord",
    "Track",
    "Tunes",
    "Typed",
    "Wording",
    "example",
    "invariant",
    "move",
    "tabulated",
]
