"""Name the variables at the start, the least used first: the console's search begins with the last one it met.

In Extended BASIC the list is complete, and `!@P-` then lets the pre-scan skip the rest of the main program. In TI
BASIC, which has no such switch, the list is the body of a DEF that nothing calls, and only as long as pays.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, count, groupby
from math import fsum
from typing import TypeVar

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import all_names, expressions
from tigen.compiler.analysis.prices import LINE_BYTES, Prices, tokens
from tigen.compiler.ir import Code, Step
from tigen.machine.clock import pricing

T = TypeVar("T")
_ENOUGH_TO_DECIDE = 200
_MOST_IN_A_LINE = 80  # a name and its comma take two bytes at least


def run(code: Code) -> Code:
    symbols = _Symbols(code)
    return _with_prescan_off(code, symbols) if code.dialect is Dialect.XB else _with_cold_names_first(code, symbols)


class _Symbols:
    """The names of the main program."""

    def __init__(self, code: Code) -> None:
        self.prices = Prices(code)
        self.first, self.end = code.first_action(), code.main_length()
        heading = code.steps[: self.first]
        self.fixed = [step for step in heading if not isinstance(step.statement, s.Dim | s.Def)]
        self.functions = [step for step in heading if isinstance(step.statement, s.Def)]
        self.arrays = {
            v.name: v for step in heading if isinstance(step.statement, s.Dim) for v in step.statement.variables
        }
        self.origin = code.steps[self.first].statement.origin
        self.uses: dict[str, float] = defaultdict(float)
        self.others: dict[str, s.Variable] = {}
        """What no DIM or DEF declares, in order of first appearance."""
        defined = {step.statement.name for step in self.functions if isinstance(step.statement, s.Def)}
        for step in code.steps[self.first : self.end]:
            for node in expressions(step.statement):
                if isinstance(node, s.Name | s.Element | s.WholeArray):
                    self.uses[node.name] += step.runs + (code.dialect is Dialect.TI)  # its pre-scan searches too
                    if node.name not in self.others and node.name not in self.arrays and node.name not in defined:
                        self.others[node.name] = _mention(node)

    def coldest_first(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: self.uses[name])

    def search_time(self, order: Sequence[str]) -> float:
        rates = self.prices.rates
        each = rates.symbol_passed + rates.symbol_same_length / 2
        return fsum(self.uses[name] * passed * each for passed, name in enumerate(reversed(order)))

    def steps(self, make: Callable[[tuple[T, ...]], s.Statement], items: Sequence[T]) -> list[Step]:
        """As few statements as will hold the items."""
        made, items = [], tuple(items)
        while items:
            length = min(len(items), _MOST_IN_A_LINE)
            while length > 1 and not self.prices.fits(make(items[:length])):
                length -= 1 + length // 8
            made.append(Step(s.Remark(origin=self.origin)).doing(make(items[:length])))
            items = items[length:]
        return made

    def dims(self, names: Sequence[str]) -> list[Step]:
        return self.steps(s.Dim, [self.arrays[name] for name in names])


def _mention(node: s.Name | s.Element | s.WholeArray) -> s.Variable:
    if isinstance(node, s.Name):
        return node
    dimensions = len(node.subscripts) if isinstance(node, s.Element) else node.dimensions
    return s.Element(node.name, (s.Number("1"),) * dimensions)


def _with_prescan_off(code: Code, symbols: _Symbols) -> Code:
    prices, body = symbols.prices, code.steps[symbols.first : symbols.end]
    order = symbols.coldest_first([*symbols.arrays, *symbols.others])
    subs = {step.statement.name for step in code.steps if isinstance(step.statement, s.Sub)}
    calls = {step.statement.name: None for step in body if isinstance(step.statement, s.Call)}
    label = (body[0].labels or [next(code.new_labels())])[0]
    listed = symbols.steps(lambda _: s.Goto(label), [label])
    for declared, run_of in groupby(order, symbols.arrays.__contains__):
        names = list(run_of)
        listed += symbols.dims(names) if declared else symbols.steps(s.Read, [symbols.others[name] for name in names])
    listed += [listed[0].doing(s.Call(name)) for name in calls if name not in subs]
    off, on = (listed[0].doing(s.Remark(switch, tail=True)) for switch in ("@P-", "@P+"))
    subprograms = code.steps[symbols.end :]
    scanned = [*symbols.fixed, *listed, *symbols.functions, off]
    plain = [*symbols.fixed, *symbols.dims(symbols.coldest_first(symbols.arrays)), *symbols.functions]

    natural = [*symbols.coldest_first(symbols.arrays), *symbols.others]
    faster = symbols.search_time(natural) - symbols.search_time(order)
    faster += _scan_time(prices, [*plain, *body]) - _scan_time(prices, [*scanned, *body])
    longer = _size(scanned) - _size(plain) + LINE_BYTES * (2 + bool(subprograms))
    if faster <= longer * prices.byte:
        return code.with_steps([*plain, *body, *subprograms])
    body = (body[0].labelled(*body[0].labels or (label,)), *body[1:])
    return code.with_steps([*scanned, *body, *([on] if subprograms else []), *subprograms])


def _scan_time(prices: Prices, steps: list[Step]) -> int:
    """Long programs are not worth adding up: their first lines already decide."""
    return pricing.prescan(prices.rates, ((0, [step.statement]) for step in steps[:_ENOUGH_TO_DECIDE]))


def _size(steps: list[Step]) -> int:
    return sum(len(tokens(step.statement)) + 1 for step in steps)


def _with_cold_names_first(code: Code, symbols: _Symbols) -> Code:
    """DIMs and lists take turns. A plan says how many arrays, or variables, have been named after each."""
    prices, arrays = symbols.prices, symbols.coldest_first(symbols.arrays)
    variables = symbols.coldest_first(name for name, node in symbols.others.items() if isinstance(node, s.Name))
    list_of_one, list_of_two = (prices.of(s.Def("_", None, _sum_of(["A"] * n)), 1) for n in (1, 2))

    def groups(plan: Sequence[int]) -> list[list[str]]:
        (few, more), (some, most) = sorted(plan[:2]), sorted(plan[2:])
        return [arrays[:few], variables[:some], arrays[few:more], variables[some:most], arrays[more:]]

    def price(plan: Sequence[int]) -> float:
        lines = groups(plan)
        order = list(dict.fromkeys([*(name for line in lines for name in line), *symbols.others]))
        lists = bool(lines[1]) + bool(lines[3])
        return (
            symbols.search_time(order)
            + max(plan[2:]) * (list_of_two - list_of_one)
            + sum(map(bool, lines)) * list_of_one
            + lists * prices.variable
        )

    starts = (
        [0, 0, 0, 0],
        [0, len(arrays) // 2, 0, len(variables) // 2],
        [len(arrays) // 2, max(len(arrays) - 1, 0), len(variables) // 2, len(variables)],
    )
    plan = min((_improved(start, [len(arrays)] * 2 + [len(variables)] * 2, price) for start in starts), key=price)
    taken = set(all_names(code))
    unused = (name for name in chain(("_", "__"), map("_{}".format, count())) if name not in taken)
    heading = list(symbols.fixed)
    for number, names in enumerate(groups(plan)):
        if number % 2 == 0:
            heading += symbols.dims(names)
        else:
            lists = symbols.steps(lambda some: s.Def("____", None, _sum_of(some)), names)
            heading += [step.doing(replace(step.statement, name=next(unused))) for step in lists]  # type: ignore[call-arg]
    return code.with_steps([*heading, *symbols.functions, *code.steps[symbols.first :]])


def _improved(plan: list[int], highest: Sequence[int], price: Callable[[Sequence[int]], float]) -> list[int]:
    """The plan after each of its figures in turn has been set as well as it can be."""
    for place, most in enumerate(highest):
        stride = 1 + most // 16
        choices = (
            [*plan[:place], figure, *plan[place + 1 :]] for figure in (plan[place], *range(most, -1, -stride), 0)
        )
        plan = min(choices, key=price)
    return plan


def _sum_of(names: Sequence[str]) -> s.Expression:
    terms: list[s.Expression] = [
        s.Function("LEN", (s.Name(name),)) if name.endswith("$") else s.Name(name) for name in names
    ]
    return reduce(lambda left, right: s.Binary("+", left, right), terms)
