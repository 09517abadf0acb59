"""The few terms that every reference model shares with the verifier. Nothing that builds a program uses them."""

from collections.abc import Sequence
from typing import Protocol

ENTER = "\r"

# Besides the keyboard's characters, these are keys too. The first five are joystick 1.
STICK_UP, STICK_DOWN, STICK_LEFT, STICK_RIGHT, FIRE = "↑↓←→●"
RESTART = "↻"  # the console is switched off and on, and the same disk is in the drive
RESTART_WITHOUT_DISK = "⏏"  # and from then on there is no disk

TURN = "turn"  # the event of a key that finishes a turn
GAME_OVER = "game over"  # the event of a key that ends a game

CUBE = 6  # the sides of an ordinary die


_NAMED_KEYS = {
    "ENTER": ENTER,
    "SPACE": " ",
    "ERASE": "\x07",
    "LEFT": "\x08",
    "RIGHT": "\x09",
    "DOWN": "\x0a",
    "UP": "\x0b",
}


def pressed(key: str) -> str:
    """The character that a model is given for a key of a spec. Programs get theirs from `key_code`, so that a mistake
    in either shows.
    """
    return _NAMED_KEYS.get(key.upper(), key.upper())


class Roll(Protocol):
    def __call__(self, count: int, sides: int = CUBE, /) -> Sequence[int]:
        """Throw `count` dice together. Each gives the number of a side, from 1. A draw from a bag is one die."""
