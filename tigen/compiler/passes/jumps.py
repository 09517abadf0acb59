"""Thread jumps, decide constant branches, and invert a branch round a jump."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.checker.jumps import is_call, is_jump, targets_of
from tigen.compiler.analysis.effects import opposite
from tigen.compiler.analysis.expressions import constant
from tigen.compiler.analysis.flow import branch_targets, flow_of, retargeted
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.dead_code import with_tidy_labels
from tigen.machine import numbers


def run(code: Code) -> Code:
    while edits := _edits(code := with_tidy_labels(_threaded(code))):
        code = code.edited(edits)
    return code


def _edits(code: Code) -> dict[int, list[Step]]:
    """From the last step to the first, so that a row of jumps which only lead to each other goes in one sweep."""
    prices = Prices(code)
    edits: dict[int, list[Step]] = {}
    next_labels: set[str] = set()  # those that the following step will have
    for i, step in reversed(list(enumerate(code.steps))):
        following = code.steps[i + 1] if i + 1 < len(code.steps) and i + 1 not in edits else None
        match step.statement, following:
            case s.If(test, (s.Goto(str(then)),), ()), Step(s.Goto(str(other)), labels=()) if prices.fits(
                both := branch(test, then, other)
            ):
                edits[i], edits[i + 1] = [step.doing(both)], []
            case old, _ if targets_of(old) and (new := _simpler(code, old, next_labels)) is not old:
                edits[i] = [] if new is None else [step.doing(new)]
        if edits.get(i) != []:
            next_labels.clear()
        next_labels.update(step.labels)
    return edits


def _threaded(code: Code) -> Code:
    """The code with no jump to a GOTO."""
    onward = {
        label: step.statement.target
        for step in code.steps
        if isinstance(step.statement, s.Goto)
        for label in step.labels
    }
    final: dict[str, s.Target] = {}
    for label, target in onward.items():
        seen = {label}
        while target in onward and target not in seen:
            seen.add(str(target))
            target = onward[str(target)]
        if target not in seen:  # else it is an endless loop
            final[label] = target
    if not final:
        return code
    return code.rewritten(lambda old: retargeted(old, final) if is_jump(old) or is_call(old) else old)


def _simpler(code: Code, statement: s.Statement, next_labels: set[str]) -> s.Statement | None:
    """What does the same as a statement that names a line: itself, something simpler, or None for nothing."""
    flow = flow_of(code)
    match statement:
        case s.Goto(target) if target in next_labels:
            return None
        case s.Goto(target) if target in flow.index:
            there = flow.statements[flow.index[target]]
            if there in (s.Return(), s.Simple("END"), s.Simple("STOP"), s.Simple("SUBEXIT")):
                return there
        case s.Gosub(target) if target in flow.index and flow.statements[flow.index[target]] == s.Return():
            return None
        case s.OnJump(selector, targets, gosub) if (value := constant(selector)) is not None:
            choice = numbers.nearest(value)
            if 1 <= choice <= len(targets):
                return s.Gosub(targets[choice - 1]) if gosub else s.Goto(targets[choice - 1])
        case s.If():
            return _simpler_branch(code, statement, next_labels)
    return statement


def _simpler_branch(code: Code, statement: s.If, next_labels: set[str]) -> s.Statement | None:
    condition, (then, otherwise) = statement.condition, branch_targets(statement)
    if (value := constant(condition)) is not None:
        target = then if value else otherwise
        return None if target is None else s.Goto(target)
    if otherwise in next_labels:
        return branch(condition, then)
    if (then == otherwise or (otherwise is None and then in next_labels)) and ranges_of(code).is_expendable(condition):
        return s.Goto(then)
    if otherwise is not None and then in next_labels and (inverted := opposite(code, condition)) is not None:
        shorter = branch(inverted, otherwise)
        return shorter if Prices(code).fits(shorter, statement) else statement
    return statement
