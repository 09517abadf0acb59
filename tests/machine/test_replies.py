import pytest

from tigen.machine.numbers import ignore, replies


@pytest.mark.parametrize(
    ("text", "kinds", "values"),
    [
        ("  a  B  , -1.50 ", "$#", ["a  B", -1.5]),
        ('" A,""B"" " ', "$", [' A,"B" ']),
        ('A"B', "$", ['A"B']),
        (",", "$$", ["", ""]),
        ("", "$", [""]),
        ("", "#", None),
        ("A,", "$", None),
        ('"AB', "$", None),
        ('"A"B', "$", None),
        ('"5"', "#", None),
        ("1E200", "#", None),
    ],
)
def test_replies(text, kinds, values):
    assert replies.values(text, [kind == "$" for kind in kinds], ignore) == values
