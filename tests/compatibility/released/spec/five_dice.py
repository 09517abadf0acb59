"""Five Dice: the thirteen-box game, with jokers."""

from dataclasses import replace

from tigen.spec.yachtzee import SPEC as BASE

from tigen.families.scorecard.schema import Bonus, Box, Joker, Subtotal, Total
from tigen.schema import Alike, AnyDice, At, Colour, Glyph, InARow, Ink, Label, Page, Picture, Sign, Sum, SumOfFace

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
    layout=replace(BASE.layout, title_row=7, title_dice=At(10, 10), how_many_row=17, card=At(2, 3)),
    title_page=Page(pictures=(Picture(BRAID, RED, 4, repeat=20), Picture(BRAID, RED, 14, repeat=20))),
    help_page=Page(
        labels=(
            Label("HOW TO PLAY", 1),
            Label("TYPE THE LETTERS OF THE DICE", 4, 3),
            Label("TO THROW AGAIN, THEN ENTER.", 5, 3),
            Label("ENTER ALONE KEEPS THEM ALL.", 6, 3),
            Label("THEN TYPE THE NUMBER OF AN", 8, 3),
            Label("OPEN OPTION, AND ENTER. DICE", 9, 3),
            Label("THAT DO NOT FIT IT SCORE 0.", 10, 3),
            Label("ONCE 5 ALIKE IS FILLED, FIVE", 12, 3),
            Label("ALIKE IS A JOKER. IT MUST GO", 13, 3),
            Label("IN THE BOX OF ITS FACE, OR", 14, 3),
            Label("ELSE IN A LOWER BOX, WHERE", 15, 3),
            Label("IT SCORES IN FULL.", 16, 3),
            Label("A HIGH SUBTOTAL WINS A BONUS", 18, 3),
            Label("FCTN-S ERASES YOUR TYPING.", 20, 3),
            Label("PRESS ANY KEY", 24),
        ),
        pictures=(Picture(BRAID, RED, 2, 3, repeat=28), Picture(BRAID, RED, 22, 3, repeat=28)),
    ),
    divider=Sign(Glyph(BRAID), RED),
    screen_colour=Colour.LIGHT_YELLOW,
    text_colour=Colour.BLACK,
    dice=replace(BASE.dice, ink=Ink(Colour.BLACK)),
    pointer=replace(BASE.pointer, ink=RED),
)
