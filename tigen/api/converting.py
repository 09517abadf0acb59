"""`tigen convert` and `tigen list`: from any form of a program to any other."""

from __future__ import annotations

import os
from dataclasses import replace as changed
from pathlib import Path
from typing import NamedTuple

from tigen.api import saving
from tigen.api.loading import Loaded, load, load_opened, raise_errors
from tigen.api.opening import Opened, Progress, located, note, open_all, open_source
from tigen.basic import image
from tigen.basic.detect import listing_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.names import host_name, require_legal
from tigen.media.programs import layout_of
from tigen.media.tifile import TIFile

_SUFFIXES = {"text": ".bas", "program": ".prg", "dsk": ".dsk", "wav": ".wav"}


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
    layout: str | None = None
    protect: bool | None = None
    lenient: bool = False


def list_program(source: str | os.PathLike[str], dialect: Dialect | None = None, progress: Progress = None) -> Listed:
    """Each line as LIST prints it, with escapes for the bytes that cannot be printed."""
    loaded = load(source, dialect, progress=progress)
    style = _style(loaded, dialect)
    notes = (*loaded.notes, *[note("the program is protected", loaded.source)] * loaded.program.protected)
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
    path, member = _split_target(target)
    name = name or member
    form, layout = saving.choose_form(path, to or ("dsk" if member else None), layout)
    recipe = Recipe(dialect, layout, protect, lenient)
    sources = open_all(source, progress) if form == "dsk" and not name else [open_source(source, progress)]
    if not sources:
        raise TigenError("the disk holds no files", Place(os.fspath(source)))
    into_folder = path.is_dir() or os.fspath(target).endswith(("/", os.sep))
    if into_folder:
        path /= host_name(name or sources[0].name) + _SUFFIXES.get(form, "")
    if form == "text":
        return _to_text(sources[0], path, recipe, replace)
    files, notes = [], []
    for opened in sources:
        chosen, name_notes = _choose_name(opened, name, None if into_folder else path, form)
        file, file_notes = prepare(opened, chosen, form, recipe, path, whole_disk=len(sources) > 1)
        files.append(file)
        notes += [*file_notes, *name_notes]
    saving.write_ti_files(files, path, form, replace=replace, geometry=geometry)
    return Converted(
        path, form, tuple(describe(file, named=form not in ("program", "wav")) for file in files), (*notes,)
    )


def prepare(
    opened: Opened, name: str, form: str, recipe: Recipe, target: Path, *, whole_disk: bool = False
) -> tuple[TIFile, list[Diagnostic]]:
    """The TI file to write. One that is already as asked keeps its bytes, and so any machine code hidden in it."""
    file = opened.content
    if isinstance(file, TIFile) and not _is_basic(opened, file, recipe, whole_disk):
        if recipe.protect is not None or recipe.layout not in (None, "program"):
            load_opened(opened, recipe.dialect)  # raises, saying what the file is
        remark = note(f"{file.name} ({file.kind}) is not a BASIC program, and is copied as it is", opened.source)
        return file.renamed(name), [*opened.notes, remark]
    loaded = _load(opened, recipe)
    notes = list(loaded.notes)
    program = loaded.program if recipe.protect is None else changed(loaded.program, protected=recipe.protect)
    dialect = Dialect.XB if program.protected else loaded.dialect
    kept = isinstance(file, TIFile) and layout_of(file) != "dv80" and recipe.layout in (None, layout_of(file))
    if isinstance(file, TIFile) and kept and program == loaded.program:
        file = file.renamed(name)
    else:
        notes += _losses(opened, loaded, keeps_protection=recipe.layout not in ("merge", "dv80"))
        with located(opened.source):
            style = _style(loaded, recipe.dialect) if recipe.layout == "dv80" else dialect
            file = saving.make_file(program, name, style, recipe.layout)
    return file, [*notes, *saving.loading_notes(file, dialect, form, target)]


def describe(file: TIFile, *, named: bool = True) -> str:
    size = f"{len(file.contents()):,} bytes" if file.is_program else f"{file.sector_count} sector(s)"
    return f"{file.name}, " * named + f"{file.kind}, {size}"


def _split_target(target: str | os.PathLike[str]) -> tuple[Path, str | None]:
    text = os.fspath(target)
    at = text.lower().rfind(".dsk:")
    return (Path(text[: at + len(".dsk")]), text[at + len(".dsk:") :].upper() or None) if at > 0 else (Path(text), None)


def _is_basic(opened: Opened, file: TIFile, recipe: Recipe, whole_disk: bool) -> bool:
    """Text and data can have the types of a listing and a MERGE file."""
    layout = layout_of(file)
    if layout not in ("dv80", "merge") or recipe.layout is not None:
        return layout is not None
    if whole_disk:
        return False
    try:
        load_opened(opened, recipe.dialect)
    except TigenError:
        return False
    return True


def _load(opened: Opened, recipe: Recipe) -> Loaded:
    loaded = load_opened(opened, recipe.dialect, tolerant=True)
    if loaded.refused or not loaded.program.lines or not recipe.lenient:
        raise_errors(loaded.notes)
    softened = (changed(item, severity="warning") if item.severity == "error" else item for item in loaded.notes)
    return loaded._replace(notes=tuple(softened))


def _style(loaded: Loaded, stated: Dialect | None) -> Dialect:
    return loaded.dialect if stated else listing_dialect(loaded.program, loaded.dialect)


def _to_text(opened: Opened, path: Path, recipe: Recipe, replace: bool) -> Converted:
    loaded = _load(opened, recipe)
    style = _style(loaded, recipe.dialect)
    saving.write_text(loaded.program, path, style, replace=replace, dialect_known=recipe.dialect is not None)
    notes = (*loaded.notes, *_losses(opened, loaded, keeps_protection=False))
    return Converted(path, "text", (f"{len(loaded.program.lines)} line(s) of {style.full_name}",), notes)


def _losses(opened: Opened, loaded: Loaded, *, keeps_protection: bool) -> list[Diagnostic]:
    """What a file holds besides its lines, and so loses when it is made anew from them."""
    notes = []
    if loaded.program.protected and not keeps_protection:
        notes.append(note("the program is protected, which this form cannot record", opened.source))
    file = opened.content
    if isinstance(file, TIFile) and layout_of(file) in ("program", "long"):
        size = (
            image.image_size(file.contents()) - image.HEADER_SIZE
            if file.is_program
            else image.long_size(file.records())
        )
        if size > loaded.program.size:
            message = (
                f"{size - loaded.program.size:,} bytes that belong to no line are left out; they may be machine code"
            )
            notes.append(note(message, opened.source, None, "warning"))
    return notes


def _choose_name(opened: Opened, wanted: str | None, target: Path | None, form: str) -> tuple[str, list[Diagnostic]]:
    """The name asked for, else the one that the file has, else that of the host file."""
    if wanted is not None:
        return require_legal(wanted), []
    if form in ("program", "wav"):
        return opened.name, []
    if opened.named:
        if form == "dsk" or target is None or target.stem.upper() == host_name(opened.name).upper():
            return opened.name, []
        return opened.name, [note(f"the file keeps its TI name, {opened.name}", target, "--name changes it.")]
    if form == "dsk" or target is None:
        return opened.name, saving.derived_name_notes(opened)
    name, notes = saving.name_from_host(target)
    if not notes and saving.derived_name_notes(opened):
        notes = (note(f"the file's TI name is {name}", target, "--name changes it."),)
    return name, [*notes]
