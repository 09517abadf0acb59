"""Conditions, and what each outcome of one says about the ranges of its numbers."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tigen.families.rules.lowering import expressions, sequences, terms
from tigen.families.rules.lowering.terms import ENDLESS, Num, Term, literal
from tigen.families.rules.lowering.writer import Facts, Writer, joined, learning

_SIGNS: dict[type, str] = {
    ast.Eq: "=",
    ast.Is: "=",
    ast.NotEq: "<>",
    ast.IsNot: "<>",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Test:
    """A condition of structured BASIC and its opposite, with what is known if it holds and if it does not."""

    text: str
    opposite: str
    yes: Facts
    no: Facts
    relation: tuple[Num, str, Num] | None = None  # if it is just one

    def negated(self) -> Test:
        relation = self.relation and (self.relation[0], _OPPOSITE[self.relation[1]], self.relation[2])
        return Test(self.opposite, self.text, self.no, self.yes, relation)


def test(w: Writer, node: ast.expr) -> Test:
    with w.at(node):
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return test(w, operand).negated()
            case ast.BoolOp(op=ast.And(), values=operands):
                return every(w, [partial(test, w, operand) for operand in operands])
            case ast.BoolOp(values=operands):
                return some(w, [partial(test, w, operand) for operand in operands])
            case ast.Compare():
                return _chain(w, node)
        found = expressions.term(w, node)
        if not isinstance(found, Num):
            hint = "Write any(...) to ask whether a list has an item that is not 0."
            raise w.mistake(
                f"{expressions.describe(found)} cannot be a condition", hint if sequences.is_list(found) else None
            )
        return nonzero(w, expressions.as_number(w, found))


def nonzero(w: Writer, number: Num) -> Test:
    if number.relation:
        return compare(w, *number.relation)
    return replace(compare(w, number, "<>", literal(0)), text=number.text)


def compare(w: Writer, left: Num, sign: str, right: Num) -> Test:
    left, right = w.known(left), w.known(right)
    text, opposite = (f"{left.text} {each} {right.text}" for each in (sign, _OPPOSITE[sign]))
    yes, no = (_given(w.facts, left, each, right) for each in (sign, _OPPOSITE[sign]))
    return Test(text, opposite, yes, no, (left, sign, right))


def _given(facts: Facts, left: Num, sign: str, right: Num) -> Facts:
    if sign in (">", ">="):
        return _given(facts, right, sign.replace(">", "<"), left)
    if sign == "=":
        return learning(learning(facts, left, right.low, right.high), right, left.low, left.high)
    if sign == "<>":
        for one, other in ((left, right), (right, left)):
            if other.constant is not None:
                low, high = one.low + (one.low == other.constant), one.high - (one.high == other.constant)
                facts = learning(facts, one, low, high)
        return facts
    gap = int(sign == "<")
    return learning(learning(facts, left, -ENDLESS, right.high - gap), right, left.low + gap, ENDLESS)


def _chain(w: Writer, node: ast.Compare) -> Test:
    """`a < b < c`, in which b is worked out once, and c only if it matters."""
    operands = [node.left, *node.comparators]
    shared: list[Term] = []

    def link(index: int) -> Test:
        operator = node.ops[index]
        if isinstance(operator, ast.In | ast.NotIn):
            if len(node.ops) > 1:
                raise w.mistake("'in' cannot be chained with other comparisons", "Join them with 'and'.")
            inside = sequences.contains(w, operands[0], operands[1])
            return inside if isinstance(operator, ast.In) else inside.negated()
        if shared:
            found = [shared.pop(), expressions.term(w, operands[index + 1])]
        else:
            found = expressions.several(w, operands[:2])
        sign = _SIGNS[type(operator)]
        left, right = (expressions.as_number(w, each, enums=sign in ("=", "<>")) for each in found)
        check_comparable(w, left, right)
        if isinstance(operator, ast.Is | ast.IsNot) and (left.kind is not right.kind or left.kind is int):
            raise w.mistake("'is' compares only members of one enum", "Write == or !=.")
        if index + 1 < len(node.ops):
            calls_later = any(isinstance(part, ast.Call) for part in ast.walk(operands[index + 2]))
            shared.append(right := w.kept(right) if calls_later else w.simple(right))
        return compare(w, left, sign, right)

    return every(w, [partial(link, index) for index in range(len(node.ops))])


def check_comparable(w: Writer, left: Num, right: Num) -> None:
    if left.kind is not right.kind and (terms.is_plain_enum(left.kind) or terms.is_plain_enum(right.kind)):
        raise w.mistake(f"{expressions.describe(left)} is never equal to {expressions.describe(right)}")


def every(w: Writer, parts: Sequence[Callable[[], Test]]) -> Test:
    """Tests joined by `and`. Each is made only if those before it hold."""
    first = parts[0]()
    if len(parts) == 1 or first.yes is None:
        return first
    w.facts = first.yes
    with w.aside() as block:
        rest = every(w, parts[1:])
    yes, no = rest.yes, joined(first.no, rest.no)
    w.facts = joined(yes, no)
    if first.no is None:
        w.include(block)
        return rest
    if not block.lines:
        w.include(block)
        if rest.no is None:
            return replace(first, yes=yes)
        return Test(f"({first.text}) AND ({rest.text})", f"({first.opposite}) OR ({rest.opposite})", yes, no)
    name = w.temporary()
    w.emit(f"{name} = 0")
    w.emit(f"IF {first.text} THEN")
    w.include(block)
    if yes is not None:
        w.emit(f"{name} = 1" if rest.no is None else f"IF {rest.text} THEN {name} = 1")
    w.close("END IF")
    return Test(name, f"{name} = 0", yes, no)


def some(w: Writer, parts: Sequence[Callable[[], Test]]) -> Test:
    """Tests joined by `or`."""
    return every(w, [partial(lambda part: part().negated(), part) for part in parts]).negated()


def as_flag(w: Writer, found: Test) -> Num:
    """The test as True or False."""
    w.facts = joined(found.yes, found.no)
    if found.yes is None or found.no is None:
        return literal(found.no is None)
    if found.relation:
        left, sign, right = found.relation
        if left.within(0, 1) and right.constant == 0 and sign in ("<>", ">"):
            return replace(left, kind=bool)
        return terms.truth(left, sign, right)
    name = w.temporary()
    w.emit(f"{name} = 0")
    w.emit(f"IF {found.text} THEN {name} = 1")
    w.forget([name])
    return terms.variable(name, 0, 1, bool)


def branch(w: Writer, found: Test, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
    """Write an IF, leaving out an arm that cannot be reached."""
    blocks, ends = [], []
    for w.facts, arm in ((found.yes, then), (found.no, otherwise)):
        with w.aside() as block:
            if w.facts is not None:
                arm()
        blocks.append(block)
        ends.append(w.facts)
    first, second = blocks
    both = found.yes is not None and found.no is not None and bool(first.lines or second.lines)
    if both:
        w.close(f"IF {found.text if first.lines else found.opposite} THEN")
    w.include(first)
    if both and first.lines and second.lines:
        w.close("ELSE")
    w.include(second)
    if both:
        w.close("END IF")
    w.facts = joined(*ends)
