"""Tunes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from tigen.schema.record import Record, SpecError
from tigen.schema.validation import Between

_LONGEST_TUNE = 15_000
_TONES = 3


@dataclass(frozen=True)
class Note(Record):
    """One CALL SOUND. ``volume`` runs from 0, the loudest, to 30.

    ``pitch`` is in hertz, -1 to -8 for a noise, 0 for a rest, or a tuple for a chord of up to three tones and a noise.
    """

    milliseconds: Annotated[int, Between(1, 4250)]
    pitch: int | Annotated[tuple[int, ...], Between(1, _TONES + 1)]
    volume: Annotated[int, Between(0, 30)] = 4

    def check(self) -> None:
        voices = self.pitch if isinstance(self.pitch, tuple) else (self.pitch,)
        for voice in voices:
            if not (110 <= voice <= 44733 or -8 <= voice <= 0):
                raise SpecError("pitch", f"is {voice}, not 110 to 44733 hertz, a noise from -1 to -8, or 0 for a rest")
        noises = sum(voice < 0 for voice in voices)
        if noises > 1 or len(voices) - noises > _TONES:
            raise SpecError("pitch", f"is {self.pitch}, and the TI plays at most three tones and one noise at once")


def _check_length(tune: tuple[Note, ...]) -> None:
    if (excess := sum(note.milliseconds for note in tune) - _LONGEST_TUNE) > 0:
        raise SpecError(
            "", f"is {excess} milliseconds too long: a tune holds up the game, and may last {_LONGEST_TUNE}"
        )


Tune: TypeAlias = Annotated[tuple[Note, ...], Between(0, 32), _check_length]
