"""Writing a program, or any TI file, in the form that is asked for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tigen.api.destinations import resolve
from tigen.api.opening import MAX_DISK, Opened, located, note, open_disk
from tigen.atomic import write_file
from tigen.basic import image
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media import programs
from tigen.media.disk import Disk, is_disk
from tigen.media.headers import to_tifiles, to_v9t9
from tigen.media.names import ti_name
from tigen.media.tifile import TIFile

# The largest image that OLD takes: with a disk controller, the same after CALL FILES(1), and with none.
_LOAD_LIMITS = {Dialect.TI: (12_492, 13_528, 14_580), Dialect.XB: (11_884, 12_920, 13_972)}
_EXPANSION_BYTES = 24_488


def save(
    program: Program,
    target: str | os.PathLike[str],
    dialect: Dialect,
    *,
    to: str | None = None,
    name: str | None = None,
    replace: bool = False,
    origin: Opened | None = None,
) -> tuple[Diagnostic, ...]:
    """Write a program to a file, a folder or `DISK.dsk:NAME`, by default in the form of the target's extension.

    A disk image that exists is added to. `origin` is the file that the program came from, and lends it its name.
    """
    destination, dialect = resolve(target, to, name=name), Dialect(dialect)
    name, notes = destination.name_for(origin)
    path = destination.file_for(name)
    if origin is not None and destination.form != "dsk" and not replace:
        spare_source(origin, path)
    notes += loss_notes(origin, program, destination.layout or destination.form)
    if destination.form == "text":
        write_text(program, path, dialect, replace=replace)
        return tuple(notes)
    with located(path):
        file = make_file(program, name, dialect, destination.layout)
    write_ti_files([file], path, destination.form, replace=replace)
    return (*notes, *loading_notes(file, dialect, destination.form, path))


def spare_source(origin: Opened, path: Path) -> None:
    """What is written lacks some of what was read, such as a title or remarks, so it may not take its place."""
    if os.path.realpath(origin.source) == os.path.realpath(path):
        raise TigenError("this would overwrite the input", Place(str(path)), "Choose another name, or use --replace.")


def make_file(program: Program, name: str, dialect: Dialect, layout: str | None) -> TIFile:
    if layout == "program":
        return TIFile.program(name, image.to_image(program))
    if layout == "long":
        return programs.long_file(program, name)
    if layout == "merge":
        return programs.merge_file(program, name)
    if layout == "dv80":
        return programs.listing_file(program, name, dialect)
    return programs.program_file(program, name, dialect)


def write_text(program: Program, path: Path, dialect: Dialect, *, replace: bool, dialect_known: bool = True) -> None:
    from tigen.basic.text import write_listing

    _write(path, write_listing(program, dialect, dialect_known=dialect_known).encode("ascii"), replace)


def write_ti_files(files: Sequence[TIFile], path: Path, form: str, *, replace: bool, geometry: str = "sssd") -> None:
    """Add files to a disk image, or write the one file in another container."""
    with located(path):
        if form != "dsk":
            _write(path, pack(files[0], form), replace)
            return
        disk = open_disk(path) if path.is_file() and path.stat().st_size else Disk.blank(ti_name(path.stem), geometry)
        for file in files:
            disk.add(file, replace)
        write_file(path, disk.to_bytes())


def pack(file: TIFile, form: str) -> bytes:
    if form == "tifiles":
        return to_tifiles(file)
    if form == "v9t9":
        return to_v9t9(file)
    if form == "program":
        return file.contents() if file.is_program else file.sectors
    from tigen.media.cassette import to_wav

    if not file.is_program:
        raise TigenError(f"{file.name} is a {file.kind} file, and only a PROGRAM file can go on a cassette")
    return to_wav(file.contents())


def loss_notes(origin: Opened | None, program: Program, written_as: str | None) -> list[Diagnostic]:
    """What a file holds besides its lines, and so loses when it is made anew from them."""
    if origin is None:
        return []
    notes = []
    if program.protected and written_as in ("text", "merge", "dv80"):
        notes.append(note("the program is protected, which this form cannot record", origin.source))
    if isinstance(origin.content, TIFile) and (spare := programs.spare_bytes(origin.content)):
        message = f"{spare:,} bytes that belong to no line are left out; they may be machine code"
        notes.append(note(message, origin.source, None, "warning"))
    return notes


def loading_notes(file: TIFile, dialect: Dialect, form: str, path: Path) -> list[Diagnostic]:
    """What the user must know to get this file into a console."""
    layout = programs.layout_of(file)
    if layout == "merge":
        return [note(f"{file.name} is a MERGE file: read it in Extended BASIC with MERGE DSK1.{file.name}", path)]
    if layout == "long":
        size = image.long_size(file.records())
        if size > _EXPANSION_BYTES:
            message = f"{file.name} has {size:,} bytes, and even the memory expansion holds only {_EXPANSION_BYTES:,}"
            return [note(message, path, None, "warning")]
        return [note(f"{file.name} is in the long format, which needs Extended BASIC and the memory expansion", path)]
    size = len(file.contents())
    with_disk, one_buffer, bare = _LOAD_LIMITS[dialect]
    if layout != "program" or size <= with_disk:
        return []
    if size <= one_buffer:
        advice = "with a disk controller it loads only after CALL FILES(1) and NEW"
    elif size <= bare:
        advice = "it loads only from cassette, on a console with no disk controller"
    else:
        advice = f"{dialect.full_name} cannot load an image of more than {bare:,}"
    harmless = size <= one_buffer or (size <= bare and form == "wav")
    return [note(f"{file.name} has {size:,} bytes: {advice}", path, None, "note" if harmless else "warning")]


def _write(path: Path, data: bytes, replace: bool) -> None:
    """A disk image holds other files, so a slip of the hand must not turn it into something else."""
    with located(path):
        if not replace and path.is_file() and path.stat().st_size <= MAX_DISK and is_disk(path.read_bytes()):
            raise TigenError(
                "this is a disk image, and its files would be lost",
                hint="Use --to dsk to add to it, or --replace to overwrite it.",
            )
    write_file(path, data)
