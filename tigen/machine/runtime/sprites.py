"""Sprites. They move by the clock, so each is brought up to date only when something looks at it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tigen.machine.ranges import LARGEST_WHOLE
from tigen.machine.runtime import screen
from tigen.machine.video import TRANSPARENT, Sprite

if TYPE_CHECKING:
    from tigen.machine.machine import Machine

COUNT = 28

# Positions are the video chip's, in sixteenths of a pixel. Its row 255 is the top one.
_FINE = 16
_AROUND = 256 * _FINE
_PARKED = 192
_FIRST_SKIPPED, _PAST_SKIPPED = 193 * _FINE, 225 * _FINE - 15
_END_OF_LIST = 208
_VISIBLE_ROWS, _MOST_ON_A_ROW = 192, 4

Point = tuple[int, int]


class Motion(NamedTuple):
    """A sprite as the console keeps it. One that is deleted or unused is parked below the screen."""

    code: int = 160
    colour: int = TRANSPARENT
    y: int = _PARKED * _FINE
    x: int = 0
    down: int = 0
    right: int = 0

    @property
    def parked(self) -> bool:
        return (self.y // _FINE, self.x // _FINE) == (_PARKED, 0)

    @property
    def point(self) -> Point:
        """The row and column that BASIC knows."""
        return (self.y // _FINE + 1) % 256 + 1, self.x // _FINE + 1

    def moved(self, frames: int) -> Motion:
        y = _fall(self.y, self.down, frames) if self.down else self.y
        return Motion(self.code, self.colour, y, (self.x + self.right * frames) % _AROUND, self.down, self.right)


_UNUSED = Motion()


def _fall(y: int, speed: int, frames: int) -> int:
    """A moving sprite jumps over 32 of the rows below the screen."""
    skipped = 32 * _FINE
    while frames and _FIRST_SKIPPED <= y < _PAST_SKIPPED:
        y, frames = y + speed, frames - 1
        y += (skipped if speed > 0 else -skipped) * (_FIRST_SKIPPED <= y < _PAST_SKIPPED)
    if not frames:
        return y
    past = _FIRST_SKIPPED + skipped
    return (((y - past) % _AROUND + speed * frames) % (_AROUND - skipped) + past) % _AROUND


def _catch_up(m: Machine) -> None:
    """Move the sprites for the frames that have passed. That takes the console time, in which more frames pass."""
    rates = m.translation.rates
    while (frames := (m.ticks - m.frozen) // rates.frame - m.moved_until) > 0:
        m.moved_until += frames
        moving = [number for number, sprite in m.sprites.items() if sprite.down or sprite.right]
        if not moving:
            return
        for number in moving:
            m.sprites[number] = m.sprites[number].moved(frames)
        ticks = frames * (max(moving) * rates.sprite_passed + len(moving) * rates.sprite_moved)
        m.ticks += ticks if m.deadline < 0 else min(ticks, max(m.deadline - m.ticks, 0))


def _get(m: Machine, number: int) -> Motion:
    _catch_up(m)
    return m.sprites.get(number, _UNUSED)


def show(m: Machine) -> None:
    _catch_up(m)
    shown = ((number, sprite) for number, sprite in sorted(m.sprites.items()) if not sprite.parked)
    m.video.sprites = {number: Sprite(sprite.code, sprite.colour, *sprite.point) for number, sprite in shown}


def create(m: Machine, number: int, code: int, colour: int, row: int, column: int) -> None:
    _, _, _, _, down, right = _get(m, number)
    m.sprites[number] = Motion(code, colour, (row - 2) % 256 * _FINE, (column - 1) * _FINE, down, right)


def locate(m: Machine, number: int, row: int, column: int) -> None:
    create(m, number, *_get(m, number)[:2], row, column)


def set_pattern(m: Machine, number: int, code: int) -> None:
    m.sprites[number] = Motion(code, *_get(m, number)[1:])


def set_colour(m: Machine, number: int, colour: int) -> None:
    m.sprites[number] = _get(m, number)._replace(colour=colour)


def set_motion(m: Machine, number: int, down: int, right: int) -> None:
    m.sprites[number] = Motion(*_get(m, number)[:4], down, right)


def delete(m: Machine, number: int) -> None:
    m.sprites[number] = Motion(*_get(m, number)[:2])


def delete_all(m: Machine) -> None:
    for number in m.sprites:
        delete(m, number)


def point(m: Machine, number: int) -> Point:
    return _get(m, number).point


def position(m: Machine, number: int) -> Point:
    sprite = _get(m, number)
    return (0, 0) if sprite.parked else sprite.point


def distance(first: Point, second: Point) -> int:
    return min((first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2, LARGEST_WHOLE)


def near(first: Point, second: Point, tolerance: int) -> int:
    return -(abs(first[0] - second[0]) <= tolerance and abs(first[1] - second[1]) <= tolerance)


def any_touch(m: Machine) -> int:
    """COINC(ALL): whether two sprites light one pixel. The chip looks only at those that it draws."""
    _catch_up(m)
    lit, crowd = [0] * _VISIBLE_ROWS, [0] * _VISIBLE_ROWS
    for _, sprite in sorted(m.sprites.items()):
        if sprite.y // _FINE == _END_OF_LIST:
            break
        top, left = (each - 1 for each in sprite.point)
        for offset, pixels in enumerate(_pixel_rows(m, sprite.code)):
            row = (top + offset) % 256
            if row < _VISIBLE_ROWS and crowd[row] < _MOST_ON_A_ROW:
                placed = (pixels << (256 - 32)) >> left  # in a screen row of 256 bits
                if lit[row] & placed:
                    return -1
                lit[row] |= placed
                crowd[row] += 1
    return 0


_DOUBLED = [int("".join(bit * 2 for bit in f"{byte:08b}"), 2) for byte in range(256)]


def _pixel_rows(m: Machine, code: int) -> list[int]:
    """The sprite's rows, each in 32 bits with the leftmost pixel highest."""
    magnification = m.video.magnification
    if magnification < 3:
        left, right = screen.pattern_of(m, code), bytes(8)
    else:
        quarters = b"".join(screen.pattern_of(m, code & ~3 | quarter) for quarter in range(4))
        left, right = quarters[:16], quarters[16:]
    if magnification % 2:
        return [high << 24 | low << 16 for high, low in zip(left, right, strict=True)]
    return [_DOUBLED[high] << 16 | _DOUBLED[low] for high, low in zip(left, right, strict=True) for _ in range(2)]
