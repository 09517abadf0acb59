"""Animated pictures."""

from __future__ import annotations

import io
from collections.abc import Iterable

from PIL import Image

_SHORTEST_FRAME = 20  # milliseconds; browsers slow down anything shorter
_LONGEST_FRAME = 600_000  # the format's limit is a little more


def gif_bytes(frames: Iterable[tuple[Image.Image, float]]) -> bytes:
    """A looping GIF of pictures, each with the seconds that it stays."""
    pictures, seconds = zip(*frames, strict=True)
    durations = [min(max(round(time * 100) * 10, _SHORTEST_FRAME), _LONGEST_FRAME) for time in seconds]
    buffer = io.BytesIO()
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0, optimize=False
    )
    return buffer.getvalue()
