"""The RND contract: from dice to the values of RND that give them, and back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from tigen.families.contract import Throw

_SCALE = 10**14  # RND has fourteen digits
_MARGIN = 1000  # in the last digit: a product this near a whole number could be rounded up to it


def rnd_values(throws: Iterable[Throw], dice_per_rnd: int, salt: int) -> list[float]:
    """The values that RND must have for a program to make these throws."""
    return [
        _value(dice[start : start + dice_per_rnd], sides, salt)
        for dice, sides in throws
        for start in range(0, len(dice), dice_per_rnd)
    ]


@lru_cache(maxsize=1 << 16)
def _value(dice: tuple[int, ...], sides: int, salt: int) -> float:
    """The low end, the middle or the high end of the dice's interval, so that a wrong scale cannot hide."""
    index = 0
    for die in dice:
        index = sides * index + die - 1
    count: int = sides ** len(dice)
    low, high = index * _SCALE // count + _MARGIN, (index + 1) * _SCALE // count - _MARGIN
    return (low, (low + high) // 2, high)[(index + salt) % 3] / _SCALE


def dice_from(values: Iterator[float], count: int, sides: int, dice_per_rnd: int) -> list[int]:
    """The throw of `count` dice that the next values of RND stand for. It is short if they run out."""
    dice: list[int] = []
    while len(dice) < count and (value := next(values, None)) is not None:
        exact = Fraction(repr(value))
        dice.extend(int(exact * sides**place) % sides + 1 for place in range(1, dice_per_rnd + 1))
    return dice[:count]
