"""Programs that differ from the shipped one by one small change."""

from __future__ import annotations

import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.printer import to_tokens
from tigen.basic.program import Line, Program
from tigen.machine.watch import Site
from tigen.verify.checks.coverage import only_for_prescan

_OTHER_OPERATORS = {
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("*",),
    "^": ("*",),
    "=": ("<>",),
    "<>": ("=",),
    "<": ("<=", ">"),
    "<=": ("<", ">"),
    ">": (">=", "<"),
    ">=": (">", "<"),
    "AND": ("OR",),
    "OR": ("AND",),
    "XOR": ("OR",),
}
_HEX_DIGITS = "0123456789ABCDEF"
_CHARACTERS_A_MUTANT = 8  # of a string, which may be words, a picture or a table

# These do nothing when they run.
_DECLARATIONS = (s.Remark, s.Dim, s.OptionBase, s.Image, s.Sub, s.Malformed)
# Without one of these the program would not even start, and such kills would only flatter the score.
_NEVER_DROPPED = (s.For, s.Next, s.Def, s.Data, s.Simple)


class Mutant(NamedTuple):
    site: Site
    change: str
    line: Line  # as changed

    def applied_to(self, program: Program) -> Program:
        return replace(
            program, lines=tuple(self.line if old.number == self.site.line else old for old in program.lines)
        )


def mutants(program: Program, dialect: Dialect) -> list[Mutant]:
    """Every constant, operator, jump and table entry changed, and every statement dropped, one at a time."""
    parsed = {line.number: parse_line(line.tokens, dialect) for line in program.lines}
    running = [number for number, line in parsed.items() if line and not isinstance(line[0], (*_DECLARATIONS, s.Data))]
    following = dict(pairwise(running))
    found = []
    for line in program.lines:
        statements = parsed[line.number]
        seen = {line.tokens}
        for statement, change, changed in _line_changes(statements, following, following.get(line.number)):
            if (tokens := to_tokens(changed or (s.Remark(),))) not in seen:
                seen.add(tokens)
                found.append(Mutant(Site(line.number, statement.at), change, Line(line.number, tokens)))
    never_run = only_for_prescan(program, dialect)
    return [mutant for mutant in found if mutant.site not in never_run]


def _line_changes(
    statements: Sequence[s.Statement], following: Mapping[int, int], next_line: int | None
) -> Iterator[tuple[s.Statement, str, tuple[s.Statement, ...]]]:
    """Each change as: the statement changed, the change in words, and `statements` with it."""
    for index, statement in enumerate(statements):
        before, after = statements[:index], statements[index + 1 :]
        if isinstance(statement, _DECLARATIONS):
            continue
        for change, changed in _own_changes(statement, following):
            yield statement, change, (*before, changed, *after)
        if not isinstance(statement, _NEVER_DROPPED):
            yield statement, "statement dropped", (*before, *after)
        if isinstance(statement, s.If):
            nothing = (s.Goto(next_line, bare=True),) if next_line else ()
            for inner, change, then in _line_changes(statement.then, following, next_line):
                if then or (statement.otherwise and nothing):
                    yield inner, change, (*before, replace(statement, then=then or nothing), *after)
            for inner, change, otherwise in _line_changes(statement.otherwise, following, next_line):
                yield inner, change, (*before, replace(statement, otherwise=otherwise), *after)


def _own_changes(statement: s.Statement, following: Mapping[int, int]) -> Iterator[tuple[str, s.Statement]]:
    yield from _jump_changes(statement, following)
    for node in s.walk(statement.condition if isinstance(statement, s.If) else statement):
        for change, new in _node_changes(node):
            yield change, _with_node(statement, node, new)


def _with_node(statement: s.Statement, old: s.Node, new: s.Node) -> s.Statement:
    return s.rewrite(statement, lambda node: new if node is old else node)


def _jump_changes(statement: s.Statement, following: Mapping[int, int]) -> Iterator[tuple[str, s.Statement]]:
    """A jump lands one line late."""
    match statement:
        case s.Goto(int(target)) | s.Gosub(int(target)) if target in following:
            yield f"jump to {target} changed to {following[target]}", replace(statement, target=following[target])
        case s.OnJump(targets=targets):
            for index, old in enumerate(targets):
                if isinstance(old, int) and (late := following.get(old)):
                    changed = replace(statement, targets=(*targets[:index], late, *targets[index + 1 :]))
                    yield f"choice {index + 1} changed from {old} to {late}", changed


def _node_changes(node: s.Node) -> Iterator[tuple[str, s.Node]]:
    match node:
        case s.Number(text):
            yield from ((f"{text} changed to {new}", s.Number(new)) for new in _neighbours(text))
        case s.Binary(operator):
            for new in _OTHER_OPERATORS.get(operator, ()):
                yield f"{operator} changed to {new}", replace(node, operator=new)
        case s.Unary(operator, operand) if operator != "+":
            yield f"{operator} dropped", operand
        case s.DataItem(text, quoted=False) if text.lstrip("-").isdigit() and len(text) < 8:
            yield from ((f"table entry {text} changed to {new}", s.DataItem(new)) for new in _neighbours(text))
        case s.String(text) | s.DataItem(text):
            for start in range(0, len(text), _CHARACTERS_A_MUTANT):
                at = start + (len(text) + start // _CHARACTERS_A_MUTANT) % min(_CHARACTERS_A_MUTANT, len(text) - start)
                changed = text[:at] + _next_character(text[at], text) + text[at + 1 :]
                yield f"character {at + 1} of a string changed to {changed[at]!a}", replace(node, text=changed)


def _neighbours(number: str) -> list[str]:
    if not number.lstrip("-").isdigit():
        return [f"{float(number) * 2:.6G}"]
    value = int(number)
    return [str(value + 1)] + [str(value - 1)] * (value != 0)


def _next_character(char: str, text: str) -> str:
    """Another character of the same kind, so that a pattern stays a pattern and a digit a digit."""
    is_pattern = len(text) % 16 == 0 and set(text) <= set(_HEX_DIGITS)
    for kind in (_HEX_DIGITS,) if is_pattern else (string.digits, string.ascii_uppercase):
        if char in kind:
            return kind[(kind.index(char) + 1) % len(kind)]
    return "#" if char == "!" else chr((ord(char) + 1) % 256)
