"""Yachtzee as the ZX81 program really scored it, with its three defects."""

from dataclasses import replace

from tigen.spec.yachtzee import HOW_TO_PLAY, SEA
from tigen.spec.yachtzee import SPEC as BASE

from tigen.schema import Banner, DifferentFaces, Faces, Label, Page, change

rows = change(BASE.rows, "Full House", pattern=Faces((1, 2, 3, 4, 5)))
rows = change(rows, "Little Straight", pattern=DifferentFaces(2))
rows = change(rows, "Total", upper_times=2)

defects = (
    Label("ZX81 BUGS KEPT: 3 AND 2 IS", 19, 3),
    Label("NO FULL/HS, 4 IN A ROW IS NO", 20, 3),
    Label("LITTLE ST, AND THE TOTAL HAS", 21, 3),
    Label("THE TOP ROWS IN IT TWICE.", 22, 3),
)

SPEC = replace(
    BASE,
    name="yachtzee-classic",
    title="YACHTZEE CLASSIC",
    file="CLASSIC",
    rows=rows,
    title_page=Page(labels=(Label("THE ZX81 GAME, BUGS AND ALL", 23),), banner=Banner(SEA, 2, lines=2)),
    help_page=replace(BASE.help_page, labels=(*HOW_TO_PLAY, *defects)),
)
