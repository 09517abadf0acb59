"""The few terms that every reference model shares with the verifier."""

from collections.abc import Callable, Sequence

ENTER = "\r"
TURN = "turn"  # the event of a key that finishes a turn
GAME_OVER = "game over"  # the event of a key that ends a game

# roll(n) throws n dice together.
Roll = Callable[[int], Sequence[int]]
