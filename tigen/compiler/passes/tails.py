"""Where two paths end in the same statements, keep them once. A GOSUB before a RETURN becomes a GOTO."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import is_call
from tigen.compiler.analysis.flow import flow_of, is_straight
from tigen.compiler.analysis.prices import LINE_BYTES, Prices
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    while (merged := _merged(code)) is not code:
        code = merged
    edits = {}
    for i, step in enumerate(code.steps[:-1]):
        call = step.statement
        if isinstance(call, s.Gosub | s.OnJump) and is_call(call) and _returns_next(code, i):
            jump = s.Goto(call.target) if isinstance(call, s.Gosub) else replace(call, gosub=False)
            edits[i] = [step.doing(jump)]
    return code.edited(edits)


def _returns_next(code: Code, i: int) -> bool:
    """Only outside loops, whose NEXT must stay after them in the listing."""
    return code.steps[i + 1].statement == s.Return() and flow_of(code).innermost[i] is None


def _merged(code: Code) -> Code:
    prices, labels = Prices(code), code.new_labels()
    steps = list(code.steps)
    edits: dict[int, list[Step]] = {}
    busy: set[int] = set()
    for ends in _meeting_paths(code).values():
        for number, end in enumerate(ends):
            if not number or steps[end].labels:
                continue
            length, other = max(((_common(code, end, other), other) for other in ends[:number]), default=(0, 0))
            dropped, shared = range(end - length, end + 1), range(other - length, other + 1)
            if not length or not busy.isdisjoint(dropped) or any(i in edits for i in shared):
                continue
            if not code.foreign and _joins_loop_end(code, dropped[0]):
                continue
            jump = steps[end].doing(s.Goto(label := next(labels)))
            detour = 0 if _arrives(code, end, other) else jump.runs * (prices.jump + prices.time(jump.statement))
            new_line = LINE_BYTES * prices.byte if code.dialect is Dialect.XB else 0
            spared = fsum(prices.of(steps[i].statement, 0) for i in dropped)
            if spared > prices.of(jump.statement, 0) + detour + new_line:
                edits |= {i: [] for i in dropped} | {end: [jump]}
                for mine, theirs in zip(dropped[:-1], shared, strict=False):
                    steps[theirs] = replace(steps[theirs], runs=steps[theirs].runs + steps[mine].runs)
                steps[shared[0]] = steps[shared[0]].labelled(*steps[shared[0]].labels, label)
                busy.update(shared)
    return code.with_steps(steps).edited(edits) if edits else code


def _joins_loop_end(code: Code, i: int) -> bool:
    """Whether jumps and the end of a loop both lead here.

    A GOTO in this place would serve the loop alone, since the jumps would pass it by. If the loop is always left early,
    that GOTO would never run, and the verifier would report a gap in a program that has none.
    """
    return bool(code.steps[i].labels) and isinstance(code.steps[i - 1].statement, s.Next)


def _arrives(code: Code, end: int, other: int) -> bool:
    """Whether `other` is the very step that `end` jumps to, so that one jump still does."""
    return flow_of(code).successors[end] == [other]


def _meeting_paths(code: Code) -> dict[int, list[int]]:
    """For each step that GOTOs lead to, itself and then those GOTOs. Likewise all the RETURNs, the busiest first."""
    flow = flow_of(code)
    paths: dict[int, list[int]] = defaultdict(list)
    for i in sorted(range(code.main_length()), key=lambda i: -code.steps[i].runs):
        if flow.statements[i] == s.Return():
            paths[-1].append(i)
        elif isinstance(flow.statements[i], s.Goto) and flow.successors[i] not in ([], [i]):
            target = flow.successors[i][0]
            paths[target] = [*(paths[target] or [target]), i]
    return paths


def _common(code: Code, end: int, other: int) -> int:
    """How many steps before the two are the same."""
    flow, length = flow_of(code), 0
    while min(end, other) > length and flow.innermost[end] == flow.innermost[other]:
        mine, theirs = code.steps[end - length - 1], code.steps[other - length - 1]
        if mine.statement != theirs.statement or mine.section != theirs.section or mine.delay or theirs.delay:
            break
        if not (is_straight(mine.statement) or is_call(mine.statement)):
            break
        length += 1
        if mine.labels:
            break
    return length
