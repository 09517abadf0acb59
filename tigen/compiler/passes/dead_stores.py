"""Drop assignments whose value nothing reads."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import effects, opaque_names
from tigen.compiler.analysis.liveness import liveness_of
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    liveness, ranges = liveness_of(code), ranges_of(code)
    useful = {name for step in code.steps for name in _read_for_others(step)}
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps):
        old = step.statement
        if step.delay or not isinstance(old, s.Assign):
            continue
        needed = tuple(
            target
            for target in old.targets
            if (target.name in useful and liveness.is_live_after(i, target.name) and target != old.value)
            or target.name in opaque_names(code)
            or not ranges.is_expendable(target)
        )
        if not needed and ranges.is_expendable(old.value):
            edits[i] = []
        elif needed and needed != old.targets:
            edits[i] = [step.doing(replace(old, targets=needed))]
    return code.edited(edits)


def _read_for_others(step: Step) -> frozenset[str]:
    """A count that only its own `N=N+1` reads is of no use."""
    inside = effects(step.statement)
    feeds_itself = isinstance(step.statement, s.Assign) and len(inside.mentions) == 2 and not step.delay
    return inside.reads - inside.sets if feeds_itself else inside.reads
