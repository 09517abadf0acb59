"""Which statements and branches of the shipped program the plays reached."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.machine.console import Trace
from tigen.machine.watch import Site
from tigen.verify.checks.trees import Tally
from tigen.verify.harness.session import Subject
from tigen.verify.results import Coverage, Gap, SourceLine


def source_line(subject: Subject, site: Site) -> SourceLine:
    listed = next((list_line(line, subject.basic) for line in subject.program.lines if line.number == site.line), "")
    return SourceLine(site.line, escape(listed), subject.origins.get(site))


def coverage(subject: Subject, trace: Trace, tally: Tally) -> Coverage:
    never_run = only_for_prescan(subject.program, subject.basic) - tally.reached
    statements = {site: statement for site, statement in trace.statements.items() if site not in never_run}
    branches = trace.branches
    unreached = [site for site in statements if site not in tally.reached]
    untaken = [branch for branch in branches if branch not in tally.taken]
    gaps = [(site, "never runs") for site in unreached]
    for site, way in untaken:
        if site in tally.reached:
            is_if = isinstance(statements[site], s.If)
            gaps.append((site, f"is never {'true' if way else 'false'}" if is_if else f"never takes choice {way}"))
    return Coverage(
        statements=len(statements),
        statements_reached=len(statements) - len(unreached),
        branches=len(branches),
        branches_taken=len(branches) - len(untaken),
        gaps=tuple(sorted((Gap(what, source_line(subject, site)) for site, what in sorted(gaps)), key=_by_template)),
        lines_reached=frozenset(site.line for site in tally.reached),
    )


def _by_template(gap: Gap) -> tuple[str, int]:
    place = gap.line.template
    return (place.file, place.line or 0) if place else ("", 0)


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
