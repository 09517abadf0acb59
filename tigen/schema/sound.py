"""Tunes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from tigen.schema.record import Record, SpecError
from tigen.schema.validation import Between

_LONGEST_TUNE = 15_000


@dataclass(frozen=True)
class Note(Record):
    """One CALL SOUND. ``pitch`` is in hertz, or -1 to -8 for a noise; ``volume`` runs from 0, the loudest, to 30."""

    milliseconds: Annotated[int, Between(1, 4250)]
    pitch: int
    volume: Annotated[int, Between(0, 30)] = 4

    def check(self) -> None:
        if not (110 <= self.pitch <= 44733 or -8 <= self.pitch <= -1):
            raise SpecError("pitch", f"is {self.pitch}, not 110 to 44733 hertz or a noise from -1 to -8")


def _check_length(tune: tuple[Note, ...]) -> None:
    if (excess := sum(note.milliseconds for note in tune) - _LONGEST_TUNE) > 0:
        raise SpecError(
            "", f"is {excess} milliseconds too long: a tune holds up the game, and may last {_LONGEST_TUNE}"
        )


Tune: TypeAlias = Annotated[tuple[Note, ...], Between(0, 32), _check_length]
