"""The sound chip: three square waves and a noise generator."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tigen.machine.watch import TONE_CLOCK, Sound

SAMPLE_RATE = 44_100
_FULL_VOLUME = 0.2  # of one voice; four together must not clip
_REGISTER_BITS = 15


def samples(sound: Sound) -> NDArray[np.int16]:
    """The sound as 16-bit mono samples."""
    times = np.arange(max(1, round(sound.seconds * SAMPLE_RATE))) / SAMPLE_RATE
    mix = np.zeros(len(times))
    pitches = [TONE_CLOCK / round(TONE_CLOCK / hertz) for hertz, _ in sound.tones]
    for pitch, (_, volume) in zip(pitches, sound.tones, strict=True):
        if pitch < SAMPLE_RATE / 2:  # anything higher is inaudible on the console, but would alias here
            mix += _level(volume) * np.where(times * pitch % 1 < 0.5, 1, -1)
    if sound.noise is not None:
        kind, volume = sound.noise
        white, choice = divmod(-kind - 1, 4)
        # The fourth noise of each kind follows the third tone.
        shifts_a_second = pitches[2] if choice == 3 and len(pitches) == 3 else TONE_CLOCK / (16 << choice)
        bits = _noise(white=bool(white))
        mix += _level(volume) * bits[(times * shifts_a_second).astype(np.int64) % len(bits)]
    return (mix * 32767).astype(np.int16)


def _level(volume: int) -> float:
    """Volumes go down in steps of 2 dB, and 30 is silence."""
    return 0.0 if volume >= 30 else _FULL_VOLUME * 10 ** -(volume // 2 / 10)


@cache
def _noise(*, white: bool) -> NDArray[np.int8]:
    """One period of the shift register's output."""
    register = 1
    output: list[int] = []
    while not output or register != 1:
        output.append(1 if register & 1 else -1)
        feedback = (register ^ (register >> 1 if white else 0)) & 1
        register = register >> 1 | feedback << (_REGISTER_BITS - 1)
    return np.array(output, np.int8)
