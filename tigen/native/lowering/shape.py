"""What the analysis shows of a program's shape: its loops, how busy each statement is, and its subroutines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from tigen.basic import syntax as s
from tigen.native.lowering.analysis import FINISH, START, Edge, Node
from tigen.native.lowering.intervals import Interval
from tigen.native.lowering.subject import Returns, Subject

_FOR_HEAT, _GOTO_HEAT, _HOTTEST = 8.0, 3.0, 1e5
_CALL_DEPTH = 6
_SHARED = ("handlers", "repeat")


class Shape:
    """`nodes` are in the order of their code."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._analysis = subject, subject.analysis
        self.nodes = sorted(
            self._analysis.facts, key=lambda x: (x != START, x.part in _SHARED, x[:2], x.part == "resume", x)
        )
        self._index = {node: number for number, node in enumerate(self.nodes)}
        self.effects = self._analysis.effects
        self._calls = self._edges("call")

    def _edges(self, kind: str) -> list[tuple[Node, Edge]]:
        return [(node, edge) for node in self.nodes for edge in self.effects[node].edges if edge.kind == kind]

    def _statement(self, node: Node) -> s.Statement | None:
        return None if node.part else s.meant(self._subject.statement_at(node)[0])

    @cached_property
    def loops(self) -> Mapping[Node, Sequence[Node]]:
        """The head of each loop, and the statements that go back to it. Every way to run on for ever passes a head."""
        found: defaultdict[Node, list[Node]] = defaultdict(list)
        for node, edge in self._edges("jump"):
            if edge.target <= node and edge.target.line and node.part != "resume":
                found[edge.target].append(node)
        # Where errors are trapped, handlers and the bodies of loops are reached through shared pieces.
        heads = (edge.target for node, edge in self._edges("jump") if node.part in _SHARED and edge.target != FINISH)
        return {node: [node] for node in heads} | found

    def body(self, head: Node) -> Sequence[Node]:
        return self.nodes[self._index[head] : self._index[self.loops[head][-1]] + 1]

    def most_rounds(self, head: Node) -> float | None:
        """Of a FOR loop that holds no other loop, if its counter only steps through a known range."""
        *body, last = self.body(head) or [head]
        effects = self.effects
        if set(self.loops[head]) != {last} or not isinstance(self._statement(last), s.Next):
            return None
        if any(node in self.loops for node in (*body, last)[1:]):
            return None
        counter = effects[last].counter
        span = self._analysis.facts[head].values.get(counter)
        changed = (key for node in body for key, _ in effects[node].stores)
        if not isinstance(span, Interval) or not span.is_word or counter in changed:
            return None
        return span.high - span.low + 1

    @cached_property
    def heat(self) -> Mapping[Node, float]:
        """A guess at how often each statement runs, from the loops that it and its callers stand in."""
        own = dict.fromkeys(self.nodes, 1.0)
        for head, ends in self.loops.items():
            if statement := self._statement(ends[-1]):
                for node in self.body(head):
                    own[node] *= _FOR_HEAT if isinstance(statement, s.Next) else _GOTO_HEAT
        entered: Mapping[Node, float] = {}

        def heat(node: Node) -> float:
            return min(own[node] * max(entered.get(each, 1) for each in self._analysis.facts[node].entries), _HOTTEST)

        for _ in range(_CALL_DEPTH):
            total: defaultdict[Node, float] = defaultdict(float)
            for node, edge in self._calls:
                total[edge.target] += heat(node)
            entered = total
        return {node: heat(node) for node in self.nodes}

    def returns(self) -> dict[Node, Returns]:
        """The subroutines that need no stack, since they are never entered again before they return.

        Those that share a RETURN are taken as one, which notes in a variable where to go back to.
        """
        if self._analysis.anywhere:
            return {}
        facts = self._analysis.facts
        groups = {entry: frozenset([entry]) for each in facts.values() for entry in each.entries}
        for node, _ in self._edges("return"):
            merged = frozenset().union(*(groups[entry] for entry in facts[node].entries))
            groups |= dict.fromkeys(merged, merged)
        called: defaultdict[frozenset[Node], set[frozenset[Node]]] = defaultdict(set)
        for node, edge in self._calls:
            for entry in facts[node].entries:
                called[groups[entry]].add(groups[edge.target])
        found: dict[Node, Returns] = {}
        for group in set(groups.values()):
            reached, pending = set(), list(called[group])
            while pending:
                if (other := pending.pop()) not in reached:
                    reached.add(other)
                    pending += called[other]
            if group not in reached and not any(entry.part for entry in group):
                backs = {edge.back for _, edge in self._calls if edge.target in group and edge.back}
                found |= dict.fromkeys(group, Returns(min(group), sorted(backs & facts.keys())))
        return found

    def waits(self) -> set[Node]:
        """The statements of delay loops, but for those that are entered or left other than by a jump."""
        edges = [(node, edge) for kind in ("call", "return", "leave") for node, edge in self._edges(kind)]
        others = {each for node, edge in edges for each in (node, edge.target, edge.back)}
        return {node for node in self.nodes if not node.part and node[1:3] in self._subject.delays} - others
