"""Turn an array whose subscripts are all constants into simple variables, which are found sooner."""

from __future__ import annotations

from collections import defaultdict
from math import fsum

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import effects, expressions, new_names, opaque_names
from tigen.compiler.analysis.expressions import constant
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code

_ELEMENT_BYTES = 8


def run(code: Code) -> Code:
    if code.main_length() < len(code.steps):  # a SUB's arrays are its own, whatever their names
        return code
    uses: dict[str, list[tuple[s.Element, float]]] = defaultdict(list)
    refused = set(opaque_names(code))
    for step in code.steps:
        if effects(step.statement).arrays - refused and not isinstance(step.statement, s.Dim):
            for node in expressions(step.statement):
                if isinstance(node, s.Element) and all(isinstance(constant(n), int) for n in node.subscripts):
                    uses[node.name].append((node, step.runs))
                elif isinstance(node, s.Element | s.WholeArray):
                    refused.add(node.name)
    fresh = new_names(code)
    variables: dict[tuple[object, ...], s.Name] = {}
    for name, found in uses.items():
        if name not in refused and _pays(code, found) and all(ranges_of(code).is_in_bounds(node) for node, _ in found):
            for place in dict.fromkeys(_place(node) for node, _ in found):
                variables[place] = s.Name(next(fresh) + "$" * name.endswith("$"))
    arrays = {place[0] for place in variables}

    def change(statement: s.Statement) -> s.Statement:
        if isinstance(statement, s.Dim) or arrays.isdisjoint(effects(statement).arrays):
            return statement  # the DIM is now dead code
        return s.rewrite(
            statement, lambda node: variables.get(_place(node), node) if isinstance(node, s.Element) else node
        )

    return code.rewritten(change) if variables else code


def _place(element: s.Element) -> tuple[object, ...]:
    return element.name, *map(constant, element.subscripts)


def _pays(code: Code, uses: list[tuple[s.Element, float]]) -> bool:
    prices = Prices(code)
    gains = [prices.of(s.Read((node,)), runs) - prices.of(s.Read((s.Name(node.name),)), runs) for node, runs in uses]
    more = len({_place(node) for node, _ in uses}) - 1
    # Every further name lengthens the search for about a quarter of the others.
    searches = fsum(step.runs * len(effects(step.statement).mentions) for step in code.steps) / 4
    return fsum(gains) > more * (prices.variable - _ELEMENT_BYTES * prices.byte + searches * prices.rates.symbol_passed)
