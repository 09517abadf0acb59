"""Which variables are known to equal which expressions, at each step."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from tigen.basic import syntax as s
from tigen.checker.memo import by_identity
from tigen.compiler.analysis.effects import all_names, effects, opaque_names
from tigen.compiler.analysis.expressions import ZERO, is_literal, is_volatile, names
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.ir import Code

Fact = tuple[str, s.Expression]


@by_identity()
def stated_by(statement: s.Statement) -> tuple[Fact, ...]:
    """What is true after an assignment."""
    if not isinstance(statement, s.Assign):
        return ()
    value = statement.value
    if not is_literal(value) and (is_volatile(value) or not effects(statement).changes.isdisjoint(names(value))):
        return ()
    return tuple((target.name, value) for target in statement.targets if isinstance(target, s.Name))


class Facts:
    """A fact holds at a step if every path there states it and then changes neither of its sides."""

    def __init__(self, code: Code) -> None:
        self._flow = flow = flow_of(code)
        self._bits: dict[Fact, int] = {}
        self._facts: list[Fact] = []
        self._about: dict[str, int] = defaultdict(int)
        self._involving: dict[str, int] = defaultdict(int)
        self._opaque = opaque_names(code)
        self._stated = [sum(set(map(self._bit, stated_by(statement)))) for statement in flow.statements]
        at_start = sum(self._bit((name, s.String("") if name.endswith("$") else ZERO)) for name in all_names(code))
        self._kept = [~self._spoilt(flow.changes(i)) for i in range(len(code.steps))]
        self._before = self._solve(at_start)

    def _bit(self, fact: Fact) -> int:
        bit = self._bits.get(fact)
        if bit is None:
            involved = (fact[0], *names(fact[1]))
            bit = self._bits[fact] = 1 << len(self._facts) if self._opaque.isdisjoint(involved) else 0
            self._facts.append(fact)
            self._about[fact[0]] |= bit
            for name in involved:
                self._involving[name] |= bit
        return bit

    def _spoilt(self, changed: frozenset[str]) -> int:
        mask = 0
        for name in changed:
            mask |= self._involving[name]
        return mask

    def _solve(self, at_start: int) -> list[int]:
        flow = self._flow
        before = [-1 if i in flow.reachable else 0 for i in range(len(flow.statements))]
        before[0] = at_start
        for entry in flow.entries[1:]:
            before[entry] = 0
        order = sorted(flow.reachable)
        changed = True
        while changed:
            changed = False
            for i in order:
                after = before[i] & self._kept[i] | self._stated[i]
                if i in flow.calls:
                    on_return = -1
                    for entry in flow.calls[i]:
                        changed |= bool(before[entry] & ~before[i])
                        before[entry] &= before[i]
                        for ending in flow.returns[entry]:
                            on_return &= before[ending]
                    after |= on_return
                for following in flow.successors[i]:
                    if before[following] & ~after:
                        before[following] &= after
                        changed = True
        return [max(mask, 0) for mask in before]

    def holds(self, i: int, fact: Fact) -> bool:
        return bool(self._before[i] & self._bits.get(fact, 0))

    def tells_of(self, i: int, variables: Iterable[str]) -> bool:
        return any(self._before[i] & self._about[name] for name in variables)

    def usable(self, i: int, name: str | None = None) -> list[Fact]:
        """The facts, about one variable or any, that hold all the while that step `i` evaluates its expressions."""
        mask = self._before[i]
        if not isinstance(self._flow.statements[i], s.Assign | s.For):  # READ I,A(I) uses the new I
            mask &= ~self._spoilt(effects(self._flow.statements[i]).changes)
        if name is not None:
            mask &= self._about[name]
        else:
            mask &= self._spoilt(effects(self._flow.statements[i]).reads)
        found = []
        while mask:
            found.append(self._facts[mask.bit_length() - 1])
            mask ^= 1 << mask.bit_length() - 1
        return found


facts_of = by_identity(8)(Facts)
