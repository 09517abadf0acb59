"""Split a product or sum of relations into a chain of IFs, which stops at the first that decides."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import effects, odd_zeros
from tigen.compiler.analysis.expressions import ZERO, is_relation, negated
from tigen.compiler.analysis.flow import branch_targets
from tigen.compiler.analysis.prices import LINE_BYTES, Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.folding import folder

_NEED_BOTH = ("*", "AND")
_NEED_EITHER = ("+", "OR")


def run(code: Code) -> Code:
    prices, labels = Prices(code), code.new_labels()
    worse_packing = 2 * LINE_BYTES * prices.byte if code.dialect is Dialect.XB else 0
    steps = list(code.steps)
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps[:-1]):
        if step.delay or not isinstance(step.statement, s.If):
            continue
        otherwise = branch_targets(step.statement)[1]
        onward = otherwise or next(labels)
        chain = _chain(code, step, onward)
        if chain and prices.total(chain) + worse_packing + step.runs / 4 * prices.jump < prices.total([step]):
            edits[i] = chain
            if otherwise is None:
                steps[i + 1] = steps[i + 1].labelled(*steps[i + 1].labels, onward)
    return run(code.with_steps(steps).edited(edits)) if edits else code


def _chain(code: Code, step: Step, onward: str) -> list[Step]:
    """Two IFs for one, if it can be split. `onward` is where it goes when it is false."""
    assert isinstance(step.statement, s.If)
    condition, (then, otherwise) = step.statement.condition, branch_targets(step.statement)
    true, false = then, onward
    if isinstance(condition, s.Binary) and condition.operator == "=" and condition.right == ZERO:
        condition, true, false = condition.left, onward, then
    if not isinstance(condition, s.Binary) or condition.operator not in _NEED_BOTH + _NEED_EITHER:
        return []
    first, second = condition.left, condition.right
    usual = odd_zeros(code).isdisjoint(effects(step.statement).reads)
    if not (usual and _is_truth(condition, condition.operator) and ranges_of(code).is_expendable(second)):
        return []
    early = branch(negated(first), false) if condition.operator in _NEED_BOTH else branch(first, true)
    late = branch(second if true == then else negated(second), then, otherwise)
    fold = folder(code)
    return [step.doing(fold(early)), replace(step.doing(fold(late)), labels=(), runs=step.runs / 2)]


def _is_truth(node: s.Expression, symbol: str) -> bool:
    """A relation, or more of them joined in the same way."""
    if isinstance(node, s.Binary) and (node.operator == symbol or {node.operator, symbol} == {"AND", "OR"}):
        return _is_truth(node.left, symbol) and _is_truth(node.right, symbol)
    return is_relation(node)
