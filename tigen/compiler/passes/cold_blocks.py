"""Move a block that is nearly always jumped over out of the way, so that the usual case needs no jump at all."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import falls_through
from tigen.compiler.analysis.effects import opposite
from tigen.compiler.analysis.flow import branch_targets, flow_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.folding import folder

PACKED_STEPS = 3
"""In Extended BASIC a block this short will follow THEN, and needs no jump as it is."""


def run(code: Code) -> Code:
    flow, prices, labels, end = flow_of(code), Prices(code), code.new_labels(), code.main_length()
    kept: list[Step] = []
    moved: list[Step] = []
    i = 0
    while i < end:
        step = code.steps[i]
        block = _skipped(code, i)
        inverted = opposite(code, step.statement.condition) if block and isinstance(step.statement, s.If) else None
        if inverted is not None:
            label, last = next(labels), code.steps[block[-1]]
            test = step.doing(folder(code)(branch(inverted, label)))
            back = [last.doing(s.Goto(code.steps[block.stop].labels[0])).labelled()] * falls_through(last.statement)
            entered = step.runs - flow.taken(i)
            spared = (flow.taken(i) - entered * 3) * prices.jump + len(block) * step.runs * prices.rates.line_passed
            if spared + prices.saving(step, test.statement) > prices.total(back) and prices.fits(test.statement):
                first = code.steps[block[0]]
                moved += [first.labelled(*first.labels, label), *code.steps[block.start + 1 : block.stop], *back]
                kept.append(test)
                i = block.stop
                continue
        kept.append(step)
        i += 1
    return code.with_steps([*kept, *moved, *code.steps[end:]]) if moved else code


def _skipped(code: Code, i: int) -> range:
    """The steps that the IF at `i` jumps over, if they can be moved."""
    flow, step = flow_of(code), code.steps[i]
    if step.delay or not isinstance(step.statement, s.If) or step.statement.otherwise:
        return range(0)
    block = range(i + 1, flow.index[branch_targets(step.statement)[0]])
    if not block or flow.innermost[i] != flow.innermost[block.stop]:
        return range(0)
    return range(0) if code.dialect is Dialect.XB and len(block) <= PACKED_STEPS else block
