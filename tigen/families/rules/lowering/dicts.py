"""Constant dicts, whose keys are whole numbers or members of an enum."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from enum import Enum
from functools import partial
from typing import Any

from tigen.families.rules.lowering import conditions, expressions, sequences, terms
from tigen.families.rules.lowering.terms import Known, Num, Term, literal
from tigen.families.rules.lowering.writer import Writer
from tigen.rules.state import number_of
from tigen.schema.record import suggestion

# An array has an item for every number from the lowest key to the highest. A test for one key takes as many bytes
# as this many items, so where the keys are further apart than that, and few enough to test quickly, they are tested.
_ITEMS_TO_A_TEST = 2
_MOST_TESTS = 10


def looked_up(w: Writer, table: Mapping[Any, Any], key: Num) -> Term:
    """`table[key]`. It is for the verifier to find a key that the table lacks."""
    by_number = _by_number(w, table)
    if key.constant in by_number:
        return expressions.from_python(w, by_number[key.constant])
    low, high = min(by_number), max(by_number)
    if _is_sparse(by_number):
        places = {number: place for place, number in enumerate(by_number)}
        return sequences.constant_item(w, tuple(by_number.values()), _tested(w, places, key, literal(0)))
    sequences.check_length(w, high - low + 1)
    dense = tuple(by_number.get(number, by_number[low]) for number in range(low, high + 1))
    return sequences.constant_item(w, dense, terms.subtract(key, literal(low)))


def method(w: Writer, table: Mapping[Any, Any], name: str, node: ast.Call) -> Term:
    if name in ("keys", "values", "items") and not node.args:
        return Known(tuple(getattr(table, name)()))
    if name != "get":
        problem = f"a dict has no method {name} that can be compiled"
        raise w.mistake(problem, suggestion(name, ("get", "keys", "values", "items")))
    if len(node.args) != 2 or node.keywords:
        raise w.mistake("get() needs a key, and the value for a key that is missing", "Write get(key, 0).")
    key, default = expressions.several(w, node.args)
    return _get(w, table, w.simple(expressions.as_number(w, key, node.args[0], enums=True)), default)


def _get(w: Writer, table: Mapping[Any, Any], key: Num, default: Term) -> Term:
    by_number = _by_number(w, table)
    conditions.check_comparable(w, key, literal(next(iter(table))))
    if isinstance(default, Num) and all(type(each) is int for each in by_number.values()) and _is_sparse(by_number):
        return _tested(w, by_number, key, expressions.as_number(w, default))
    present = conditions.nonzero(w, sequences.count(w, Known(table), key))
    return expressions.either(w, present, lambda: looked_up(w, table, key), lambda: default)


def _by_number(w: Writer, table: Mapping[Any, Any]) -> dict[int, Any]:
    if not table or not all(isinstance(each, int | Enum) for each in table):
        raise w.mistake("the keys of a dict must be whole numbers, or members of an enum")
    return {number_of(each): value for each, value in table.items()}


def _is_sparse(table: Mapping[int, Any]) -> bool:
    return len(table) <= _MOST_TESTS and max(table) - min(table) + 1 > _ITEMS_TO_A_TEST * len(table)


def _tested(w: Writer, table: Mapping[int, int], key: Num, default: Num) -> Num:
    """The key's value, found by comparing it with each key in turn."""
    key, name = w.simple(key), w.temporary()
    w.assign(name, default)
    for number, value in table.items():
        test = conditions.compare(w, key, "=", literal(number))
        conditions.branch(w, test, partial(w.assign, name, literal(value)))
    return w.known(terms.variable(name))
