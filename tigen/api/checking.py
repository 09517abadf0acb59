"""Finding a program's faults without a console."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tigen.api.loading import load, raise_errors
from tigen.basic.dialect import Dialect
from tigen.checker.findings import Kind
from tigen.checker.program import examine
from tigen.errors import Diagnostic, Place

_LISTING_KINDS = {"error": Kind.UNREADABLE, "warning": Kind.LISTING, "note": Kind.REPAIR}


@dataclass(frozen=True)
class CheckFinding:
    """`code` is stable from release to release. `line` is a BASIC line's number."""

    code: str
    line: int | None
    diagnostic: Diagnostic


@dataclass(frozen=True)
class CheckResult:
    """`consoles` has the dialects that the program is sound in, each with the bytes free in each configuration."""

    dialect: Dialect
    size: int
    findings: tuple[CheckFinding, ...]
    consoles: Mapping[Dialect, Mapping[str, int]]

    def count(self, severity: str) -> int:
        return sum(finding.diagnostic.severity == severity for finding in self.findings)

    @property
    def ok(self) -> bool:
        return not self.count("error")


def check(source: str | Path, dialect: Dialect | str | None = None) -> CheckResult:
    """All the findings in a program of any form. With no `dialect`, the program shows which it is for."""
    loaded = load(source, Dialect(dialect) if dialect else None, tolerant=True)
    if not loaded.program.lines and not any(loaded.refused):
        raise_errors(loaded.notes)
    examination = examine(loaded.program, loaded.dialect, loaded.refused)
    findings = []
    for found in examination.findings:
        place = Place(str(source)) if found.line is None else loaded.place(found.line, found.at)
        diagnostic = Diagnostic(found.message, place, found.hint, found.kind.severity)
        findings.append(CheckFinding(found.kind.value, found.line, diagnostic))

    # The reader of listings also objects to what does not parse, but the checker knows more about it.
    parsed = {loaded.place(number).line for number, _ in loaded.program.lines} if loaded.form == "text" else set()
    notes = [
        note for note in loaded.notes if not (note.severity == "error" and note.place and note.place.line in parsed)
    ]
    findings += (CheckFinding(_LISTING_KINDS[note.severity].value, None, note) for note in notes)
    if loaded.form == "text":
        findings.sort(key=_position)
    return CheckResult(loaded.dialect, loaded.program.size, tuple(findings), examination.consoles)


def _position(finding: CheckFinding) -> tuple[bool, int]:
    line = finding.diagnostic.place.line if finding.diagnostic.place else None
    return line is None, line or 0
