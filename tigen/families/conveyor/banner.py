"""A title in large letters, each three cells wide and five high."""

from __future__ import annotations

import textwrap

from tigen.schema.screen import SAFE_WIDTH

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-! "
_SHAPES = """
    .#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #.# ### .#. ##. .#. ##. .## ###
    #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ### #.# #.# #.# #.# #.# #.. .#.
    ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. ### #.# #.# ##. #.# ##. .#. .#.
    #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #.# #.# #.# #.. ##. #.# ..# .#.
    #.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #.# #.# .#. #.. .## #.# ##. .#.

    #.# #.# #.# #.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### ... .#. ...
    #.# #.# #.# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ... .#. ...
    #.# #.# ### .#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### ### .#. ...
    #.# #.# ### #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ... ... ...
    ### .#. #.# #.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. ... .#. ...
"""
_FONT = dict(
    zip(
        _LETTERS,
        (
            shape
            for block in _SHAPES.split("\n\n")
            for shape in zip(*map(str.split, block.strip().split("\n")), strict=True)
        ),
        strict=True,
    )
)
_LETTERS_ACROSS = (SAFE_WIDTH + 1) // 4
_MOST_LINES = 2


def banner(title: str) -> list[str] | None:
    """Rows of ``#`` and ``.``, to be centred, or None if the title has other signs or does not go into two lines."""
    lines = textwrap.wrap(title.upper(), _LETTERS_ACROSS, break_long_words=False)
    if set(title.upper()) - set(_FONT) or not 0 < len(lines) <= _MOST_LINES or max(map(len, lines)) > _LETTERS_ACROSS:
        return None
    rows: list[str] = []
    for line in lines:
        rows += ["", *map(".".join, zip(*(_FONT[letter] for letter in line), strict=True))]
    return rows[1:]
