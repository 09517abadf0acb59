"""Five Dice: the thirteen-box game, with jokers."""

from dataclasses import replace

from tigen.spec.yachtzee import HOW_TO_PLAY, MARK
from tigen.spec.yachtzee import SPEC as BASE

from tigen.families.scorecard.schema import Bonus, Box, Instructions, Joker, Subtotal, Total
from tigen.schema import (
    Alike,
    AnyDice,
    At,
    Banner,
    Colour,
    Glyph,
    InARow,
    Ink,
    Label,
    Page,
    Picture,
    Sign,
    Sum,
    SumOfFace,
)

BRAID = """
    ........
    ...##...
    ..####..
    ########
    ..####..
    ...##...
    ........
    ........
"""

RED = Ink(Colour.DARK_RED)

SPEC = replace(
    BASE,
    name="five-dice",
    title="FIVE DICE",
    file="FIVEDICE",
    rows=(
        Box("Ones", AnyDice(), SumOfFace(1), label="ONES"),
        Box("Twos", AnyDice(), SumOfFace(2), label="TWOS"),
        Box("Threes", AnyDice(), SumOfFace(3), label="THREES"),
        Box("Fours", AnyDice(), SumOfFace(4), label="FOURS"),
        Box("Fives", AnyDice(), SumOfFace(5), label="FIVES"),
        Box("Sixes", AnyDice(), SumOfFace(6), label="SIXES"),
        Subtotal("Subtotal", label="SUBTOTAL"),
        Bonus("Bonus", label="BONUS", points=35, threshold=63),
        Box("Three of a Kind", Alike(3), Sum(), label="3 OF KIND"),
        Box("Four of a Kind", Alike(4), Sum(), label="4 OF KIND"),
        Box("Full House", Alike(3, 2), 25, label="FULL HSE"),
        Box("Small Straight", InARow(4), 30, label="SMALL ST"),
        Box("Large Straight", InARow(5), 40, label="LARGE ST"),
        Box("Five Alike", Alike(5), 50, label="5 ALIKE"),
        Box("Chance", AnyDice(), Sum(), label="CHANCE"),
        Joker("Joker", label="JOKERS", box="Five Alike", points=100),
        Total("Total", label="TOTAL"),
    ),
    layout=replace(BASE.layout, card=At(2, 3)),
    title_page=Page(pictures=(Picture(BRAID, RED, 23, repeat=20),), banner=Banner(RED, 2, lines=2)),
    help_page=Instructions(
        labels=(
            *HOW_TO_PLAY,
            Label("<joker_box> AGAIN: A JOKER. IT", 20, 3),
            Label("MUST GO IN ITS FACE'S ROW,<joker?>", 21, 3),
            Label("ELSE IN FULL IN A LOWER ROW.<joker?>", 22, 3),
        ),
        pictures=(Picture(BRAID, RED, 2, 3, repeat=28), Picture(BRAID, RED, 23, 3, repeat=28)),
        table_row=9,
    ),
    divider=Sign(Glyph(BRAID), RED),
    screen_colour=Colour.LIGHT_YELLOW,
    text_colour=Colour.BLACK,
    dice=replace(BASE.dice, ink=Ink(Colour.BLACK)),
    mark=Sign(Glyph(MARK), RED),
    pointer=replace(BASE.pointer, ink=RED),
)
