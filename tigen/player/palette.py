"""The TMS9918A's colours, by BASIC's numbers."""

from __future__ import annotations

from tigen.machine.video import BLACK, TRANSPARENT, Video

# Index = colour number - 1.
PALETTE = (
    (0, 0, 0),  # transparent
    (0, 0, 0),  # black
    (33, 200, 66),  # medium green
    (94, 220, 120),  # light green
    (84, 85, 237),  # dark blue
    (125, 118, 252),  # light blue
    (212, 82, 77),  # dark red
    (66, 235, 245),  # cyan
    (252, 85, 84),  # medium red
    (255, 121, 120),  # light red
    (212, 193, 84),  # dark yellow
    (230, 206, 128),  # light yellow
    (33, 176, 59),  # dark green
    (201, 91, 186),  # magenta
    (204, 204, 204),  # grey
    (255, 255, 255),  # white
)


def backdrop(video: Video) -> int:
    """The screen's colour. Behind a transparent screen there is only black."""
    return BLACK if video.screen_colour == TRANSPARENT else video.screen_colour


def cell_colours(video: Video, code: int) -> tuple[int, int]:
    """The foreground and background of a character, as they look."""
    ink, paper = (backdrop(video) if colour == TRANSPARENT else colour for colour in video.colours[code // 8])
    return ink, paper
