"""Let variables whose lives do not overlap be one, which shortens every search and saves 14 bytes each time."""

from __future__ import annotations

from collections import defaultdict

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import all_names, effects, odd_zeros, opaque_names, renamed
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.analysis.liveness import liveness_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code

_MOST_TRIED = 256  # with more variables than this alive at once, trying every pair would take minutes


def run(code: Code) -> Code:
    apart = opaque_names(code).union(odd_zeros(code), *(effects(step.statement).arrays for step in code.steps))
    bits, clashes = liveness_of(code).bits, _clashes(code)
    groups = {name: [name] for name in all_names(code) if name not in apart}
    leader = {name: name for name in groups}
    members = {name: bits[name] for name in groups}

    def merge(a: str, b: str) -> bool:
        a, b = leader[a], leader[b]
        if a == b or a.endswith("$") != b.endswith("$") or clashes[a] & members[b] or clashes[b] & members[a]:
            return False
        if len(b) < len(a):  # so that no line gets longer
            a, b = b, a
        clashes[a] |= clashes[b]
        members[a] |= members[b]
        leader.update(dict.fromkeys(groups[b], a))
        groups[a] += groups.pop(b)
        return True

    for target, source in _copies(code):  # merging these also spares the assignment
        if target in leader and source in leader:
            merge(target, source)
    settled: list[str] = []
    for name in list(groups):
        if not any(merge(other, name) for other in settled[:_MOST_TRIED]):
            settled.append(name)
    return renamed(code, leader)


def _copies(code: Code) -> list[tuple[str, str]]:
    prices = Prices(code)
    found = [
        (prices.of(copy, step.runs), copy.targets[0].name, copy.value.name)
        for step in code.steps
        if isinstance(copy := step.statement, s.Assign) and isinstance(copy.value, s.Name) and not step.delay
    ]
    return [(target, source) for _, target, source in sorted(found, key=lambda entry: -entry[0])]


def _clashes(code: Code) -> dict[str, int]:
    """For each variable, the mask of those that would be lost by setting it, were they one."""
    flow, liveness = flow_of(code), liveness_of(code)
    clashes: dict[str, int] = defaultdict(int)
    for i, statement in enumerate(flow.statements):
        inside, live = effects(statement), liveness.after[i]
        if not isinstance(statement, s.Assign) or len(statement.targets) > 1:
            live |= liveness.mask(inside.mentions)  # it may set one before it reads another
        elif isinstance(statement.value, s.Name):
            live &= ~liveness.bits[statement.value.name]
        outer = flow.innermost[i] if isinstance(statement, s.For) else None
        while outer is not None:
            live |= liveness.mask(effects(flow.statements[outer]).changes)
            outer = flow.innermost[outer]
        for name in inside.changes:
            clashes[name] |= live
    return clashes
