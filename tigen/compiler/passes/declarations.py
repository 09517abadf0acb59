"""DATA first, where RESTORE finds it soonest, and the other declarations after it, out of the way of running code."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.compiler.analysis.flow import retargeted
from tigen.compiler.ir import DECLARATIONS, Code, Step

_SHARED_BY_SUBS = (s.Remark, s.Data, s.Image)
_OWN_LABEL = "~line "


def run(code: Code) -> Code:
    code = _with_own_labels(code)
    hoisted: dict[int, list[Step]] = {0: []}
    edits: dict[int, list[Step]] = {}
    scope = 0
    for i, step in enumerate(code.steps):
        if isinstance(step.statement, s.Sub):
            scope, hoisted[i] = i, []
        elif isinstance(step.statement, DECLARATIONS):
            hoisted[0 if isinstance(step.statement, _SHARED_BY_SUBS) else scope].append(step)
            edits[i] = []
    # The labels of RESTORE and USING travel with their lines. Those of jumps stay behind.
    staying = [step.labelled(*(label for label in step.labels if not _is_own(label))) for step in code.steps]
    edits |= {i: [code.steps[i], *_in_order(hoisted[i])] for i in hoisted if i}
    rest = code.with_steps(staying).edited(edits).steps
    return code.with_steps([*_in_order(hoisted[0]), *rest])


def _is_own(label: str) -> bool:
    return label.startswith(_OWN_LABEL)


def _in_order(steps: list[Step]) -> list[Step]:
    steps = sorted(steps, key=lambda step: DECLARATIONS.index(type(step.statement)))
    return [replace(step, labels=tuple(filter(_is_own, step.labels)), runs=1.0, section=None) for step in steps]


def _with_own_labels(code: Code) -> Code:
    """Each RESTORE now names the very DATA that it finds, and each USING its IMAGE, by a label that no jump has."""
    data: dict[str, s.Target] = {}
    images: dict[str, s.Target] = {}
    waiting: list[str] = []
    steps = []
    for i, step in enumerate(code.steps):
        own = f"{_OWN_LABEL}{i}"
        waiting += step.labels
        if isinstance(step.statement, s.Data):
            data |= dict.fromkeys(waiting, own)
            waiting = []
        elif isinstance(step.statement, s.Image):
            images |= dict.fromkeys(step.labels, own)
        steps.append(step.labelled(*step.labels, own) if isinstance(step.statement, s.Data | s.Image) else step)
    first = next((step.labels[-1] for step in steps if isinstance(step.statement, s.Data)), None)

    def change(statement: s.Statement) -> s.Statement:
        if isinstance(statement, s.Restore) and isinstance(statement.target, str):
            return replace(statement, target=None if data[statement.target] == first else data[statement.target])
        return retargeted(statement, images) if isinstance(statement, s.Print) else statement

    return code.with_steps(steps).rewritten(change)
