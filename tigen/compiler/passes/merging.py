"""Make one statement of neighbours that the language lets be one: PRINTs, READs, DATA and more in Extended BASIC."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import effects, opaque_names
from tigen.compiler.analysis.expressions import is_literal, names
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step

_NEW_ROW = s.Separator(":")


def run(code: Code) -> Code:
    prices = Prices(code)
    steps: list[Step] = []
    for step in code.steps:
        last = steps[-1] if steps else None
        if last and not (step.labels or step.delay or last.delay) and step.section == last.section:
            both = _as_one(code, last.statement, step.statement)
            if both is not None and prices.fits(both):
                steps[-1] = last.doing(both)
                continue
        steps.append(step)
    return code.with_steps(steps) if len(steps) < len(code.steps) else code


def _as_one(code: Code, first: s.Statement, second: s.Statement) -> s.Statement | None:
    if type(first) is not type(second) or not opaque_names(code).isdisjoint(effects(second).changes):
        return None
    extended = code.dialect is Dialect.XB
    match first, second:
        case s.Print(one, _, (), None, None), s.Print(two, _, (), None, None):
            return replace(first, items=_printed(one, two))
        case s.Read(one), s.Read(two):
            return replace(first, targets=one + two)
        case s.Data(one), s.Data(two):
            return replace(first, items=one + two)
        case s.Assign(), s.Assign() if extended:
            return _assigned(code, first, second)
        case s.Call("COLOR", one), s.Call("COLOR", two) if extended and _are_sets(one) and _are_sets(two):
            return replace(first, arguments=one + two)
        case s.Call("CHAR", one), s.Call("CHAR", two) if extended and not len(one) % 2 and len(two) == 2:
            return replace(first, arguments=one + two) if one else None
    return None


def _printed(one: tuple[s.PrintItem, ...], two: tuple[s.PrintItem, ...]) -> tuple[s.PrintItem, ...]:
    """A PRINT that ends in no separator ends its row, as a colon does."""
    pending = one and isinstance(one[-1], s.Separator)
    return (*one, *(() if pending else (_NEW_ROW,)), *(two or (_NEW_ROW,)))


def _are_sets(arguments: tuple[s.Expression, ...]) -> bool:
    return bool(arguments) and not len(arguments) % 3 and not any(isinstance(part, s.Sprite) for part in arguments)


def _assigned(code: Code, first: s.Assign, second: s.Assign) -> s.Assign | None:
    """A,B=value. The console takes every subscript before it assigns anything."""
    same = (is_literal(first.value) and second.value == first.value) or (
        isinstance(second.value, s.Name) and second.value in first.targets
    )
    subscripts = [name for target in second.targets for name in names(target)[1:]]
    if not same or not effects(first).changes.isdisjoint(subscripts) or effects(second).volatile:
        return None
    opaque = not opaque_names(code).isdisjoint(effects(first).mentions + effects(second).mentions)
    return None if opaque else replace(first, targets=first.targets + second.targets)
