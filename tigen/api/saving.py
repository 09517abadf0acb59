"""Writing a program, or any TI file, in the form that is asked for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tigen.api.opening import MAX_DISK, Opened, located, note, open_disk, split_source
from tigen.atomic import write_file
from tigen.basic import image
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media import programs
from tigen.media.disk import Disk, is_disk
from tigen.media.forms import FORMS, LAYOUTS
from tigen.media.headers import to_tifiles, to_v9t9
from tigen.media.names import is_legal, require_legal, ti_name
from tigen.media.tifile import TIFile

_EXTENSIONS = {
    "text": (".bas", ".txt", ".xb", ".xbas", ".b99", ".lst", ".text"),
    "program": (".prg", ".bin", ".program"),
    "v9t9": (".v9t9",),
    "merge": (".mrg", ".merge"),
    "dsk": (".dsk",),
    "wav": (".wav",),
}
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
) -> tuple[Diagnostic, ...]:
    """Write a program, by default in the form of the target's extension. A disk image that exists is added to."""
    path, dialect = Path(target), Dialect(dialect)
    form, layout = choose_form(path, to, None)
    if form == "text":
        write_text(program, path, dialect, replace=replace)
        return ()
    chosen, notes = (require_legal(name), ()) if name else name_from_host(path)
    with located(path):
        file = make_file(program, chosen, dialect, layout)
    write_ti_files([file], path, form, replace=replace)
    return (*notes, *loading_notes(file, dialect, form, path))


def choose_form(target: Path, to: str | None, layout: str | None) -> tuple[str, str | None]:
    """The container, and the layout of the program within it if one is called for."""
    by_extension = next((form for form, ends in _EXTENSIONS.items() if target.suffix.lower() in ends), "tifiles")
    if to is not None and to not in FORMS:
        raise TigenError(f"{to!r} is not a form", hint=f"Choose from {', '.join(FORMS)}.")
    if layout is not None and layout not in LAYOUTS:
        raise TigenError(f"{layout!r} is not a type of program file", hint=f"Choose from {', '.join(LAYOUTS)}.")
    form = to or by_extension
    allowed = {"text": (), "wav": ("program",), "merge": ("merge",), "program": LAYOUTS[:3]}.get(form, LAYOUTS)
    if layout is not None and layout not in allowed:
        raise TigenError(f"the {form} form cannot hold a file of type {layout}", Place(str(target)))
    if form == "merge":  # a type of TI file, which still needs a container
        return by_extension if by_extension in ("dsk", "v9t9") else "tifiles", "merge"
    return form, layout or ("program" if form in ("program", "wav") else None)


def name_from_host(path: Path) -> tuple[str, tuple[Diagnostic, ...]]:
    name = ti_name(path.stem)
    if is_legal(path.stem):
        return name, ()
    hint = "A TI name has up to 10 characters and no space or full stop. Choose another with --name."
    return name, (note(f"{path.stem!r} cannot be a TI name, so the file is called {name}", path, hint),)


def derived_name_notes(opened: Opened) -> list[Diagnostic]:
    """A note if the file's TI name had to be made from a host name that the TI forbids."""
    name, notes = name_from_host(split_source(opened.source)[0])
    return list(notes) if not opened.named and name == opened.name else []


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
