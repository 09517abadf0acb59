"""`tigen check`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tigen.basic.dialect import Dialect
from tigen.cli.options import HostPath, dialect_option, expand_wildcards, jobs_option, json_option
from tigen.cli.output import echo_json, report

if TYPE_CHECKING:
    from tigen.api.programs import CheckFinding, CheckResult

_CONSOLES = {
    "bare": "bare console",
    "disk": "disk controller",
    "disk_files_1": "disk controller, after CALL FILES(1)",
    "ram32k": "32K expansion and disk controller",
}


@click.command()
@click.argument("files", nargs=-1, required=True, type=HostPath(), callback=expand_wildcards)
@dialect_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@jobs_option
@json_option
@click.pass_context
def command(
    ctx: click.Context, files: tuple[str, ...], dialect: Dialect | None, strict: bool, jobs: int | None, as_json: bool
) -> None:
    """Find the faults in a program that the console would find only later, and say which consoles can run it.

    FILES are programs in any form, folders or whole disks; - is standard input. The exit status is 1 if a program has
    errors.

    \b
    Examples:
      tigen check game.bas
      tigen check GAMES.dsk:MAZE --dialect xb --json
      tigen check GAMES.dsk listings
    """
    from dataclasses import replace

    from tigen.api.inputs import names_several
    from tigen.api.programs import Batch, check, check_all

    several = names_several(files)
    batch = check_all(files, dialect, jobs=jobs) if several else Batch({files[0]: check(files[0], dialect)}, ())
    passed = {source: each.ok and not (strict and each.count("warning")) for source, each in batch.results.items()}
    if as_json:
        results = {source: _result_as_json(result, passed[source]) for source, result in batch.results.items()}
        whole = {"ok": batch.complete and all(passed.values()), "programs": results}
        echo_json(whole if several else results[files[0]])
    else:
        for source, result in batch.results.items():
            for each in result.findings:
                report([replace(each.diagnostic, message=f"{each.diagnostic.message} [{each.code}]")], err=False)
            click.echo("\n".join(_summary(source, result)))
        if several:
            click.echo(f"{sum(passed.values())} of {len(passed)} program(s) passed.")
    report(batch.notes)
    ctx.exit(2 if not batch.complete else 0 if all(passed.values()) else 1)


def _result_as_json(result: CheckResult, ok: bool) -> dict[str, object]:
    findings = [_as_json(finding) for finding in result.findings]
    return {"ok": ok, "dialect": result.dialect, "size": result.size, "consoles": result.consoles, "findings": findings}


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
