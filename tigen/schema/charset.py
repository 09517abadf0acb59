"""Allots character codes and colour sets to a game's pictures, from the codes that none of its words uses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tigen.schema.art import Ink
from tigen.schema.record import SpecError
from tigen.schema.screen import counted

# What both dialects can define and colour.
CODES = range(32, 144)
SET_SIZE = 8

_HINT = "Words take codes too: lower-case letters and rare signs each spoil a colour set for pictures."


def colour_set(code: int) -> int:
    return code // SET_SIZE - 3


@dataclass(frozen=True)
class GlyphGroup:
    """Patterns of one ink. ``name`` is their field in the spec, for messages and for looking up their codes.

    In a ``consecutive`` group the codes count up, so that a program can add a face to the first; in any other, equal
    patterns share a code. A group that is ``alone`` shares no colour set, so that a program can recolour it.
    """

    name: str
    patterns: tuple[str, ...]
    ink: Ink
    consecutive: bool = False
    alone: bool = False


@dataclass(frozen=True)
class Charset:
    """``codes`` by group, in the order of its patterns; ``patterns`` by code; ``inks`` by colour set."""

    codes: dict[str, tuple[int, ...]]
    patterns: dict[int, str]
    inks: dict[int, Ink]


def allot(words: Iterable[str], text_ink: Ink, groups: Sequence[GlyphGroup]) -> Charset:
    """Give each pattern a code. ``words`` is all that the game can show as text, digits included."""
    taken = {ord(char) for text in (" ", *words) for char in text}
    _check_room(taken, text_ink, groups)
    # A set's owner is its ink, or the group that has it alone.
    owners: dict[int, Ink | GlyphGroup] = {colour_set(code): text_ink for code in taken}
    codes: dict[str, tuple[int, ...]] = {}
    patterns: dict[int, str] = {}
    # The groups that are hardest to place go first; those in the text's ink can fill any gap.
    for group in sorted(groups, key=lambda g: (g.ink == text_ink and not g.alone, not g.consecutive, -len(_own(g)))):
        owner = group if group.alone else group.ink
        free = [code for code in CODES if code not in taken and owners.get(colour_set(code), owner) == owner]
        chosen = _choose(group, free, set(owners))
        taken.update(chosen)
        owners.update((colour_set(code), owner) for code in chosen)
        patterns.update(zip(chosen, _own(group), strict=True))
        by_pattern = dict(zip(_own(group), chosen, strict=True))
        codes[group.name] = tuple(chosen if group.consecutive else map(by_pattern.__getitem__, group.patterns))
    inks = {number: owner if isinstance(owner, Ink) else owner.ink for number, owner in sorted(owners.items())}
    return Charset(codes, dict(sorted(patterns.items())), inks)


def _own(group: GlyphGroup) -> tuple[str, ...]:
    """The patterns that need a code of their own."""
    return group.patterns if group.consecutive else tuple(dict.fromkeys(group.patterns))


def _choose(group: GlyphGroup, free: list[int], opened: set[int]) -> list[int]:
    """The codes that open the fewest new colour sets; among those, the ones that spare capitals and signs."""
    count = len(_own(group))

    def cost(codes: list[int]) -> tuple[int, bool]:
        return len({colour_set(code) for code in codes} - opened), min(codes, default=0) < ord("`")

    if group.consecutive:
        runs = [list(range(code, code + count)) for code in free if set(range(code, code + count)) <= set(free)]
        if runs:
            return min(runs, key=cost)
        raise SpecError(group.name, f"too many glyphs: these need {count} free codes in a row", _HINT)
    if len(free) < count:
        excess = counted(count - len(free), "glyph")
        raise SpecError(group.name, f"{excess} too many: it has {count}, and {len(free)} codes are left for it", _HINT)
    return sorted(sorted(free, key=lambda code: cost([code]))[:count])


def _check_room(taken: set[int], text_ink: Ink, groups: Sequence[GlyphGroup]) -> None:
    wanted, free = sum(len(_own(group)) for group in groups), len(set(CODES) - taken)
    if wanted > free:
        raise SpecError(
            "art", f"{counted(wanted - free, 'glyph')} too many: it has {wanted}, and the words leave {free} codes"
        )
    by_owner: dict[Ink | GlyphGroup, int] = {}
    for group in groups:
        owner = group if group.alone else group.ink
        by_owner[owner] = by_owner.get(owner, 0) + len(_own(group))
    wanted = sum(-(-count // SET_SIZE) for owner, count in by_owner.items() if owner != text_ink)
    free = len({colour_set(code) for code in CODES} - {colour_set(code) for code in taken})
    if wanted > free:
        excess = counted(wanted - free, "colour set")
        raise SpecError("colours", f"{excess} too many: the pictures need {wanted}, and the words leave {free}", _HINT)
