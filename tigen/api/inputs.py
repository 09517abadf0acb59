"""Reading a user's file: finding out from its content what it is, and taking out the TI file or the program."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeVar

from tigen.api.arguments import checked
from tigen.basic import image
from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.encoding import decode, is_text
from tigen.basic.escapes import escape
from tigen.basic.lister import list_with_starts
from tigen.basic.listing import Listing, read_list_output, read_listing
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.media.archive import Archive, find_archive, is_archive, open_volume
from tigen.media.disk import Disk, is_disk, is_track_dump
from tigen.media.foreign import foreign_format
from tigen.media.headers import SIGNATURE, from_header
from tigen.media.names import NAME_LENGTH, is_legal, ti_name
from tigen.media.programs import from_bare, layout_of, read_program
from tigen.media.tifile import TIFile

if TYPE_CHECKING:
    from tigen.media.tape import TapeFile

AUTOSTART = "LOAD"  # Extended BASIC runs DSK1.LOAD when it starts
STANDARD_STREAM = "-"
MEGABYTE = 1 << 20
MAX_LISTING = 1 * MEGABYTE
MAX_DISK = 4 * MEGABYTE
MAX_RECORDING = 2048 * MEGABYTE
_MAX_PIPED = 128 * MEGABYTE  # of a recording that comes through a pipe

T = TypeVar("T")
StrPath = str | os.PathLike[str]
Progress = Callable[[float], None] | None
Notify = Callable[[Diagnostic], None]

_SURELY_BASIC = (".bas", ".xb", ".xbas", ".b99")


class UnknownForm(TigenError):
    """The file is nothing that tigen reads, as opposed to a damaged one of a form that it knows."""


class HoldsCartridge(UnknownForm):
    """The file is a sound cartridge of tigen's. Only running it makes sense, and `image` is for that."""

    def __init__(self, image: bytes, place: Place) -> None:
        hint = "`tigen run` and `tigen play` run it. For anything else, use the program that it was made from."
        super().__init__("this is a cartridge, which holds machine code and no BASIC", place, hint)
        self.image = image


class Opened(NamedTuple):
    source: str  # as the user wrote it
    form: str
    content: TIFile | str
    name: str  # a legal TI name
    named: bool = False  # whether the file itself has a TI name
    notes: tuple[Diagnostic, ...] = ()
    found: bool = False  # in a folder, on a disk or on a tape, and not named by itself


def attempt(work: Callable[..., T], *arguments: Any) -> T | TigenError:
    """The result or the error, so that of many tasks one that fails does not stop the others."""
    try:
        return work(*arguments)
    except TigenError as error:
        return error


def note(message: str, file: StrPath | None = None, hint: str | None = None, severity: str = "note") -> Diagnostic:
    return Diagnostic(message, None if file is None else Place(os.fspath(file)), hint, severity)


def split_source(source: StrPath) -> tuple[Path, str | None]:
    """The host file, and what follows it in `DISK.dsk:NAME`. Both may have colons of their own."""
    text = os.fspath(source)
    if not os.path.exists(text):  # noqa: PTH110 (unlike Path's, it never raises)
        for at, char in enumerate(text):
            if char == ":" and os.path.isfile(text[:at]):  # noqa: PTH113
                return Path(text[:at]), text[at + 1 :] or None
    return Path(text), None


def open_source(source: StrPath, progress: Progress = None, *, lenient: bool = False) -> Opened:
    """The one file that `source` names. With `lenient`, as much of a damaged tape's as can be saved."""
    path, member = split_source(source)
    with located(source):
        held = _read(path, progress, lenient)
        if isinstance(held, list):
            return _choose_on_tape(path, member, held)
        if isinstance(held, Disk):
            return _choose_on_disk(path, member, held)
        if member is not None and (archive := _archive_in(held)):
            return _choose_on_disk(path, member, archive)
        if member is not None:
            raise TigenError(f"{path.name} is neither a disk image nor a recording, so it holds no {member}")
        return held


