"""`tigen disk`: listing, making, changing and checking disk images."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tigen.api.arguments import checked, choice, stored_path
from tigen.api.inputs import Opened, Progress, StrPath, located, note, open_all, open_disk, read_bounded, split_source
from tigen.api.outputs import Destination, blank_disk, changing_disk, pack
from tigen.api.overwriting import require_absent, write_outputs
from tigen.api.programs import Converted, Recipe, deliver
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, TigenError
from tigen.media.disk import Disk, Entry
from tigen.media.headers import from_raw, to_raw
from tigen.media.names import host_name, ti_name
from tigen.media.programs import layout_of, read_program
from tigen.media.tifile import TIFile


class FileInfo(NamedTuple):
    name: str
    type: str
    sectors: int  # with the descriptor, as the console's catalogue counts them
    bytes: int | None  # of a PROGRAM file
    records: int | None
    protected: bool
    damage: str | None


class Catalogue(NamedTuple):
    name: str
    geometry: str
    sectors: int
    free: int
    files: tuple[FileInfo, ...]
    notes: tuple[Diagnostic, ...]


@checked()
def list_disk(path: StrPath) -> Catalogue:
    """The catalogue of a disk image or an archive. Damage does not stop it, and is told in `notes`."""
    disk = open_disk(Path(path))
    files = tuple(_info(disk, entry) for entry in disk.entries())
    damage = [disk.shortfall, *(f"{file.name} is damaged: {file.damage}" for file in files if file.damage)]
    notes = tuple(note(message, path, None, "error") for message in damage if message)
    return Catalogue(disk.name, disk.geometry, disk.total, disk.free, files, notes)


@checked(path=stored_path)
def new_disk(path: StrPath, *, name: str | None = None, geometry: str = "sssd", replace: bool = False) -> None:
    """Write an empty image, HFE if `path` ends in .hfe. The disk is named after its file unless `name` is given."""
    path = Path(path)
    with located(path):
        if not replace:
            require_absent(path, "Use --replace to overwrite it with an empty disk.")
        write_outputs([(path, blank_disk(path, geometry, name).to_bytes())], replace=replace)


@checked(path=stored_path)
def add_to_disk(
    path: StrPath,
    sources: Sequence[StrPath],
    *,
    name: str | None = None,
    raw: str | None = None,
    dialect: Dialect | None = None,
    replace: bool = False,
    progress: Progress = None,
) -> Converted:
    """Add all of `sources` or none. Listings are tokenised, and TI files of any type are copied as they are.

    With `raw`, a type such as `DIS/VAR 80`, each source is taken as the plain contents of a file of that type.
    """
    opened = [_open_raw(source, raw) for source in sources] if raw else list(open_all(sources, progress))
    return deliver(opened, Destination(Path(path), "dsk", name=name), Recipe(dialect, copy_records=True), replace)


@checked(to=choice(("tifiles", "v9t9", "raw")))
def get_from_disk(
    source: StrPath, names: Sequence[str] = (), *, folder: StrPath = ".", to: str = "tifiles", replace: bool = False
) -> tuple[list[Path], list[Diagnostic]]:
    """Copy the files named, or all, into `folder` as `tifiles`, `v9t9` or `raw` contents."""
    path, names = _with_member(source, names)
    disk = open_disk(path)
    written: dict[Path, bytes] = {}
    notes = []
    with located(path):
        for entry in dict.fromkeys(map(disk.find, names)) if names else disk.entries():
            file = disk.read_entry(entry)
            target = _unused(Path(folder) / host_name(file.name), written)
            if not replace:
                require_absent(target, "Use --replace, or another --out.")
            written[target] = to_raw(file) if to == "raw" else pack(file, to)
            notes += [note(doubt, path, None, "warning") for doubt in disk.doubts(entry)]
            if target.name != file.name:
                notes.append(note(f"{file.name!r} cannot be a host file's name here, so it is {target.name}", path))
    write_outputs(list(written.items()), replace=replace)
    return list(written), list(dict.fromkeys(notes))


@checked(source=stored_path)
def remove_from_disk(source: StrPath, names: Sequence[str], *, force: bool = False) -> list[str]:
    """Remove all of the files named, or none."""
    path, names = _with_member(source, names)
    with changing_disk(path) as disk:
        if not names:
            raise TigenError("say which file to remove")
        found = list(dict.fromkeys(disk.find(name).name for name in names))
        for name in found:
            disk.remove(name, force)
    return found


@checked()
def check_disk(path: StrPath) -> tuple[Diagnostic, ...]:
    """Every fault of the disk's structure, and of the records and programs in its files."""
    disk = open_disk(Path(path))
    faults = list(disk.faults())
    for entry in disk.entries():
        if not entry.damage and (fault := _content_fault(disk.read_entry(entry))):
            faults.append(f"{entry.name}: {fault}")
    return tuple(note(fault, path, None, "error") for fault in faults)


def _content_fault(file: TIFile) -> str | None:
    try:
        if layout_of(file) in ("program", "long"):
            read_program(file)
        elif not file.is_program:
            file.records()
    except TigenError as error:
        return error.diagnostics[0].message
    return None


def _info(disk: Disk, entry: Entry) -> FileInfo:
    header, size, records = entry.header, None, None
    if not entry.damage:
        file = disk.read_entry(entry)
        if file.is_program:
            size = len(file.contents())
        elif not _content_fault(file):
            records = len(file.records())
    return FileInfo(header.name, header.kind, len(entry.sectors) + 1, size, records, header.protected, entry.damage)


def _with_member(source: StrPath, names: Sequence[str]) -> tuple[Path, list[str]]:
    path, member = split_source(source)
    return path, [member, *names] if member else list(names)


def _open_raw(source: StrPath, kind: str) -> Opened:
    path = Path(source)
    with located(path):
        file = from_raw(ti_name(path.stem), read_bounded(path), kind)
    return Opened(str(path), "program", file, file.name)


def _unused(path: Path, taken: dict[Path, bytes]) -> Path:
    """Two TI names can have one host name, the more so where the host ignores letter case."""
    names = {other.name.upper() for other in taken}
    candidates = (path.name + f"-{count}" * (count > 1) for count in range(1, len(taken) + 2))
    return path.with_name(next(name for name in candidates if name.upper() not in names))
