"""Yachtzee as the ZX81 program really scored it, with its three defects."""

from dataclasses import replace

from tigen.spec.yachtzee import SPEC as BASE

from tigen.schema import DifferentFaces, Faces, Label, change

rows = change(BASE.rows, "Full House", pattern=Faces((1, 2, 3, 4, 5)))
rows = change(rows, "Little Straight", pattern=DifferentFaces(2))
rows = change(rows, "Total", upper_times=2)

defects = (Label("FULL/HS   12345 ONLY", 12, 3), Label("LITTLE ST JUST TWO FACES", 13, 3))
help_page = replace(
    BASE.help_page, labels=(*(old for old in BASE.help_page.labels if old.row not in (12, 13)), *defects)
)

SPEC = replace(BASE, name="yachtzee-classic", title="YACHTZEE CLASSIC", file="CLASSIC", rows=rows, help_page=help_page)
