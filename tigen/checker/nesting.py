"""How much of the console's stack for expressions a statement needs."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.expressions import BINDING
from tigen.checker.values import COMPARISONS

MOST_LEVELS = 23
SAFE_LEVELS = 18  # the innermost function needs some levels too, and how many depends on its arguments

_LIGHT_FUNCTIONS = ("SEG$", "RPT$", "POS")
_HEAVY_XB_FUNCTIONS = ("INT", "CHR$", "STR$", "LEN")


def levels(node: s.Node, dialect: Dialect) -> int:
    """The most levels that are in use at once, with the brackets that the printer will add."""
    extended = dialect is Dialect.XB
    if isinstance(node, s.Binary):
        left_brackets, right_brackets = brackets_needed(node)
        waiting = 2 if extended and node.operator in COMPARISONS else 1
        left = levels(node.left, dialect) + left_brackets
        return max(left, waiting + levels(node.right, dialect) + right_brackets)
    inner = max((levels(child, dialect) for child in s.children(node)), default=None)
    if inner is None:
        return 0
    match node:
        case s.Brackets() | s.Unary():
            return inner + 1
        case s.Function(name) if name in _LIGHT_FUNCTIONS:
            return inner + 1
        case s.Function(name) if extended and name in _HEAVY_XB_FUNCTIONS:
            return inner + 3
        case s.Function() | s.Element():
            return inner + 2
        case s.Call():
            return inner + 3
    return inner


def brackets_needed(node: s.Binary) -> tuple[bool, bool]:
    """Whether the printer will put brackets round the left operand, and round the right."""
    left, right, binding = node.left, node.right, BINDING[node.operator]
    return (
        isinstance(left, s.Binary) and BINDING[left.operator] < binding,
        isinstance(right, s.Binary) and BINDING[right.operator] <= binding,
    )
