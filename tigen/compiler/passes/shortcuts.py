"""Drop an IF whose outcome is known on each way to it, such as the test of a flag that has just been set.

Every way in then leads straight to where the IF would have sent it, and the flag is often left with no reader.
"""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.checker.jumps import falls_through, is_call
from tigen.compiler.analysis.effects import effects, with_values
from tigen.compiler.analysis.expressions import constant, is_literal, substituting
from tigen.compiler.analysis.facts import facts_of, stated_by
from tigen.compiler.analysis.flow import branch_targets, flow_of, retargeted
from tigen.compiler.ir import Code, Step
from tigen.compiler.passes.folding import folder


def run(code: Code) -> Code:
    if code.foreign:
        return code
    flow, labels, steps = flow_of(code), code.new_labels(), list(code.steps)
    edits: dict[int, list[Step]] = {}
    busy: set[int] = set()  # what touches an IF that has just gone waits for the next round
    for i, step in enumerate(code.steps[:-1]):
        if not isinstance(step.statement, s.If) or step.delay or not step.labels or i in flow.callers:
            continue
        outcomes = _outcomes(code, i)
        if not outcomes or not busy.isdisjoint([i, *outcomes]):
            continue
        busy.update([i, *outcomes, *flow.successors[i]])
        then, otherwise = branch_targets(step.statement)
        if otherwise is None:
            otherwise = next(labels)
            steps[i + 1] = steps[i + 1].labelled(*steps[i + 1].labels, otherwise)
        edits[i] = []
        for before, outcome in outcomes.items():
            target, source = then if outcome else otherwise, steps[before]
            steps[before] = source.doing(retargeted(source.statement, dict.fromkeys(step.labels, target)))
            if before == i - 1 and falls_through(source.statement):
                edits[i] = [replace(step.doing(s.Goto(target)), runs=min(step.runs, source.runs))]
    return code.with_steps(steps).edited(edits) if edits else code


def _outcomes(code: Code, i: int) -> dict[int, bool] | None:
    """Whether the IF at `i` is true after each step that leads to it, if that is known of them all."""
    flow, facts, test = flow_of(code), facts_of(code), code.steps[i].statement
    reads, found = effects(test).reads, {}
    if len(reads) != 1 or i in flow.entries:
        return None
    (name,) = reads
    for before in flow.predecessors[i]:
        statement = flow.statements[before]
        if is_call(statement) or not isinstance(statement, s.Assign | s.If | s.Goto | s.Next):
            return None
        known = stated_by(statement) if name in flow.changes(before) else facts.usable(before, name)
        values = {each: value for each, value in known if each == name and is_literal(value)}
        decided = folder(code)(with_values(test, substituting(values))) if values else None
        if not isinstance(decided, s.If) or (outcome := constant(decided.condition)) is None:
            return None
        found[before] = bool(outcome)
    return found
