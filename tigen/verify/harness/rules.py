"""What goes wrong in a play, and the rules that hold for every game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tigen.families.contract import Move

NOT_THE_GAME = "not this game"
STOPS = "no error or end"
HANGS = "no endless loop"
WARNS = "no warning"
STACK = "no growing stack"
MEMORY = "fits a 16K console"
LEAK = "memory levels off"
STRAY = "no stray character"
BACKDROP = "screen colour"
TUNES = "tunes"
HELD_KEY = "a held key acts once"
LOWER_CASE = "lower case counts"
HASTY_KEY = "a key during a pause"
LONG_WAIT = "a long wait"
ANIMATION = "an animation changes nothing"
FAIR_DICE = "fair dice"
FRESH_DICE = "games differ"


class Violation(NamedTuple):
    """A play goes on after one that is not `fatal`, since the game itself is still right."""

    rule: str
    message: str
    cells: tuple[int, ...] = ()
    fatal: bool = True


class Failure(NamedTuple):
    """A violation that shows after these moves from the title screen. With None for moves, no single play shows it."""

    violation: Violation
    moves: tuple[Move, ...] | None


def plainly(move: Move) -> Move:
    """The same move as a tap, with ALPHA LOCK down."""
    return Move(move.key.upper(), move.dice)


def size(moves: Sequence[Move]) -> tuple[object, ...]:
    """Orders plays from the simplest."""
    return (
        len(moves),
        sum(move != plainly(move) for move in moves),
        sum(sum(move.dice) for move in moves),
        tuple(moves),
    )
