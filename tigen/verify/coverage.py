"""Which statements and branches of the shipped program the plays reached."""

from __future__ import annotations

from tigen.basic import syntax
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.machine.translation import Translation
from tigen.machine.watch import Site
from tigen.verify.declarations import only_for_prescan
from tigen.verify.results import Coverage, Gap, SourceLine
from tigen.verify.session import Subject
from tigen.verify.tally import Tally


def source_line(subject: Subject, site: Site) -> SourceLine:
    listed = next((list_line(line, subject.basic) for line in subject.program.lines if line.number == site.line), "")
    return SourceLine(site.line, escape(listed), subject.origins.get(site))


def coverage(subject: Subject, translation: Translation, tally: Tally) -> Coverage:
    never_run = only_for_prescan(subject.program, subject.basic) - tally.reached
    statements = {site: statement for site, statement in translation.statements.items() if site not in never_run}
    branches = translation.branches
    unreached = [site for site in statements if site not in tally.reached]
    untaken = [branch for branch in branches if branch not in tally.taken]
    gaps = [(site, "never runs") for site in unreached]
    for site, way in untaken:
        if site in tally.reached:
            is_if = isinstance(statements[site], syntax.If)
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
