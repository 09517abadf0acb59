from dataclasses import replace

from tigen.spec.yachtzee import SPEC as BASE

from tigen.schema import change

SPEC = replace(
    BASE,
    name="generous",
    file="GENEROUS",
    rows=change(BASE.rows, "Full House", points=40),
    throws=4,
    keys=replace(BASE.keys, preview="P"),
)
