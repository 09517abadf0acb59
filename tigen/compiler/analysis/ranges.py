"""The values that each variable can ever hold, and from them which expressions cannot go wrong.

Every range is proved, for any input and however long the program runs. A counter that nothing holds back has no limit.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import targets_of
from tigen.checker.memo import by_identity
from tigen.checker.values import unbracketed
from tigen.compiler.analysis.effects import all_names, effects, odd_zeros, opaque_names
from tigen.compiler.analysis.expressions import OPPOSITES, constant, is_relation, is_volatile, names, negated
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.hazards import first_hazard
from tigen.compiler.ir import Code
from tigen.machine import numbers

EXACT = 1e13
"""Whole numbers up to here are added and multiplied without rounding."""
# A range that has grown _PATIENCE times goes straight to the next of these limits, so that the search for it ends.
_PATIENCE = 4
_LIMITS = (255, 32767, 1e9, math.inf)
_ROUNDING = 1e-11
_HUGE = 1e120

_STEPS_LOOKED_BACK = 8
_MIRRORED = str.maketrans("<>", "><")


class Range(NamedTuple):
    low: float
    high: float
    whole: bool = True

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    @property
    def exact(self) -> bool:
        return self.whole and self.size < EXACT

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def joined(self, other: Range) -> Range:
        return Range(min(self.low, other.low), max(self.high, other.high), self.whole and other.whole)

    def where(self, operator: str, other: Range) -> Range:
        """The part of this range that can stand in a relation to a value of `other`."""
        low, high = self.low, self.high
        if ">" not in operator and other.high < math.inf:
            high = min(high, math.ceil(other.high) - 1 if self.whole and operator == "<" else other.high)
        if "<" not in operator and other.low > -math.inf:
            low = max(low, math.floor(other.low) + 1 if self.whole and operator == ">" else other.low)
        return Range(low, high, self.whole) if low <= high else self


ANY = Range(-math.inf, math.inf, False)
WORD = Range(-32768, 32767)
"""What AND, OR, XOR and NOT take and give."""
_TRUTH = Range(-1, 0)
_BYTE = Range(0, 255)
_FUNCTIONS = {
    "RND": Range(0, 0.99999999999999, False),
    "SGN": Range(-1, 1),
    "SIN": Range(-1.001, 1.001, False),
    "COS": Range(-1.001, 1.001, False),
    "PI": Range(3, 4, False),
    "ASC": _BYTE,
    "LEN": _BYTE,
    "POS": Range(0, 256),
}
_HARMLESS_FUNCTIONS = frozenset({"ABS", "ATN", "INT", "LEN", "MAX", "MIN", "PI", "RND", "SGN", "STR$"})
_NEVER_WARN = _HARMLESS_FUNCTIONS | {"ASC", "CHR$", "COS", "LOG", "POS", "SEG$", "SIN", "SQR"}


def _rounded(low: float, high: float, whole: bool, scale: tuple[float, float] | None = None) -> Range:
    """A result of arithmetic, widened by what the console's rounding, and Python's, may have done."""
    if math.isnan(low) or math.isnan(high) or max(-low, high) > _HUGE:
        return Range(0 if low >= 0 else -math.inf, math.inf, whole)
    if whole and max(-low, high) < EXACT:
        return Range(low, high)
    below, above = scale or (abs(low), abs(high))
    low, high = low - below * _ROUNDING, high + above * _ROUNDING
    return Range(0 if 0 < low < 1 / _HUGE else low, 0 if -1 / _HUGE < high < 0 else high, whole)


def _sum(a: Range, b: Range) -> Range:
    scale = abs(a.low) + abs(b.low), abs(a.high) + abs(b.high)
    return _rounded(a.low + b.low, a.high + b.high, a.whole and b.whole, scale)


def _minus(a: Range) -> Range:
    return Range(-a.high, -a.low, a.whole)


def _product(a: Range, b: Range) -> Range:
    corners = [x * y if x and y else 0 for x in a[:2] for y in b[:2]]
    return _rounded(min(corners), max(corners), a.whole and b.whole)


def _floor(value: float) -> float:
    return math.floor(value) if math.isfinite(value) else value


def remainder_of(node: s.Expression) -> tuple[s.Expression, int] | None:
    """x and d, if `node` is x-INT(x/d)*d."""
    match node:
        case s.Binary("-", x, s.Binary("*", s.Function("INT", (s.Binary("/", y, d),)), e)) | s.Binary(
            "-", x, s.Binary("*", e, s.Function("INT", (s.Binary("/", y, d),)))
        ) if x == y and d == e:
            divisor = constant(d)
            steady = not is_volatile(x)
            return (x, divisor) if isinstance(divisor, int) and 0 < divisor < EXACT / 10 and steady else None
    return None


class _Arithmetic:
    """The ranges of expressions, from those of the names and from `guards`, comparisons that are known to hold."""

    def __init__(self, known: dict[str, Range], guards: Sequence[s.Binary] = ()) -> None:
        self._known, self._guards = known, guards

    def of(self, node: s.Expression) -> Range:
        found = self._unguarded(node)
        for guard in self._guards:
            if guard.left == node:
                found = found.where(guard.operator, _Arithmetic(self._known).of(guard.right))
        return found

    def of_counter(self, loop: s.For) -> Range:
        """A loop's variable, which ends one step past its limit."""
        start, limit, step = (self.of(part or s.Number("1")) for part in (loop.start, loop.limit, loop.step))
        past = _sum(limit, step)
        low = min(start.low, past.low) if step.low < 0 else start.low
        high = max(start.high, past.high) if step.high > 0 else start.high
        if start.whole and step.whole:
            return Range(_floor(low), -_floor(-high))
        return Range(low, high, False)

    def _unguarded(self, node: s.Expression) -> Range:
        if isinstance(node, s.Name | s.Element):
            return self._known.get(node.name, ANY)
        if isinstance(node, s.Binary):
            return self._of_binary(node)
        match node:
            case s.Number():
                value = constant(node)
                return ANY if value is None else Range(value, value, isinstance(value, int))
            case s.Brackets(inner) | s.Unary("+", inner):
                return self.of(inner)
            case s.Unary("-", inner):
                return _minus(self.of(inner))
            case s.Function("INT", (inner,)):
                low, high, _ = self.of(inner)
                return Range(_floor(low), _floor(high))
            case s.Function("ABS", (inner,)):
                inside = self.of(inner)
                return Range(0, inside.size, inside.whole)
            case s.Function("MAX" | "MIN" as name, (left, right)):
                a, b, pick = self.of(left), self.of(right), max if name == "MAX" else min
                return Range(pick(a.low, b.low), pick(a.high, b.high), a.whole and b.whole)
            case s.Function(name):
                return _FUNCTIONS.get(name, ANY)
        return ANY

    def _of_binary(self, node: s.Binary) -> Range:
        operator = node.operator
        if operator in OPPOSITES:
            return _TRUTH
        a, b = self.of(node.left), self.of(node.right)
        if operator == "-" and a.whole and a.size < EXACT / 10 and (remainder := remainder_of(node)):
            return Range(0, remainder[1] - 1)
        if operator in ("+", "-"):
            return _sum(a, b if operator == "+" else _minus(b))
        if operator == "*":
            return _product(a, b)
        if operator == "/" and (b.low > 0 or b.high < 0):
            return _product(a, Range(1 / b.high, 1 / b.low, False))
        if operator in ("AND", "OR", "XOR"):
            masks = [side.high for side in (a, b) if side.whole and side.low >= 0 and operator == "AND"]
            return Range(0, min(WORD.high, *masks)) if masks else WORD
        return ANY


