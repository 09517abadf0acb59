"""Cheaper arithmetic, where the range of the values proves the result the same."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import fsum

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.effects import expressions, odd_zeros, opaque_names, with_values
from tigen.compiler.analysis.expressions import OPPOSITES, ZERO, constant, is_volatile, literal, names
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import EXACT, ranges_of
from tigen.compiler.ir import DECLARATIONS, Code
from tigen.compiler.passes.folding import folder
from tigen.machine import numbers
from tigen.machine.numbers import Value

_ROUNDING_CALLS = frozenset({"HCHAR", "VCHAR", "GCHAR", "COLOR", "SCREEN"})
# None of the 65,536 values of TI BASIC's RND, times any number up to MOST_PARTS, comes near enough to a whole one
# from below to be rounded up to it in a sum under ROUNDED_LIMIT. A test tries them all.
MOST_PARTS = 1000
ROUNDED_LIMIT = 10_000


def run(code: Code) -> Code:
    prices, fold, rewrites = Prices(code), folder(code), _Rewrites(code)
    edits = {}
    for i, step in enumerate(code.steps):
        old = step.statement
        if step.delay or isinstance(old, DECLARATIONS):
            continue
        if not any(isinstance(node, s.Binary | s.Function) for node in expressions(old)):
            continue
        best = old
        for change in rewrites.of_statements():
            new = change(best)
            if new is not best:
                new = fold(new)
                if prices.of(new, step.runs) < prices.of(best, step.runs) and prices.fits(new, old):
                    best = new
        if best is not old:
            edits[i] = [step.doing(best)]
    return code.edited(edits)


class _Rewrites:
    def __init__(self, code: Code) -> None:
        self._ranges = ranges_of(code)
        # A compiled game must also be right for the very edges of a die's interval, which the verifier forces.
        self._has_coarse_rnd = code.foreign and code.dialect is Dialect.TI
        self._unusual = opaque_names(code) | odd_zeros(code)

    def of_statements(self) -> Iterator[Callable[[s.Statement], s.Statement]]:
        """Each is tried in turn, and kept if the statement gets cheaper."""
        for rule in (self._needless, self._multiplied):
            yield partial(with_values, change=s.upwards(rule))
        yield self._rounded_by_the_console
        yield self._tested_for_zero

    def _is_usual(self, node: s.Expression) -> bool:
        return self._unusual.isdisjoint(names(node)) if self._unusual else True

    def _needless(self, node: s.Expression) -> s.Expression:
        """Without work whose result is known."""
        if not isinstance(node, s.Binary | s.Function) or not self._is_usual(node):
            return node
        of = self._ranges.of
        match node:
            case s.Function("INT", (inner,)) if of(inner).whole:
                return inner
            case s.Function("ABS", (inner,)) if of(inner).low >= 0:
                return inner
            case s.Binary("*", left, right) if ZERO in (left, right) and self._ranges.is_expendable(node):
                return ZERO
            case s.Binary("+" | "-"):
                return self._regrouped(node)
            case s.Binary(symbol, left, right) if symbol in OPPOSITES and not s.is_string(left):
                return self._compared(node)
        return node

    def _regrouped(self, node: s.Binary) -> s.Expression:
        """A sum of whole numbers with its constants added up, and without brackets."""
        if not any(isinstance(side, s.Binary) and side.operator in "+-" for side in (node.left, node.right)):
            return node
        terms = list(_terms(node, 1))
        if not all((found := self._ranges.of(term)).whole and found.size < EXACT / len(terms) for _, term in terms):
            return node
        result = _sum(terms)
        return node if result == node else result

    def _compared(self, node: s.Binary) -> s.Expression:
        """A relation that is decided, or with the constants of both sides brought together."""
        a, b = self._ranges.of(node.left), self._ranges.of(node.right)
        possible = {"<"} if a.low < b.high else set()
        possible |= {">"} if a.high > b.low else set()
        possible |= {"="} if a.low <= b.high and b.low <= a.high else set()
        if (possible <= set(node.operator) or possible.isdisjoint(node.operator)) and self._ranges.is_expendable(node):
            return literal(-(possible <= set(node.operator)))
        match node.left, constant(node.right):
            case s.Binary("+" | "-" as sign, left, right), int(limit) if a.exact and abs(limit) < EXACT:
                if isinstance(offset := constant(right), int) and self._ranges.of(left).exact:
                    return s.Binary(node.operator, left, literal(limit - offset if sign == "+" else limit + offset))
        return node

    def _multiplied(self, node: s.Expression) -> s.Expression:
        """Multiplication for a small power or an exact reciprocal, and addition for doubling."""
        if not isinstance(node, s.Binary) or not self._is_usual(node):
            return node
        left, right, value = node.left, node.right, constant(node.right)
        match node.operator, left:
            case "^", s.Name() | s.Element() if value == 2 and not is_volatile(left) and self._ranges.never_warns(left):
                return s.Binary("*", left, left)
            case "/", _ if isinstance(value, int) and value > 0 and 10_000 % value == 0:
                return s.Binary("*", left, literal(numbers.divide(1, value)))
            case "*", s.Name() if value == 2:
                return s.Binary("+", left, left)
            case "*", _ if constant(left) == 2 and isinstance(right, s.Name):
                return s.Binary("+", right, right)
        return node

    def _rounded_by_the_console(self, statement: s.Statement) -> s.Statement:
        """Subscripts and most arguments are rounded anyway, so taking a half off does the work of INT."""

        def within(node: s.Expression) -> s.Expression:
            return (
                s.with_children(node, self._unrounded) if isinstance(node, s.Element) and self._is_usual(node) else node
            )

        statement = with_values(statement, s.upwards(within))
        if isinstance(statement, s.OnJump) or (isinstance(statement, s.Call) and statement.name in _ROUNDING_CALLS):
            return with_values(statement, self._unrounded)
        return statement

    def _unrounded(self, node: s.Expression) -> s.Expression:
        """For INT(x)+k, x+(k-.5). That sum loses last digits, so x must be either whole or not just short of it."""
        terms = list(_terms(node, 1))
        floors = [term for sign, term in terms if sign > 0 and self._is_clear_floor(term)]
        if not floors or not all(self._ranges.of(term).whole for _, term in terms):
            return node
        if fsum(self._ranges.of(term).size for _, term in terms) >= (ROUNDED_LIMIT if is_volatile(floors[0]) else 1e9):
            return node
        inner = s.children(floors[0])[0]
        return _sum([*((sign, inner if term is floors[0] else term) for sign, term in terms), (-1, s.Number(".5"))])

    def _is_clear_floor(self, node: s.Expression) -> bool:
        match node:
            case s.Function("INT", (s.Binary("/", top, bottom),)):
                return constant(bottom) in range(1, MOST_PARTS + 1) and self._ranges.of(top).exact
            case s.Function("INT", (s.Binary("*", s.Function("RND"), n) | s.Binary("*", n, s.Function("RND")),)):
                return self._has_coarse_rnd and constant(n) in range(1, MOST_PARTS + 1)
        return False

    def _tested_for_zero(self, statement: s.Statement) -> s.Statement:
        """IF A for IF A>0, and IF A=0 for IF A<1, where A is never negative."""
        match statement:
            case s.If(s.Binary(symbol, tested, limit)) if self._is_usual(tested) and not s.is_string(tested):
                found, test = self._ranges.of(tested), (symbol, constant(limit))
                if found.low >= 0 and (test == (">", 0) or (test == (">=", 1) and found.whole)):
                    return replace(statement, condition=tested)
                if found.low >= 0 and (test == ("<=", 0) or (test == ("<", 1) and found.whole)):
                    return replace(statement, condition=s.Binary("=", tested, ZERO))
        return statement


def _terms(node: s.Expression, sign: int) -> Iterator[tuple[int, s.Expression]]:
    if isinstance(node, s.Binary) and node.operator in ("+", "-"):
        yield from _terms(node.left, sign)
        yield from _terms(node.right, sign if node.operator == "+" else -sign)
    elif isinstance(node, s.Unary) and node.operator == "-":
        yield from _terms(node.operand, -sign)
    else:
        yield sign, node


def _sum(terms: list[tuple[int, s.Expression]]) -> s.Expression:
    """The terms in their order, but with the constants as one."""
    total: Value = 0
    rest = []
    for sign, term in terms:
        if (value := constant(term)) is None:
            rest.append((sign, term))
        else:
            total = numbers.add(total, sign * value)
    if total or not rest:
        leads = rest and rest[0][0] < 0 < total  # which spares a minus sign
        rest.insert(0 if leads else len(rest), (-1 if total < 0 else 1, literal(abs(total))))
    result = rest[0][1] if rest[0][0] > 0 else s.Unary("-", rest[0][1])
    for sign, term in rest[1:]:
        result = s.Binary("+" if sign > 0 else "-", result, term)
    return result
