"""Drop a RESTORE when READ has just arrived at that very DATA."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import BUILT_IN
from tigen.compiler.analysis.flow import StepFlow, flow_of, is_straight
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    flow, starts = flow_of(code), _first_items(code)
    edits: dict[int, list[Step]] = {}
    read: int | None = 0  # how many items lie before the next one to be read, if that is known
    i = 0
    while i < len(code.steps):
        statement = flow.statements[i]
        if code.steps[i].labels and not isinstance(statement, s.Data | s.Image):
            read = None
        if isinstance(statement, s.Restore) and statement.channel is None:
            wanted = starts[statement.target]
            if wanted == read:
                edits[i] = []
            read = wanted
        elif (count := _items_read(code, flow, i)) is None:
            read = None
        else:
            read = None if read is None else read + count
            i = flow.loops.get(i, i)
        i += 1
    return code.edited(edits)


def _first_items(code: Code) -> dict[s.Target | None, int]:
    starts: dict[s.Target | None, int] = {None: 0}
    count = 0
    for step in code.steps:
        if isinstance(step.statement, s.Data):
            starts.update(dict.fromkeys(step.labels, count))
            count += len(step.statement.items)
    return starts


def _items_read(code: Code, flow: StepFlow, i: int) -> int | None:
    """By the step, or by the whole loop that it opens. None if that depends on the run."""
    statement = flow.statements[i]
    if i in flow.loops and (trips := flow.trips(i)):
        body = range(i + 1, flow.loops[i])
        counts = [_items_read(code, flow, j) for j in body if is_straight(flow.statements[j])]
        steady = not any(code.steps[j].labels or flow.changes(i) & flow.changes(j) for j in body)
        if steady and len(counts) == len(body) and None not in counts and not code.steps[body.stop].labels:
            return len(trips) * sum(filter(None, counts))
    if isinstance(statement, s.Read):
        return len(statement.targets)
    calls_sub = isinstance(statement, s.Call) and statement.name not in BUILT_IN
    return 0 if is_straight(statement) and not (calls_sub or isinstance(statement, s.Restore)) else None