class Ranges:
    """One range for each name, over the whole run. An array has one for all its elements."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._opaque = opaque_names(code)

    def of(self, node: s.Expression) -> Range:
        return _Arithmetic(self._variables).of(node)

    @cached_property
    def _variables(self) -> dict[str, Range]:
        """Apply every assignment until no range grows, and widen those that keep growing."""
        if first_hazard(self._code):
            return {}  # with the flow unsure, or machine code about, any variable may hold anything
        known = {name: ANY if name in self._opaque or "$" in name else Range(0, 0) for name in all_names(self._code)}
        rules = list(self._rules(known))
        readers: dict[str, list[int]] = defaultdict(list)
        for number, (_, inputs, _) in enumerate(rules):
            for name in inputs:
                readers[name].append(number)
        growths: Counter[int] = Counter()
        pending = dict.fromkeys(range(len(rules)))
        while pending:
            number = next(iter(pending))
            del pending[number]
            name, _, rule = rules[number]
            old = known[name]
            if (new := old.joined(rule())) != old:
                known[name] = new if growths[number] < _PATIENCE else _widened(old, new)
                growths[number] += 1
                pending.update(dict.fromkeys(readers[name]))
        return known

    def _rules(self, known: dict[str, Range]) -> Iterator[tuple[str, frozenset[str], Callable[[], Range]]]:
        """For each way that a variable gets a value: its name, the names that the value depends on, and its range."""
        flow, plain = flow_of(self._code), _Arithmetic(known)
        for i, statement in enumerate(flow.statements):
            reads = effects(statement).reads
            for name in sorted(effects(statement).changes):
                if name.endswith("$") or isinstance(statement, s.Next):
                    continue
                if isinstance(statement, s.Assign):
                    guards = guards_at(self._code, i) if reads else []
                    yield (
                        name,
                        reads.union(*map(names, guards)),
                        partial(_Arithmetic(known, guards).of, statement.value),
                    )
                elif isinstance(statement, s.For):
                    yield name, reads, partial(plain.of_counter, statement)
                    end = flow.loops.get(i, i)
                    if flow.is_entered_aside(i, end) or any(name in flow.changes(j) for j in range(i + 1, end)):
                        stepped = s.Binary("+", statement.variable, statement.step or s.Number("1"))
                        yield name, reads | {name}, partial(plain.of, stepped)
                else:
                    yield name, frozenset(), partial(self._given, statement)

    def _given(self, statement: s.Statement) -> Range:
        """What a READ, a CALL or any other statement can leave in any of the variables that it sets."""
        if not isinstance(statement, s.Call):
            return self._data if isinstance(statement, s.Read) else ANY
        spans = [parameter.ranges for parameter in subprograms.results(statement).values()]
        if not all(spans):
            return ANY
        ends = [end for ranges in spans for span in ranges for end in span]
        return Range(min(ends), max(ends))

    @cached_property
    def _data(self) -> Range:
        found = Range(0, 0)
        for step in self._code.steps:
            for item in step.statement.items if isinstance(step.statement, s.Data) else ():
                if (value := numbers.parse(item.text)) is not None:  # one that overflows is the largest number
                    found = found.joined(Range(value, value, isinstance(value, int)))
        return found

    @cached_property
    def _bounds(self) -> tuple[int, dict[str, tuple[float, ...]]]:
        """The lowest subscript, and the highest ones of each array that only one DIM names."""
        base, bounds, seen = 0, {}, set()
        for step in self._code.steps:
            if isinstance(step.statement, s.OptionBase):
                base = int(step.statement.base != s.Number("0"))
            for array in step.statement.variables if isinstance(step.statement, s.Dim) else ():
                if isinstance(array, s.Element):
                    bounds[array.name] = () if array.name in seen else tuple(constant(n) or 0 for n in array.subscripts)
                    seen.add(array.name)
        if self._code.main_length() < len(self._code.steps):  # a SUB may have a smaller array of the same name
            bounds = {name: tuple(min(bound, 10) for bound in highest) for name, highest in bounds.items()}
        return base, bounds

    def is_in_bounds(self, element: s.Element) -> bool:
        base, bounds = self._bounds
        highest = bounds.get(element.name, (10,) * len(element.subscripts))
        return len(highest) == len(element.subscripts) and all(
            self.of(subscript).within(base, bound) for subscript, bound in zip(element.subscripts, highest, strict=True)
        )

    def never_warns(self, node: s.Expression) -> bool:
        """Whether evaluating `node` a second time, or only once, would look the same."""
        return not self._code.foreign or not any(map(self._may_warn, s.walk(node)))

    def is_expendable(self, node: s.Expression) -> bool:
        """Whether nobody could tell if `node` were not evaluated. Compiled code is taken to raise no errors."""
        if is_volatile(node) or not self._opaque.isdisjoint(names(node)):
            return False
        return not self._code.foreign or self.is_harmless(node)

    def is_harmless(self, node: s.Expression) -> bool:
        """Whether `node` gives neither an error nor a warning, wherever it is evaluated."""
        return not any(self._may_warn(part) or self._may_fail(part) for part in s.walk(node))

    def _may_warn(self, node: s.Expression) -> bool:
        match node:
            case s.Number():
                return constant(node) is None
            case s.Name(name) | s.Element(name):
                return name in self._opaque
            case s.Function(name):
                return name not in _NEVER_WARN
            case s.Binary("+" | "-" | "*" | "/" | "^"):
                return self.of(node).size > _HUGE and not self._is_small_step(node)
            case s.Binary("&"):
                return self._code.dialect is Dialect.XB
        return False

    def _is_small_step(self, node: s.Binary) -> bool:
        """Adding a modest number cannot carry even the largest one over the edge."""
        return node.operator in "+-" and min(self.of(node.left).size, self.of(node.right).size) < 1e100

    def _may_fail(self, node: s.Expression) -> bool:
        match node:
            case s.Element():
                return not self.is_in_bounds(node)
            case s.Function(name):
                return name not in _HARMLESS_FUNCTIONS
            case s.Binary("AND" | "OR" | "XOR", left, right):
                return not self.of(left).joined(self.of(right)).within(WORD.low, WORD.high)
            case s.Unary("NOT", operand):
                return not self.of(operand).within(WORD.low, WORD.high)
        return False


def _widened(old: Range, new: Range) -> Range:
    def bound(before: float, now: float) -> float:
        return now if now <= before else next(limit for limit in _LIMITS if now <= limit)

    return Range(-bound(-old.low, -new.low), bound(old.high, new.high), new.whole)


ranges_of = by_identity(8)(Ranges)


def guards_at(code: Code, i: int) -> list[s.Binary]:
    """The comparisons that are known to hold at a step, because the only way to it passes an IF or an ASSERT.

    Each comes twice, as `a < b` and as `b > a`.
    """
    flow = flow_of(code)
    unsteady = opaque_names(code) | odd_zeros(code)
    found: list[s.Binary] = []
    for _ in range(_STEPS_LOOKED_BACK):
        if len(flow.predecessors[i]) != 1 or i in flow.callers or i in flow.entries:
            break
        (before,) = flow.predecessors[i]
        unsteady |= flow.changes(before)
        for test in map(unbracketed, _passed(flow.statements[before], code.steps[i].labels)):
            if is_relation(test) and not is_volatile(test) and unsteady.isdisjoint(names(test)):
                found += [test, s.Binary(test.operator.translate(_MIRRORED), test.right, test.left)]
        i = before
    return found


def _passed(statement: s.Statement, labels: tuple[str, ...]) -> list[s.Expression]:
    """What was true if `statement` led to the step with these labels, and had only one way to it."""
    match statement:
        case s.If(condition):
            return [condition if targets_of(statement)[0] in labels else negated(unbracketed(condition))]
        case s.OnJump(s.Unary("-", test), (_,), gosub=False):  # the two forms that an ASSERT takes
            return [test]
        case s.OnJump(s.Binary("*", left, right), (_,), gosub=False):
            return [left, right]
    return []