def open_all(
    sources: Iterable[StrPath], progress: Progress = None, *, lenient: bool = False
) -> Iterator[Opened | Diagnostic]:
    """Every file that `sources` name, or that is in a folder, a disk or a tape that they name.

    In place of a file that cannot be read comes its error, or a note if it only happens to lie in such a folder.
    """
    for source in sources:
        try:
            with located(source):
                yield from (_open_folder if _is_folder(source) else _open_file)(source, progress, lenient)
        except TigenError as error:
            yield from error.diagnostics


def unpack_archives(files: Iterable[Opened | Diagnostic]) -> Iterator[Opened | Diagnostic]:
    """The same, with the files that an archive holds in its place."""
    for file in files:
        try:
            if isinstance(file, Diagnostic) or not (archive := _archive_in(file)):
                yield file
                continue
            for name in archive.names():
                yield _choose_on_disk(Path(file.source), name, archive)._replace(found=True)
        except TigenError as error:
            yield from error.diagnostics


def _archive_in(opened: Opened) -> Archive | None:
    with located(opened.source):
        return Archive(opened.content) if isinstance(opened.content, TIFile) and is_archive(opened.content) else None


def names_several(sources: Sequence[StrPath], *, unpack: bool = True) -> bool:
    """Whether the user means a number of files, and not one. A tape alone means its first program.

    An archive is one file where it is to be copied, and several where it is to be unpacked.
    """
    if len(sources) != 1 or _is_folder(sources[0]):
        return True
    path = Path(sources[0])
    try:
        disk = open_disk(path) if str(path) != STANDARD_STREAM and path.is_file() else None
    except (TigenError, OSError):
        return False
    return unpack if isinstance(disk, Archive) else disk is not None and len(disk.names()) > 1


