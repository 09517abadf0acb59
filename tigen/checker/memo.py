"""Remembering what was worked out about a tree."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")


def by_identity(size: int = 20_000) -> Callable[[Callable[[A], R]], Callable[[A], R]]:
    """Like `lru_cache` for a pure function of one immutable argument, but without the cost of hashing a tree.

    Passes hand on what they do not change as the same object, so most questions have been asked before.
    """

    def decorate(function: Callable[[A], R]) -> Callable[[A], R]:
        known: dict[int, tuple[A, R]] = {}  # holding the argument keeps its id from being reused

        @wraps(function, updated=())
        def remembered(argument: A) -> R:
            entry = known.get(id(argument))
            if entry is None:
                if len(known) >= size:
                    known.clear()
                entry = known[id(argument)] = argument, function(argument)
            return entry[1]

        return remembered

    return decorate
