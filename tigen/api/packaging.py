"""The files of a build: listings, a disk that starts itself, a folder for Classic99, cassettes and the manifest."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.image import to_image
from tigen.basic.program import Program
from tigen.basic.text import write_listing
from tigen.compiler import manifest
from tigen.compiler.pipeline import compile_template
from tigen.compiler.rendering import quote
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.cassette import to_wav
from tigen.media.disk import Disk, DiskFull
from tigen.media.forms import GEOMETRIES
from tigen.media.headers import to_tifiles
from tigen.media.names import host_name, ti_name
from tigen.media.programs import program_file, read_program
from tigen.media.tifile import TIFile

AUTOSTART = "LOAD"  # Extended BASIC runs DSK1.LOAD when it starts

_MENU_TEMPLATE = "menu.bas.j2"
_MENU_MARK = b"TIGEN MENU"
_MOST_MENU_ENTRIES = 18


@dataclass(frozen=True)
class Shipment:
    """A program, with its listing, its entry in the manifest, and what there is to tell the user of it."""

    program: Program
    dialect: Dialect
    listing: str
    entry: manifest.Entry
    notes: tuple[Diagnostic, ...]

    @classmethod
    def of(cls, program: Program, dialect: Dialect, entry: manifest.Entry, notes: Iterable[Diagnostic]) -> Shipment:
        return cls(program, dialect, write_listing(program, dialect), entry, tuple(notes))

    @property
    def file(self) -> TIFile:
        return program_file(self.program, self.entry["file"], self.dialect)


@dataclass(frozen=True)
class Package:
    """All that goes into one game's folder. The last of its programs is the one to start in Extended BASIC."""

    name: str
    title: str
    shipments: Sequence[Shipment]

    @property
    def disk_name(self) -> str:
        return f"{self.name}.dsk"

    def files(self) -> dict[str, bytes]:
        """The contents of each file, by its path within the folder."""
        start = Program((tokenise(f"100 RUN {quote('DSK1.' + self.shipments[-1].file.name)}", Dialect.XB),))
        on_disk = [*(each.file for each in self.shipments), program_file(start, AUTOSTART, Dialect.XB)]
        files = {self.disk_name: _new_disk(on_disk[0].name, on_disk)}
        files |= {f"DSK1/{host_name(file.name)}": to_tifiles(file) for file in on_disk}
        for each in self.shipments:
            files[f"{each.dialect}.bas"] = each.listing.encode()
            files[f"{each.dialect}.wav"] = to_wav(to_image(each.program))
        entries = {each.dialect.value: each.entry for each in self.shipments}
        return files | {manifest.FILE: manifest.write(self.name, self.title, entries, files)}


def is_committed(path: str) -> bool:
    """Whether a file of a build is one to keep under version control, so that `--check` misses it."""
    return not (path.startswith("DSK1/") or path.endswith(".wav"))


def earlier_shipment(folder: Path, earlier: manifest.Entry, dialect: Dialect) -> Shipment | None:
    """The program for `dialect` from the build that is in `folder`, if its disk still has it unchanged."""
    try:
        entry = earlier["programs"][dialect]
        program = read_program(Disk((folder / f"{folder.name}.dsk").read_bytes()).read(entry["file"]))
        unchanged = manifest.sha256(to_image(program)) == entry["sha256"]
    except (KeyError, TypeError, AttributeError, OSError, TigenError):
        return None
    message = f"the {dialect.full_name} program here is kept from an earlier build"
    note = Diagnostic(message, Place(str(folder)), severity="note")
    return Shipment.of(program, dialect, entry, [note]) if unchanged else None


def menu_disk(path: Path, packages: Sequence[Package], templates: Path | None, *, replace: bool) -> bytes:
    """The image at `path` with the games and a menu on it. Whatever else it holds stays."""
    if len(packages) > _MOST_MENU_ENTRIES:
        raise TigenError(f"the menu has room for {_MOST_MENU_ENTRIES} games, not {len(packages)}", Place(str(path)))
    games = [{"title": package.title, "file": package.shipments[-1].file.name} for package in packages]
    menu = compile_template(_MENU_TEMPLATE, {"games": games}, Dialect.XB, optimise=False, templates=templates)
    files = [each.file for package in packages for each in package.shipments]
    files.append(program_file(menu.program, AUTOSTART, Dialect.XB))
    names = [file.name for file in files]
    try:
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise TigenError(f"two of these games have the TI name {twice}", hint="Change `file` in one of the specs.")
        if not path.exists():
            return _new_disk(ti_name(path.stem), files)
        return _with_files(Disk(path.read_bytes()), files, replace)
    except OSError as error:
        raise TigenError(f"cannot read this disk: {error.strerror}", Place(str(path))) from None
    except TigenError as error:
        raise TigenError(error.diagnostics[0].message, Place(str(path)), error.diagnostics[0].hint) from None


def _new_disk(name: str, files: Sequence[TIFile]) -> bytes:
    """The files on the smallest disk that holds them, since every controller reads that."""
    *smaller, largest = GEOMETRIES
    for geometry in smaller:
        try:
            return _with_files(Disk.blank(name, geometry), files, replace=False)
        except DiskFull:
            continue
    return _with_files(Disk.blank(name, largest), files, replace=False)


def _with_files(disk: Disk, files: Sequence[TIFile], replace: bool) -> bytes:
    present = {file.name: disk.read(file.name) for file in files if file.name in disk.names()}
    # What our own menu starts was put there by an earlier build, and so may be built anew.
    menu = present[AUTOSTART].contents() if AUTOSTART in present and present[AUTOSTART].is_program else b""
    for file in files:
        if file.name in present and to_tifiles(present[file.name]) == to_tifiles(file):
            continue
        ours = _MENU_MARK in menu and (file.name == AUTOSTART or f"DSK1.{file.name.removesuffix('X')}".encode() in menu)
        if file.name in present and not (replace or ours):
            raise TigenError(f"the disk already has another {file.name}", hint="Add --replace to overwrite it.")
        disk.add(file, replace=True)
    return disk.to_bytes()
