"""Writing what the user asks for: where it goes, in which form, under which TI name, and whether it may be written.

Every command that writes a file which the user names does so through `write_outputs`. Without `--replace`, an output
takes the place only of a file of its own kind, as the same command would have left there earlier, and never of one of
the command's inputs.
"""

from __future__ import annotations

import itertools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tigen.api import arguments
from tigen.api.arguments import checked
from tigen.api.inputs import (
    MAX_DISK,
    STANDARD_STREAM,
    HoldsCartridge,
    Opened,
    StrPath,
    holds_basic,
    identify,
    note,
    open_disk,
    split_source,
)
from tigen.atomic import locked, write_files
from tigen.basic import image
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.media import programs
from tigen.media.archive import is_archive
from tigen.media.disk import Disk, DiskFull, is_disk
from tigen.media.foreign import foreign_extension
from tigen.media.forms import LAYOUTS
from tigen.media.headers import to_tifiles, to_v9t9
from tigen.media.names import host_name, is_legal, require_legal, ti_name
from tigen.media.tifile import TIFile

# The first of each is what a file gets when only its folder is named.
_EXTENSIONS = {
    "text": (".bas", ".txt", ".xb", ".xbas", ".b99", ".lst", ".text"),
    "program": (".prg", ".bin", ".program"),
    "v9t9": ("", ".v9t9"),
    "merge": (".mrg", ".merge"),
    "dsk": (".dsk", ".hfe"),
    "wav": (".wav",),
}
_POSSIBLE_LAYOUTS = {"text": (), "wav": ("program",), "merge": ("merge",), "program": ("program", "long", "merge")}
_RENAME = "Choose another with --name."
# The largest image that OLD takes: with a disk controller, the same after CALL FILES(1), and with none.
_LOAD_LIMITS = {Dialect.TI: (12_492, 13_528, 14_580), Dialect.XB: (11_884, 12_920, 13_972)}
_EXPANSION_BYTES = 24_488

# The kinds that are told by their first bytes, and by words that only tigen's own have.
_MARKED_KINDS = {
    "a PNG picture": (b"\x89PNG", b""),
    "a GIF picture": (b"GIF8", b""),
    "a JUnit report": (b"<?xml", b"<testsuite"),
    "a report of tigen's": (b"<!doctype html", b"tigen"),
}
_COPIES = "edited"
_GEOMETRIES = ("sssd", "dssd", "dsdd")  # the smaller a disk is, the more controllers can read it
_DISK = "a disk image"
_TEXT = "a text file"  # which could be anything, so no output is of its kind
_HINT = "Choose another name, or use --replace."
_TAPE_START = slice(44, 4096)  # past the header, which holds the length, and within the leader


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
        if source is not None and (self.form == "dsk" or self.is_folder or str(self.path) == STANDARD_STREAM):
            return source.name, _derived_name_notes(source)
        is_packed = source is not None and isinstance(source.content, TIFile) and is_archive(source.content)
        if self.path.suffix.lower() in (".ark", ".arc") and not is_packed:
            raise TigenError("tigen reads archives, but does not make them", Place(str(self.path)), "Write a .dsk.")
        if source is not None and source.named:
            return source.name, _kept_name_notes(source.name, self.path)
        name, notes = ti_name(self.path.stem), _host_name_notes(self.path)
        if source is not None and not notes and _derived_name_notes(source):
            notes = [note(f"the file's TI name is {name}", self.path, _RENAME)]
        return name, notes


def destination_of(
    target: StrPath, to: str | None = None, layout: str | None = None, name: str | None = None
) -> Destination:
    """`target` is a file, a folder or `DISK.dsk:NAME`. Without `to`, its extension gives the form."""
    text = os.fspath(target)
    if on_disk := re.fullmatch(r"(.+\.(?:dsk|hfe)):(.*)", text, re.IGNORECASE):
        text, name = on_disk[1], name or on_disk[2].upper() or None
    path, is_folder = Path(text), text.endswith(("/", os.sep)) or os.path.isdir(text)  # noqa: PTH112 (never raises)
    suffix = "" if is_folder else path.suffix.lower()
    if to is None and not is_folder:
        refuse_foreign_extension(path)
    by_extension = next((form for form, ends in _EXTENSIONS.items() if suffix and suffix in ends), "tifiles")
    form = to or ("text" if text == STANDARD_STREAM and layout is None else by_extension)
    if layout is not None and layout not in _POSSIBLE_LAYOUTS.get(form, LAYOUTS):
        raise TigenError(f"the {form} form cannot hold a file of type {layout}", Place(text))
    if form == "merge":
        form, layout = by_extension if by_extension in ("dsk", "v9t9") else "tifiles", "merge"
    return Destination(path, form, layout or ("program" if form in ("program", "wav") else None), name, is_folder)


