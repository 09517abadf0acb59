"""A number that shrinks must wipe its old digits, so the scenarios take each from its widest to its narrowest."""

import re
from collections import defaultdict

import pytest

from tests.families.test_contract import referee_of
from tigen.families.contract import play
from tigen.verify.checks.trees import as_tree

NUMBER = re.compile(r" *0*(\d+)(, as a preview)?")


def widths(view):
    """The digits of each field that shows a number, and 0 for a blank one."""
    found = (
        (field.name, NUMBER.fullmatch(str(value)), value)
        for field, value in zip(view.page.fields, view.values, strict=True)
    )
    return {name: len(match[1]) if match else 0 for name, match, value in found if match or value == ""}


def changes_of_width(referee):
    """For each field, the pairs of widths that follow one another in the default scenarios."""
    changes = defaultdict(set)
    plays = (moves for each in referee.scenarios(False) if "roll" not in each.name for moves in each.plays())
    pending = [(referee.new_game(), {}, as_tree(plays))]
    while pending:
        game, before, tree = pending.pop()
        for move, rest in tree.items():
            play(after := game.copy(), move)
            now = widths(referee.view(after))
            for name, width in now.items():
                changes[name].add((before.get(name, width), width))
            pending.append((after, before | now, rest))
    return changes


@pytest.mark.parametrize(
    ("game", "widest"),
    [
        ("pig", {"the turn's total": 4, "the score of player 1": 4, "the score of player 4": 4}),
        ("dice-factory", {"the score": 5, "the meter": 3}),
        ("five-dice", {"Total of player 1": 4, "Total of player 4": 4}),
    ],
)
def test_every_number_goes_from_its_widest_to_its_narrowest(game, widest):
    changes = changes_of_width(referee_of(game))
    most = {name: max(width for _, width in pairs) for name, pairs in changes.items()}
    assert widest.items() <= most.items()
    never_narrowed = [
        name for name, pairs in changes.items() if most[name] > 1 and not {(most[name], 0), (most[name], 1)} & pairs
    ]
    assert set(never_narrowed) <= {"the best score"}  # which never falls
