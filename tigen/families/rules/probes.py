"""Rules that report what they do: each statement, the way each condition goes, and how near each comparison is."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Hashable
from enum import Enum
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

from tigen.errors import Place
from tigen.families.rules.rewriting import LOOP_HELPERS, count_loops, rewritten, statements
from tigen.rules.game import Game
from tigen.rules.reference import Play
from tigen.rules.state import Scalar
from tigen.rules.values import Numbers

_T = TypeVar("_T")

_LARGEST_INDEX = 64  # of those that are told apart


class Kind(Enum):
    """What a probe watches. Its readings are (its number, a value)."""

    STATEMENT = "statement"  # 0
    CONDITION = "condition"  # True or False
    COMPARISON = "comparison"  # the left side less the right
    LOOKUP = "lookup"  # an index


class Probe(NamedTuple):
    kind: Kind
    place: Place


class Probes:
    """``spec`` has rules that add to ``readings`` as they run, in a game from ``new_game``.

    Besides the probes' own readings, each store adds (the kind of variable, the value before it is capped).
    """

    def __init__(self, spec: Game) -> None:
        self.probes: list[Probe] = []
        self.readings: set[tuple[Hashable, int]] = set()
        self._left: dict[int, object] = {}
        helpers: dict[str, object] = {"_ran": self.readings.add, "_test": self._test, "_index": self._index}
        helpers |= {"_left": self._left_side, "_right": self._right_side}
        helpers |= {"_win_highest": partial(self._lead, -1), "_win_lowest": partial(self._lead, 1)}
        self.spec = rewritten(spec, self._rewrite, LOOP_HELPERS | helpers)

    def new_game(self) -> Play:
        return _ProbedPlay(self.spec, self.readings)

    def _rewrite(self, definition: ast.FunctionDef, function: FunctionType) -> None:
        if not hasattr(function, "example") and not hasattr(function, "invariant"):  # which are not compiled
            _Prober(self.probes, function.__code__.co_filename).probe_body(definition)
        count_loops(definition, function)

    def _test(self, number: int, value: _T) -> _T:
        self.readings.add((number, bool(value)))
        return value

    def _index(self, number: int, value: _T) -> _T:
        if isinstance(value, int) and value <= _LARGEST_INDEX:
            self.readings.add((number, value))
        return value

    def _lead(self, sign: int, number: int, scores: Numbers) -> Numbers:
        """Compare the best two scores, which meet in a tie."""
        ranked = sorted(sign * score for score in scores)
        if len(ranked) > 1:
            self.readings.add((number, ranked[1] - ranked[0]))
        return scores

    def _left_side(self, number: int, value: _T) -> _T:
        self._left[number] = value
        return value

    def _right_side(self, number: int, value: _T) -> _T:
        left = self._left[number]
        if isinstance(left, int) and isinstance(value, int):
            self.readings.add((number, left - value))
        else:
            self.readings.add((number, int(left != value)))
        return value


class _ProbedPlay(Play):
    def __init__(self, spec: Game, readings: set[tuple[Hashable, int]]) -> None:
        super().__init__(spec)
        self._readings = readings

    def checked(self, kind: Scalar[Any], value: object, name: str) -> Any:
        if isinstance(value, int):
            self._readings.add((kind, value))
        return super().checked(kind, value, name)


class _Prober(ast.NodeTransformer):
    """Every call that it adds gives back its argument, so the rules mean what they did."""

    def __init__(self, probes: list[Probe], file: str) -> None:
        self._probes, self._file = probes, file

    def probe_body(self, node: ast.FunctionDef | ast.If | ast.For | ast.While) -> None:
        node.body = self._block(node.body)
        if not isinstance(node, ast.FunctionDef):
            node.orelse = self._block(node.orelse)

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for statement in body:
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):  # a docstring
                probed += statements(f"_ran(({self._add(Kind.STATEMENT, statement)}, 0))", statement)
            probed.append(self.visit(statement))
        return probed

    def _add(self, kind: Kind, node: ast.stmt | ast.expr) -> int:
        row = linecache.getline(self._file, node.lineno)
        excerpt = row.strip() if kind is Kind.STATEMENT else ast.unparse(node)
        self._probes.append(Probe(kind, Place(self._file, node.lineno, excerpt=excerpt)))
        return len(self._probes) - 1

    def _call(self, helper: str, number: int, node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(helper, ast.Load()), [ast.Constant(number), node], []), node)

    def _condition(self, node: ast.expr) -> ast.expr:
        """Each part of a condition that is joined by and, or and not is a branch of its own."""
        match node:
            case ast.Constant():
                return node
            case ast.BoolOp():
                node.values = [self._condition(value) for value in node.values]
                return node
            case ast.UnaryOp(ast.Not()):
                node.operand = self._condition(node.operand)
                return node
        number = self._add(Kind.CONDITION, node)
        return self._call("_test", number, self.visit(node))

    def visit_If(self, node: ast.If | ast.While) -> ast.stmt:
        node.test = self._condition(node.test)
        self.probe_body(node)
        return node

    visit_While = visit_If

    def visit_For(self, node: ast.For) -> ast.stmt:
        node.iter = self.visit(node.iter)
        self.probe_body(node)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return node  # it is never meant to be false

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        node.test, node.body, node.orelse = self._condition(node.test), self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        node.values = [*map(self._condition, node.values[:-1]), self.visit(node.values[-1])]
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        node.iter, node.ifs = self.visit(node.iter), [self._condition(test) for test in node.ifs]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        numbers = [None if isinstance(op, ast.In | ast.NotIn) else self._add(Kind.COMPARISON, node) for op in node.ops]
        node.left, *node.comparators = self._compared([node.left, *node.comparators], numbers)
        return node

    def _compared(self, sides: list[ast.expr], numbers: list[int | None]) -> list[ast.expr]:
        """The sides of a chain of comparisons, of which each has a probe's number or None."""
        sides = [self.visit(side) for side in sides]
        for place, number in enumerate(numbers):
            if number is not None:
                sides[place] = self._call("_left", number, sides[place])
                sides[place + 1] = self._call("_right", number, sides[place + 1])
        return sides

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(attr="require"), [condition, *reason]):
                node.args = [self._condition(condition), *map(self.visit, reason)]
            case ast.Call(ast.Attribute(attr="win_highest" | "win_lowest" as name), [scores]):
                node.args = [self._call(f"_{name}", self._add(Kind.COMPARISON, node), self.visit(scores))]
            case ast.Call(ast.Name("min" | "max"), [first, second]) if not isinstance(first, ast.Starred):
                node.args = self._compared([first, second], [self._add(Kind.COMPARISON, node)])
            case _:
                self.generic_visit(node)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.slice, ast.Constant | ast.Slice | ast.Tuple):
            return self.generic_visit(node)
        number = self._add(Kind.LOOKUP, node)
        node.value, node.slice = self.visit(node.value), self._call("_index", number, self.visit(node.slice))
        return node
