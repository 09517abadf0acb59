"""Find the loops that exist only to take time, so that the other passes leave them their work."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.checker.jumps import is_jump
from tigen.compiler.analysis.effects import effects
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.analysis.liveness import liveness_of
from tigen.compiler.ir import Code

_MOST_ASSIGNMENTS = 2


def run(code: Code) -> Code:
    """A delay is a short loop that only computes, and whose results nothing reads. Counting alone is one anyway."""
    flow = flow_of(code)
    loops = list(flow.loops.items())
    loops += [
        (target, i)
        for i, statement in enumerate(flow.statements)
        if is_jump(statement)
        for target in flow.successors[i]
        if target <= i
    ]
    idle = {i for first, last in loops if _is_idle(code, first, last) for i in range(first, last + 1)}
    return code.edited({i: [replace(code.steps[i], delay=True)] for i in idle if not code.steps[i].delay})


def _is_idle(code: Code, first: int, last: int) -> bool:
    flow = flow_of(code)
    body = flow.statements[first : last + 1]
    if not all(isinstance(statement, s.Assign | s.For | s.Next | s.If | s.Goto | s.Remark) for statement in body):
        return False
    results = {name for statement in body if isinstance(statement, s.Assign) for name in effects(statement).changes}
    if sum(isinstance(statement, s.Assign) for statement in body) > _MOST_ASSIGNMENTS:
        return False
    if not results:
        return not any(isinstance(statement, s.If) for statement in body)
    exits = {after for i in range(first, last + 1) for after in flow.successors[i] if not first <= after <= last}
    return len(exits) <= 1 and not any(liveness_of(code).is_live_before(i, name) for i in exits for name in results)
