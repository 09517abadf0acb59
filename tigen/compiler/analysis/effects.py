"""What one statement reads and writes, and how to change the expressions in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.memo import by_identity
from tigen.checker.statements import assigned
from tigen.compiler.analysis.expressions import VOLATILE, Change, negated
from tigen.compiler.ir import Code

BUILT_IN = subprograms.NAMES - {*subprograms.MACHINE_CODE, "PEEK"}
"""The subprograms that touch no variable but their results."""
_NAMED = (s.Name, s.Element, s.WholeArray)
_WITHOUT_VALUES = (s.Goto, s.Gosub, s.Return, s.Next, s.Data, s.Accept, s.Dim, s.OptionBase, s.Sub, s.Malformed, s.Run)
_WHOLE_KEYBOARDS = [(s.Number(unit),) for unit in "0345"]


@dataclass(frozen=True, slots=True)
class Effects:
    mentions: tuple[str, ...]
    """Every name, in order, as often as it stands in the statement."""
    reads: frozenset[str]
    sets: frozenset[str]
    """Simple variables whose old value is certainly lost."""
    changes: frozenset[str]
    """Variables and arrays that may get a new value."""
    arrays: frozenset[str]
    """The names that have subscripts."""
    volatile: bool
    """The statement may draw from RND, seed it, or move in a file."""


@by_identity()
def expressions(statement: s.Statement) -> tuple[s.Expression, ...]:
    """Every expression in the statement, parents first, in the order of the text."""
    return tuple(node for node in s.walk(statement) if isinstance(node, s.Expression))


@by_identity()
def effects(statement: s.Statement) -> Effects:
    inside = expressions(statement)
    named = [node for node in inside if isinstance(node, _NAMED)]
    mentions = tuple(node.name for node in named)
    written = assigned(statement)
    calls_sub = isinstance(statement, s.Call) and statement.name not in BUILT_IN
    unread = () if calls_sub or isinstance(statement, s.Next) else written
    reads = [] if isinstance(statement, s.Dim) else list(mentions)
    for node in unread:
        reads.remove(node.name)
    return Effects(
        mentions,
        frozenset(reads),
        frozenset(node.name for node in unread if isinstance(node, s.Name)),
        frozenset(node.name for node in written),
        frozenset(node.name for node in named if not isinstance(node, s.Name)),
        calls_sub
        or isinstance(statement, s.Randomize)
        or any(isinstance(node, s.Function) and node.name in VOLATILE for node in inside),
    )


def with_values(statement: s.Statement, change: Change) -> s.Statement:
    """The statement with `change` applied to each expression that it evaluates, subscripts of its targets included.

    ACCEPT is left alone, because the firmware misreads it when its target's subscript has an operator.
    """
    if isinstance(statement, _WITHOUT_VALUES):
        return statement
    if isinstance(statement, s.If):
        condition = change(statement.condition)
        return statement if condition is statement.condition else replace(statement, condition=condition)
    if isinstance(statement, s.Call):
        return _call_with_values(statement, change)
    targets = list(assigned(statement))  # which come before all else

    def visit(node: s.Node) -> s.Node:
        if targets:
            return s.with_children(targets.pop(0), change)
        if isinstance(node, s.Tab | s.Clause | s.Channel):
            return s.with_children(node, change)
        return change(node) if isinstance(node, s.Expression) else node

    return s.with_children(statement, visit)


def _call_with_values(call: s.Call, change: Change) -> s.Call:
    by_reference = subprograms.results(call)
    arguments = []
    new: s.Expression
    for index, old in enumerate(call.arguments):
        if index in by_reference and isinstance(old, _NAMED):
            new = s.with_children(old, change)
        else:
            new = change(old)
            if index in by_reference and isinstance(new, _NAMED):  # only brackets keep it a mere value
                new = old if isinstance(old, s.Brackets) and old.inner is new else s.Brackets(new)
        arguments.append(new)
    unchanged = all(a is b for a, b in zip(arguments, call.arguments, strict=True))
    return call if unchanged else replace(call, arguments=tuple(arguments))


def with_names(statement: s.Statement, new: Callable[[str], str]) -> s.Statement:
    """The statement with `new` applied to the name of each variable, array, DEF and parameter."""

    def rename(node: s.Node) -> s.Node:
        if isinstance(node, s.Def):
            return replace(node, name=new(node.name), parameter=node.parameter and new(node.parameter))
        return replace(node, name=new(node.name)) if isinstance(node, _NAMED) and new(node.name) != node.name else node

    return s.rewrite(statement, rename)


def renamed(code: Code, names: Mapping[str, str]) -> Code:
    """The code with new names for some variables, arrays and DEFs."""
    names = {old: new for old, new in names.items() if old != new}
    if not names:
        return code

    def change(statement: s.Statement) -> s.Statement:
        unaffected = names.keys().isdisjoint(effects(statement).mentions) and not isinstance(statement, s.Def)
        return statement if unaffected else with_names(statement, lambda name: names.get(name, name))

    # A name that is free to be given out may once have been that of a variable which is gone. That one now has "".
    reused = set(names.values()).difference(all_names(code))
    history = dict.fromkeys(sorted(reused), "")
    history |= {first: "" if now in reused else names.get(now, now) for first, now in code.names.items()}
    earlier = set(code.names.values())
    history |= {old: new for old, new in names.items() if old not in earlier and old not in history}
    return replace(code.rewritten(change), names=history)


@by_identity(8)
def all_names(code: Code) -> tuple[str, ...]:
    """Every variable, array, DEF and parameter, in order of first appearance."""
    found: list[str] = []
    for step in code.steps:
        if isinstance(step.statement, s.Def):
            found += filter(None, (step.statement.name, step.statement.parameter))
        found += effects(step.statement).mentions
    return tuple(dict.fromkeys(found))


def new_names(code: Code) -> Iterator[str]:
    """Names that the code does not use, with or without a `$`."""
    taken = {name.rstrip("$") for name in (*all_names(code), *code.names, *code.names.values())}
    return (name for number in count(1) if (name := f"T{number}") not in taken)


@by_identity(8)
def opaque_names(code: Code) -> frozenset[str]:
    """Names that can be read or changed without being mentioned: all that a DEF touches, and SUB parameters."""
    found: set[str] = set()
    for step in code.steps:
        statement = step.statement
        if isinstance(statement, s.Def):
            found.update(filter(None, (statement.name, statement.parameter)))
        if isinstance(statement, s.Def | s.Sub):
            found.update(effects(statement).mentions)
    return frozenset(found)


@by_identity(8)
def odd_zeros(code: Code) -> frozenset[str]:
    """Variables that may hold the zero of a split keyboard, which TI BASIC prints as 0 but finds unequal to 0."""
    statements = [step.statement for step in code.steps] if code.dialect is Dialect.TI else []
    found: set[str] = set()
    for call in statements:
        if isinstance(call, s.Call) and call.name == "KEY" and call.arguments[:1] not in _WHOLE_KEYBOARDS:
            found.update(node.name for node in call.arguments[1:2] if isinstance(node, _NAMED))
    size = 0
    while size < len(found):
        size = len(found)
        for copy in statements:
            if isinstance(copy, s.Assign) and isinstance(copy.value, _NAMED) and copy.value.name in found:
                found |= effects(copy).changes
    return frozenset(found)


def opposite(code: Code, condition: s.Expression) -> s.Expression | None:
    """The negated condition, unless the zero of a split keyboard could tell the difference."""
    result = negated(condition)
    odd = any(isinstance(side, _NAMED) and side.name in odd_zeros(code) for side in (condition, result))
    return None if odd else result
