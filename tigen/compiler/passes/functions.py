"""Write out calls of DEFs, each of which costs as much as a dozen assignments."""

from __future__ import annotations

from collections import Counter
from math import fsum

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import effects, with_values
from tigen.compiler.analysis.expressions import is_literal, is_volatile, names, substituting
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import DECLARATIONS, Code
from tigen.compiler.passes.folding import folder

_MOST_PARTS = 200


def run(code: Code) -> Code:
    prices, fold = Prices(code), folder(code)
    mentions = Counter(name for step in code.steps for name in effects(step.statement).mentions)
    expander = _Expander(code)
    edits = {}
    for i, step in enumerate(code.steps):
        old = step.statement
        if isinstance(old, s.Sub):
            expander.functions.clear()
        elif isinstance(old, s.Def) and old.name not in effects(old).mentions:
            expander.functions[old.name] = old
        elif not (step.delay or isinstance(old, DECLARATIONS)) and expander.functions.keys() & effects(old).reads:
            expander.expanded.clear()
            new = fold(with_values(old, expander.expand))
            spared = fsum(_price_of_call(prices, used, step.runs, mentions[used.name]) for used in expander.expanded)
            if expander.expanded and prices.fits(new, old) and prices.saving(step, new) + spared > 0:
                edits[i] = [step.doing(new)]
    return code.edited(edits)


def _price_of_call(prices: Prices, function: s.Def, runs: float, calls: int) -> float:
    """Running the body, and a share of keeping the DEF."""
    each = prices.pricer.expression(function.body) + prices.rates.def_call + prices.rates.def_argument
    return runs * each + (prices.of(function, 1) + prices.variable) / calls


class _Expander:
    def __init__(self, code: Code) -> None:
        self._code = code
        self.functions: dict[str, s.Def] = {}
        self.expanded: list[s.Def] = []

    def expand(self, node: s.Expression) -> s.Expression:
        node = s.with_children(node, self.expand)
        function = self.functions.get(node.name) if isinstance(node, s.Name | s.Element) else None
        if function is None or len(self.expanded) > _MOST_PARTS or s.is_string(function.body) != s.is_string(node):
            return node
        arguments = node.subscripts if isinstance(node, s.Element) else ()
        if function.parameter is None:
            body = None if arguments else function.body
        else:
            body = self._applied(function.body, function.parameter, arguments[0]) if len(arguments) == 1 else None
        if body is None or len(s.walk(body)) > _MOST_PARTS:
            return node
        self.expanded.append(function)
        return self.expand(body)  # only now, since the functions that it calls do not see the parameter

    def _applied(self, body: s.Expression, parameter: str, argument: s.Expression) -> s.Expression | None:
        if s.is_string(argument) != parameter.endswith("$") or self._calls(argument):
            return None
        if not (is_literal(argument) or isinstance(argument, s.Name)):
            uses = names(body).count(parameter)
            if is_volatile(argument) and (uses != 1 or is_volatile(body) or self._calls(body)):
                return None
            if uses != 1 and self._may_warn(argument, uses):
                return None
        return substituting({parameter: argument})(body)

    def _calls(self, node: s.Expression) -> bool:
        return not self.functions.keys().isdisjoint(names(node))

    def _may_warn(self, argument: s.Expression, uses: int) -> bool:
        """Whether it would show if the argument were evaluated so many times instead of once."""
        ranges = ranges_of(self._code)
        return not (ranges.never_warns(argument) if uses else ranges.is_expendable(argument))
