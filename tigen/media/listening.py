"""Going through a recording a window at a time, and finding the way of listening that suits each."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from tigen.media.demodulator import Spectrum, Treatment, mixes, openness
from tigen.media.framing import RecordCopy, find_copies, is_confirmed
from tigen.media.wav import Recording, Samples

_WORKING_RATE = 11_000  # eight samples a cell are enough
_WINDOW = 1 << 17  # samples: 8 to 16 seconds
_MARGIN = 1.25  # seconds at each end of a window that belong to its neighbour: more than two copies of a slow tape
_EXCERPTS, _EXCERPT = 8, 2048
_TURNS = (0, 45, 90, 135)
_TONES = ((250, 0), (500, 0), (250, 1))
_SIGNAL = 0.8  # an openness that noise does not reach
_CLEAR = 0.2  # wrong bits to be expected in a clear copy


def listen(recording: Recording, progress: Callable[[float], None] | None = None) -> Iterator[RecordCopy]:
    """The copies on a tape, in order. Memory does not grow with its length."""
    step = max(1, recording.rate // _WORKING_RATE)
    rate, total = recording.rate / step, recording.frames // step
    margin = int(_MARGIN * rate)
    treatment = Treatment(mixes(recording.channels)[0])
    for start in range(0, max(1, total - 2 * margin), _WINDOW - 2 * margin):
        samples = recording.read(start, _WINDOW, step)
        if samples.shape[1] < _EXCERPT:
            return
        copies, treatment = _hear(samples, rate, treatment)
        # The shares overlap a little, or a copy on the border could fall between two.
        first = (margin / rate - 0.1) * (start > 0)
        last = (_WINDOW - margin) / rate + 0.1 if start + _WINDOW < total else np.inf
        for copy in sorted(copies, key=lambda copy: copy.seconds):
            if first <= copy.seconds < last:
                yield copy._replace(seconds=copy.seconds + start / rate)
        if progress is not None and total > 4 * _WINDOW:
            progress(min(1.0, (start + _WINDOW) / total))


def is_clear(copy: RecordCopy) -> bool:
    """Whether a copy needs no second hearing."""
    return not copy.header and copy.doubt < _CLEAR and is_confirmed(copy.data)


def _hear(samples: Samples, rate: float, usual: Treatment) -> tuple[list[RecordCopy], Treatment]:
    """The window's copies, and the treatment to start the next with."""
    sound = Spectrum(samples, rate)
    copies = find_copies(sound.steps(usual))
    if _all_clear(copies, sound):
        return copies, usual
    best, clarity = _tune(samples, rate, usual)
    if clarity < _SIGNAL and not copies:
        return [], usual
    for treatment in (best, best._replace(memory=160), best._replace(memory=24)):
        if treatment != usual:
            again = find_copies(sound.steps(treatment))
            copies += again
            if _all_clear(again, sound):
                break
    return copies, best


def _all_clear(copies: list[RecordCopy], sound: Spectrum) -> bool:
    inner = [copy for copy in copies if not copy.header and _MARGIN < copy.seconds < sound.count / sound.rate - _MARGIN]
    return bool(inner) and all(map(is_clear, inner))


def _tune(samples: Samples, rate: float, usual: Treatment) -> tuple[Treatment, float]:
    """The treatment that makes the clearest signal of some excerpts, and how clear its best part is."""
    starts = np.linspace(0, samples.shape[1] - _EXCERPT, _EXCERPTS).astype(int)
    excerpts = Spectrum(np.hstack([samples[:, start : start + _EXCERPT] for start in starts]), rate)
    heard: dict[Treatment, tuple[float, float]] = {}

    def clarity(treatment: Treatment) -> float:
        if treatment not in heard:
            spans = np.append(openness(excerpts.steps(treatment)), 0)
            heard[treatment] = float(np.mean(-np.log10(np.clip(1 - spans, 0.01, 0.3)))), float(spans.max())
        # A leader is a plain tone, equally clear at any turn: leave the usual way only for a real gain.
        return heard[treatment][0] + 0.005 * (treatment == usual)

    best = max((usual._replace(mix=mix, turn=turn) for mix in mixes(len(samples)) for turn in (0, 90)), key=clarity)
    if heard[best][1] < _SIGNAL:
        return usual, heard[best][1]  # blank tape, speech or music
    best = max((best._replace(turn=turn) for turn in _TURNS), key=clarity)
    best = max((best._replace(floor=floor, treble=treble) for floor, treble in _TONES), key=clarity)
    best = max((best._replace(turn=(best.turn + nudge) % 180) for nudge in (0, -20, 20)), key=clarity)
    best = max((usual, best), key=clarity)
    return best, heard[best][1]
