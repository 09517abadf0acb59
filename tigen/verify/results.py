"""What a verification found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tigen.errors import Diagnostic, Place
from tigen.families.contract import TURN, Move, RulesReached
from tigen.machine.video import Video
from tigen.verify.harness.session import Subject


class SourceLine(NamedTuple):
    """A line of the program as it lists, and the template's line that one of its statements came from."""

    number: int
    text: str
    template: Place | None


@dataclass
class Mismatch:
    """A rule that a game's programs break, with the smallest example found."""

    rule: str
    message: str
    subject: Subject  # of the example
    moves: tuple[Move, ...] | None  # from the title screen; None if no single play shows it
    expected_screen: tuple[str, ...] = ()
    actual_screen: tuple[str, ...] = ()
    cells: tuple[int, ...] = ()
    lines: tuple[SourceLine, ...] = ()  # that last wrote those cells, or where the program stopped
    frames: tuple[Video, ...] = ()  # the title screen, and the screen after each move
    found_in: list[Subject] = field(default_factory=list)
    occurrences: int = 1
    replay: Path | None = None


class Gap(NamedTuple):
    """A statement that never ran, or a way out of one that was never taken."""

    what: str
    line: SourceLine


@dataclass(frozen=True)
class Coverage:
    statements: int
    statements_reached: int
    branches: int
    branches_taken: int
    gaps: tuple[Gap, ...]
    lines_reached: frozenset[int]


class Survivor(NamedTuple):
    """A changed program that passes all the same."""

    change: str
    line: SourceLine
    kind: str  # one of mutation's kinds of survivor
    cosmetic: bool


@dataclass(frozen=True)
class Mutation:
    possible: int  # of which a sample may have been tried
    killed: int
    survivors: tuple[Survivor, ...]

    @property
    def tried(self) -> int:
        return self.killed + len(self.survivors)

    @property
    def cosmetic(self) -> int:
        return sum(survivor.cosmetic for survivor in self.survivors)

    @property
    def score(self) -> float:
        """The share killed, of those that are not cosmetic."""
        serious = self.tried - self.cosmetic
        return self.killed / serious if serious else 1.0

    @property
    def score_of_all(self) -> float:
        """The share killed, of all that were tried."""
        return self.killed / self.tried if self.tried else 1.0

    @property
    def kinds(self) -> Mapping[str, int]:
        return Counter(survivor.kind for survivor in self.survivors)


@dataclass
class CheckOutcome:
    name: str
    moves: int = 0
    broken_rules: set[str] = field(default_factory=set)


@dataclass
class Run:
    """One program in one BASIC."""

    subject: Subject
    checks: list[CheckOutcome]
    events: Mapping[str, int]
    missed_goals: tuple[str, ...]  # events that the family wants to see, and that never came
    coverage: Coverage
    free_memory: int | None  # at the peak, on a console with the subject's fittings
    mutation: Mutation | None = None
    rules: RulesReached | None = None  # for a spec that has code of its own

    @property
    def ok(self) -> bool:
        return not any(check.broken_rules for check in self.checks)

    @property
    def moves(self) -> int:
        return sum(check.moves for check in self.checks)

    @property
    def turns(self) -> int:
        return self.events.get(TURN, 0)


@dataclass
class Verification:
    seed: int
    complete: bool = True  # and not just a replay
    runs: list[Run] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.mismatches

    def mismatches_of(self, run: Run, rules: Iterable[str]) -> list[Mismatch]:
        return [each for each in self.mismatches if run.subject in each.found_in and each.rule in rules]
