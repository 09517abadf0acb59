"""Large letters, laid in bricks. They are five bricks high and three wide, but for M, N and W, which need more."""

from __future__ import annotations

import functools
import itertools
import textwrap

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
_NARROW = {
    "M": ["#.#", "###", "###", "#.#", "#.#"],
    "N": ["###", "#.#", "#.#", "#.#", "#.#"],
    "W": ["#.#", "#.#", "###", "###", "#.#"],
}
# The widths in pixels of a brick and of the gap between letters, from the largest size to the smallest.
_SIZES = ((CELL, CELL), (CELL, CELL // 2), (CELL // 2, CELL), (CELL // 2, CELL // 2))


@functools.lru_cache(maxsize=32)
def large_lines(text: str, brick: Glyph, most_lines: int, wide_letters: bool) -> list[str]:
    """The art of each line, in the largest size that fits the screen. Empty if none does, or a sign is missing."""
    font, sizes = (_FONT, _SIZES) if wide_letters else (_FONT | _NARROW, _SIZES[:1])
    if not set(text.upper()) <= set(font):
        return []
    for size, letters in itertools.product(sizes, range(SAFE_WIDTH // 2, 0, -1)):
        lines = textwrap.wrap(text.upper(), letters, break_long_words=False)
        drawn = [_pixels([font[letter] for letter in line], brick, *size) for line in lines]
        if len(drawn) <= most_lines and all(len(rows[0]) <= SAFE_WIDTH * CELL for rows in drawn):
            return ["\n".join(rows) for rows in drawn]
    return []


def _pixels(letters: list[list[str]], brick: Glyph, width: int, gap: int) -> list[str]:
    """The rows of pixels of one line, filled up to whole cells. A narrow brick keeps every second pixel."""
    step = CELL // width
    slices = [{ord("#"): row[step - 1 :: step], ord("."): "." * width} for row in brick.art.split()]
    rows = [
        ("." * gap).join(letter[course].translate(pixels) for letter in letters)
        for course in range(LETTER_HEIGHT)
        for pixels in slices
    ]
    return [row + "." * (-len(row) % CELL) for row in rows]
