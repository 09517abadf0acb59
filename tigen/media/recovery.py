"""One record from its two copies. A checksum of eight bits confirms a wrong guess once in 256, so guesses are few."""

from __future__ import annotations

from enum import Enum, auto
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from tigen.media.cassette import RECORD_BYTES, checksum
from tigen.media.demodulator import Floats
from tigen.media.framing import SUREST, expected_errors, to_bytes

_MOST_DISPUTES = 4
_FAINT_STEPS = 16
_LEAD = 7.0  # in log-odds, that a reading must have over any other that the checksum would pass
_MOST_UNKNOWN = 1.0  # wrong bits to be expected where neither copy can be heard


class Outcome(Enum):
    WHOLE = auto()
    ONE_COPY = auto()
    REBUILT = auto()
    LOST = auto()


def is_confirmed(data: bytes) -> bool:
    return checksum(data[:RECORD_BYTES]) == data[RECORD_BYTES]


def recover(first: Floats, second: Floats) -> tuple[bytes, Outcome]:
    """The record, from the log-odds of each copy's bits."""
    copies = to_bytes(first), to_bytes(second)
    if expected_errors(np.abs(first) + np.abs(second)) > _MOST_UNKNOWN:
        return b"", Outcome.LOST
    differing = (first > 0) != (second > 0)
    surer, other = np.maximum(np.abs(first), np.abs(second)), np.minimum(np.abs(first), np.abs(second))
    settled = differing & (surer - other > SUREST / 3) & (surer > 2 * other)
    merged = first + second
    # A copy that its checksum confirms is believed, unless the other is much surer of some bit.
    found = {
        data
        for data, odds in zip(copies, (first, second), strict=True)
        if is_confirmed(data) and not np.any(settled & (odds * merged <= 0))
    }
    found = found or set(filter(is_confirmed, _guesses(first, second, np.flatnonzero(differing & ~settled))))
    if len(found) != 1:
        return b"", Outcome.LOST
    data = found.pop()
    if _has_rival(data, first, second):
        return b"", Outcome.LOST
    return data[:RECORD_BYTES], (Outcome.REBUILT, Outcome.ONE_COPY, Outcome.WHOLE)[copies.count(data)]


def _has_rival(data: bytes, first: Floats, second: Floats) -> bool:
    """Whether a reading nearly as likely passes the checksum too: two faint steps misheard can cancel in a sum."""
    signs = np.unpackbits(np.frombuffer(data, np.uint8)) * 2.0 - 1
    better = np.maximum(first * signs, second * signs)
    support = np.where(better >= SUREST, better, (first + second) * signs)
    costs = np.maximum(support[:-1], support[1:])  # a step belongs to the bits on both sides of it
    change = -signs * (128 >> np.arange(len(signs)) % 8)
    change[-8:] *= -1  # the checksum's own bits
    changes = change[:-1] + change[1:]
    faintest = np.argsort(costs)[:_FAINT_STEPS].tolist()
    return bool(costs[faintest[0]] < _LEAD) and any(
        costs[a] + costs[b] < _LEAD and abs(a - b) > 1 and (changes[a] + changes[b]) % 256 == 0
        for a, b in combinations(faintest, 2)
    )


def _guesses(first: Floats, second: Floats, disputed: NDArray[np.intp]) -> list[bytes]:
    """Each way to settle the disputed stretches for one copy or the other; of too many, only the likeliest."""
    merged = first + second
    places = disputed // 8
    apart = 0 if len(set(places.tolist())) < _MOST_DISPUTES else 1  # with many, neighbouring bytes go together
    stretches = np.split(disputed, np.flatnonzero(np.diff(places) > apart) + 1)
    if len(stretches) > _MOST_DISPUTES:
        return [to_bytes(merged)] if expected_errors(merged[disputed]) < _MOST_UNKNOWN else []
    guesses = []
    for choice in product((first, second), repeat=len(stretches)):
        for stretch, copy in zip(stretches, choice, strict=True):
            merged[stretch] = copy[stretch]
        guesses.append(to_bytes(merged))
    return guesses
