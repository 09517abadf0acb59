"""Finds which statements can be reached, and what is known of the variables at each, by abstract interpretation.

A subroutine is analysed once for all its callers. At a return, a variable that the subroutine did not write gets back
what was known of it at that call, so a loop's counter stays bounded across a GOSUB.
"""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tigen.native.lowering.intervals import ZERO, Interval

LOOP = "for "
"""Before a variable's name, makes the key of the FORs whose loop on that variable may be open."""

Loops = frozenset[int]
CLOSED = 0
Fact = Interval | Loops

_PATIENCE, _MOST_HINTED = 2, 8  # changes of a bound before it is widened, and before hints no longer serve


class Node(NamedTuple):
    """A statement, or a named part of one, in the main program (instance 0) or in one instance of a SUB."""

    instance: int
    line: int
    at: int = 0
    part: str = ""


START, FINISH = Node(0, 0, part="start"), Node(0, 1 << 16, part="finish")
_IN_MAIN = frozenset([START])


class Edge(NamedTuple):
    """A way out of a statement. `kind` is "jump", "call" (which comes `back`), "return", or "leave" for a SUB's end."""

    kind: str
    target: Node
    known: Mapping[str, Fact]
    back: Node | None = None


@dataclass
class Effects:
    """What a statement does, given that the facts which it looked at are as in `seen` and `seen_shared`."""

    seen: dict[str, Fact] = field(default_factory=dict)
    seen_shared: dict[str, Fact] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    stores: list[tuple[str, Fact]] = field(default_factory=list)
    looks_at_all: bool = False
    counter: str = ""  # of a NEXT


class Facts(NamedTuple):
    """`entries` are the subroutines that may be running, or `START`, and `written` the keys changed since entry."""

    values: Mapping[str, Fact]
    written: frozenset[str] = frozenset()
    entries: frozenset[Node] = frozenset()


def initial(key: str) -> Fact:
    return frozenset([CLOSED]) if key.startswith(LOOP) else ZERO


def joined(a: Fact, b: Fact) -> Fact:
    if isinstance(a, Interval) and isinstance(b, Interval):
        return a.join(b)
    assert isinstance(a, frozenset) and isinstance(b, frozenset)
    return a | b


