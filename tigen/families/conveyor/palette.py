"""Which character codes and inks the pictures of a conveyor game get, from what its words leave."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tigen.schema.art import Ink
from tigen.schema.charset import CODES, GlyphGroup, allot
from tigen.schema.hands import FACES
from tigen.schema.record import SpecError

if TYPE_CHECKING:
    from tigen.families.conveyor.schema import ConveyorSpec

# The fields of `art` that are drawn in each field of `colours`.
_GLYPHS = {
    "lamps": ("brick", "lamp", "light", "dot", "marker"),
    "frames": ("box", "bar_empty", "left_wall", "right_wall", "floor"),
    "bar": ("bar_full",),
    "tread": ("tread",),
}

# A large sprite is four codes from a multiple of four, down its left side and then down its right.
_QUARTERS = (0, 2, 1, 3)


@dataclass(frozen=True)
class Palette:
    codes: dict[str, int]  # of each glyph that is drawn
    inks: dict[str, Ink]  # likewise; the bar's is its first
    faces: tuple[tuple[int, ...], ...]  # the codes of each die's cells, row by row
    patterns: dict[int, str]  # by code
    colour_sets: dict[int, Ink]
    rolling: bool  # the tread has a set of its own, whose colours are swapped to move it
    sprites: bool  # the dice's codes are such that a sprite can show one


def choose_palette(spec: ConveyorSpec, dialect: str, words: str, unused: Collection[str]) -> Palette:
    """The best that fits. Sprites are the first to go, and then decoration takes the text's ink."""
    text = Ink(spec.colours.text)
    could_be_sprites = dialect == "xb" and spec.layout[dialect].die_size == 2 and spec.colours.dice == text
    if could_be_sprites:
        with suppress(SpecError):
            return _palette(spec, dialect, words, unused, (), sprites=True)
    for plain in ((), ("frames",)):
        with suppress(SpecError):
            return _palette(spec, dialect, words, unused, plain, sprites=False)
    return _palette(spec, dialect, words, unused, ("frames", "tread"), sprites=False)


def _palette(
    spec: ConveyorSpec, dialect: str, words: str, unused: Collection[str], plain: Collection[str], sprites: bool
) -> Palette:
    """``unused`` names glyphs that are never drawn, and ``plain`` the fields of `colours` that take the text's ink."""
    colours, layout = spec.colours, spec.layout[dialect]
    text = Ink(colours.text)
    rolling = layout.rolling_tread and "tread" not in plain
    inks = {"lamps": colours.lamps, "frames": colours.frames, "bar": Ink(colours.bar[0]), "tread": colours.tread}
    inks |= dict.fromkeys(plain, text)
    glyphs = {field: [name for name in names if name not in unused] for field, names in _GLYPHS.items()}
    groups = [
        GlyphGroup(
            f"colours.{field}",
            tuple(getattr(spec.art, name).pattern for name in names),
            inks[field],
            alone=field == "bar" or (field == "tread" and rolling),
        )
        for field, names in glyphs.items()
    ]
    cells = tuple(cell for face in spec.art.dice.patterns(layout.die_size) for cell in face)
    if sprites:
        # They are in the text's ink, so their codes are set aside as if words used them.
        dice = _sprite_codes(words, spec.title_page.dice)
        charset = allot([words, *map(chr, dice)], text, groups)
    else:
        charset = allot([words], text, [GlyphGroup("art.dice", cells, colours.dice), *groups])
        dice = charset.codes["art.dice"]
    each = layout.die_size**2
    return Palette(
        codes={
            name: code
            for field, names in glyphs.items()
            for name, code in zip(names, charset.codes[f"colours.{field}"], strict=True)
        },
        inks={name: inks[field] for field, names in glyphs.items() for name in names},
        faces=tuple(dice[start : start + each] for start in range(0, len(dice), each)),
        patterns=charset.patterns | dict(zip(dice, cells, strict=True)),
        colour_sets=charset.inks,
        rolling=rolling,
        sprites=sprites,
    )


def _sprite_codes(words: str, title_dice: Collection[int]) -> tuple[int, ...]:
    """Gaps among the capitals and signs, and then the highest codes, which leaves whole sets for the other pictures.

    The faces on the title page get the gaps, since those can be typed into a string.
    """
    free = [first for first in CODES[4::4] if not any(chr(first + part) in words for part in _QUARTERS)]
    gaps = [first for first in free if first < ord("`")]
    if len(free) < len(FACES):
        raise SpecError("art.dice", "the words leave too few codes for sprites")
    firsts = [*gaps, *reversed(free[len(gaps) :])]
    by_face = dict(zip(sorted(FACES, key=lambda face: face not in title_dice), firsts, strict=False))
    return tuple(by_face[face] + part for face in FACES for part in _QUARTERS)