def refuse_foreign_extension(path: Path) -> None:
    """A TI file or a disk under such a name would only pass for what it is not."""
    if foreign := foreign_extension(path.suffix):
        what, hint = foreign
        raise TigenError(f"{path.suffix} is {what} in which tigen cannot write a program", Place(str(path)), hint)


def blank_disk(path: Path, geometry: str, name: str | None = None) -> Disk:
    """An empty disk for that host file, which gives it its format and by default its name."""
    refuse_foreign_extension(path)
    return Disk.blank(name or ti_name(path.stem), geometry, as_hfe=is_hfe_name(path))


def is_hfe_name(path: Path) -> bool:
    return path.suffix.lower() == ".hfe"


def _host_name_notes(path: Path) -> list[Diagnostic]:
    if is_legal(path.stem):
        return []
    message = f"{path.stem!r} cannot be a TI name, so the file is called {ti_name(path.stem)}"
    return [note(message, path, f"A TI name has up to 10 characters and no space or full stop. {_RENAME}")]


def _kept_name_notes(name: str, path: Path) -> list[Diagnostic]:
    if host_name(name).upper() in (path.name.upper(), path.stem.upper()):
        return []
    message = f"the header keeps the TI name {name}, but Classic99 and TIPI go by the name of the file itself"
    return [note(message, path, f"For them to find {name}, call it {host_name(name)}. --name changes the header.")]


def _derived_name_notes(source: Opened) -> list[Diagnostic]:
    return [] if source.named or source.source == STANDARD_STREAM else _host_name_notes(split_source(source.source)[0])


@checked(program=arguments.program, origin=arguments.instance(Opened, "the `opened` of what tigen.load gave"))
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
    destination = destination_of(target, to, name=name)
    name, notes = destination.name_for(origin)
    path = destination.file_for(name)
    inputs = [origin.source] if origin else []
    notes += losses(origin.source if origin else None, program, destination.layout or destination.form)
    if destination.form == "text":
        write_outputs([(path, listing_bytes(program, dialect))], inputs, replace=replace)
        return tuple(notes)
    with located(path):
        file = programs.program_file(program, name, dialect, destination.layout)
        if destination.form == "dsk":
            with changing_disk(path, "sssd") as disk:
                disk.add(file, replace)
        else:
            write_outputs([(path, pack(file, destination.form))], inputs, replace=replace)
    return (*notes, *loading_notes(file, dialect, destination.form, path))


def listing_bytes(program: Program, dialect: Dialect, *, dialect_known: bool = True) -> bytes:
    from tigen.basic.text import write_listing

    return write_listing(program, dialect, dialect_known=dialect_known).encode("ascii")


@contextmanager
def changing_disk(path: Path, geometry: str | None = None) -> Iterator[Disk]:
    """The disk, to be written back unless there is an error. With `geometry`, a new one if there is none yet.

    Other writers wait meanwhile, or each would write back a disk that lacks what the others added.
    """
    piped = str(path) == STANDARD_STREAM
    with located(path):
        if geometry is None and not piped:
            path.stat()  # so that a mistyped path makes no folders
        with locked(*[path] * (not piped)):
            is_new = piped or not (path.is_file() and path.stat().st_size)
            disk = blank_disk(path, geometry) if geometry and is_new else open_disk(path)
            yield disk
            write_outputs([(path, disk.to_bytes())], replace=True)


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


def losses(source: str | None, program: Program, written_as: str | None) -> list[Diagnostic]:
    """What a file holds besides its lines, and so loses when it is made anew from them.

    Only a listing may leave out hidden machine code, since it is there to be read. Any other form would load and hang.
    """
    notes = []
    if program.protected and written_as in ("text", "merge", "dv80"):
        notes.append(note("the program is protected, which this form cannot record", source))
    if written_as not in ("text", "dv80"):
        refuse_hidden_code(source, program)
    elif spare := program.hidden_bytes:
        message = f"{spare:,} bytes that belong to no line are left out; they may be machine code"
        notes.append(note(message, source, None, "warning"))
    return notes


def refuse_hidden_code(source: str | None, program: Program) -> None:
    """Loaders, such as those of compiled games, carry machine code that must stay at its address."""
    if spare := program.hidden_bytes:
        raise TigenError(
            f"{spare:,} bytes of this program belong to no line, and would be lost; they may be machine code",
            Place(source) if source else None,
            "Copy it with `tigen convert` and no --type. To work on its lines alone, convert it to a listing first.",
        )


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


# Whether a file may be written


