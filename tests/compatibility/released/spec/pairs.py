from dataclasses import replace

from tigen.spec.yachtzee import SPEC as BASE

from tigen.families.scorecard.schema import Bonus, Box, Player, Total
from tigen.schema import Alike, AnyDice, Faces, Label, Page, Sum, SumOfAlike, SumOfFace

SPEC = replace(
    BASE,
    name="pairs",
    title="PAIRS",
    file="PAIRS",
    rows=(
        Box("Fives", AnyDice(), SumOfFace(5), label="FIVES"),
        Box("Sixes", AnyDice(), SumOfFace(6), label="SIXES"),
        Bonus("Bonus", label="BONUS", points=20, threshold=33),
        Box("Pair", Alike(2), SumOfAlike(), label="PAIR"),
        Box("Two Pairs", Alike(2, 2), Sum(), label="TWO PAIRS"),
        Box("Snake Eyes", Faces((1, 1)), 25, label="SNAKE"),
        Total("Total", label="TOTAL"),
    ),
    throws=2,
    players=(Player("ANN", "ANN"), Player("ROBERT", "BOB")),
    help_page=Page(labels=(Label("SNAKE NEEDS TWO ONES", 12),)),
)
