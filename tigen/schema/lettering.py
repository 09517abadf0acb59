"""Large letters, laid in bricks. They are five bricks high and three wide, but for M, N and W, which need more."""

from __future__ import annotations

from tigen.schema.art import CELL, Glyph
from tigen.schema.screen import SAFE_WIDTH

LETTER_HEIGHT = 5

_BLOCKS = {
    "ABCDEFGHIJKLMNOPQRS": """
        .#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #...# #..# .#. ##. .#. ##. .##
        #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ##.## ##.# #.# #.# #.# #.# #..
        ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. #.#.# #.## #.# ##. #.# ##. .#.
        #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #...# #..# #.# #.. ##. #.# ..#
        #.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #...# #..# .#. #.. .## #.# ##.
    """,
    "TUVWXYZ0123456789-! ": """
        ### #.# #.# #...# #.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### ... .#. ...
        .#. #.# #.# #...# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ... .#. ...
        .#. #.# #.# #.#.# .#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### ### .#. ...
        .#. #.# #.# ##.## #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ... ... ...
        .#. ### .#. #...# #.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. ... .#. ...
    """,
}
_FONT = {
    letter: block.split()[index :: len(letters)]
    for letters, block in _BLOCKS.items()
    for index, letter in enumerate(letters)
}
# The widths in pixels of a brick and of the gap between letters, from the largest size to the smallest.
_SIZES = ((CELL, CELL), (CELL, CELL // 2), (CELL // 2, CELL // 2))


def large_lines(text: str, brick: Glyph, most_lines: int) -> list[str]:
    """The art of each line, in the largest size that fits the screen. Empty if none does, or a sign is missing."""
    words = text.upper().split()
    if not set("".join(words)) <= set(_FONT):
        return []
    for size in _SIZES:
        lines = words[:1]
        for word in words[1:]:
            joined = f"{lines[-1]} {word}"
            lines[-1:] = [joined] if _fits(_pixels(joined, brick, *size)) else [lines[-1], word]
        drawn = [_pixels(line, brick, *size) for line in lines]
        if len(drawn) <= most_lines and all(map(_fits, drawn)):
            return ["\n".join(rows) for rows in drawn]
    return []


def _fits(rows: list[str]) -> bool:
    return len(rows[0]) <= SAFE_WIDTH * CELL


def _pixels(line: str, brick: Glyph, width: int, gap: int) -> list[str]:
    """The rows of pixels of one line, filled up to whole cells. A narrow brick keeps every second pixel."""
    step = CELL // width
    slices = [{ord("#"): row[step - 1 :: step], ord("."): "." * width} for row in brick.art.split()]
    rows = [
        ("." * gap).join(_FONT[letter][course].translate(pixels) for letter in line)
        for course in range(LETTER_HEIGHT)
        for pixels in slices
    ]
    return [row + "." * (-len(row) % CELL) for row in rows]
