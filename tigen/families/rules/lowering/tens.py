"""Finds the variables that only ever hold multiples of ten, as many scores do. Their last digit is drawn only once.

It reads the finished routines, so that no store can escape it. A variable is taken to be round until a store shows
that it is not. A list and a FUNCTION count as one variable each.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tigen.rules.state import Number, starting_values

if TYPE_CHECKING:
    from tigen.families.rules.lowering.program import Program, Routine

_ANYTHING = ast.Constant(1)
_AS_IN_PYTHON = {" = ": " == ", " <> ": " != ", " MOD ": " % "}


def multiples_of_ten(program: Program) -> set[str]:
    stores = [store for routine in program.routines.values() for store in _stores(routine)]
    for table in program.tables.values():
        stores += [(table.name, _parsed(item)) for row in table.rows for item in row if "$" not in table.name]
    for declared in program.rules.declared.variables.values():
        # The templates, and not the routines, set dice, cursors and the like.
        starts = map(ast.Constant, starting_values(declared)) if type(declared) is Number else [_ANYTHING]
        stores += [(program.name_of(declared), start) for start in starts]
    found = {name for name, _ in stores}
    while wrong := {name for name, value in stores if name in found and not _is_round(value, found)}:
        found -= wrong
    return found


def _stores(routine: Routine) -> Iterator[tuple[str, ast.expr]]:
    heading, *body = (re.sub('"[^"]*"', "0", line.text).rpartition(" THEN ")[2] for line in routine.block.lines)
    yield from ((parameter, _ANYTHING) for parameter in re.findall(r"\w+", heading.partition("(")[2]))
    for text in body:
        if text.startswith("FOR "):
            yield text.split()[1], _ANYTHING
        elif text.startswith("RETURN "):
            yield routine.name, _parsed(text.removeprefix("RETURN "))
        elif target := re.match(r"(\w+)(\(.*\))? = ", text):
            store = _parsed(text)
            yield target[1], store.comparators[0] if isinstance(store, ast.Compare) else _ANYTHING


def _parsed(text: str) -> ast.expr:
    """The arithmetic of the routines is written nearly as Python's is."""
    for basic, python in _AS_IN_PYTHON.items():
        text = text.replace(basic, python)
    try:
        return ast.parse(text, mode="eval").body
    except SyntaxError:  # it has words in it
        return _ANYTHING


def _is_round(value: ast.expr, found: set[str]) -> bool:
    match value:
        case ast.Constant(int(number)):
            return number % 10 == 0
        case ast.Name(name) | ast.Call(ast.Name(name)):
            return name in found
        case ast.UnaryOp(operand=operand):
            return _is_round(operand, found)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_round(left, found) and _is_round(right, found)
        case ast.BinOp(left, ast.Mult(), right):
            return _is_round(left, found) or _is_round(right, found)
    return False
