"""Use what is known about variables: put in constants and originals for copies, and don't compute anything twice."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import effects, expressions, with_values
from tigen.compiler.analysis.expressions import constant, is_literal, substituting
from tigen.compiler.analysis.facts import Fact, facts_of, stated_by
from tigen.compiler.analysis.liveness import Liveness
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import DECLARATIONS, Code, Step
from tigen.compiler.passes.folding import folder


def run(code: Code) -> Code:
    """No variable's value changes anywhere, so all that is known stays true while the steps are edited."""
    offers = _offers(code)
    wanted = _worth_using(code, offers)
    fold, prices, facts = folder(code), Prices(code), facts_of(code)
    edits: dict[int, list[Step]] = {}
    for i, step in enumerate(code.steps):
        old = step.statement
        if step.delay or isinstance(old, DECLARATIONS):
            continue
        if isinstance(old, s.Assign) and (known := [fact for fact in stated_by(old) if facts.holds(i, fact)]):
            left = tuple(target for target in old.targets if target not in [s.Name(name) for name, _ in known])
            if ranges_of(code).never_warns(old.value):
                edits[i] = [step.doing(replace(old, targets=left))] if left else []
                continue
        new = _reusing(code, i, old)
        if i in offers:
            chosen = fold(with_values(new, substituting(dict(fact for fact in offers[i] if fact in wanted))))
            every = fold(with_values(new, substituting(dict(offers[i]))))
            new = every if _is_simpler(every, chosen) and _worth(prices, step, chosen, every) > 0 else chosen
        if new != old and prices.fits(new, old):
            edits[i] = [step.doing(new)]
    return code.edited(edits)


def _is_simple(value: s.Expression) -> bool:
    return isinstance(value, s.Name) or is_literal(value)


def _is_simpler(new: s.Statement, old: s.Statement) -> bool:
    return len(expressions(new)) < len(expressions(old))


def _worth(prices: Prices, step: Step, old: s.Statement, new: s.Statement) -> float:
    """What is gained if the step does `new` for `old`. A branch that is decided goes altogether."""
    decided = (isinstance(new, s.If) and constant(new.condition) is not None) or (
        isinstance(new, s.OnJump) and constant(new.selector) is not None
    )
    return prices.of(old, step.runs) - (0 if decided else prices.of(new, step.runs))


def _offers(code: Code) -> dict[int, list[Fact]]:
    """For each step, a constant or another variable for each of its variables that is known to equal one."""
    facts, found = facts_of(code), {}
    for i, step in enumerate(code.steps):
        if step.delay or isinstance(step.statement, (*DECLARATIONS, s.Next, s.Accept)):
            continue
        inside = effects(step.statement)
        if not facts.tells_of(i, inside.reads):
            continue
        known = [
            fact
            for name in sorted(inside.reads - inside.arrays)
            for fact in sorted(facts.usable(i, name), key=lambda fact: not is_literal(fact[1]))[:1]
            if _is_simple(fact[1])
        ]
        if known:
            found[i] = known
    return found


def _worth_using(code: Code, offers: dict[int, list[Fact]]) -> set[Fact]:
    """The facts whose use everywhere would make assignments needless that cost more than it does."""
    if not offers:
        return set()
    fold, prices = folder(code), Prices(code)
    reads = {i: effects(code.steps[i].statement).reads - {name for name, _ in known} for i, known in offers.items()}
    liveness = Liveness(code, reads)
    gains: dict[Fact, list[float]] = defaultdict(list)
    still_read: set[str] = set()
    for i, step in enumerate(code.steps):
        still_read |= reads.get(i, effects(step.statement).reads)
        for fact in stated_by(step.statement):
            if _is_simple(fact[1]) and not liveness.is_live_after(i, fact[0]):
                gains[fact].append(prices.of(step.statement, step.runs) / len(stated_by(step.statement)))
    for i, known in offers.items():
        step = code.steps[i]
        for fact in known:
            if fact[0] not in still_read and not gains[fact]:
                gains[fact].append(prices.variable)
            if gains.get(fact):
                new = fold(with_values(step.statement, substituting(dict([fact]))))
                gains[fact].append(_worth(prices, step, step.statement, new))
    return {fact for fact, parts in gains.items() if fsum(parts) > 0}


def _reusing(code: Code, i: int, statement: s.Statement) -> s.Statement:
    """The statement with a variable in the place of each expression that one already holds."""
    held = {value: name for name, value in facts_of(code).usable(i) if not _is_simple(value)}
    if not held:
        return statement

    def reuse(node: s.Expression) -> s.Expression:
        if not isinstance(node, s.Name | s.Number) and node in held and ranges_of(code).never_warns(node):
            return s.Name(held[node])
        return s.with_children(node, reuse)

    return with_values(statement, reuse)