class Analysis:
    """`shared` has all that is ever stored in each variable, and is all that is known of an array.

    With `anywhere`, as when errors are trapped, control can pass between any statements, so nothing else is known.
    """

    def __init__(self, anywhere: bool) -> None:
        self.anywhere, self.solved = anywhere, False
        self.facts: dict[Node, Facts] = {}
        self.effects: dict[Node, Effects] = {}
        self.shared: dict[str, Fact] = {}
        self.hints: defaultdict[str, set[float]] = defaultdict(set)
        self._readers: defaultdict[str, set[Node]] = defaultdict(set)
        self._calls: defaultdict[Node, dict[Node, Facts]] = defaultdict(dict)
        self._exits: dict[Node, Facts] = {}
        self._changes: Counter[tuple[object, str]] = Counter()
        self._pending: list[Node] = []
        self._queued: set[Node] = set()

    def solve(self, effects_of: Callable[[Node], Effects]) -> None:
        self._flow(None, START, Facts({}, entries=_IN_MAIN))
        while self._pending:
            self._queued.remove(node := heapq.heappop(self._pending))
            facts, effects = self.facts[node], self.effects.get(node)
            if effects is None or effects.looks_at_all or self._is_stale(effects, facts):
                effects = self.effects[node] = effects_of(node)
                for key in effects.seen_shared:
                    self._readers[key].add(node)
                for key, fact in effects.stores:
                    self._share(key, fact)
            written = facts.written.union(key for key, _ in effects.stores if facts.entries != _IN_MAIN)
            for edge in effects.edges:
                values = {**facts.values, **edge.known} if edge.known else facts.values
                self._follow(node, edge, Facts(values, written, facts.entries))
        self.solved = True

    def _is_stale(self, effects: Effects, facts: Facts) -> bool:
        pairs = ((effects.seen, facts.values), (effects.seen_shared, self.shared))
        return any((now.get(key) or initial(key)) != fact for seen, now in pairs for key, fact in seen.items())

    def _queue(self, node: Node) -> None:
        if node not in self._queued:
            self._queued.add(node)
            heapq.heappush(self._pending, node)

    def _share(self, key: str, fact: Fact) -> None:
        old = self.shared.get(key) or initial(key)
        if (new := joined(old, fact)) != old:
            readers = self._readers[key]
            self.shared[key] = self._widened(None, key, old, new) if readers else new
            for node in readers:
                self._queue(node)

    def _widened(self, where: object, key: str, old: Fact, new: Fact) -> Fact:
        self._changes[where, key] += 1
        changes = self._changes[where, key]
        if changes <= _PATIENCE or not isinstance(old, Interval) or not isinstance(new, Interval):
            return new
        return old.widened(new, self.hints[key] if changes <= _MOST_HINTED else ())

    def _follow(self, node: Node, edge: Edge, facts: Facts) -> None:
        if self.anywhere:
            for target in filter(None, (edge.target, edge.back) if edge.kind in ("jump", "call") else ()):
                self._flow(None, target, Facts({}, entries=_IN_MAIN))
        elif edge.kind == "jump":
            self._flow(node, edge.target, facts)
        elif edge.kind == "call":
            assert edge.back is not None
            calls = self._calls[edge.target]
            calls[edge.back] = self._merged(calls.get(edge.back), facts) or calls[edge.back]
            visible = {key: fact for key, fact in facts.values.items() if not key.startswith(LOOP)}
            self._flow(node, edge.target, Facts(visible, frozenset(), frozenset([edge.target])))
            if edge.target in self._exits:
                self._resume(edge.target, edge.back)
        elif edge.kind == "return":
            for entry in sorted(facts.entries - _IN_MAIN):
                self._leave(entry, facts)
        elif facts.entries == {edge.target}:
            self._leave(edge.target, facts)
        else:  # A SUB ends inside a GOSUB, and what it wrote before that is not known.
            self._leave(edge.target, facts._replace(written=frozenset(facts.values)))

    def _leave(self, entry: Node, facts: Facts) -> None:
        if merged := self._merged(self._exits.get(entry), facts, entry._replace(part="exit")):
            self._exits[entry] = merged
            for back in self._calls[entry]:
                self._resume(entry, back)

    def _resume(self, entry: Node, back: Node) -> None:
        before, after = self._calls[entry][back], self._exits[entry]
        values = dict(before.values)
        for key in after.written:
            # A FOR in the subroutine ends the caller's loop on the same variable.
            old, new = values.get(key) or initial(key), after.values.get(key) or initial(key)
            values[key] = joined(old, initial(key)) if key.startswith(LOOP) else new
        written = before.written if before.entries == _IN_MAIN else before.written | after.written
        self._flow(None, back, Facts(values, written, before.entries))

    def _flow(self, source: Node | None, target: Node, facts: Facts) -> None:
        """Every cycle has an edge that goes backward, or else passes the exit of a subroutine, which also widens."""
        widens = source is not None and target <= source
        if merged := self._merged(self.facts.get(target), facts, target if widens else None):
            self.facts[target] = merged
            self._queue(target)

    def _merged(self, old: Facts | None, new: Facts, widen_at: Node | None = None) -> Facts | None:
        """The facts that hold either way, or None if those are the old ones."""
        if old is None:
            return new
        changes = {}
        if new.values is not old.values:
            for key in {key for key, _ in old.values.items() ^ new.values.items()}:
                before = old.values.get(key) or initial(key)
                if (fact := joined(before, new.values.get(key) or initial(key))) != before:
                    changes[key] = fact if widen_at is None else self._widened(widen_at, key, before, fact)
        if not changes and new.written <= old.written and new.entries <= old.entries:
            return None
        return Facts({**old.values, **changes}, old.written | new.written, old.entries | new.entries)
