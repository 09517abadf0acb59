"""What the templates are given: tables that are worked out from the spec.

The patterns are read here by counting faces. The reference model reads them in its own way, and is never imported.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, assert_never

from tigen.basic.dialect import Dialect
from tigen.families.conveyor.schema import ConveyorSpec, When
from tigen.families.conveyor.screens import Screens, arrange
from tigen.families.drawing import character_tables, drawing, wipe
from tigen.families.hashing import Dice, PerfectHash, perfect_hash
from tigen.schema import hands
from tigen.schema.art import CELL, Colour, Glyph
from tigen.schema.charset import colour_set
from tigen.schema.hands import DICE, FACES, Hand
from tigen.schema.keys import key_code
from tigen.schema.record import SpecError
from tigen.schema.scene import Scene
from tigen.schema.screen import COLUMNS, Label
from tigen.schema.validation import fitted

# An outcome is stored as a character that can be typed. The first is the one after the quote, and means no hand.
FIRST_LETTER, LAST_LETTER = ord("#"), ord("~")

_LIGHTER = {
    Colour.DARK_GREEN: Colour.MEDIUM_GREEN,
    Colour.MEDIUM_GREEN: Colour.LIGHT_GREEN,
    Colour.DARK_RED: Colour.MEDIUM_RED,
    Colour.MEDIUM_RED: Colour.LIGHT_RED,
    Colour.DARK_BLUE: Colour.LIGHT_BLUE,
    Colour.DARK_YELLOW: Colour.LIGHT_YELLOW,
}


@dataclass(frozen=True)
class HandTables:
    """A roll hashes to an outcome: 0 for no hand, or from 1 an index into `outcomes`."""

    hash: PerfectHash
    outcomes: tuple[tuple[int, int], ...]  # each an index into the spec's hands, and the points

    @property
    def letters(self) -> str:
        return "".join(chr(FIRST_LETTER + outcome) for outcome in self.hash.values)

    @property
    def last_outcomes(self) -> list[int]:
        """The highest outcome of each hand."""
        return list({hand: outcome for outcome, (hand, _) in enumerate(self.outcomes, 1)}.values())

    @property
    def points_letters(self) -> dict[int, str]:
        """Each outcome's points, in base 92: a string of letters for each digit, by the digit's value.

        A string takes one byte for an outcome, where an array and its DATA take twelve.
        """
        base, most = LAST_LETTER - FIRST_LETTER + 1, max(points for _, points in self.outcomes)
        return {
            value: "".join(chr(FIRST_LETTER + points // value % base) for _, points in self.outcomes)
            for value in ((1, base) if most >= base else (1,))
        }


@functools.lru_cache(maxsize=8)
def hand_tables(rules: tuple[Hand, ...]) -> HandTables:
    """Search for the tables of these hands, and check them against every roll."""
    results = {roll: _result(rules, roll) for roll in itertools.combinations_with_replacement(FACES, DICE)}
    outcomes = sorted({result for result in results.values() if result})
    _check_outcomes(rules, outcomes)
    numbers = {roll: outcomes.index(result) + 1 if result else 0 for roll, result in results.items()}
    found = perfect_hash(numbers)
    # The weights are added up, so the order of the dice cannot matter.
    if wrong := [roll for roll, number in numbers.items() if found.look_up(roll) != number]:
        raise AssertionError(f"the tables misread {wrong[0]}")
    return HandTables(found, tuple(outcomes))


def _check_outcomes(rules: tuple[Hand, ...], outcomes: list[tuple[int, int]]) -> None:
    if never_scored := set(range(len(rules))) - {hand for hand, _ in outcomes}:
        index = min(never_scored)
        raise SpecError(
            f"hands[{index}]",
            f"{rules[index].name!r} can never be scored, because the hands before it take all its rolls",
            "Five dice are the first hand that they match, so put the rarer hands first.",
        )
    if (excess := len(outcomes) - (LAST_LETTER - FIRST_LETTER)) > 0:
        raise SpecError("hands", f"have {len(outcomes)} different scores among them, {excess} too many")


def _result(rules: tuple[Hand, ...], roll: Dice) -> tuple[int, int] | None:
    """The index of the roll's hand, and its points."""
    counts = Counter(roll)
    return next(
        ((index, _points(hand, counts)) for index, hand in enumerate(rules) if _fits(hand.pattern, counts)), None
    )


def _fits(pattern: hands.Pattern, counts: Counter[int]) -> bool:
    match pattern:
        case hands.AnyDice():
            return True
        case hands.Alike():
            return bool(_alike_sums(pattern, counts))
        case hands.InARow(length):
            return "#" * length in "".join("#" if counts[face] else "." for face in FACES)
        case hands.Faces(faces):
            return Counter(faces) <= counts
        case hands.DifferentFaces(count):
            return len(counts) == count
        case hands.Either(first, second):
            return _fits(first, counts) or _fits(second, counts)
    assert_never(pattern)


