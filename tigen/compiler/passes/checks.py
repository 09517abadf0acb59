"""Make each ASSERT call the last RETURN of the listing, which the console finds much sooner than the next line.

An ASSERT is `ON condition GOTO` the next step, and the earlier passes know it in that form. This one runs before
lines are moved about, so that an ASSERT does not count as a jump, and again afterwards.
"""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.ir import Code
from tigen.compiler.passes.dead_code import with_tidy_labels


def run(code: Code) -> Code:
    if code.foreign:
        return code
    flow, steps = flow_of(code), list(code.steps)
    returns = [i for i in range(code.main_length()) if flow.statements[i] == s.Return() and flow.innermost[i] is None]
    if not returns:
        return code
    last, label, changed = returns[-1], next(code.new_labels()), False
    steps[last] = steps[last].labelled(*steps[last].labels, label)
    for i in range(last):
        match flow.statements[i]:
            case s.OnJump(selector, (str(target),), gosub):
                there = flow.index[target]
                if there in returns[:-1] if gosub else there == i + 1:
                    steps[i], changed = steps[i].doing(s.OnJump(selector, (label,), gosub=True)), True
    return with_tidy_labels(code.with_steps(steps)) if changed else code
