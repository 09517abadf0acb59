"""Sprites, numbered from 1. The video chip's list has the row, column, character and colour of each.

The chip's row 255 is the top one. A sprite that is deleted or unused is parked below the screen.
"""

from tigen.emulator.video_chip import OFFSET, PARKED_ROW, SPRITES
from tigen.native.language import (
    below,
    inline,
    long_multiply,
    program,
    video_read,
    video_read_from,
    video_write,
    video_write_to,
    vram,
)
from tigen.native.runtime import screen, system

_MOTIONS = 0x820
"""Four bytes of video RAM for each sprite: its speeds down and right, and the sixteenths of its row and column."""
_FINE = 16
_FIRST_SKIPPED, _PAST_SKIPPED, _SKIP = 193 * _FINE, 225 * _FINE - 15, 32 * _FINE
_COLLISION = 0x20
_FARTHEST = 32_767

_last_moving: int = 0
_changed: int = 0


@inline
def _entry(number: int) -> int:
    return number * 4 + (screen.SPRITE_LIST - 4)


@inline
def _motion(number: int) -> int:
    return number * 4 + (_MOTIONS - 4)


def create(number: int, code: int, colour: int, row: int, column: int) -> None:
    set_pattern(number, code)
    set_colour(number, colour)
    locate(number, row, column)


def locate(number: int, row: int, column: int) -> None:
    global _changed
    _changed = 1
    video_write_to(_entry(number))
    video_write(row - 2)
    video_write(column - 1)
    if program.has_motion:
        video_write_to(_motion(number) + 2)
        video_write(0)
        video_write(0)


def set_pattern(number: int, code: int) -> None:
    vram[_entry(number) + 2] = code + OFFSET


def set_colour(number: int, colour: int) -> None:
    vram[_entry(number) + 3] = colour - 1


def set_motion(number: int, down: int, right: int) -> None:
    global _last_moving
    system.keep_time()  # so that a frame which has passed moves it at its old speed
    video_write_to(_motion(number))
    video_write(down)
    video_write(right)
    if down or right:
        _last_moving = max(_last_moving, number)


def delete(number: int) -> None:
    if program.has_motion:
        set_motion(number, 0, 0)
    locate(number, PARKED_ROW + 2, 1)


def delete_all() -> None:
    global _last_moving
    for number in range(1, SPRITES + 1):
        delete(number)
    _last_moving = 0


def magnify(factor: int) -> None:
    screen.set_register(1, screen.DISPLAY + factor - 1)


def move() -> None:
    """One frame's motion."""
    for number in range(_last_moving, 0, -1):
        video_read_from(_motion(number))
        down = video_read()
        right = video_read()
        if down or right:
            _move(number, (down ^ 0x80) - 0x80, (right ^ 0x80) - 0x80)


@inline
def _move(number: int, down: int, right: int) -> None:
    y = down + video_read()
    x = right + video_read()
    video_read_from(_entry(number))
    y += video_read() * _FINE
    x += video_read() * _FINE
    # A moving sprite jumps over 32 of the rows below the screen.
    if down and _FIRST_SKIPPED <= y < _PAST_SKIPPED:
        y += _SKIP if down > 0 else -_SKIP
    video_write_to(_entry(number))
    video_write(y >> 4)
    video_write(x >> 4)
    video_write_to(_motion(number) + 2)
    video_write(y & 15)
    video_write(x & 15)


def point(number: int) -> tuple[int, int]:
    """The row and column that BASIC knows."""
    video_read_from(_entry(number))
    row = (video_read() + 1 & 0xFF) + 1
    return row, video_read() + 1


def position(number: int) -> tuple[int, int]:
    row, column = point(number)
    if row == PARKED_ROW + 2 and column == 1:
        return 0, 0
    return row, column


def distance(row: int, column: int, other_row: int, other_column: int) -> int:
    """Its square, as CALL DISTANCE gives it."""
    down, right = abs(row - other_row), abs(column - other_column)
    high, low = long_multiply(down, down)
    other_high, other_low = long_multiply(right, right)
    if high or other_high or (low | other_low) < 0 or below(_FARTHEST, low + other_low):
        return _FARTHEST
    return low + other_low


def near(row: int, column: int, other_row: int, other_column: int, tolerance: int) -> int:
    return -1 if abs(row - other_row) <= tolerance and abs(column - other_column) <= tolerance else 0


def any_touch() -> int:
    """COINC(ALL). The chip knows only after it has drawn a whole frame of the sprites as they now are."""
    global _changed
    system.keep_time()
    system.wait_frames(1 + _changed)
    _changed = 0
    return -1 if system.status & _COLLISION else 0
