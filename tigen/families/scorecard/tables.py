"""What the score card templates need besides the spec.

The patterns and points of boxes become BASIC, over what ``scoring.bas.j2`` counts of a roll. That is ``count(face)``,
the ``sum`` of the dice, and ``pairs``: how many of the ten pairs of dice are equal. The last is different for each way
in which five dice can be alike, so one comparison tells a full house.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.families.drawing import drawing
from tigen.families.scorecard.rows import OPTION_DIGITS, SPOILT, Box, Card
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.families.scorecard.screens import Screens
from tigen.schema.hands import FACES, Alike, AnyDice, DifferentFaces, Either, Faces, InARow, Pattern, Sum, SumOfFace
from tigen.schema.scene import Scene
from tigen.schema.screen import Label
from tigen.schema.validation import fitted

# The sizes of a roll's groups of equal dice, by its number of equal pairs.
_GROUPS = {0: (1, 1, 1, 1, 1), 1: (2, 1, 1, 1), 2: (2, 2, 1), 3: (3, 1, 1), 4: (3, 2), 6: (4, 1), 10: (5,)}


class Names(NamedTuple):
    """Players' names, all of one length. What they share is drawn once, as TI BASIC takes 86 ms a letter."""

    prefix: str
    endings: list[str]


def tables(spec: ScoreCardGame, dialect: Dialect) -> dict[str, object]:
    spec, _ = fitted(spec)
    screens = Screens(spec, dialect)
    card, characters, keys = screens.rows, screens.characters(), spec.keys
    names = _names(spec, screens.player.width)
    prefix = Scene.of_label("", Label(names.prefix, screens.player.row, screens.player.column))
    return {
        **screens.tables(),
        "card_page": drawing(screens.board + screens.panel + prefix, characters),
        "pointer": characters.codes[spec.pointer.shape],
        "mark": characters.codes[spec.mark.shape] if spec.mark and screens.marks else None,
        "names": names,
        "headings": [player.heading.rjust(screens.heading_width) for player in spec.players],
        "letters": "".join(keys.dice).upper(),
        "option_digits": OPTION_DIGITS,
        "spoilt": ord(SPOILT),
        "card": card,
        "rules": rules(card),
        "own_options": _own_options(card),
    }


def _names(spec: ScoreCardGame, width: int) -> Names:
    padded = [player.name.ljust(width) for player in spec.players]
    shared = max(length for length in range(width) if len({name[:length] for name in padded}) == 1)
    return Names(padded[0][:shared], [name[shared:] for name in padded])


def _own_options(card: Card) -> list[int]:
    """For each face, the first upper option that adds it up, or 0."""
    upper = [box.points for box in card.boxes[: card.upper_count]]
    return [upper.index(SumOfFace(face)) + 1 if SumOfFace(face) in upper else 0 for face in FACES]


class Rule(NamedTuple):
    """When any of the conditions holds, or if there are none, a box scores ``points``.

    With ``groups``, it scores instead the highest faces that have so many dice, the larger group first.
    """

    conditions: tuple[str, ...]
    points: str
    groups: tuple[int, ...] = ()


def rules(card: Card) -> dict[Rule, list[int]]:
    """Each different rule, with the options that follow it."""
    found: dict[Rule, list[int]] = {}
    for option, box in enumerate(card.boxes, 1):
        conditions = _conditions(box.pattern)
        joker_scores_in_full = card.joker and option > card.upper_count and isinstance(box.points, int)
        if conditions and joker_scores_in_full and not _takes_five_alike(box.pattern):
            conditions += ("joker",)
        found.setdefault(_rule(conditions, box, option), []).append(option)
    return found


def _rule(conditions: tuple[str, ...], box: Box, option: int) -> Rule:
    match box.points:
        case int(points):
            return Rule(conditions, str(points))
        case Sum():
            return Rule(conditions, "sum")
        case SumOfFace(face):
            # Where the option is the face, the boxes from ones to sixes share their code.
            return Rule(conditions, "count(box) * box" if face == option else f"count({face}) * {face}")
    assert isinstance(box.pattern, Alike)
    return Rule(conditions, "", tuple(sorted(filter(None, (box.pattern.count, box.pattern.others)), reverse=True)))


def _conditions(pattern: Pattern) -> tuple[str, ...]:
    match pattern:
        case AnyDice() | InARow(1):
            return ()
        case Alike() | DifferentFaces():
            return _by_pairs([pairs for pairs, groups in _GROUPS.items() if _has_groups(groups, pattern)])
        case InARow(length):
            return tuple(_all_of(tuple(FACES[start : start + length])) for start in range(len(FACES) - length + 1))
        case Faces(faces):
            return (_all_of(faces),)
        case Either(first, second):
            one, other = _conditions(first), _conditions(second)
            return tuple(dict.fromkeys(one + other)) if one and other else ()


def _has_groups(groups: tuple[int, ...], pattern: Alike | DifferentFaces) -> bool:
    if isinstance(pattern, DifferentFaces):
        return len(groups) == pattern.count
    largest, second = (*groups, 0)[:2]
    return largest >= max(pattern.count, pattern.others) and second >= min(pattern.count, pattern.others)


def _takes_five_alike(pattern: Pattern) -> bool:
    return isinstance(pattern, Alike) and not pattern.others


def _by_pairs(wanted: list[int]) -> tuple[str, ...]:
    if len(wanted) == len(_GROUPS):
        return ()
    if len(wanted) > 1 and wanted == [pairs for pairs in _GROUPS if pairs >= wanted[0]]:
        return (f"pairs >= {wanted[0]}",)
    return tuple(f"pairs = {pairs}" for pairs in wanted)


def _all_of(faces: tuple[int, ...]) -> str:
    """A product, which is 0 unless the dice have all these faces."""
    needs = sorted(Counter(faces).items())
    return " * ".join(f"count({face})" if times == 1 else f"(count({face}) >= {times})" for face, times in needs)
