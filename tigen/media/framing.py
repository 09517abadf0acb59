"""From the steps in a recording's level to records: finding each record's two copies, and making one of them."""

from __future__ import annotations

from enum import Enum, auto
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tigen.media.cassette import COPY_BYTES, DATA_BITS, RECORD_BYTES, SYNC, checksum
from tigen.media.demodulator import Floats, LevelSteps, moving_mean

SUREST = 12.0  # a bit's log-odds are cut off here, so that two clean readings weigh the same

_BYTE = 16  # half cells
_COPY = COPY_BYTES * _BYTE
_HEADER = (2 + len(SYNC)) * _BYTE
_SYNC_ZEROS = 48  # of the 64 cells, so that the first few may be spoilt
_NEARBY = np.full(17, 1 / 17)  # the steps that tell how loud the signal and the noise are at one of them
_ECHO = 5 * _BYTE
_SLIP = 48  # half cells that a dropout may add or lose

_MOST_DISPUTES = 4
_FAINT_STEPS = 16
_LEAD = 7.0  # in log-odds, that a reading must have over any other that the checksum would pass
_MOST_UNKNOWN = 1.0  # wrong bits to be expected where neither copy can be heard


class RecordCopy(NamedTuple):
    """One reading of a record and its checksum, or of a file's two count bytes."""

    seconds: float  # where its data starts
    period: float  # of copies here, in seconds
    odds: Floats  # for each bit, the log-odds of a 1
    header: bool = False

    @property
    def data(self) -> bytes:
        return to_bytes(self.odds)

    @property
    def doubt(self) -> float:
        return expected_errors(self.odds)


def to_bytes(odds: Floats) -> bytes:
    return np.packbits(odds > 0).tobytes()


def expected_errors(odds: Floats) -> float:
    return float(np.sum(1 / (1 + np.exp(np.abs(odds)))))


def find_copies(steps: LevelSteps) -> list[RecordCopy]:
    """Every copy that a sync announces, or that lies next to one whose sync is intact."""
    if len(steps.values) < 2 * _HEADER:
        return []
    return _Framer(steps).copies()


