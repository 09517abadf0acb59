"""TI BASIC only: start with an empty DATA if there is none. Its pre-scan looks for one in each line until it has it."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step

_EMPTY = s.Data((s.DataItem(""),))


def run(code: Code) -> Code:
    if any(isinstance(step.statement, s.Data | s.Read | s.Restore) for step in code.steps):
        return code
    prices = Prices(code)
    if len(code.steps) * prices.rates.scan_data_search <= 2 * prices.of(_EMPTY, 1):  # too close to grow for
        return code
    return code.with_steps([Step(code.steps[0].statement).doing(_EMPTY), *code.steps])
