"""IF A THEN next ELSE far, for IF A=0 THEN far, where the search for the next line is quicker than the comparison."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import opposite
from tigen.compiler.analysis.expressions import ZERO
from tigen.compiler.analysis.flow import branch_targets, flow_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, branch


def run(code: Code) -> Code:
    flow, prices, labels = flow_of(code), Prices(code), code.new_labels()
    steps = list(code.steps)
    for i in range(len(steps) - 1):
        match steps[i].statement:
            case s.If(s.Binary("=", _, zero) as condition) as old if zero == ZERO and not steps[i].delay:
                tested, (then, otherwise) = opposite(code, condition), branch_targets(old)
            case _:
                continue
        if tested is None or (otherwise is None and code.dialect is Dialect.XB):  # packing does better there
            continue
        onward = otherwise or (steps[i + 1].labels or [next(labels)])[0]
        search = 0 if otherwise else (steps[i].runs - flow.taken(i)) * (len(steps) - i) * prices.rates.line_passed
        if prices.saving(steps[i], new := branch(tested, onward, then)) > search and prices.fits(new, old):
            steps[i] = steps[i].doing(new)
            if otherwise is None:
                steps[i + 1] = steps[i + 1].labelled(*steps[i + 1].labels or (onward,))
    return code if tuple(steps) == code.steps else code.with_steps(steps)
