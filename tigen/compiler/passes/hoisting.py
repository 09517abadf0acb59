"""Work out before a FOR loop what would come out the same on every turn of it."""

from __future__ import annotations

from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import expressions, new_names, opaque_names, with_values
from tigen.compiler.analysis.expressions import is_literal, is_volatile, names, replacing
from tigen.compiler.analysis.flow import flow_of, is_straight
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    flow, prices, fresh = flow_of(code), Prices(code), new_names(code)
    steps = list(code.steps)
    before: dict[int, list[Step]] = {}
    for start, end in sorted(flow.loops.items()):  # outer loops first
        if any(step.delay for step in steps[start:end]) or flow.is_entered_aside(start, end):
            continue
        body = range(start + 1, end)
        for value in _invariants(code, start):
            variable = s.Name(next(fresh))
            setting = replace(steps[start].doing(s.Assign((variable,), value)), labels=())
            if not any(value in expressions(steps[i].statement) for i in body):
                continue  # it went with a larger one
            new = {i: with_values(steps[i].statement, replacing(value, variable)) for i in body}
            gain = fsum(prices.saving(steps[i], new[i]) for i in body if new[i] is not steps[i].statement)
            if gain > prices.total([setting]) + prices.variable / 2:  # it may well share a variable with another
                before.setdefault(start, []).append(setting)
                for i in body:
                    steps[i] = steps[i].doing(new[i])
    if not before:
        return code
    return code.with_steps(steps).edited({i: [*settings, steps[i].labelled()] for i, settings in before.items()})


def _invariants(code: Code, start: int) -> list[s.Expression]:
    """What the loop computes from things that it does not change, larger expressions before their parts."""
    flow = flow_of(code)
    end = flow.loops[start]
    changing = opaque_names(code).union(*(flow.changes(i) for i in range(start, end + 1)))
    certain = bool(flow.trips(start)) and not code.foreign  # the first turn would evaluate it anyway
    found: dict[s.Expression, None] = {}
    for statement in flow.statements[start + 1 : end]:
        for node in expressions(statement):
            if (
                isinstance(node, s.Binary | s.Function | s.Element | s.Unary)
                and changing.isdisjoint(names(node))
                and not (is_literal(node) or s.is_string(node) or is_volatile(node))
                and (certain or ranges_of(code).is_harmless(node))
            ):
                found[node] = None
        certain = certain and is_straight(statement)
    return list(found)
