"""The running count of a check: its moves, events, failures, coverage and memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tigen.families.contract import Move
from tigen.machine.watch import Site
from tigen.verify.faults import Failure, size
from tigen.verify.session import Session


@dataclass
class Tally:
    """What some plays came to."""

    moves: int = 0
    events: Counter[str] = field(default_factory=Counter)
    failures: dict[str, Failure] = field(default_factory=dict)  # the simplest for each rule
    occurrences: Counter[str] = field(default_factory=Counter)
    reached: set[Site] = field(default_factory=set)
    taken: set[tuple[Site, int]] = field(default_factory=set)
    free: int | None = None  # bytes of memory, at the least

    def record(self, session: Session, path: Sequence[Move]) -> None:
        """Count the last move of `path`."""
        self.moves += 1
        for event in session.game.events:
            self.events[event] += 1
        if session.faults:
            self.blame(session, path)

    def blame(self, session: Session, path: Sequence[Move]) -> None:
        for fault in session.faults:
            self.occurrences[fault.rule] += 1
            known = self.failures.get(fault.rule)
            if known is None or len(path) <= len(known.moves or ()):
                self.keep(Failure(fault, tuple(path)))

    def keep(self, failure: Failure) -> None:
        known = self.failures.get(failure.fault.rule)
        if known is None or size(failure.moves or ()) < size(known.moves or ()):
            self.failures[failure.fault.rule] = failure

    def note_memory(self, free: int | None) -> None:
        if free is not None and (self.free is None or free < self.free):
            self.free = free

    def add(self, other: Tally) -> None:
        self.moves += other.moves
        self.events.update(other.events)
        self.occurrences.update(other.occurrences)
        self.reached |= other.reached
        self.taken |= other.taken
        self.note_memory(other.free)
        for failure in other.failures.values():
            self.keep(failure)
