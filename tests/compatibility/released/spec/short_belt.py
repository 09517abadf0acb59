from dataclasses import replace

from tigen.spec.dice_factory import SPEC as BASE

from tigen.schema import Faces, Hand, change, without

hands = change(without(BASE.hands, "2 Pair"), "Full House", points=35)

SPEC = replace(
    BASE,
    name="short-belt",
    title="SHORT BELT",
    file="SHORTBELT",
    columns=9,
    hands=(Hand("THREE SIXES", Faces((6, 6, 6)), 60), *hands),
    meter=replace(BASE.meter, limit=80, skip=2),
    score_digits=3,
)
