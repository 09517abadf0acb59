"""Writing a program or any TI file: where it goes, in which form, and under which TI name."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tigen.api.inputs import MAX_DISK, Opened, StrPath, located, note, open_disk, split_source
from tigen.atomic import write_file
from tigen.basic import image
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media import programs
from tigen.media.disk import Disk, is_disk
from tigen.media.forms import FORMS, LAYOUTS
from tigen.media.headers import to_tifiles, to_v9t9
from tigen.media.names import host_name, is_legal, require_legal, ti_name
from tigen.media.tifile import TIFile

# The first of each is what a file gets when only its folder is named.
_EXTENSIONS = {
    "text": (".bas", ".txt", ".xb", ".xbas", ".b99", ".lst", ".text"),
    "program": (".prg", ".bin", ".program"),
    "v9t9": ("", ".v9t9"),
    "merge": (".mrg", ".merge"),
    "dsk": (".dsk",),
    "wav": (".wav",),
}
_POSSIBLE_LAYOUTS = {"text": (), "wav": ("program",), "merge": ("merge",), "program": ("program", "long", "merge")}
_RENAME = "Choose another with --name."
# The largest image that OLD takes: with a disk controller, the same after CALL FILES(1), and with none.
_LOAD_LIMITS = {Dialect.TI: (12_492, 13_528, 14_580), Dialect.XB: (11_884, 12_920, 13_972)}
_EXPANSION_BYTES = 24_488


class Destination(NamedTuple):
    path: Path
    form: str  # never merge, which is a layout in a container
    layout: str | None = None  # None leaves a file as it is, and makes a new one as SAVE would
    name: str | None = None
    is_folder: bool = False

    @property
    def holds_names(self) -> bool:
        return self.form in ("tifiles", "v9t9", "dsk")

    def file_for(self, name: str) -> Path:
        """The host file that gets the TI file of that name."""
        return self.path / (host_name(name) + _EXTENSIONS.get(self.form, ("",))[0]) if self.is_folder else self.path

    def name_for(self, source: Opened | None) -> tuple[str, list[Diagnostic]]:
        """The name asked for, else the one that the source has, else that of a host file."""
        if self.name is not None:
            return require_legal(self.name), []
        if not self.holds_names:
            return source.name if source else ti_name(self.path.stem), []
        if source is not None and (self.form == "dsk" or self.is_folder):
            return source.name, _derived_name_notes(source)
        if source is not None and source.named:
            same = self.path.stem.upper() == host_name(source.name).upper()
            return source.name, [] if same else [note(f"the file keeps its TI name, {source.name}", self.path, _RENAME)]
        name, notes = ti_name(self.path.stem), _host_name_notes(self.path)
        if source is not None and not notes and _derived_name_notes(source):
            notes = [note(f"the file's TI name is {name}", self.path, _RENAME)]
        return name, notes


def destination_of(
    target: StrPath, to: str | None = None, layout: str | None = None, name: str | None = None
) -> Destination:
    """`target` is a file, a folder or `DISK.dsk:NAME`. Without `to`, its extension gives the form."""
    text = os.fspath(target)
    if (at := text.lower().rfind(".dsk:")) > 0:
        text, member = text[: at + len(".dsk")], text[at + len(".dsk:") :]
        name = name or member.upper() or None
    path, is_folder = Path(text), text.endswith(("/", os.sep)) or os.path.isdir(text)  # noqa: PTH112 (never raises)
    suffix = "" if is_folder else path.suffix.lower()
    by_extension = next((form for form, ends in _EXTENSIONS.items() if suffix and suffix in ends), "tifiles")
    form = to or by_extension
    if form not in FORMS:
        raise TigenError(f"{form!r} is not a form", hint=f"Choose from {', '.join(FORMS)}.")
    if layout is not None and layout not in _POSSIBLE_LAYOUTS.get(form, LAYOUTS):
        raise TigenError(f"the {form} form cannot hold a file of type {layout}", Place(text))
    if form == "merge":
        form, layout = by_extension if by_extension in ("dsk", "v9t9") else "tifiles", "merge"
    return Destination(path, form, layout or ("program" if form in ("program", "wav") else None), name, is_folder)


def _host_name_notes(path: Path) -> list[Diagnostic]:
    if is_legal(path.stem):
        return []
    message = f"{path.stem!r} cannot be a TI name, so the file is called {ti_name(path.stem)}"
    return [note(message, path, f"A TI name has up to 10 characters and no space or full stop. {_RENAME}")]


def _derived_name_notes(source: Opened) -> list[Diagnostic]:
    return [] if source.named else _host_name_notes(split_source(source.source)[0])


def save(
    program: Program,
    target: StrPath,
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
    destination, dialect = destination_of(target, to, name=name), Dialect(dialect)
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
