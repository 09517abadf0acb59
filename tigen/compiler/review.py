"""Holds lowered code to the checker's rules while its names and places are still the source's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.tokens import LONGEST_STRING
from tigen.checker.findings import Flaw, Kind
from tigen.checker.statements import extended_features, own_nodes, statement_flaws
from tigen.checker.symbols import symbol_flaws
from tigen.compiler.characters import check_characters
from tigen.compiler.ir import Step
from tigen.compiler.problems import Problems, place_of
from tigen.errors import TigenError

_ONLY_FOR_XB = "Build with --dialect xb, or put it inside {% if xb %}."


def review(steps: Sequence[Step], dialect: Dialect, problems: Problems) -> None:
    statements = [step.statement for step in steps]
    found = [(index, flaw) for index, statement in enumerate(statements) for flaw in _flaws(statement, dialect)]
    found += symbol_flaws(statements, dialect)
    reported: set[int] = set()
    for index, flaw in sorted(found, key=lambda pair: pair[0]):
        if index not in reported:  # a statement's further flaws mostly follow from its first
            hint = _ONLY_FOR_XB if flaw.kind is Kind.EXTENDED_ONLY else flaw.hint
            problems.add(flaw.message, place_of(statements[index], flaw.node), hint, flaw.kind.severity)
        if flaw.kind.severity == "error":
            reported.add(index)


def _flaws(statement: s.Statement, dialect: Dialect) -> Iterator[Flaw]:
    if dialect is Dialect.TI:
        for node, feature in extended_features(statement):
            where = " outside the condition of an IF or a loop" * (feature in ("AND", "OR", "NOT"))
            yield Flaw(Kind.EXTENDED_ONLY, f"TI BASIC has no {feature}{where}", node)
    yield from statement_flaws(statement)
    for node in own_nodes(statement):
        if isinstance(node, s.String | s.DataItem | s.Remark):
            if isinstance(node, s.String) and len(node.text) > LONGEST_STRING:
                yield Flaw(Kind.RANGE, f"this string has {len(node.text)} characters, and 255 is the most", node)
            try:
                check_characters(node.text, typed=not isinstance(node, s.String))
            except TigenError as error:
                yield Flaw(Kind.SYNTAX, error.diagnostics[0].message, node, error.diagnostics[0].hint)
