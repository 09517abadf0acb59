"""Allots character codes and colour sets to a game's pictures, from the codes that none of its words uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from tigen.schema.art import Ink
from tigen.schema.record import SpecError
from tigen.schema.screen import counted

# What both dialects can define and colour.
CODES = range(32, 144)
SET_SIZE = 8

_HINT = "Words take codes too: lower-case letters and rare signs each spoil a colour set for pictures."

# Who a colour set belongs to: an ink, and the `own_set` of its shapes.
_Owner: TypeAlias = tuple[Ink, str]


def colour_set(code: int) -> int:
    return code // SET_SIZE - 3


class Shape(NamedTuple):
    """What one cell of a picture looks like. Shapes that name an ``own_set`` share it with no others, so that a
    program can recolour them."""

    pattern: str
    ink: Ink
    own_set: str = ""


class Characters(NamedTuple):
    """A game's character set: ``inks`` by colour set, ``patterns`` by code, and the codes that are ``spare``."""

    codes: dict[Shape, int]
    inks: dict[int, Ink]
    patterns: dict[int, str]
    spare: list[int]


def allot(words: str, text_ink: Ink, shapes: Iterable[Shape], placed: Mapping[int, Shape]) -> Characters:
    """Give each shape a code. ``words`` is all the game's text, and ``placed`` are shapes that have codes already."""
    codes = {shape: code for code, shape in reversed(list(placed.items()))}
    groups: dict[_Owner, list[Shape]] = {}
    for shape in dict.fromkeys(shapes):
        if shape not in codes:
            groups.setdefault(shape[1:], []).append(shape)
    text, taken = (text_ink, ""), {ord(" "), *map(ord, words), *placed}
    _check_room(taken, text, groups)
    owners = dict.fromkeys(map(colour_set, taken), text)
    # The largest groups go first, and last the one in the text's ink, which can fill any gap.
    for owner, group in sorted(groups.items(), key=lambda item: (item[0] == text, -len(item[1]))):
        free = [code for code in CODES if code not in taken and owners.get(colour_set(code), owner) == owner]
        if (excess := len(group) - len(free)) > 0:
            problem = f"{counted(excess, 'glyph')} too many: it has {len(group)}, and {len(free)} codes are left for it"
            raise SpecError(f"art in {owner[0]}", problem, _HINT)
        # Fill the sets that are in use, and spare those of the capitals and signs.
        free.sort(key=lambda code: (colour_set(code) not in owners, code < ord("`")))
        chosen = sorted(free[: len(group)])
        taken.update(chosen)
        owners.update((colour_set(code), owner) for code in chosen)
        codes.update(zip(group, chosen, strict=True))
    by_code = {code: shape for shape, code in codes.items()} | dict(placed)
    inks = {number: ink for number, (ink, _) in sorted(owners.items())}
    patterns = {code: by_code[code].pattern for code in sorted(by_code)}
    return Characters(codes, inks, patterns, [code for code in CODES if code not in taken])


def _check_room(taken: set[int], text: _Owner, groups: Mapping[_Owner, list[Shape]]) -> None:
    wanted, free = sum(map(len, groups.values())), len(set(CODES) - taken)
    if wanted > free:
        raise SpecError(
            "art", f"{counted(wanted - free, 'glyph')} too many: it has {wanted}, and the words leave {free} codes"
        )
    sets = [(-(-len(group) // SET_SIZE), owner[0]) for owner, group in groups.items() if owner != text]
    wanted = sum(count for count, _ in sets)
    free = len({colour_set(code) for code in CODES} - {colour_set(code) for code in taken})
    if wanted > free:
        excess = counted(wanted - free, "colour set")
        needs = ", ".join(f"{count} for {ink}" for count, ink in sets)
        problem = f"{excess} too many: the pictures need {wanted}, and the words leave {free}. They need {needs}"
        raise SpecError("colours", problem, _HINT)
