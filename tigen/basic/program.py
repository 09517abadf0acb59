"""A tokenised program, apart from any file format."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Line(NamedTuple):
    """A numbered line. `tokens` has neither the length byte nor the final zero."""

    number: int
    tokens: bytes


@dataclass(frozen=True)
class Program:
    """Lines in ascending order. The bytes do not say which dialect they are for."""

    lines: tuple[Line, ...]
    protected: bool = False
    hidden_bytes: int = field(default=0, compare=False)
    """How much of the memory that it was saved with belongs to no line. Loaders keep machine code there."""

    @cached_property
    def size(self) -> int:
        """Bytes of console memory: each line adds a table entry, a length byte and a final zero."""
        return sum(6 + len(line.tokens) for line in self.lines)
