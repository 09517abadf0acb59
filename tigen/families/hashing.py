"""Finds the tables by which a program tells a hand from its dice in one sum and two look-ups.

Each face has a weight, chosen so that no two rolls have the same total. The totals are few and far apart, so they are
cut into buckets, and the buckets are slid over one another until all fit into one BASIC string:

    place = total + offsets[round(total * rate)]

The console rounds a subscript for nothing, where INT would cost it as much as the rest of the sum.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tigen.basic.tokens import LONGEST_STRING

_ORDERS_TRIED = 120
_MOST_FACES_ORDERED = 6  # with more, there are too many orders to list
_MOST_BUCKETS = 150  # where the search cannot be sure to end; each takes a dozen bytes

Dice = tuple[int, ...]


@dataclass(frozen=True)
class PerfectHash:
    weights: tuple[int, ...]  # of the faces, from 1
    thousandths: int  # the rate at which totals become buckets
    offsets: tuple[int, ...]  # of the buckets, from 0
    values: tuple[int, ...]  # at the places, from 1

    def look_up(self, dice: Sequence[int]) -> int:
        """The value of a roll, found as the program finds it."""
        total = sum(self.weights[face - 1] for face in dice)
        return self.values[total + self.offsets[_bucket(total, self.thousandths)] - 1]


def perfect_hash(values: Mapping[Dice, int]) -> PerfectHash:
    """Tables with the fewest buckets that the search finds, for the value of every sorted roll of some dice.

    With a bucket for each total, every roll has a place of its own. So the search succeeds for up to 255 rolls, such as
    the 252 of five ordinary dice. For more it succeeds only if many have the same value, and else raises ValueError.
    """
    distinct = _distinct_weights(dice=len(max(values)), faces=max(max(values)))
    orders = list(itertools.permutations(distinct)) if len(distinct) <= _MOST_FACES_ORDERED else [tuple(distinct)]
    trials = {
        weights: {sum(weights[face - 1] for face in roll): value for roll, value in values.items()}
        for weights in orders[:: max(len(orders) // _ORDERS_TRIED, 1)]
    }
    highest = max(trials[orders[0]])
    for thousandths in _rates():
        if len(values) > LONGEST_STRING and _bucket(highest, thousandths) > _MOST_BUCKETS:
            break
        for weights, by_total in trials.items():
            if found := _pack(weights, thousandths, by_total):
                return found
    raise ValueError(f"{len(values)} rolls do not fit {LONGEST_STRING} places")


def _rates() -> Iterator[int]:
    thousandths = 20
    while thousandths < 1000:
        yield thousandths
        thousandths += thousandths // 10
    yield 1000


def _bucket(total: int, thousandths: int) -> int:
    return (total * thousandths + 500) // 1000


def _distinct_weights(dice: int, faces: int) -> list[int]:
    """Small weights that give every roll its own total. For five ordinary dice, a large third one does best."""
    if (dice, faces) != (5, 6):
        return _completed([0], dice, faces)
    starts = ([0, 1, third] for third in range(200, 260, 2) if _keeps_apart(_totals([0, 1], dice), third))
    return min((_completed(start, dice, faces) for start in starts), key=max)


def _completed(weights: list[int], dice: int, faces: int) -> list[int]:
    """Add, for each face that is left, the smallest weight that keeps the totals apart."""
    while len(weights) < faces:
        totals = _totals(weights, dice)
        weights = [*weights, next(weight for weight in itertools.count(1) if _keeps_apart(totals, weight))]
    return weights


def _totals(weights: Sequence[int], dice: int) -> list[int]:
    """For each number of dice from 0, the totals that they can make, as the bits of a number."""
    totals = [1]
    for _ in range(dice):
        more = 0
        for weight in weights:
            more |= totals[-1] << weight
        totals.append(more)
    return totals


def _keeps_apart(totals: Sequence[int], weight: int) -> bool:
    """Whether rolls that differ in their number of dice of a new weight also differ in their totals."""
    seen = 0
    for count, others in enumerate(reversed(totals)):
        with_count = others << (count * weight)
        if seen & with_count:
            return False
        seen |= with_count
    return True


def _pack(weights: tuple[int, ...], thousandths: int, by_total: Mapping[int, int]) -> PerfectHash | None:
    """Slide each bucket, fullest first, to the first place where it clashes with nothing. Equal values may meet."""
    buckets: dict[int, dict[int, int]] = defaultdict(dict)
    for total, value in by_total.items():
        buckets[_bucket(total, thousandths)][total] = value
    offsets = [0] * (max(buckets) + 1)
    placed: dict[int, int] = {}
    # Sets of places, as the bits of numbers.
    taken = 0
    taken_by: dict[int, int] = defaultdict(int)
    for bucket, entries in sorted(buckets.items(), key=lambda item: -len(item[1])):
        lowest = min(entries)
        clashes = 1
        for total, value in entries.items():
            clashes |= (taken & ~taken_by[value]) >> (total - lowest)
        first_free = (~clashes & (clashes + 1)).bit_length() - 1
        offsets[bucket] = first_free - lowest
        for total, value in entries.items():
            place = total + offsets[bucket]
            if place > LONGEST_STRING:
                return None
            placed[place] = value
            taken |= 1 << place
            taken_by[value] |= 1 << place
    values = tuple(placed.get(place, 0) for place in range(1, max(placed) + 1))
    return PerfectHash(weights, thousandths, tuple(offsets), values)
