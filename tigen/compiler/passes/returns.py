"""A branch to a RETURN can use any: its own in Extended BASIC, and in TI BASIC the last, which is found soonest."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import falls_through, is_jump
from tigen.compiler.analysis.flow import reference_counts, retargeted
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    returns = [i for i, step in enumerate(code.steps[: code.main_length()]) if step.statement == s.Return()]
    labels = {label for i in returns for label in code.steps[i].labels}
    if not labels:
        return code
    steps = _returning(code, labels) if code.dialect is Dialect.XB else _to_the_last(code, labels, returns[-1])
    named = reference_counts(steps)
    unreached = {
        i
        for i in returns
        if i and named.keys().isdisjoint(steps[i].labels) and not falls_through(steps[i - 1].statement)
    }
    return code.with_steps(step for i, step in enumerate(steps) if i not in unreached)


def _to_the_last(code: Code, labels: set[str], last: int) -> list[Step]:
    own = (code.steps[last].labels or [next(code.new_labels())])[0]
    new = dict.fromkeys(labels, own)
    steps = [step.doing(retargeted(step.statement, new)) if is_jump(step.statement) else step for step in code.steps]
    steps[last] = steps[last].labelled(*steps[last].labels or (own,))
    return steps


def _returning(code: Code, labels: set[str]) -> list[Step]:
    def direct(statement: s.Statement) -> s.Statement:
        if isinstance(statement, s.If):
            then, otherwise = (tuple(map(direct, part)) for part in (statement.then, statement.otherwise))
            return replace(statement, then=then, otherwise=otherwise)
        jumps_to_return = isinstance(statement, s.Goto) and statement.target in labels
        return s.Return(origin=statement.origin) if jumps_to_return else statement

    prices = Prices(code)
    steps: list[Step] = []
    for line in code.lines():
        *first, last = line
        new = [*first, last.doing(direct(last.statement))]
        steps += new if new[-1] != last and prices.line_fits([step.statement for step in new]) else line
    return steps
