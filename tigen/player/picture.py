"""The screen as a picture, pixel for pixel as the video chip draws it, and as a PNG or an animated GIF."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image

from tigen.machine import font
from tigen.machine.collisions import END_OF_LIST, MOST_ON_A_ROW, pixel_rows
from tigen.machine.video import COLUMNS, CURSOR, TRANSPARENT, Video
from tigen.player.palette import PALETTE, cell_colours

WIDTH, HEIGHT = 256, 192
_SHORTEST_FRAME = 20  # milliseconds; browsers slow down anything shorter
_LONGEST_FRAME = 600_000  # the format's limit is a little more


def render(video: Video, scale: int = 1) -> Image.Image:
    """A 256x192 picture, times `scale`, whose palette index is the colour number less one."""
    cells = bytearray(video.cells)
    if video.cursor is not None:
        cells[video.cursor] = CURSOR
    tiles = {code: _tile(font.shape(video, code), *cell_colours(video, code)) for code in set(cells)}
    pixels = bytearray()
    for start in range(0, len(cells), COLUMNS):
        for row in zip(*(tiles[code] for code in cells[start : start + COLUMNS]), strict=True):
            pixels += b"".join(row)
    _draw_sprites(video, pixels)
    picture = Image.frombytes("P", (WIDTH, HEIGHT), bytes(pixels))
    picture.putpalette([level for colour in PALETTE for level in colour])
    return picture if scale == 1 else picture.resize((WIDTH * scale, HEIGHT * scale), Image.Resampling.NEAREST)


def png_bytes(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def sprite_top(row: int) -> int:
    """A sprite's first row of pixels, from 0. Rows near 256 hang in from above."""
    return row - 1 - (256 if row > END_OF_LIST else 0)


@lru_cache(maxsize=2048)
def _tile(pattern: bytes, ink: int, paper: int) -> tuple[bytes, ...]:
    return tuple(bytes((ink if row & 0x80 >> x else paper) - 1 for x in range(8)) for row in pattern)


def _draw_sprites(video: Video, pixels: bytearray) -> None:
    on_row = [0] * HEIGHT
    covered: set[int] = set()
    for _, sprite in sorted(video.sprites.items()):  # the lowest number is in front
        if sprite.row == END_OF_LIST:
            break
        top = sprite_top(sprite.row)
        rows = pixel_rows(video, sprite.code)
        for y in range(max(top, 0), min(top + len(rows), HEIGHT)):
            on_row[y] += 1
            if on_row[y] > MOST_ON_A_ROW or sprite.colour == TRANSPARENT:
                continue
            row = f"{rows[y - top]:032b}"
            for x in range(min(len(row), WIDTH - sprite.column + 1)):
                at = y * WIDTH + sprite.column - 1 + x
                if row[x] == "1" and at not in covered:
                    covered.add(at)
                    pixels[at] = sprite.colour - 1


def gif_bytes(frames: Iterable[tuple[Image.Image, float]]) -> bytes:
    """A looping GIF of pictures, each with the seconds that it stays."""
    pictures, seconds = zip(*frames, strict=True)
    durations = [min(max(round(time * 100) * 10, _SHORTEST_FRAME), _LONGEST_FRAME) for time in seconds]
    buffer = io.BytesIO()
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0, optimize=False
    )
    return buffer.getvalue()
