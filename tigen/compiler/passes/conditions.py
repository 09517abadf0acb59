"""Split a product or sum of relations into a chain of IFs, which stops at the first that decides."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import opposite
from tigen.compiler.analysis.expressions import is_relation
from tigen.compiler.analysis.flow import branch_targets
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.folding import folder


def run(code: Code) -> Code:
    prices, fold, labels = Prices(code), folder(code), code.new_labels()
    steps = list(code.steps)
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps[:-1]):
        test = step.statement
        if step.delay or not (isinstance(test, s.If) and isinstance(test.condition, s.Binary)):
            continue
        symbol, first, second = test.condition.operator, test.condition.left, test.condition.right
        both = symbol in ("*", "AND") and _is_truth(first, symbol) and _is_truth(second, symbol)
        either = symbol in ("+", "OR") and _is_truth(first, symbol) and _is_truth(second, symbol)
        failure = opposite(code, first)
        if not (both or either) or failure is None or not ranges_of(code).is_expendable(second):
            continue
        then, otherwise = branch_targets(test)
        onward = otherwise or next(labels)
        early = step.doing(fold(branch(failure, onward) if both else branch(first, then)))
        late = replace(step.doing(fold(replace(test, condition=second))), labels=(), runs=step.runs / 2)
        if prices.total([early, late]) + both * late.runs * prices.jump < prices.total([step]):
            edits[i] = [early, late]
            if both and otherwise is None:
                steps[i + 1] = steps[i + 1].labelled(*steps[i + 1].labels, onward)
    return code.with_steps(steps).edited(edits) if edits else code


def _is_truth(node: s.Expression, symbol: str) -> bool:
    """A relation, or more of them joined in the same way."""
    if isinstance(node, s.Binary) and (node.operator == symbol or {node.operator, symbol} == {"AND", "OR"}):
        return _is_truth(node.left, symbol) and _is_truth(node.right, symbol)
    return is_relation(node)
