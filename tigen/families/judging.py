"""What five dice are worth, for the reference models. The tables of the programs work that out in their own ways."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import assert_never

from tigen.schema import hands


def matches(pattern: hands.Pattern, dice: Sequence[int]) -> bool:
    match pattern:
        case hands.AnyDice():
            return True
        case hands.Alike():
            return bool(_sets_alike(pattern, dice))
        case hands.InARow(length):
            return any(all(low + step in dice for step in range(length)) for low in dice)
        case hands.Faces(faces):
            return all(dice.count(face) >= faces.count(face) for face in faces)
        case hands.DifferentFaces(count):
            return len(set(dice)) == count
        case hands.Either(first, second):
            return matches(first, dice) or matches(second, dice)
    assert_never(pattern)


def _sets_alike(pattern: hands.Alike, dice: Sequence[int]) -> list[tuple[int, ...]]:
    """Every way to pick out the dice that the pattern asks for."""
    faces = {0, *dice}  # 0 serves as the second face of a pattern that needs none
    groups = ((face,) * pattern.count + (other,) * pattern.others for face, other in permutations(faces, 2))
    return [group for group in groups if all(dice.count(face) >= group.count(face) for face in group)]


def points(hand: hands.Hand, dice: Sequence[int]) -> int:
    """What dice that match the hand's pattern score."""
    match hand.points:
        case hands.Sum():
            return sum(dice)
        case hands.SumOfFace(face):
            return sum(die for die in dice if die == face)
        case hands.SumOfAlike():
            assert isinstance(hand.pattern, hands.Alike)
            return max(map(sum, _sets_alike(hand.pattern, dice)))
    return hand.points
