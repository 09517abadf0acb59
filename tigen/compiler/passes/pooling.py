"""Keep a much-used number in a variable, for lines that seldom run: `1` takes three bytes, and a name one or two."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.printer import expression_tokens
from tigen.compiler.analysis.effects import all_names, expressions, new_names, with_values
from tigen.compiler.analysis.expressions import constant
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import DECLARATIONS, Code, Step
from tigen.compiler.passes.short_names import LETTERS

_LISTED_BYTES = 3  # in the list of names
_RARE_MENTIONS = 5
_COMPACT_BYTE_PRICE = 0.12  # seconds, at the least
_KEEP_THEIR_NUMBERS = (*DECLARATIONS, s.Accept)


def run(code: Code) -> Code:
    # TI BASIC's pre-scan takes three times as long over a name as over a number, and a game must start soon.
    if code.dialect is Dialect.TI and not (code.foreign or code.compact):
        return code
    # Cold lines are where compact code can best find its room.
    prices = Prices(replace(code, byte_price=max(code.byte_price, _COMPACT_BYTE_PRICE)) if code.compact else code)
    fresh, first, uses = new_names(code), code.first_action(), _uses(code)
    variables = sum("$" not in name for name in all_names(code))
    pools: dict[int, dict[s.Expression, s.Expression]] = defaultdict(dict)
    settings: list[Step] = []
    for number in sorted(uses, key=lambda number: -len(uses[number]) * len(number.text)):
        variables += 1
        lookup = variables * (prices.rates.symbol_passed + prices.rates.symbol_same_length)  # it will be found last
        scan = prices.scanning(s.Print((s.Name("A"),))) - prices.scanning(s.Print((number,)))
        # When the single letters have run out, it gets two. In compact code it takes the letter of a rarer name.
        too_late = variables > len(LETTERS)
        saved = (len(expression_tokens(number)) - 1 - (too_late and not code.compact)) * prices.byte - scan
        gains = [(i, gain) for i in uses[number] if (gain := saved - code.steps[i].runs * lookup) > 0]
        keeping = prices.of(s.Assign((s.Name("A"),), number), 1) + prices.variable + _LISTED_BYTES * prices.byte
        keeping += (too_late and code.compact) * _RARE_MENTIONS * prices.byte
        if fsum(gain for _, gain in gains) <= keeping:
            variables -= 1
            continue
        name = s.Name(next(fresh))
        settings.append(Step(code.steps[gains[0][0]].statement).doing(s.Assign((name,), number)))
        for i, _ in gains:
            pools[i][number] = name
    steps = list(code.steps)
    for i, pool in pools.items():
        new = _pooled(steps[i].statement, pool)
        steps[i] = steps[i].doing(new) if prices.fits(new, steps[i].statement) else steps[i]
    return code.with_steps([*steps[:first], *settings, *steps[first:]]) if settings else code


def _uses(code: Code) -> dict[s.Number, list[int]]:
    """The steps of the main program in which each number stands, once for each time."""
    uses: dict[s.Number, list[int]] = defaultdict(list)
    for i, step in enumerate(code.steps[: code.main_length()]):
        if not (step.delay or isinstance(step.statement, _KEEP_THEIR_NUMBERS)):
            for node in expressions(step.statement):
                if isinstance(node, s.Number) and constant(node) is not None:
                    uses[node].append(i)
    return uses


def _pooled(statement: s.Statement, pool: dict[s.Expression, s.Expression]) -> s.Statement:
    if isinstance(statement, s.Call) and statement.name == "KEY":  # its unit tells whether zero can be odd
        return statement
    return with_values(statement, s.upwards(lambda node: pool.get(node, node) if isinstance(node, s.Number) else node))
