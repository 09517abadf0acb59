"""`tigen list`, `convert` and `check`, which work on a program in any form without running it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path
from typing import NamedTuple

from tigen.api import outputs
from tigen.api.inputs import (
    Loaded,
    Opened,
    Progress,
    StrPath,
    load,
    load_leniently,
    load_opened,
    located,
    note,
    open_all,
    open_source,
    raise_errors,
)
from tigen.api.outputs import Destination, destination_of
from tigen.basic.detect import listing_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.basic.listing import read_list_output
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.programs import layout_of
from tigen.media.tifile import TIFile


class Converted(NamedTuple):
    path: Path
    form: str
    contents: tuple[str, ...]  # a few words on each file that was written
    notes: tuple[Diagnostic, ...]


class Listed(NamedTuple):
    lines: tuple[str, ...]
    notes: tuple[Diagnostic, ...]


class Recipe(NamedTuple):
    """What the user asked of the TI file. Where nothing is asked, a file is copied as it is."""

    dialect: Dialect | None = None
    protect: bool | None = None
    lenient: bool = False
    copy_records: bool = False  # take DIS/VAR 80 and MERGE files for data, as in copying a whole disk


def list_program(source: StrPath, dialect: Dialect | None = None, progress: Progress = None) -> Listed:
    """Each line as LIST prints it, with escapes for the bytes that cannot be printed."""
    loaded = load(source, dialect, progress=progress)
    style = _style(loaded, dialect)
    notes = loaded.notes
    if loaded.program.protected:
        notes += (note("the program is protected", loaded.source),)
    return Listed(tuple(escape(list_line(line, style)) for line in loaded.program.lines), notes)


def convert(
    source: StrPath,
    target: StrPath,
    *,
    to: str | None = None,
    dialect: Dialect | None = None,
    name: str | None = None,
    layout: str | None = None,
    protect: bool | None = None,
    geometry: str = "sssd",
    replace: bool = False,
    lenient: bool = False,
    progress: Progress = None,
) -> Converted:
    """Write what `source` holds to `target`: a file, a folder, a disk image or `DISK.dsk:NAME`."""
    destination, recipe = destination_of(target, to, layout, name), Recipe(dialect, protect, lenient)
    if destination.form == "text":
        return _to_text(open_source(source, progress), destination, recipe, replace)
    everything = destination.form == "dsk" and destination.name is None
    sources = open_all(source, progress) if everything else [open_source(source, progress)]
    if not sources:
        raise TigenError("the disk holds no files", Place(os.fspath(source)))
    return deliver(sources, destination, recipe._replace(copy_records=len(sources) > 1), replace, geometry)


def deliver(
    sources: Sequence[Opened], target: Destination, recipe: Recipe, replace: bool, geometry: str = "sssd"
) -> Converted:
    """Write all of the files or none. Only a disk takes more than one."""
    files: list[TIFile] = []
    notes = []
    path = target.file_for(target.name_for(sources[0])[0])
    for opened in sources:
        name, name_notes = target.name_for(opened)
        if any(file.name == name for file in files):
            raise TigenError(f"two of the files would be called {name}", Place(opened.source), "Add one with --name.")
        file, file_notes = _prepare(opened, name, target._replace(path=path), recipe)
        files.append(file)
        notes += [*file_notes, *name_notes]
    outputs.write_ti_files(files, path, target.form, replace=replace, geometry=geometry)
    return Converted(path, target.form, tuple(_describe(file, target.holds_names) for file in files), tuple(notes))


def _prepare(opened: Opened, name: str, target: Destination, recipe: Recipe) -> tuple[TIFile, list[Diagnostic]]:
    """The TI file to write. One that is already as asked keeps its bytes, and so any machine code hidden in it."""
    file = opened.content
    if isinstance(file, TIFile) and not _is_basic(opened, file, target, recipe):
        remark = note(f"{file.name} ({file.kind}) is not a BASIC program, and is copied as it is", opened.source)
        return file.renamed(name), [*opened.notes] if recipe.copy_records else [*opened.notes, remark]
    loaded = _load(opened, recipe)
    notes = list(loaded.notes)
    program = loaded.program if recipe.protect is None else changed(loaded.program, protected=recipe.protect)
    dialect = Dialect.XB if program.protected else loaded.dialect
    unchanged = program == loaded.program and loaded.listing is None
    if isinstance(file, TIFile) and unchanged and target.layout in (None, layout_of(file)):
        file = file.renamed(name)
    else:
        notes += outputs.loss_notes(opened, program, target.layout)
        with located(opened.source):
            style = _style(loaded, recipe.dialect) if target.layout == "dv80" else dialect
            file = outputs.make_file(program, name, style, target.layout)
    return file, [*notes, *outputs.loading_notes(file, dialect, target.form, target.path)]


def _describe(file: TIFile, named: bool) -> str:
    size = f"{len(file.contents()):,} bytes" if file.is_program else f"{file.sector_count} sector(s)"
    return f"{file.name}, " * named + f"{file.kind}, {size}"


def _is_basic(opened: Opened, file: TIFile, target: Destination, recipe: Recipe) -> bool:
    """Whether to read the file as a program, and fail if it is none, rather than just copy it."""
    layout = layout_of(file)
    if recipe.protect is not None or target.layout not in (None, "program") or layout in ("program", "long"):
        return True
    if layout is None or recipe.copy_records:
        return False
    if layout == "merge" or target.layout == "program":
        return True
    with located(opened.source):  # DIS/VAR 80 may hold any text
        listing = read_list_output(file.records(), opened.source, recipe.dialect)
    return len(listing.program.lines) > len(listing.errors)


def _load(opened: Opened, recipe: Recipe) -> Loaded:
    loaded = (load_leniently if recipe.lenient else load_opened)(opened, recipe.dialect)
    raise_errors(loaded.notes)
    return loaded


def _style(loaded: Loaded, stated: Dialect | None) -> Dialect:
    return loaded.dialect if stated else listing_dialect(loaded.program, loaded.dialect)


def _to_text(opened: Opened, target: Destination, recipe: Recipe, replace: bool) -> Converted:
    loaded = _load(opened, recipe)
    style, path = _style(loaded, recipe.dialect), target.file_for(target.name or opened.name)
    if not replace:
        outputs.spare_source(opened, path)
    outputs.write_text(loaded.program, path, style, replace=replace, dialect_known=recipe.dialect is not None)
    notes = (*loaded.notes, *outputs.loss_notes(opened, loaded.program, "text"))
    return Converted(path, "text", (f"{len(loaded.program.lines)} line(s) of {style.full_name}",), notes)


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
    # The checker brings in the parser and the interpreter, which `list` and `convert` do without.
    from tigen.checker.findings import Kind
    from tigen.checker.program import examine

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
    kinds = {"error": Kind.UNREADABLE, "warning": Kind.LISTING, "note": Kind.REPAIR}
    findings += (CheckFinding(kinds[note.severity].value, None, note) for note in notes)
    if loaded.form == "text":
        findings.sort(key=_position)
    return CheckResult(loaded.dialect, loaded.program.size, tuple(findings), examination.consoles)


def _position(finding: CheckFinding) -> tuple[bool, int]:
    line = finding.diagnostic.place.line if finding.diagnostic.place else None
    return line is None, line or 0
