"""The files on a cassette recording: listening to it a window at a time, and putting each record in its place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from tigen.basic import image
from tigen.media.cassette import COPY_BYTES, DATA_BITS, MAX_RECORDS, SYNC, record_count
from tigen.media.demodulator import Spectrum, Treatment, mixes, openness
from tigen.media.framing import RecordCopy, Recovery, find_copies, is_confirmed, recover
from tigen.media.salvage import salvage
from tigen.media.wav import Recording, Samples

_FIRST_COPY = (2 + len(SYNC)) / COPY_BYTES  # after the header, in copies
_LARGEST_GROUP = 64 * MAX_RECORDS  # copies, counting those that only look like one
_UNHEARD = np.zeros(DATA_BITS, np.float32)
_WORKING_RATE = 11_000  # eight samples a cell are enough
_WINDOW = 1 << 17  # samples: 8 to 16 seconds
_MARGIN = 1.25  # seconds at each end of a window that belong to its neighbour: more than two copies of a slow tape
_EXCERPTS, _EXCERPT = 8, 2048
_TURNS = (0, 45, 90, 135)
_TONES = ((250, 0), (500, 0), (250, 1))
_SIGNAL = 0.8  # an openness that noise does not reach
_OPENING = 0.05  # seconds: the first eight bytes of a record
_CLEAR = 0.2  # wrong bits to be expected in a clear copy


class TapeFile(NamedTuple):
    seconds: float  # where its leader ends
    data: bytes  # whole records; empty if there is an error
    notes: tuple[str, ...] = ()
    error: str | None = None
    records: tuple[bytes, ...] = ()  # with an error: the sound ones, and an empty one for each that is lost
    gaps: tuple[str, ...] = ()  # of a salvaged file: what it lacks

    def salvaged(self) -> TapeFile:
        """What can be saved of a damaged file. It keeps its error if that is nothing."""
        if not (self.error and any(self.records)):
            return self
        data, gaps = salvage(self.records)
        return TapeFile(self.seconds, data, gaps=(self.error, *gaps))

    @property
    def summary(self) -> str:
        what = "a BASIC program" if image.is_image(self.data) else "not BASIC"
        return f"at {_clock(self.seconds)}, " + ("damaged" if self.error else f"{len(self.data):,} bytes, {what}")


def read_tape(stream: BinaryIO, progress: Callable[[float], None] | None = None) -> list[TapeFile]:
    """Every file in a WAV recording. One that cannot be read whole has an error, and the others are not affected."""
    recording = Recording(stream)
    duration = recording.frames / recording.rate
    groups = _by_file(_clearest(listen(recording, progress)))
    return [file for group in groups for file in _files(group, duration)]


def _clearest(copies: Iterable[RecordCopy]) -> Iterator[RecordCopy]:
    """Of several readings of one copy, the clearest. The checksum only breaks ties, or it would often err."""
    pending: list[RecordCopy] = []
    for copy in copies:
        while pending and pending[0].seconds < copy.seconds - 1:
            yield pending.pop(0)
        same = [old for old in pending if old.header == copy.header and abs(old.seconds - copy.seconds) < 0.02]
        if all((not is_clear(copy), copy.doubt) < (not is_clear(old), old.doubt) for old in same):
            pending = [old for old in pending if not any(old is other for other in same)]
            pending = sorted([*pending, copy], key=lambda each: each.seconds)
    yield from pending


def _by_file(copies: Iterable[RecordCopy]) -> Iterator[list[RecordCopy]]:
    """Each header with the copies after it. A group may lack its header."""
    group: list[RecordCopy] = []
    for copy in copies:
        # After a spoilt header, another hearing may take the first record's own opening bytes for one.
        just_begun = (each for each in group[-3:] if not each.header and copy.seconds - each.seconds < _OPENING)
        if copy.header and any(map(_is_good, just_begun)):
            continue
        if group and (copy.header or len(group) > _LARGEST_GROUP):
            yield group
            group = []
        group.append(copy)
    if group:
        yield group


def _files(group: list[RecordCopy], duration: float) -> Iterator[TapeFile]:
    copies = [copy for copy in group if not copy.header]
    good = list(filter(_is_good, copies))
    if group[0].header:
        block = _FileCopies.after(group[0], copies, duration)
        # A leader that runs into noise can look like a header: then the program itself is the better guide.
        misled = not block.record(0)[0] and any(image.is_image(copy.data) for copy in good[:3])
        if block.count and not (misled and good[0].seconds < block.end):
            yield block.read()
            good = [copy for copy in good if copy.seconds > block.end]
    while good:
        opening = next((copy for copy in good if image.is_image(copy.data)), None)
        start = good[0].seconds
        if sum(opening is None or copy.seconds < opening.seconds for copy in good) > 2:
            yield TapeFile(start, b"", error=f"there are records at {_clock(start)}, but their file's start is missing")
        if opening is None:
            return
        block = _FileCopies.around(opening, copies, duration)
        file = block.read()
        yield file._replace(notes=("the file's leader is damaged, so its size was taken from the program", *file.notes))
        good = [copy for copy in good if copy.seconds > block.end]


def _is_good(copy: RecordCopy) -> bool:
    return is_confirmed(copy.data) and any(copy.data) and copy.doubt < 2


class _FileCopies:
    """The copies of one file in their places, two for each record. The first is due at `start`."""

    def __init__(self, start: float, period: float, copies: list[RecordCopy], duration: float) -> None:
        self.start = start
        self.period = period
        self.duration = duration
        self.slots: dict[int, RecordCopy] = {}
        self.count = 0
        self._place([copy for copy in copies if copy.seconds > start - period / 2])

    @classmethod
    def after(cls, header: RecordCopy, copies: list[RecordCopy], duration: float) -> _FileCopies:
        """The header has the count twice. If it is doubtful, an image knows its size, or the copies can be counted."""
        block = cls(header.seconds + _FIRST_COPY * header.period, header.period, copies, duration)
        first, second = header.data
        if first == second != 0 and header.doubt < 2:
            block.count = first
        elif image.is_image(opening := block.record(0)[0]):
            block.count = min(MAX_RECORDS, record_count(image.image_size(opening)))
        else:
            heard = max((slot // 2 + 1 for slot, copy in block.slots.items() if _is_good(copy)), default=0)
            block.count = heard and min((count for count in (first, second) if count >= heard), default=heard + 1)
        return block

    @classmethod
    def around(cls, opening: RecordCopy, copies: list[RecordCopy], duration: float) -> _FileCopies:
        """The file whose first record `opening` is a copy of: the first or the second, whichever reads better."""
        count = min(MAX_RECORDS, record_count(image.image_size(opening.data)))
        blocks = [cls(opening.seconds - slot * opening.period, opening.period, copies, duration) for slot in (0, 1)]
        block = max(blocks, key=lambda block: sum(block.record(at)[1] is Recovery.WHOLE for at in range(count)))
        block.count = count
        return block

    def _place(self, copies: list[RecordCopy]) -> None:
        """By the time since the last clear copy, so that neither drift nor a long gap loses the count."""
        slot, seconds, period, last_good = 0, self.start, self.period, self.start
        for copy in copies:
            ahead = (copy.seconds - seconds) / ((period + copy.period) / 2)
            index, good = slot + round(ahead), _is_good(copy)
            # A record's own bytes may look like a sync, so a copy out of step counts only after a break.
            in_step = abs(ahead - round(ahead)) < 0.05 + 0.02 * ahead
            if not in_step and not (good and copy.seconds - last_good > 1.1 * period and not self._is_whole(index)):
                continue
            if not self._is_whole(index) and (good or index not in self.slots or copy.doubt < self.slots[index].doubt):
                self.slots[index] = copy
            if copy.doubt < 20 and self.slots[index] is copy:
                slot, seconds, period = index, copy.seconds, copy.period
                last_good = seconds if is_confirmed(copy.data) else last_good

    def _is_whole(self, slot: int) -> bool:
        return slot in self.slots and _is_good(self.slots[slot])

    @property
    def end(self) -> float:
        return self._seconds(2 * self.count) - self.period / 2

    def _seconds(self, slot: int) -> float:
        known = max((index for index in self.slots if index <= slot), default=None)
        if known is None:
            return self.start + slot * self.period
        return self.slots[known].seconds + (slot - known) * self.slots[known].period

    def record(self, index: int) -> tuple[bytes, Recovery]:
        first, second = (
            self.slots[slot].odds if slot in self.slots else _UNHEARD for slot in (2 * index, 2 * index + 1)
        )
        return recover(first, second)

    def read(self) -> TapeFile:
        records = [self.record(index) for index in range(self.count)]
        numbers = {kind: [at for at, (_, outcome) in enumerate(records, 1) if outcome is kind] for kind in Recovery}
        if lost := numbers[Recovery.LOST]:
            return TapeFile(self.start, b"", error=self._loss(lost), records=tuple(data for data, _ in records))
        notes = []
        if single := numbers[Recovery.ONE_COPY]:
            notes.append(f"one copy of {self._name(single)} is damaged, so the other was used")
        if rebuilt := numbers[Recovery.REBUILT]:
            notes.append(f"rebuilt {self._name(rebuilt)} from two damaged copies; the checksum confirms it")
        return TapeFile(self.start, b"".join(data for data, _ in records), tuple(notes))

    def _loss(self, lost: list[int]) -> str:
        seconds = self._seconds(2 * lost[0] - 2)
        if seconds + self.period > self.duration:
            return f"the recording is cut short: it ends before the end of {self._name(lost[:1])}"
        return f"both copies of {self._name(lost)} are damaged, from {_clock(seconds)} into the recording"

    def _name(self, numbers: list[int]) -> str:
        shown = ", ".join(map(str, numbers[:10])) + (f" and {len(numbers) - 10} more" if len(numbers) > 10 else "")
        return f"record{'s' * (len(numbers) > 1)} {shown} of {self.count}"


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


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
