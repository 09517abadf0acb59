"""Drop what can never run, declarations that nothing uses, spare labels, and other people's remarks."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import effects
from tigen.compiler.analysis.flow import flow_of, reference_counts, retargeted
from tigen.compiler.ir import DECLARATIONS, Code, Step


def run(code: Code) -> Code:
    flow = flow_of(code)
    kept = set(flow.reachable)
    for start, end in flow.loops.items():  # the pre-scan wants both or neither
        if start in kept or end in kept:
            kept |= {start, end}
    actions = [flow.statements[i] for i in kept if not isinstance(flow.statements[i], DECLARATIONS)]
    used = _used_names(code, actions)
    reads_data = any(isinstance(action, s.Read | s.Restore) for action in actions)
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps):
        match step.statement:
            case s.Dim(arrays) as dim:
                wanted = tuple(array for array in arrays if array.name in used)
                if wanted != arrays:
                    edits[i] = [step.doing(replace(dim, variables=wanted))] if wanted else []
                continue
            case s.Def(name):
                needed = name in used
            case s.Data():
                needed = reads_data
            case s.Remark():
                needed = not code.foreign
            case statement:
                needed = i in kept or isinstance(statement, DECLARATIONS) or statement == s.Simple("SUBEND")
        if not needed:
            edits[i] = []
    if edits:
        named = reference_counts(step for i, step in enumerate(code.steps) if i not in edits)
        steps = (
            step.labelled(*filter(named.__contains__, step.labels)) if step.labels else step for step in code.steps
        )
        code = code.with_steps(steps).edited({i: [step.labelled() for step in new] for i, new in edits.items()})
    return with_tidy_labels(code)


def _used_names(code: Code, actions: list[s.Statement]) -> set[str]:
    used = {name for action in actions for name in effects(action).mentions}
    for step in reversed(code.steps):  # a DEF can use only those before it
        if isinstance(step.statement, s.Def) and step.statement.name in used:
            used.update(effects(step.statement).mentions)
    return used


def with_tidy_labels(code: Code) -> Code:
    """The code with one label on each step that is named anywhere, and none on the others."""
    named = reference_counts(code.steps)
    same: dict[str, s.Target] = {}
    steps = list(code.steps)
    for i, step in enumerate(steps):
        if len(step.labels) > 1 or (step.labels and step.labels[0] not in named):
            labels = [label for label in step.labels if label in named]
            same.update((label, labels[0]) for label in labels[1:])
            steps[i] = step.labelled(*labels[:1])
    if all(new is old for new, old in zip(steps, code.steps, strict=True)):
        return code
    return code.with_steps(steps).rewritten(lambda statement: retargeted(statement, same))
