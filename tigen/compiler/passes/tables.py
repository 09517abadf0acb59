"""Look up a slow function of one small whole number in an array that is filled at the start."""

from __future__ import annotations

from collections import defaultdict
from math import fsum

from tigen.basic import syntax as s
from tigen.checker.values import is_string
from tigen.compiler.analysis.effects import expressions, new_names, with_values
from tigen.compiler.analysis.expressions import ZERO, is_volatile, literal, names, parts, substituting
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import DECLARATIONS, Code, Step
from tigen.compiler.passes.hoisting import replacing

_MOST_ENTRIES = 128
_ENTRY_BYTES = 8
_ARGUMENT = s.Name("_")


def run(code: Code) -> Code:
    if any(isinstance(step.statement, s.OptionBase) and step.statement.base != ZERO for step in code.steps):
        return code
    prices, fresh = Prices(code), new_names(code)
    steps, counter = list(code.steps), s.Name(next(fresh))
    declarations: list[Step] = []
    filling: list[Step] = []
    for shape, uses in _slow_functions(code).items():
        table, last = next(fresh), max(int(ranges_of(code).of(variable).high) for _, variable in uses)
        new = {i: steps[i].statement for i, _ in uses}
        for i, variable in uses:
            new[i] = with_values(
                new[i], replacing(substituting({_ARGUMENT.name: variable})(shape), s.Element(table, (variable,)))
            )
        user = steps[uses[0][0]]
        entry = s.Assign((s.Element(table, (counter,)),), substituting({_ARGUMENT.name: counter})(shape))
        statements = (
            s.Dim((s.Element(table, (literal(last),)),)),
            s.For(counter, ZERO, literal(last)),
            entry,
            s.Next(counter),
        )
        added = [
            Step(user.doing(statement).statement, runs=runs)
            for statement, runs in zip(statements, (1, 1, last + 1, last + 1), strict=True)
        ]
        cost = (
            prices.total(added)
            + prices.variable
            + (last + 1) * (_ENTRY_BYTES * prices.byte + prices.rates.scan_number_element)
        )
        if fsum(prices.saving(steps[i], new[i]) for i in new) > cost and prices.fits(entry):
            declarations += added[:1]
            filling += added[1:]
            for i in new:
                steps[i] = steps[i].doing(new[i])
    first = code.first_action()
    return code.with_steps([*steps[:first], *declarations, *filling, *steps[first:]]) if filling else code


def _slow_functions(code: Code) -> dict[s.Expression, list[tuple[int, s.Name]]]:
    """Each such function, larger ones first, with the steps that use it and the variable that they give it."""
    ranges = ranges_of(code)
    found: dict[s.Expression, list[tuple[int, s.Name]]] = defaultdict(list)
    for i, step in enumerate(code.steps[: code.main_length()]):
        if step.delay or step.runs < 8 or isinstance(step.statement, DECLARATIONS):
            continue
        for node in expressions(step.statement):
            if not isinstance(node, s.Binary | s.Function) or len(set(names(node))) != 1:
                continue
            variable = s.Name(names(node)[0])
            values = ranges.of(variable)
            plain = not (
                is_string(node) or is_volatile(node) or any(isinstance(part, s.Element) for part in parts(node))
            )
            if plain and values.whole and values.within(0, _MOST_ENTRIES) and ranges.is_harmless(node):
                found[substituting({variable.name: _ARGUMENT})(node)].append((i, variable))
    return found
