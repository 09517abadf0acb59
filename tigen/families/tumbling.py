"""Pictures of a die as it tumbles, which only a cartridge is quick enough to show."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tigen.schema.art import CELL, Ink, cut
from tigen.schema.charset import Characters, Shape, colour_set

_PICTURES_A_FACE = 6  # in a quarter turn, after which the next face comes up
_MOST_FACES = 4
_MOST_PHASES = 2


@dataclass(frozen=True)
class Tumbling:
    """For ``library/animation.j2``. Each face is its cells, row by row, of which there are ``width`` across.

    A tumbling die is drawn once, with codes that the game does not use. Those codes are then redefined in each frame.
    """

    characters: Characters
    faces: Sequence[Sequence[Shape]]
    width: int

    @property
    def ink(self) -> Ink:
        return self.faces[0][0].ink

    @cached_property
    def phases(self) -> list[list[int]]:
        """The codes of a few dice that turn out of step with each other. There are none if too few codes are spare."""
        inks, cells = self.characters.inks, len(self.faces[0])
        codes = [code for code in self.characters.spare if inks.get(colour_set(code), self.ink) == self.ink]
        return [codes[n * cells :][:cells] for n in range(min(len(codes) // cells, _MOST_PHASES))]

    @property
    def new_inks(self) -> dict[int, tuple[int, int]]:
        """For the colour sets of those codes that the game leaves as they are."""
        sets = {colour_set(code) for codes in self.phases for code in codes} - set(self.characters.inks)
        return dict.fromkeys(sets, (int(self.ink.foreground), int(self.ink.background)))

    @cached_property
    def pictures(self) -> list[list[str]]:
        """The patterns of the cells, for each frame of a tumble that can go round and round."""
        faces = [*self.faces[::-2], *self.faces[-2::-2]][:_MOST_FACES]
        angles = [math.pi / 2 * (step + 0.5) / _PICTURES_A_FACE for step in range(_PICTURES_A_FACE)]
        return [self._turned(face, angle) for face, angle in itertools.product(faces, angles)]

    def _turned(self, face: Sequence[Shape], angle: float) -> list[str]:
        """The face turned about its middle, and shrunk so that its corners just fit."""
        width, height = self.width * CELL, len(face) // self.width * CELL
        shrink = (math.cos(angle) + math.sin(angle)) ** 0.75
        cos, sin = math.cos(angle) * shrink, math.sin(angle) * shrink

        def lit(down: float, across: float) -> bool:
            y = math.floor(down * cos - across * sin + height / 2)
            x = math.floor(down * sin + across * cos + width / 2)
            if not (0 <= y < height and 0 <= x < width):
                return False
            row = bytes.fromhex(face[y // CELL * self.width + x // CELL].pattern)[y % CELL]
            return bool(row & 0x80 >> x % CELL)

        offsets = [[pixel + 0.5 - size / 2 for pixel in range(size)] for size in (height, width)]
        return list(cut(["".join(".#"[lit(y, x)] for x in offsets[1]) for y in offsets[0]]).values())
