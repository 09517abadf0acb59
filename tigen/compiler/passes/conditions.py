"""Split a product or sum of relations into a chain of IFs, which stops at the first that decides."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import odd_zeros
from tigen.compiler.analysis.expressions import ZERO, is_relation, names, negated
from tigen.compiler.analysis.flow import branch_targets
from tigen.compiler.analysis.prices import LINE_BYTES, Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.folding import folder

_JOINS = {"*": "AND", "AND": "AND", "+": "OR", "OR": "OR"}


def run(code: Code) -> Code:
    prices, fold, labels = Prices(code), folder(code), code.new_labels()
    lines = 2 * LINE_BYTES * prices.byte if code.dialect is Dialect.XB else 0  # a chain seldom packs as well
    steps = list(code.steps)
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps[:-1]):
        if step.delay or not isinstance(step.statement, s.If):
            continue
        condition, (then, otherwise) = step.statement.condition, branch_targets(step.statement)
        onward = otherwise or next(labels)
        true, false = then, onward
        if isinstance(condition, s.Binary) and condition.operator == "=" and condition.right == ZERO:
            condition, true, false = condition.left, onward, then
        if not (
            isinstance(condition, s.Binary)
            and condition.operator in _JOINS
            and _is_truth(condition, condition.operator)
        ):
            continue
        first, second = condition.left, condition.right
        decides, decided = (negated(first), false) if _JOINS[condition.operator] == "AND" else (first, true)
        last = second if true == then else negated(second)
        early = step.doing(fold(branch(decides, decided)))
        late = replace(step.doing(fold(branch(last, then, otherwise))), labels=(), runs=step.runs / 2)
        cheaper = prices.total([early, late]) + (decided != then) * late.runs * prices.jump + lines < prices.total(
            [step]
        )
        if cheaper and ranges_of(code).is_expendable(second) and odd_zeros(code).isdisjoint(names(condition)):
            edits[i] = [early, late]
            if otherwise is None:
                steps[i + 1] = steps[i + 1].labelled(*steps[i + 1].labels, onward)
    return run(code.with_steps(steps).edited(edits)) if edits else code


def _is_truth(node: s.Expression, symbol: str) -> bool:
    """A relation, or more of them joined in the same way."""
    if isinstance(node, s.Binary) and (node.operator == symbol or {node.operator, symbol} == {"AND", "OR"}):
        return _is_truth(node.left, symbol) and _is_truth(node.right, symbol)
    return is_relation(node)
