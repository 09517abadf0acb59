"""`tigen convert` and `tigen list`: from any form of a program to any other."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import NamedTuple

from tigen.api import saving
from tigen.api.destinations import Destination, resolve
from tigen.api.loading import Loaded, load, load_opened, raise_errors
from tigen.api.opening import Opened, Progress, located, note, open_all, open_source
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


def list_program(source: str | os.PathLike[str], dialect: Dialect | None = None, progress: Progress = None) -> Listed:
    """Each line as LIST prints it, with escapes for the bytes that cannot be printed."""
    loaded = load(source, dialect, progress=progress)
    style = _style(loaded, dialect)
    notes = loaded.notes
    if loaded.program.protected:
        notes += (note("the program is protected", loaded.source),)
    return Listed(tuple(escape(list_line(line, style)) for line in loaded.program.lines), notes)


def convert(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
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
    destination, recipe = resolve(target, to, layout, name), Recipe(dialect, protect, lenient)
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
    saving.write_ti_files(files, path, target.form, replace=replace, geometry=geometry)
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
        notes += saving.loss_notes(opened, program, target.layout)
        with located(opened.source):
            style = _style(loaded, recipe.dialect) if target.layout == "dv80" else dialect
            file = saving.make_file(program, name, style, target.layout)
    return file, [*notes, *saving.loading_notes(file, dialect, target.form, target.path)]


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
    loaded = load_opened(opened, recipe.dialect, tolerant=True)
    if loaded.refused or not loaded.program.lines or not recipe.lenient:
        raise_errors(loaded.notes)
    softened = (changed(item, severity="warning") if item.severity == "error" else item for item in loaded.notes)
    return loaded._replace(notes=tuple(softened))


def _style(loaded: Loaded, stated: Dialect | None) -> Dialect:
    return loaded.dialect if stated else listing_dialect(loaded.program, loaded.dialect)


def _to_text(opened: Opened, target: Destination, recipe: Recipe, replace: bool) -> Converted:
    loaded = _load(opened, recipe)
    style, path = _style(loaded, recipe.dialect), target.file_for(target.name or opened.name)
    if not replace:
        saving.spare_source(opened, path)
    saving.write_text(loaded.program, path, style, replace=replace, dialect_known=recipe.dialect is not None)
    notes = (*loaded.notes, *saving.loss_notes(opened, loaded.program, "text"))
    return Converted(path, "text", (f"{len(loaded.program.lines)} line(s) of {style.full_name}",), notes)
