"""Look up a slow function of one small whole number in an array that is filled at the start.

The number is a variable, or an INT such as a die's. The console rounds a subscript itself, so `INT(RND*6)+1` becomes
`T(RND*6-.5)`, which in TI BASIC takes half the time.
"""

from __future__ import annotations

from collections import defaultdict
from math import fsum
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import expressions, new_names, with_values
from tigen.compiler.analysis.expressions import ZERO, is_volatile, literal, names, replacing
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import DECLARATIONS, Code, Step

_MOST_ENTRIES = 128
_FEWEST_RUNS = 8
_ENTRY_BYTES = 8
_ARGUMENT = s.Name("")


class _Use(NamedTuple):
    step: int
    whole: s.Expression
    argument: s.Expression

    def subscript(self) -> s.Expression:
        if isinstance(self.argument, s.Function):
            return s.Binary("-", self.argument.arguments[0], s.Number(".5"))
        return self.argument


def run(code: Code) -> Code:
    if any(isinstance(step.statement, s.OptionBase) and step.statement.base != ZERO for step in code.steps):
        return code
    prices, fresh = Prices(code), new_names(code)
    steps, counter = list(code.steps), s.Name(next(fresh))
    declarations: list[Step] = []
    filling: list[Step] = []
    for function, uses in _slow_functions(code).items():
        table, last = next(fresh), max(int(ranges_of(code).of(use.argument).high) for use in uses)
        new = {use.step: steps[use.step].statement for use in uses}
        for use in uses:
            new[use.step] = with_values(new[use.step], replacing(use.whole, s.Element(table, (use.subscript(),))))
        entry = s.Assign((s.Element(table, (counter,)),), replacing(_ARGUMENT, counter)(function))
        once, each = (Step(steps[uses[0].step].statement, runs=runs) for runs in (1, last + 1))
        dim = once.doing(s.Dim((s.Element(table, (literal(last),)),)))
        loop = [once.doing(s.For(counter, ZERO, literal(last))), each.doing(entry), each.doing(s.Next(counter))]
        entries = (last + 1) * (_ENTRY_BYTES * prices.byte + prices.rates.scan_number_element)
        saved = fsum(prices.saving(steps[i], new[i]) for i in new)
        gain = saved - prices.total([dim, *loop]) - prices.variable - entries
        if gain > 0 and all(map(prices.fits, (entry, *new.values()))):
            declarations.append(dim)
            filling += loop
            for i in new:
                steps[i] = steps[i].doing(new[i])
    first = code.first_action()
    return code.with_steps([*steps[:first], *declarations, *filling, *steps[first:]]) if filling else code


def _slow_functions(code: Code) -> dict[s.Expression, list[_Use]]:
    """Each such function, larger ones first, with its uses."""
    found: dict[s.Expression, list[_Use]] = defaultdict(list)
    for i, step in enumerate(code.steps[: code.main_length()]):
        if step.delay or step.runs < _FEWEST_RUNS or isinstance(step.statement, DECLARATIONS):
            continue
        for node in expressions(step.statement):
            if (
                isinstance(node, s.Binary | s.Function)
                and not s.is_string(node)
                and (argument := _argument(code, node))
            ):
                found[replacing(argument, _ARGUMENT)(node)].append(_Use(i, node, argument))
    return found


def _argument(code: Code, node: s.Expression) -> s.Expression | None:
    """The one small whole number that `node` depends on, if it is right for every value that this can have."""
    ranges, inside = ranges_of(code), s.walk(node)
    candidates: list[s.Expression] = [s.Name(name) for name in names(node)[:1]]
    candidates += [
        part for part in inside if isinstance(part, s.Function) and part.name == "INT" and inside.count(part) == 1
    ]
    for argument in candidates:
        values, function = ranges.of(argument), replacing(argument, _ARGUMENT)(node)
        alone = set(names(function)) == {_ARGUMENT.name} and not is_volatile(function)
        if alone and values.whole and values.within(0, _MOST_ENTRIES) and values.low == 0 and ranges.is_harmless(node):
            return argument
    return None
