"""What five dice must show, and what they then score.

These classes only state a rule. A family's tables and its reference model each read them for themselves, so that one
mistake cannot sit on both sides of the verifier.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from tigen.schema.record import Record, SpecError
from tigen.schema.validation import Between

DICE = 5
FACES = range(1, 7)

Face: TypeAlias = Annotated[int, Between(1, 6)]
Count: TypeAlias = Annotated[int, Between(1, DICE)]


@dataclass(frozen=True)
class AnyDice(Record):
    """Every roll."""


@dataclass(frozen=True)
class Alike(Record):
    """At least ``count`` dice of one face, and at least ``others`` of a second: ``Alike(3, 2)`` is a full house."""

    count: Count
    others: Annotated[int, Between(0, 2)] = 0

    def check(self) -> None:
        if self.count + self.others > DICE:
            raise SpecError("", f"needs {self.count + self.others} dice, and there are {DICE}")


@dataclass(frozen=True)
class InARow(Record):
    """At least ``length`` faces that follow one another."""

    length: Count


@dataclass(frozen=True)
class Faces(Record):
    """These faces, in any order, a die for each. With fewer than five, the other dice are free."""

    faces: Annotated[tuple[Face, ...], Between(1, DICE)]


@dataclass(frozen=True)
class DifferentFaces(Record):
    """Exactly ``count`` different faces."""

    count: Count


@dataclass(frozen=True)
class Either(Record):
    """One pattern or the other. Nest it for more."""

    first: Pattern
    second: Pattern


Pattern: TypeAlias = AnyDice | Alike | InARow | Faces | DifferentFaces | Either


@dataclass(frozen=True)
class Sum(Record):
    """The sum of all five dice."""


@dataclass(frozen=True)
class SumOfFace(Record):
    """The sum of the dice that show one face."""

    face: Face


@dataclass(frozen=True)
class SumOfAlike(Record):
    """The sum of the ``count + others`` dice that an Alike pattern asks for; the highest, if there is a choice."""


Points: TypeAlias = Annotated[int, Between(0, 999)] | Sum | SumOfFace | SumOfAlike


@dataclass(frozen=True)
class Hand(Record):
    """A named rule: dice that show the pattern score the points."""

    name: Annotated[str, Between(1, 40)]
    pattern: Pattern
    points: Points

    def check(self) -> None:
        if isinstance(self.points, SumOfAlike) and not isinstance(self.pattern, Alike):
            raise SpecError("points", "SumOfAlike() needs an Alike(...) pattern", "Use Sum() or a number.")
