"""Whether sprites touch, as the video chip finds it."""

from __future__ import annotations

from tigen.machine import font
from tigen.machine.video import Video

END_OF_LIST = 210  # the chip takes a sprite on this row for the end of its list
_VISIBLE_ROWS, MOST_ON_A_ROW = 192, 4
_DOUBLED = [int("".join(bit * 2 for bit in f"{byte:08b}"), 2) for byte in range(256)]


def touching(video: Video) -> bool:
    """Whether two sprites light one pixel. The chip looks only at those that it draws."""
    lit, crowd = [0] * _VISIBLE_ROWS, [0] * _VISIBLE_ROWS
    for _, sprite in sorted(video.sprites.items()):
        if sprite.row == END_OF_LIST:
            break
        for offset, pixels in enumerate(pixel_rows(video, sprite.code)):
            row = (sprite.row - 1 + offset) % 256
            if row < _VISIBLE_ROWS and crowd[row] < MOST_ON_A_ROW:
                placed = (pixels << (256 - 32)) >> (sprite.column - 1)  # in a screen row of 256 bits
                if lit[row] & placed:
                    return True
                lit[row] |= placed
                crowd[row] += 1
    return False


def pixel_rows(video: Video, code: int) -> list[int]:
    """The sprite's rows, each in 32 bits with the leftmost pixel highest."""
    codes = [code] if video.magnification < 3 else [code & ~3 | quarter for quarter in range(4)]
    patterns = b"".join(font.shape(video, each) for each in codes)
    left, right = (patterns, bytes(8)) if len(codes) == 1 else (patterns[:16], patterns[16:])
    if video.magnification % 2:
        return [high << 24 | low << 16 for high, low in zip(left, right, strict=True)]
    return [_DOUBLED[high] << 16 | _DOUBLED[low] for high, low in zip(left, right, strict=True) for _ in range(2)]
