from dataclasses import replace

import pytest
from tigen.spec.pig import SPEC as BASE

from tigen.schema import At
from tigen.schema.record import SpecError
from tigen.schema.validation import validate


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"losing_faces": (1, 1)}, "losing_faces: has a face twice"),
        ({"computer": replace(BASE.computer, holds_at=125)}, "computer.holds_at: is 5 too high"),
        ({"losing_faces": 1}, "losing_faces: should be a tuple"),
        ({"players": ("ANN",)}, "players: has 1 item, 1 too few"),
        (
            {"keys": replace(BASE.keys, hold="r")},
            "keys.hold: the key 'r' is bound twice during a turn: here and by roll",
        ),
        ({"layout": replace(BASE.layout, track_length=27)}, r"layout.lanes \(player 1\): .* 1 column too far right"),
        ({"layout": replace(BASE.layout, die=At(4, 8))}, r"layout.die: .* overlaps layout.lanes \(player 1\)"),
    ],
)
def test_mistakes_are_told_in_the_terms_of_the_spec(fields, message):
    with pytest.raises(SpecError, match=message):
        validate(replace(BASE, **fields))
