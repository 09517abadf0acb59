"""Holding the sounds that a program made to those that its spec asks for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tigen.families.contract import Chord
from tigen.machine.runtime.sound import QUIETEST
from tigen.machine.watch import TONE_CLOCK, Sound
from tigen.verify.harness.rules import TUNES, Violation

_FRAMES_A_SECOND = 60


class _Heard(NamedTuple):
    """A sound as the chip plays it: for whole frames, at the nearest pitch that it has, and in steps of 2 dB."""

    frames: int
    voices: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, frames: int, voices: Iterable[tuple[int, int]]) -> _Heard:
        audible = (
            (round(TONE_CLOCK / round(TONE_CLOCK / pitch)) if pitch > 0 else pitch, volume // 2 * 2)
            for pitch, volume in voices
            if volume < QUIETEST
        )
        return cls(max(frames, 1), tuple(sorted(audible)))

    def __str__(self) -> str:
        voices = (
            f"{f'{pitch} Hz' if pitch > 0 else f'noise {pitch}'} at volume {volume}" for pitch, volume in self.voices
        )
        return f"{' with '.join(voices)} for {round(1000 * self.frames / _FRAMES_A_SECOND)} ms"


def wrong_sound(expected: Sequence[Chord], made: Sequence[Sound]) -> tuple[Violation, ...]:
    """The first difference that could be heard, if there is one. Silences are left out on both sides."""
    wanted = (_Heard.of(chord.milliseconds * _FRAMES_A_SECOND // 1000, chord.voices) for chord in expected)
    heard = (
        _Heard.of(round(sound.seconds * _FRAMES_A_SECOND), sound.tones + ((sound.noise,) if sound.noise else ()))
        for sound in made
    )
    pairs = zip_longest((each for each in wanted if each.voices), (each for each in heard if each.voices))
    for number, (right, actual) in enumerate(pairs, 1):
        if right != actual:
            message = f"sound {number} should be {right or 'silence'}, but is {actual or 'silence'}"
            return (Violation(TUNES, message, fatal=False),)
    return ()