def _alike_sums(pattern: hands.Alike, counts: Counter[int]) -> list[int]:
    return [
        face * pattern.count + other * pattern.others
        for face, other in itertools.permutations(FACES, 2)
        if counts[face] >= pattern.count and counts[other] >= pattern.others
    ]


def _points(hand: Hand, counts: Counter[int]) -> int:
    match hand.points:
        case hands.Sum():
            return sum(counts.elements())
        case hands.SumOfFace(face):
            return face * counts[face]
        case hands.SumOfAlike():
            assert isinstance(hand.pattern, hands.Alike)
            return max(_alike_sums(hand.pattern, counts))
    return hand.points


def tables(spec: ConveyorSpec, dialect: Dialect) -> dict[str, Any]:
    spec, _ = fitted(spec)
    screens = arrange(spec, dialect)
    charset, size = screens.characters(), screens.size
    glyph = {name: charset.codes[shape] for name, shape in screens.shapes.items()}
    # For each face, the codes of its cells; and for each row of a die, its characters. An empty place is face 0.
    faces = [[ord(" ")] * size**2] + [
        screens.sprite_codes().get(face) or [charset.codes[shape] for shape in screens.dice.face(face, dialect)]
        for face in FACES
    ]
    on_title = {charset.codes[tile.shape] for tile in (screens.title + screens.instructions).tiles}
    pages = {"title_page": screens.title, "instructions_page": screens.instructions, "game_page": _new_game(screens)}
    hints = {when.name.lower(): drawing(scene, charset).strings for when, scene in screens.hints.items()}
    bar_colours = _bar_colours(spec)
    return {
        **character_tables(charset, screens.dice, dialect),
        # All is printed but the title's belt, which reaches the edges.
        **{name: drawing(scene, charset, long_run=COLUMNS).strings for name, scene in pages.items()},
        "spec": spec,
        "stage": screens,
        "hints": hints,
        "hints_wipe": wipe(screens.all_hints, screens.game),
        "glyph": glyph,
        "faces": faces,
        "slices": [["".join(map(chr, face[row * size :][:size])).ljust(2) for face in faces] for row in range(size)],
        "title_glyphs": {code: pattern for code, pattern in charset.patterns.items() if code in on_title},
        "game_glyphs": {code: pattern for code, pattern in charset.patterns.items() if code not in on_title},
        "title_sets": {*map(colour_set, on_title), *map(colour_set, map(ord, screens.words()))},
        "bar_set": colour_set(glyph["bar_full"]),
        "tread_set": colour_set(glyph["tread"]),
        "bar_rate": Fraction(10 * spec.panel.bar_length, spec.meter.limit),
        "bar_colours": bar_colours,
        "bar_shades": {heat: _shades(colour) for heat, colour in ({0: spec.colours.bar[0]} | bar_colours).items()},
        "moving_tread": [_moved_right(spec.art.tread, dots) for dots in range(CELL)],
        "key": {name: key_code(key) for name, key in vars(spec.keys).items()},
        "hands": hand_tables(spec.hands),
        "no_hand": FIRST_LETTER,
    }


def _new_game(screens: Screens) -> Scene:
    """The page of a game, with some of what it shows at first: a page is smaller and quicker than separate CALLs."""
    spec, panel = screens.spec, screens.spec.panel
    scene = screens.game_with([When.TURN])
    numbers = [panel.score.region("", spec.score_digits), panel.best.region("", spec.score_digits), screens.points]
    for at in filter(None, numbers):
        scene += Scene.of_label("", Label("0" * at.width, at.row, at.column))
    for lamp in (panel.double_time_lamp, panel.shift_lamp):
        scene += Scene.of_shape(lamp.region("", 1), screens.shapes["box"])
    return scene


def _bar_colours(spec: ConveyorSpec) -> dict[int, Colour]:
    """The tens of the meter at which the bar changes colour."""
    colours, limit = spec.colours.bar, spec.meter.limit
    starts = {
        10 * math.ceil(Fraction(index * limit, 10 * len(colours))): colour for index, colour in enumerate(colours)
    }
    return {heat: colour for heat, colour in starts.items() if 0 < heat <= spec.most_heat}


def _shades(colour: Colour) -> str:
    """A colour and two brighter ones, as letters from A for colour 1."""
    lighter = _LIGHTER.get(colour, Colour.WHITE)
    return "".join(chr(ord("@") + each) for each in (colour, lighter, _LIGHTER.get(lighter, Colour.WHITE)))


def _moved_right(glyph: Glyph, dots: int) -> str:
    return Glyph(" ".join(row[-dots:] + row[:-dots] if dots else row for row in glyph.art.split())).pattern
