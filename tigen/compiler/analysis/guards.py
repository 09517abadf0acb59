"""The comparisons that are known to hold at a step, because the only way to it passes an IF or an ASSERT."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.checker.jumps import targets_of
from tigen.checker.values import unbracketed
from tigen.compiler.analysis.effects import odd_zeros, opaque_names
from tigen.compiler.analysis.expressions import is_relation, is_volatile, names, negated
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.ir import Code

_STEPS_LOOKED_BACK = 8
_MIRRORED = str.maketrans("<>", "><")


def guards_at(code: Code, i: int) -> list[s.Binary]:
    """Each comes twice, as `a < b` and as `b > a`."""
    flow = flow_of(code)
    unsteady = opaque_names(code) | odd_zeros(code)
    found: list[s.Binary] = []
    for _ in range(_STEPS_LOOKED_BACK):
        if len(flow.predecessors[i]) != 1 or i in flow.callers or i in flow.entries:
            break
        (before,) = flow.predecessors[i]
        unsteady |= flow.changes(before)
        for test in map(unbracketed, _passed(flow.statements[before], code.steps[i].labels)):
            if is_relation(test) and not is_volatile(test) and unsteady.isdisjoint(names(test)):
                found += [test, s.Binary(test.operator.translate(_MIRRORED), test.right, test.left)]
        i = before
    return found


def _passed(statement: s.Statement, labels: tuple[str, ...]) -> list[s.Expression]:
    """What was true if `statement` led to the step with these labels, and had only one way to it."""
    match statement:
        case s.If(condition):
            return [condition if targets_of(statement)[0] in labels else negated(unbracketed(condition))]
        case s.OnJump(s.Unary("-", test), (_,), gosub=False):  # the two forms that an ASSERT takes
            return [test]
        case s.OnJump(s.Binary("*", left, right), (_,), gosub=False):
            return [left, right]
    return []
