"""Write out short loops. In TI BASIC entering a FOR costs as much as seven turns of it."""

from __future__ import annotations

from math import fsum

from tigen.basic import syntax as s
from tigen.checker.jumps import is_jump
from tigen.compiler.analysis.effects import effects, with_values
from tigen.compiler.analysis.expressions import constant, literal, substituting
from tigen.compiler.analysis.flow import copied, flow_of
from tigen.compiler.analysis.liveness import liveness_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step
from tigen.compiler.passes.folding import folder

_MOST_TRIPS = 16
_MOST_STEPS = 64


def run(code: Code) -> Code:
    """Each copy starts by setting the variable. Other passes then put in the constant and drop the assignment."""
    flow, new_label = flow_of(code), code.new_labels().__next__
    edits: dict[int, list[Step]] = {}
    for start, end in flow.loops.items():  # inner loops come first
        values = flow.trips(start)
        if values is None or any(i in edits for i in range(start, end)) or not _pays(code, start, values):
            continue
        head = code.steps[start]
        assert isinstance(head.statement, s.For)
        variable = head.statement.variable
        steps = [head.doing(s.Assign((variable,), literal(values.start)))]
        for value in values:
            advance = code.steps[end].doing(s.Assign((variable,), literal(value + values.step)))
            steps += copied([*code.steps[start + 1 : end], advance], new_label, 1 / len(values))
        edits |= {i: [] for i in range(start, end + 1)} | {start: steps}
    return code.edited(edits)


def _pays(code: Code, start: int, values: range) -> bool:
    flow = flow_of(code)
    head, end = code.steps[start], flow.loops[start]
    body = code.steps[start + 1 : end]
    assert isinstance(head.statement, s.For)
    name = head.statement.variable.name
    if len(values) > _MOST_TRIPS or len(values) * len(body) > _MOST_STEPS or flow.is_entered_aside(start, end):
        return False
    if any(step.delay for step in (head, *body)) or any(name in flow.changes(i) for i in range(start + 1, end)):
        return False
    prices, fold = Prices(code), folder(code)
    looping = prices.of(head.statement, head.runs) + prices.of(flow.statements[end], code.steps[end].runs)
    if (len(values) / 2 - 1) * sum(prices.size(step.statement) for step in body) * prices.byte > 2 * looping:
        return False  # not even if constants halved each copy
    spent = []
    for value in values:
        for step in body:
            new = step.statement
            if name in effects(new).reads:
                new = fold(with_values(new, substituting({name: literal(value)})))
            if isinstance(new, s.If) and constant(new.condition) is not None:
                continue
            if is_jump(new) and not isinstance(new, s.Goto) and len(values) > 1 and not code.foreign:
                return False  # a copy of a branch might go only one way, and then no test could cover the other
            spent.append(prices.of(new, step.runs / len(values)))
    setting = prices.of(s.Assign((head.statement.variable,), literal(values.stop)), head.runs)
    if any(i in flow.calls or isinstance(flow.statements[i], s.Accept) for i in range(start, end)):
        spent.append(setting * len(values))
    if any(liveness_of(code).is_live_before(i, name) for i in flow.successors[end] if i > end):
        spent.append(setting)
    return fsum(spent) < prices.total(code.steps[start : end + 1])
