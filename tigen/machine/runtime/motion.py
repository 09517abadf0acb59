"""Where a sprite is, and where its speed will take it."""

from __future__ import annotations

from typing import NamedTuple

from tigen.machine.video import TRANSPARENT

# Positions are the video chip's, in sixteenths of a pixel. Its row 255 is the top one.
FINE = 16
_AROUND = 256 * FINE
_PARKED = 192
_FIRST_SKIPPED, _PAST_SKIPPED = 193 * FINE, 225 * FINE - 15

Point = tuple[int, int]


class Motion(NamedTuple):
    """A sprite as the console keeps it. One that is deleted or unused is parked below the screen."""

    code: int = 160
    colour: int = TRANSPARENT
    y: int = _PARKED * FINE
    x: int = 0
    down: int = 0
    right: int = 0

    @property
    def parked(self) -> bool:
        return (self.y // FINE, self.x // FINE) == (_PARKED, 0)

    @property
    def moves(self) -> bool:
        return bool(self.down or self.right)

    @property
    def point(self) -> Point:
        """The row and column that BASIC knows."""
        return (self.y // FINE + 1) % 256 + 1, self.x // FINE + 1

    def moved(self, frames: int) -> Motion:
        y = _fall(self.y, self.down, frames) if self.down else self.y
        return Motion(self.code, self.colour, y, (self.x + self.right * frames) % _AROUND, self.down, self.right)


def _fall(y: int, speed: int, frames: int) -> int:
    """A moving sprite jumps over 32 of the rows below the screen."""
    skipped = 32 * FINE
    while frames and _FIRST_SKIPPED <= y < _PAST_SKIPPED:
        y, frames = y + speed, frames - 1
        y += (skipped if speed > 0 else -skipped) * (_FIRST_SKIPPED <= y < _PAST_SKIPPED)
    if not frames:
        return y
    past = _FIRST_SKIPPED + skipped
    return (((y - past) % _AROUND + speed * frames) % (_AROUND - skipped) + past) % _AROUND
