"""Many plays as one tree, so that what they share is played once; and the tally of what they came to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tigen.families.contract import Move
from tigen.machine.watch import Site
from tigen.verify.harness.rules import HANGS, Failure, Violation, size
from tigen.verify.harness.session import Session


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

    @classmethod
    def sum(cls, tallies: Iterable[Tally]) -> Tally:
        total = cls()
        for tally in tallies:
            total.add(tally)
        return total

    def record(self, session: Session, path: Sequence[Move]) -> None:
        """Count the last move of `path`."""
        self.moves += 1
        for event in session.game.events:
            self.events[event] += 1
        if session.violations:
            self.blame(session, path)

    def blame(self, session: Session, path: Sequence[Move]) -> None:
        for violation in session.violations:
            self.occurrences[violation.rule] += 1
            known = self.failures.get(violation.rule)
            if known is None or len(path) <= len(known.moves or ()):
                self.keep(Failure(violation, tuple(path)))

    def fail(self, rule: str, message: str) -> None:
        """Note a violation that no single play shows."""
        self.occurrences[rule] += 1
        self.keep(Failure(Violation(rule, message), None))

    def keep(self, failure: Failure) -> None:
        known = self.failures.get(failure.violation.rule)
        if known is None or size(failure.moves or ()) < size(known.moves or ()):
            self.failures[failure.violation.rule] = failure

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


class Tree(dict[Move, "Tree"]):
    """Each next move, with all that follows it."""

    __slots__ = ()


def as_tree(plays: Iterable[Sequence[Move]]) -> Tree:
    root = Tree()
    for moves in plays:
        node = root
        for move in moves:
            if (child := node.get(move)) is None:
                child = node[move] = Tree()
            node = child
    return root


def walk(
    start: Session, tree: Tree, wanted: Callable[[Tree], bool] | None = None
) -> Iterator[tuple[Session, list[Move], Tree]]:
    """Play every move of the tree, giving the session, the moves so far and the node after each.

    Nothing is played after a fatal violation, but the other branches go on. Only `wanted` nodes are played.
    """

    def branches_of(node: Tree) -> list[tuple[Move, Tree]]:
        return [branch for branch in reversed(node.items()) if wanted is None or wanted(branch[1])]

    path: list[Move] = []
    pending = [(start.copy(), 0, branches_of(tree))]
    while pending:
        session, depth, branches = pending[-1]
        if not branches:
            pending.pop()
            continue
        move, node = branches.pop()
        if branches:
            session = session.copy()
        else:
            pending.pop()  # the last branch may use the session up
        session.play(move)
        path[depth:] = [move]
        yield session, path, node
        if node and not session.broken:
            pending.append((session, depth + 1, branches_of(node)))


def check_tree(start: Session, tree: Tree) -> Tally:
    tally = Tally()
    for session, path, node in walk(start, tree):
        tally.record(session, path)
        if HANGS in tally.failures:
            break  # each hang costs as much as a hundred moves, and there may be thousands
        if not node and not session.broken:
            tally.note_memory(session.free_memory)
    return tally
