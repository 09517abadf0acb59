"""For a family's tables: turns scenes into what the macros of ``library/scene.j2`` draw."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from tigen.families.tumbling import Tumbling
from tigen.schema.hands import FACES
from tigen.schema.scene import Characters, DiceStyle, Scene
from tigen.schema.screen import COLUMNS, ROWS

# From this length on, one CALL HCHAR is shorter than a row of equal characters in a string.
_LONG_RUN = 6


class Stretch(NamedTuple):
    """The arguments of a CALL HCHAR."""

    row: int
    column: int
    code: int
    length: int


class Drawing(NamedTuple):
    """A scene as strings to print, each with its row and column, and then runs."""

    strings: list[tuple[int, int, str]]
    runs: list[Stretch]


def drawing(scene: Scene, characters: Characters, long_run: int = _LONG_RUN) -> Drawing:
    strings = [
        (label.row, label.at.column + len(label.text) - len(label.text.lstrip()), label.text.strip())
        for _, label in scene.labels
        if label.text.strip()
    ]
    runs: list[Stretch] = []
    for row, column, shape in sorted(scene.tiles, key=lambda tile: tile[:2]):
        code = characters.codes[shape]
        if runs and (last := runs[-1])[:3] == (row, column - last.length, code):
            runs[-1] = last._replace(length=last.length + 1)
        else:
            runs.append(Stretch(row, column, code, 1))
    strings += [(run.row, run.column, chr(run.code) * run.length) for run in runs if run.length < long_run]
    return Drawing(sorted(strings), [run for run in runs if run.length >= long_run])


def wipe(going: Scene, staying: Scene) -> list[Stretch]:
    """The fewest runs of spaces that cover one scene, and nothing of the other."""
    wiped, kept = ({cell for region in scene.regions for cell in region.cells()} for scene in (going, staying))
    screen = itertools.product(range(1, ROWS + 1), range(1, COLUMNS + 1))
    runs = []
    for _, stretch in itertools.groupby(enumerate(screen), key=lambda numbered: numbered[1] in kept):
        if hit := [(index, cell) for index, cell in stretch if cell in wiped]:
            runs.append(Stretch(*hit[0][1], ord(" "), hit[-1][0] - hit[0][0] + 1))
    return runs


def character_tables(characters: Characters, dice: DiceStyle, dialect: str) -> dict[str, object]:
    """The variables that ``library/scene.j2`` needs to define the characters and to draw dice."""
    codes = [characters.codes[shape] for shape in dice.shapes(dialect)]
    cells = dice.size[dialect] ** 2
    return {
        "glyphs": characters.patterns,
        "inks": {number: (int(ink.foreground), int(ink.background)) for number, ink in characters.inks.items()},
        "tumbling": Tumbling(characters, [dice.face(face, dialect) for face in FACES], dice.size[dialect]),
        # For each cell of a die, row by row, its code on each face.
        "die_cells": [codes[cell::cells] for cell in range(cells)],
    }