def _is_folder(source: StrPath) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (unlike Path's, it never raises)


def _open_folder(folder: StrPath, progress: Progress, lenient: bool) -> Iterator[Opened | Diagnostic]:
    for path in sorted(Path(folder).iterdir(), key=lambda path: path.name.casefold()):
        if not path.is_file() or path.name.startswith("."):
            continue
        try:
            for each in _open_file(path, progress, lenient):
                if isinstance(each, Diagnostic):
                    yield each
                elif each.form != "text" or path.suffix.lower() in _SURELY_BASIC or holds_basic(each):
                    yield each._replace(found=True)
                else:
                    yield note("passed over: this text is not a listing", path)
        except UnknownForm as error:
            yield note(f"passed over: {error.diagnostics[0].message}", path)
        except TigenError as error:
            yield from error.diagnostics


def _open_file(source: StrPath, progress: Progress, lenient: bool) -> Iterator[Opened | Diagnostic]:
    path, member = split_source(source)
    if member is not None:
        yield open_source(source, progress, lenient=lenient)
        return
    with located(source):
        held = _read(path, progress, lenient)
    if isinstance(held, Opened):
        yield held
        return
    if isinstance(held, Disk):
        openers = [partial(_choose_on_disk, path, name, held) for name in held.names()]
    else:
        openers = [partial(_from_tape, path, held, index) for index in range(len(held))]
    for opener in openers:
        try:
            with located(source):
                opened = opener()
            yield opened._replace(found=True)
        except TigenError as error:
            yield from error.diagnostics


def _read(path: Path, progress: Progress, lenient: bool) -> Opened | Disk | list[TapeFile]:
    """What a host file holds: one TI file or text, a disk, or the files of a tape."""
    with _stream(path) as stream:
        head = stream.read(12)
        stream.seek(0)
        if head[:4] in (b"RIFF", b"RF64") and b"WAVE".startswith(head[8:]):
            return [file.salvaged() if lenient else file for file in _tape_files(stream, progress)]
        data = _bounded(stream)
    return Disk(data) if is_disk(data) or is_track_dump(data) else identify(data, path)


def open_disk(path: Path) -> Disk:
    """A disk image or an archive. An archive may itself be on a disk, as `DISK.dsk:NAME`."""
    with located(path):
        if split_source(path)[1] is not None and (archive := _archive_in(open_source(path))):
            return archive
        data = read_bounded(path)
        if not is_disk(data) and not find_archive(data, ""):
            _refuse_foreign(data)
        return open_volume(data, ti_name(path.stem))


def read_bounded(path: Path) -> bytes:
    with _stream(path) as stream:
        return _bounded(stream)


def _stream(path: Path) -> BinaryIO:
    """A pipe is read into memory, since its first bytes are needed twice."""
    if str(path) == STANDARD_STREAM:
        return io.BytesIO(sys.stdin.buffer.read(_MAX_PIPED + 1))
    if path.is_dir():
        raise TigenError("this is a folder, not a file")
    if path.is_file():
        return path.open("rb")
    with path.open("rb") as pipe:
        return io.BytesIO(pipe.read(_MAX_PIPED + 1))


def _bounded(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_DISK + 1)
    if len(data) > MAX_DISK:
        _refuse_foreign(data)
        raise UnknownForm("the file is too large: tigen reads a listing of up to 1 MB and a disk image of up to 4 MB")
    return data


def _refuse_foreign(data: bytes) -> None:
    if foreign := foreign_format(data):
        raise UnknownForm(f"this is {foreign[0]}", hint=foreign[1])


def _refuse_cartridge(data: bytes, source: str) -> None:
    if data.isascii() and not source.lower().endswith((".bin", ".rpk")):
        return  # a plain listing need not wait for the assembler to be imported
    from tigen.media import cartridge

    if cartridge.is_cartridge(data, source):
        try:
            found = HoldsCartridge(cartridge.read(data, Place(source)), Place(source))
        except TigenError as error:
            raise UnknownForm.of(*error.diagnostics) from error
        raise found


def identify(data: bytes, path: Path) -> Opened:
    """The TI file or the text that `data` is. `path` lends its name."""
    source, name = str(path), "PROGRAM" if str(path) == STANDARD_STREAM else ti_name(path.stem)
    if file := from_header(data, ""):
        form = "tifiles" if data.startswith(SIGNATURE) else "v9t9"
        return _named(source, form, file) if file.name else Opened(source, form, file.renamed(name), name)
    if file := from_bare(data, name):
        return Opened(source, "program", file, name)
    if file := find_archive(data, name):
        return Opened(source, "program", file, name)
    _refuse_cartridge(data, source)
    _refuse_foreign(data)
    text = decode(data)
    if not is_text(text):
        raise UnknownForm(
            "this is not BASIC in any form that tigen knows, or its start is damaged",
            hint="tigen reads listings, program images, TIFILES and V9T9 files, disks, archives and WAV recordings.",
        )
    if len(data) > MAX_LISTING:
        raise UnknownForm("the file is too large: tigen reads a listing of up to 1 MB")
    return Opened(source, "text", text, name)


def _named(source: str, form: str, file: TIFile, notes: tuple[Diagnostic, ...] = ()) -> Opened:
    name = file.name if is_legal(file.name) else ti_name(file.name)
    if name != file.name:
        notes += (note(f"{file.name!r} is not a legal TI name, so it is taken as {name}", source, None, "warning"),)
    return Opened(source, form, file.renamed(name), name, True, notes)


def _choose_on_disk(path: Path, name: str | None, disk: Disk) -> Opened:
    if name is None:
        names = disk.names()
        if not names:
            raise TigenError("the disk holds no files")
        if len(names) > 1:
            raise TigenError(
                f"say which file of the disk, as in {path}:{names[0]}", hint=f"It holds {', '.join(names)}."
            )
        name = names[0]
    outer, _, inner = name.partition(":")
    if inner and name.upper() not in map(str.upper, disk.names()):
        opened = _choose_on_disk(path, outer, disk)
        if archive := _archive_in(opened):
            return _choose_on_disk(Path(opened.source), inner, archive)
    entry = disk.find(name)
    source = f"{path}:{entry.name}"
    file = disk.read_entry(entry)
    return _named(source, "dsk", file, tuple(note(doubt, source, None, "warning") for doubt in disk.doubts(entry)))


def _tape_files(stream: BinaryIO, progress: Progress) -> list[TapeFile]:
    piped = isinstance(stream, io.BytesIO)
    if stream.seek(0, os.SEEK_END) > (_MAX_PIPED if piped else MAX_RECORDING):
        raise TigenError("the file is too large: tigen reads a recording of up to 2 GB, or 128 MB from a pipe")
    from tigen.media.tape import read_tape  # brings in numpy

    stream.seek(0)
    found = read_tape(stream, progress)
    if not found:
        raise UnknownForm("no TI-99/4A data was found in this recording")
    return found


def _choose_on_tape(path: Path, member: str | None, found: list[TapeFile]) -> Opened:
    if member is not None:
        if member not in map(str, range(1, len(found) + 1)):
            raise TigenError(f"the recording has no file {member}", hint=_tape_contents(path, found))
        return _from_tape(path, found, int(member) - 1)
    # Data files are passed over, but a damaged file is not: it may be the program that is wanted.
    index = next((index for index, file in enumerate(found) if file.error or image.is_image(file.data)), 0)
    opened = _from_tape(path, found, index)
    if len(found) == 1:
        return opened
    message = f"the recording holds {len(found)} files, and this is number {index + 1}"
    return opened._replace(notes=(note(message, path, _tape_contents(path, found), "warning"), *opened.notes))


def _from_tape(path: Path, found: list[TapeFile], index: int) -> Opened:
    file, several = found[index], len(found) > 1
    source = f"{path}:{index + 1}" if several else str(path)
    if file.error:
        hints = ["`tigen convert --lenient` saves the rest, and marks the gap."] if any(file.records) else []
        hints += [_tape_contents(path, found)] if several else []
        raise TigenError(file.error, Place(source), " ".join(hints) or None)
    suffix = str(index + 1) if several else ""
    name = ti_name(path.stem)[: NAME_LENGTH - len(suffix)] + suffix
    data = file.data[: image.image_size(file.data)] if image.is_image(file.data) else file.data
    notes = (*(note(each, source) for each in file.notes), *(note(gap, source, None, "warning") for gap in file.gaps))
    return Opened(source, "wav", TIFile.program(name, data), name, notes=notes)


def _tape_contents(path: Path, found: list[TapeFile]) -> str:
    rows = [f"{path}:{number}  {file.summary}" for number, file in enumerate(found, 1)]
    return "\n  ".join(["Name one of these, or convert the recording to a .dsk to get them all:", *rows])


class Loaded(NamedTuple):
    """A program, and what there is to tell of the file that it came from."""

    program: Program
    dialect: Dialect
    notes: tuple[Diagnostic, ...]
    opened: Opened
    listing: Listing | None = None

    @property
    def source(self) -> str:
        """As the user wrote it."""
        return self.opened.source

    @property
    def name(self) -> str:
        """A legal TI name."""
        return self.opened.name

    @property
    def form(self) -> str:
        """text, program, tifiles, v9t9, merge, dsk or wav."""
        file, form = self.opened.content, self.opened.form
        return "merge" if form != "dsk" and isinstance(file, TIFile) and layout_of(file) == "merge" else form

    @property
    def refused(self) -> tuple[int, ...]:
        """After a tolerant load, the numbers of the lines that were left out; 0 for a row without one."""
        return self.listing.refused if self.listing else ()

    def place(self, number: int, offset: int | None = None) -> Place:
        """Where to point for a line, or for the token at `offset` in it."""
        if self.listing is not None:
            return self.listing.place(number, offset)
        line = next(line for line in self.program.lines if line.number == number)
        text, starts = list_with_starts(line, self.dialect)
        index = 0 if offset is None else next((index for at, index in starts.items() if at >= offset), len(text))
        return Place(self.source, number, len(escape(text[:index])) + 1, escape(text))


@checked()
def load(
    source: StrPath, dialect: Dialect | None = None, *, tolerant: bool = False, progress: Progress = None
) -> Loaded:
    """The program in a listing, an image, a TIFILES or V9T9 file, `DISK.dsk:NAME` or `TAPE.wav[:NUMBER]`.

    With `tolerant`, the errors of a listing are among the notes instead of being raised.
    """
    loaded = load_opened(open_source(source, progress), dialect)
    if not tolerant:
        raise_errors(loaded.notes)
    return loaded


def load_opened(opened: Opened, dialect: Dialect | None) -> Loaded:
    """The errors of a listing are among the notes."""
    file, dialect = opened.content, None if dialect is None else Dialect(dialect)
    with located(opened.source):
        if isinstance(file, str):
            listing = read_listing(file, opened.source, dialect)
        elif archive := _archive_in(opened):
            hint = f"Name one of its files, as in {opened.source}:NAME. It holds {', '.join(archive.names())}."
            raise TigenError(f"{opened.name} is an archive", hint=hint)
        elif layout_of(file) == "dv80":
            listing = read_list_output(file.records(), opened.source, dialect)
            if not listing.program.lines:
                raise TigenError(f"{opened.name} is not BASIC: it is a DIS/VAR 80 file of other text")
        else:
            program = read_program(file)
            dialect = dialect or (Dialect.XB if layout_of(file) == "long" else guess_dialect(program))
            return Loaded(program, dialect, opened.notes, opened)
    return Loaded(listing.program, listing.dialect, opened.notes + listing.findings, opened, listing)


def load_leniently(opened: Opened, dialect: Dialect | None, *, warn: bool = True) -> Loaded:
    """A line that does not parse stays in, to fail when it is reached, as on the console. `warn` tells of each."""
    loaded = load_opened(opened, dialect)
    if loaded.refused or not loaded.program.lines:
        raise_errors(loaded.notes)
    told = (each for each in loaded.notes if warn or each.severity != "error")
    softened = (replace(each, severity="warning") if each.severity == "error" else each for each in told)
    return loaded._replace(notes=tuple(softened))


def holds_basic(opened: Opened) -> bool:
    """Whether it is a BASIC program. Text, on the host or in DIS/VAR 80, is one if most of its rows are lines."""
    if isinstance(opened.content, TIFile) and (layout := layout_of(opened.content)) != "dv80":
        return layout is not None
    try:
        listing = load_opened(opened, None).listing
    except TigenError:
        return False
    return listing is not None and len(listing.program.lines) > len(listing.errors)


def raise_errors(findings: Sequence[Diagnostic]) -> None:
    """Raise the errors among `findings` as one, with the warnings that may explain them."""
    if errors := [finding for finding in findings if finding.severity == "error"]:
        warnings = [finding for finding in findings if finding.severity == "warning"]
        raise TigenError.of(*errors, *warnings)


def autostarted(source: StrPath, dialect: Dialect | None) -> tuple[StrPath, Dialect | None]:
    """For a whole disk with a LOAD, that file in Extended BASIC, which would run it. Anything else stays as it is."""
    with suppress(TigenError, OSError):
        is_file = os.fspath(source) != STANDARD_STREAM and split_source(source)[0].is_file()  # a pipe is read only once
        if is_file and AUTOSTART in open_disk(Path(source)).names():
            return f"{os.fspath(source)}:{AUTOSTART}", dialect or Dialect.XB
    return source, dialect
