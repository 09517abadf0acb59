"""Yachtzee as the ZX81 program really scored it, with its three defects."""

from dataclasses import replace

from tigen.spec.yachtzee import SPEC as BASE

from tigen.schema import DifferentFaces, Faces, Label, change

rows = change(BASE.rows, "Full House", pattern=Faces((1, 2, 3, 4, 5)))
rows = change(rows, "Little Straight", pattern=DifferentFaces(2))
rows = change(rows, "Total", upper_times=2)

# Two lines of the instructions change with them.
lines = {label.row: label for label in BASE.help_page.labels}
lines |= {12: Label("FULL/HS   12345 ONLY", 12, 3), 13: Label("LITTLE ST JUST TWO FACES", 13, 3)}
help_page = replace(BASE.help_page, labels=tuple(lines.values()))

SPEC = replace(BASE, name="yachtzee-classic", title="YACHTZEE CLASSIC", file="CLASSIC", rows=rows, help_page=help_page)
