"""In packed lines, THEN RETURN for THEN and the number of a line that only returns."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.flow import falls_through, reference_counts
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    returning = {label for step in code.steps if step.statement == s.Return() for label in step.labels}
    if code.dialect is not Dialect.XB or not returning:
        return code

    def direct(statement: s.Statement) -> s.Statement:
        if isinstance(statement, s.If):
            return replace(
                statement, then=tuple(map(direct, statement.then)), otherwise=tuple(map(direct, statement.otherwise))
            )
        return (
            s.Return(origin=statement.origin)
            if isinstance(statement, s.Goto) and statement.target in returning
            else statement
        )

    prices = Prices(code)
    steps: list[Step] = []
    for line in code.lines():
        *first, last = line
        new = [*first, last.doing(direct(last.statement))]
        steps += new if new[-1] != last and prices.line_fits([step.statement for step in new]) else line
    named = reference_counts(steps)
    unreached = {
        i
        for i, step in enumerate(steps[1:], 1)
        if step.statement == s.Return() and step.labels and named.keys().isdisjoint(step.labels)
        if not falls_through(steps[i - 1].statement)
    }
    return code.with_steps(step for i, step in enumerate(steps) if i not in unreached)
