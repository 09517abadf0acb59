"""Statements that are there only for the pre-scan to read. Coverage and mutation leave them out."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.machine.watch import Site


def only_for_prescan(program: Program, dialect: Dialect) -> set[Site]:
    """The list of names before `!@P-`, which the program jumps over, and any DEF that nothing calls."""
    statements = {
        Site(line.number, statement.at): statement
        for line in program.lines
        for statement in parse_line(line.tokens, dialect)
    }
    named = {node.name for each in statements.values() for node in s.walk(each) if isinstance(node, s.Name | s.Element)}
    uncalled = {site for site, each in statements.items() if isinstance(each, s.Def) and each.name not in named}
    return uncalled | _list_of_names(statements)


def _list_of_names(statements: dict[Site, s.Statement]) -> set[Site]:
    end = next((site for site, each in statements.items() if isinstance(each, s.Remark) and "@P-" in each.text), None)
    first = next((site for site, each in statements.items() if not isinstance(each, s.Data | s.Remark)), None)
    match first and statements[first]:
        case s.Goto(int(target)) if first and end and end.line < target:
            return {site for site, each in statements.items() if first < site < end and not isinstance(each, s.Data)}
    return set()
