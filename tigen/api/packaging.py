"""The files of a build: listings, a disk that starts itself, a folder for Classic99, cassettes and the manifest."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.image import to_image
from tigen.basic.program import Program
from tigen.compiler import manifest
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.disk import Disk, DiskFull
from tigen.media.forms import GEOMETRIES
from tigen.media.headers import to_tifiles
from tigen.media.names import host_name
from tigen.media.programs import program_file, read_program
from tigen.media.tifile import TIFile

AUTOSTART = "LOAD"  # Extended BASIC runs DSK1.LOAD when it starts


@dataclass(frozen=True)
class Shipment:
    """A program, with its listing and cassette, its entry in the manifest, and what there is to tell the user of it."""

    program: Program
    dialect: Dialect
    listing: str
    cassette: bytes
    entry: manifest.Entry
    notes: tuple[Diagnostic, ...]

    @classmethod
    def of(cls, program: Program, dialect: Dialect, entry: manifest.Entry, notes: Iterable[Diagnostic]) -> Shipment:
        from tigen.basic.text import write_listing
        from tigen.media.cassette import to_wav

        return cls(program, dialect, write_listing(program, dialect), to_wav(to_image(program)), entry, tuple(notes))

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
        path = "DSK1." + self.shipments[-1].file.name.replace('"', '""')
        start = Program((tokenise(f'100 RUN "{path}"', Dialect.XB),))
        on_disk = [*(each.file for each in self.shipments), program_file(start, AUTOSTART, Dialect.XB)]
        files = {self.disk_name: smallest_disk(on_disk[0].name, on_disk)}
        files |= {f"DSK1/{host_name(file.name)}": to_tifiles(file) for file in on_disk}
        for each in self.shipments:
            files[f"{each.dialect}.bas"] = each.listing.encode()
            files[f"{each.dialect}.wav"] = each.cassette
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


def smallest_disk(name: str, files: Sequence[TIFile]) -> bytes:
    """An image with the files on it. The smaller a disk is, the more controllers can read it."""

    def filled(geometry: str) -> bytes:
        disk = Disk.blank(name, geometry)
        for file in files:
            disk.add(file)
        return disk.to_bytes()

    *smaller, largest = GEOMETRIES
    for geometry in smaller:
        with contextlib.suppress(DiskFull):
            return filled(geometry)
    return filled(largest)