class _Framer:
    def __init__(self, steps: LevelSteps) -> None:
        self.values, self.seconds = steps
        self.scaled = np.clip(self.values / (moving_mean(np.abs(self.values), 33) + 1e-30), -1.5, 1.5)
        self.scores = self.sync_scores()

    def sync_scores(self) -> Floats:
        """How like a sync is what ends at each half cell. LevelSteps alternate through zeros, and not through ones."""
        zeros, ones = np.zeros(len(self.scaled)), np.zeros(len(self.scaled))
        for parity in (0, 1):
            steps = np.pad(np.clip(self.scaled[parity::2], -1, 1), (_SYNC_ZEROS + 7, 0))
            zeros[parity::2] = np.convolve(steps[:-8], (-1.0) ** np.arange(_SYNC_ZEROS), "valid")
            ones[parity::2] = np.convolve(steps[_SYNC_ZEROS:], np.ones(8), "valid")
        found = (np.abs(zeros) > 0.65 * _SYNC_ZEROS) & (ones * np.sign(zeros) > 4.5)
        return np.where(found, np.abs(zeros) + 3 * np.abs(ones), 0)

    def syncs(self) -> list[int]:
        """The best of each cluster: a sync shifted by a few bytes still scores."""
        best_near = sliding_window_view(np.pad(self.scores, _ECHO), 2 * _ECHO + 1)
        return [at for at in np.flatnonzero(self.scores).tolist() if best_near[at].argmax() == _ECHO]

    def copies(self) -> list[RecordCopy]:
        syncs = self.syncs()
        headers = [at for at in syncs if self.is_header(at, syncs)]
        starts = [at for at in syncs if at not in headers]
        found = [self.copy(at, self.odds(at, 16), header=True) for at in headers]
        for at in starts:
            following = _near(starts, at + _COPY, _SLIP)
            found.append(self.copy(at, self.between(at, following)))
            # A neighbour's sync may be spoilt while its data is whole.
            if following is None:
                found.append(self.copy(at + _COPY, self.odds(at + _COPY)))
            if _near(starts, at - _COPY, _SLIP) is None and _near(headers, at - _HEADER, _SLIP) is None:
                found.append(self.copy(at - _COPY, self.odds(at - _COPY)))
        found += [self.copy(at + _HEADER, self.odds(at + _HEADER)) for at in headers if at + _HEADER not in starts]
        return [copy for copy in found if copy is not None]

    def is_header(self, at: int, syncs: list[int]) -> bool:
        """A leader has more zeros than a record can; after a shorter one, the count must be there twice."""
        if any(at - _COPY - _SLIP <= other < at for other in syncs):
            return False
        lead = self.odds(at - (RECORD_BYTES + 24) * _BYTE, (RECORD_BYTES + 23) * 8)
        if np.mean(lead[:96] < 0) > 0.85 and np.mean(lead < 0) > 0.85:
            return True
        first, second = to_bytes(self.odds(at, 16))
        return first == second != 0 and _near(syncs, at + _HEADER, 2) is not None

    def between(self, start: int, following: int | None) -> Floats:
        """Where a dropout lost count of the cells, the bits after it are counted back from the next sync."""
        forward = self.odds(start)
        if following is None or following == start + _COPY:
            return forward
        backward = self.odds(following - _COPY)
        gap = int(np.argmin(moving_mean(np.maximum(np.abs(forward), np.abs(backward)) - SUREST, 17)))
        spliced = np.concatenate([forward[:gap], backward[gap:]])
        spliced[max(0, gap - 12) : gap + 12] *= 0.1
        return spliced

    def odds(self, start: int, bits: int = DATA_BITS) -> Floats:
        """A cell is a 1 if the steps at its two ends go the same way. Beyond the sound, nothing is known."""
        at = start + np.arange(2 * bits + 1)
        halves = np.where((at >= 0) & (at < len(self.values)), self.values.take(at, mode="clip"), 0)
        steps = halves[::2].copy()
        if abs(steps[-1]) < 0.7 * abs(steps[-2]):
            # A file's last cell has no closing edge, but a 1 shows by the edge in its middle.
            steps[-1] = steps[-2] if -halves[-2] / steps[-2] > 0.5 else -steps[-2]
        size = np.abs(steps)
        mirrored = np.concatenate([size[8:0:-1], size, size[-2:-10:-1]])
        mean, square = (np.convolve(each, _NEARBY, "valid") for each in (mirrored, mirrored**2))
        usual = np.sort(mean)[len(mean) * 4 // 5]
        noise = np.maximum(square - mean**2, (0.1 * usual) ** 2 + 1e-60)
        # Noise alone has a mean size too: take out as much as it would give.
        sureness = 2 * size * np.sqrt(np.maximum(mean**2 - 1.75 * noise, 0)) / noise
        odds: Floats = np.sign(steps[:-1] * steps[1:]) * np.minimum(np.minimum(sureness[:-1], sureness[1:]), SUREST)
        return odds

    def copy(self, at: int, odds: Floats, *, header: bool = False) -> RecordCopy | None:
        if not 0 <= at < len(self.seconds):
            return None
        first, last = max(0, at - _COPY // 2), min(len(self.seconds) - 1, at + _COPY // 2)
        period = float(self.seconds[last] - self.seconds[first]) / (last - first) * _COPY
        return RecordCopy(float(self.seconds[at]), period, odds.astype(np.float32), header)


def _near(positions: list[int], wanted: int, reach: int) -> int | None:
    return next((at for at in positions if abs(at - wanted) <= reach), None)


class Recovery(Enum):
    WHOLE = auto()
    ONE_COPY = auto()
    REBUILT = auto()
    LOST = auto()


def is_confirmed(data: bytes) -> bool:
    return checksum(data[:RECORD_BYTES]) == data[RECORD_BYTES]


def recover(first: Floats, second: Floats) -> tuple[bytes, Recovery]:
    """The record, from the log-odds of each copy's bits.

    A checksum of eight bits confirms a wrong guess once in 256, so guesses are few.
    """
    copies = to_bytes(first), to_bytes(second)
    if expected_errors(np.abs(first) + np.abs(second)) > _MOST_UNKNOWN:
        return b"", Recovery.LOST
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
        return b"", Recovery.LOST
    data = found.pop()
    if _has_rival(data, first, second):
        return b"", Recovery.LOST
    return data[:RECORD_BYTES], (Recovery.REBUILT, Recovery.ONE_COPY, Recovery.WHOLE)[copies.count(data)]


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
