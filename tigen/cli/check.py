"""`tigen check`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tigen.basic.dialect import Dialect
from tigen.cli.options import dialect_option, json_option

if TYPE_CHECKING:
    from tigen.api.programs import CheckFinding, CheckResult

_CONSOLES = {
    "bare": "bare console",
    "disk": "disk controller",
    "disk_files_1": "disk controller, after CALL FILES(1)",
    "ram32k": "32K expansion and disk controller",
}


@click.command()
@click.argument("file")
@dialect_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
@click.pass_context
def command(ctx: click.Context, file: str, dialect: Dialect | None, strict: bool, as_json: bool) -> None:
    """Find the faults in FILE that the console would find only later, and say which consoles can run it.

    FILE is a program in any form. The exit status is 1 if it has errors.

    \b
    Examples:
      tigen check game.bas
      tigen check GAMES.dsk:MAZE --dialect xb --json
    """
    import json
    from dataclasses import replace

    from tigen.api.programs import check
    from tigen.cli.output import report

    result = check(file, dialect)
    ok = result.ok and not (strict and result.count("warning"))
    if as_json:
        findings = [_as_json(finding) for finding in result.findings]
        fields = {"dialect": result.dialect, "size": result.size, "consoles": result.consoles, "findings": findings}
        click.echo(json.dumps({"ok": ok, **fields}, indent=2))
    else:
        coded = (
            replace(each.diagnostic, message=f"{each.diagnostic.message} [{each.code}]") for each in result.findings
        )
        report(coded, err=False)
        click.echo("\n".join(_summary(file, result)))
    ctx.exit(0 if ok else 1)


def _as_json(finding: CheckFinding) -> dict[str, object]:
    diagnostic, place = finding.diagnostic, finding.diagnostic.place
    return {
        "code": finding.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "line": finding.line,
        "row": place and place.line,
        "column": place and place.column,
        "excerpt": place and place.excerpt,
    }


def _summary(file: str, result: CheckResult) -> Iterator[str]:
    counts = {severity: result.count(severity) for severity in ("error", "warning")}
    tally = ", ".join(f"{count} {severity}{'s' * (count != 1)}" for severity, count in counts.items() if count)
    yield f"{file}: {result.size:,} bytes of {result.dialect.full_name}; {tally or 'nothing is wrong'}."
    for dialect, consoles in result.consoles.items():
        yield f"In {dialect.full_name}:"
        for name, free in consoles.items():
            yield f"  {_CONSOLES[name]:38}{abs(free):7,} bytes {'free' if free >= 0 else 'short'}"