def write_outputs(outputs: Sequence[tuple[Path, bytes]], inputs: Iterable[StrPath] = (), *, replace: bool) -> None:
    """Write all of the files or none. The path `-` is standard output."""
    read = {identity(split_source(source)[0]) for source in inputs}
    written = set()
    for path, data in outputs:
        file, is_ordinary = identity(path), str(path) != STANDARD_STREAM and os.path.isfile(path)  # noqa: PTH113
        with located(path):
            if file in written:
                raise TigenError("two outputs would go into this one file", hint="Give each its own name.")
            written.add(file)
            if is_ordinary and not replace:
                if file in read:
                    raise TigenError("this would overwrite the input", hint=_HINT)
                _require_same_kind(path, data)
    write_files({path: data for path, data in outputs if str(path) != STANDARD_STREAM})
    for path, data in outputs:
        if str(path) == STANDARD_STREAM:
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


def _require_same_kind(path: Path, data: bytes) -> None:
    with path.open("rb") as stream:
        old = stream.read(max(MAX_DISK, len(data)) + 1)
    if old in (b"", data):
        return
    was, new = _kind(old), _kind(data)
    if was == _DISK:  # it holds other files, so it is never just the earlier version of an output
        raise TigenError("this is a disk image, and its files would be lost", hint=_HINT)
    if was in (None, _TEXT) or was != new:
        raise TigenError(f"this is {was or 'a file of another kind'}, and would be lost", hint=_HINT)


def require_absent(path: Path, hint: str) -> None:
    """For an output that nothing shows to be the successor of a file that is there, even one of its kind."""
    if os.path.lexists(path):
        raise TigenError("the file exists already", Place(str(path)), hint)


def refuse_other_format(path: Path, *suffixes: str) -> None:
    """For a picture or a report, whose format is that of `suffixes`: its name may not promise another."""
    if path.suffix.lower() not in suffixes and foreign_extension(path.suffix):
        message = f"tigen writes this as {suffixes[0]}, and not as {path.suffix}"
        raise TigenError(message, Place(str(path)), f"Call it {path.with_suffix(suffixes[0]).name}.")


def identity(path: Path) -> tuple[int, int] | str:
    """The same for two paths of one file: through a link, or by another letter case where the host ignores that."""
    try:
        found = path.stat()
    except OSError:
        found = None
    return (found.st_dev, found.st_ino) if found and found.st_ino else os.path.normcase(os.path.realpath(path))


def _kind(data: bytes) -> str | None:
    """What a file is, in words that are the same for two files if one may replace the other. None if unknown."""
    if is_disk(data):
        return _DISK
    for kind, (start, words) in _MARKED_KINDS.items():
        if data[: len(start)].lower() == start.lower() and words in data:
            return kind
    if data.startswith(b"RIFF"):
        from tigen.media.cassette import to_wav

        # A recording of a real cassette may hold a whole side of programs, and cannot be made again.
        return "a cassette" if data[_TAPE_START] == to_wav(b"\0")[_TAPE_START] else "a sound recording"
    try:
        opened = identify(data, Path("old.rpk" if data.startswith(b"PK") else "old"))
        if holds_basic(opened):
            return {"text": "a listing", "program": "a bare program image"}.get(opened.form, "a BASIC program")
    except HoldsCartridge:
        return "a cartridge of tigen's"
    except TigenError:
        return None
    return _TEXT if isinstance(opened.content, str) else f"a TI file of {opened.content.kind} data"


@dataclass
class Changes:
    """What a build is to do. It is gathered in memory, so that a mistake in any target leaves all as it was."""

    files: dict[Path, bytes] = field(default_factory=dict)
    copies: dict[Path, bytes] = field(default_factory=dict)
    leftovers: list[Path] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)

    def keep_copy(self, source: Path | str, data: bytes, folder: Path, name: str) -> None:
        """Keep an edited file that the build replaces. An earlier copy is never overwritten."""
        first = folder / _COPIES / name
        later = (first.with_stem(f"{first.stem}-{count}") for count in itertools.count(2))
        for path in itertools.chain([first], later):
            if self.copies.get(path, contents(path)) == data or not (path in self.copies or path.exists()):
                self.copies[path] = data
                message = f"this was edited, or is older than the manifest; a copy is in {path}"
                self.notes.append(note(message, source, None, "warning"))
                return


def contents(path: Path) -> bytes | None:
    """None if there is no such file. One that cannot be read is an error, since it might be anything."""
    with located(path):
        return path.read_bytes() if path.is_file() else None


def smallest_disk(name: str, files: Sequence[TIFile]) -> bytes:
    def filled(geometry: str) -> bytes:
        disk = Disk.blank(name, geometry)
        for file in files:
            disk.add(file)
        return disk.to_bytes()

    for geometry in _GEOMETRIES[:-1]:
        with suppress(DiskFull):
            return filled(geometry)
    return filled(_GEOMETRIES[-1])
