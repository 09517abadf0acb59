"""Sprites. They move by the clock, so each is brought up to date only when something looks at it."""

from __future__ import annotations

from tigen.machine.collisions import touching
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.runtime.motion import FINE, Motion, Point
from tigen.machine.runtime.state import MachineState
from tigen.machine.video import Sprite

COUNT = 28

_MOTION_OFF = 128 | 64  # the interrupt flags that hold sprites still
_UNUSED = Motion()


def _catch_up(m: MachineState) -> None:
    """Move the sprites for the frames that have passed. That takes the console time, in which more frames pass."""
    rates = m.translation.rates
    while (frames := (m.ticks - m.frozen) // rates.frame - m.moved_until) > 0:
        m.moved_until += frames
        moving = [number for number, sprite in m.sprites.items() if sprite.moves and number <= m.last_moving]
        if not moving or m.interrupt_flags & _MOTION_OFF:
            return
        for number in moving:
            m.sprites[number] = m.sprites[number].moved(frames)
        ticks = frames * (max(moving) * rates.sprite_passed + len(moving) * rates.sprite_moved)
        m.ticks += ticks if m.deadline < 0 else min(ticks, max(m.deadline - m.ticks, 0))


def _get(m: MachineState, number: int) -> Motion:
    _catch_up(m)
    return m.sprites.get(number, _UNUSED)


def show(m: MachineState) -> None:
    _catch_up(m)
    shown = ((number, sprite) for number, sprite in sorted(m.sprites.items()) if not sprite.parked)
    m.video.sprites = {number: Sprite(sprite.code, sprite.colour, *sprite.point) for number, sprite in shown}


def create(m: MachineState, number: int, code: int, colour: int, row: int, column: int) -> None:
    _, _, _, _, down, right = _get(m, number)
    m.sprites[number] = Motion(code, colour, (row - 2) % 256 * FINE, (column - 1) * FINE, down, right)


def locate(m: MachineState, number: int, row: int, column: int) -> None:
    create(m, number, *_get(m, number)[:2], row, column)


def set_pattern(m: MachineState, number: int, code: int) -> None:
    m.sprites[number] = Motion(code, *_get(m, number)[1:])


def set_colour(m: MachineState, number: int, colour: int) -> None:
    m.sprites[number] = _get(m, number)._replace(colour=colour)


def set_motion(m: MachineState, number: int, down: int, right: int) -> None:
    m.sprites[number] = Motion(*_get(m, number)[:4], down, right)
    m.last_moving = max(m.last_moving, number)


def set_last_moving(m: MachineState, number: int) -> None:
    _catch_up(m)
    m.last_moving = number


def delete(m: MachineState, number: int) -> None:
    m.sprites[number] = Motion(*_get(m, number)[:2])
    if number == m.last_moving:
        m.last_moving = max((each for each, sprite in m.sprites.items() if sprite.moves and each < number), default=0)


def delete_all(m: MachineState) -> None:
    for number in m.sprites:
        delete(m, number)
    m.last_moving = 0


def point(m: MachineState, number: int) -> Point:
    return _get(m, number).point


def position(m: MachineState, number: int) -> Point:
    sprite = _get(m, number)
    return (0, 0) if sprite.parked else sprite.point


def distance(first: Point, second: Point) -> int:
    return min((first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2, LARGEST_WHOLE)


def near(first: Point, second: Point, tolerance: int) -> int:
    return -(abs(first[0] - second[0]) <= tolerance and abs(first[1] - second[1]) <= tolerance)


def any_touch(m: MachineState) -> int:
    """COINC(ALL)."""
    show(m)
    return -touching(m.video)
