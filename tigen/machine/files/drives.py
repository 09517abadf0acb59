"""A disk drive: files held in memory, which may stand for a folder or a disk image on the host.

A program names only TI files, so the folder or the image is all of the host that it can reach.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tigen.atomic import locked, write_file
from tigen.errors import Place, TigenError, located
from tigen.machine.files.records import internal_item
from tigen.media import names
from tigen.media.archive import open_volume
from tigen.media.disk import MAX_FILES, Disk, DiskFull
from tigen.media.headers import SIGNATURE, from_header, to_tifiles, to_v9t9
from tigen.media.tifile import SECTOR, TIFile

_SECTORS = 1438  # What a double-sided, double-density disk has for files.
_LARGEST_HOST_FILE = 0x10000 * SECTOR
_CATALOG_LENGTH = 38
_PROGRAM_TYPE = 5


class Drive:
    """`sectors` is the room on the disk when it is empty. Each file takes one more than its contents.

    `backing` is where its changes are kept. Its `save` gives False if there is no room.
    """

    def __init__(
        self,
        files: Iterable[TIFile] = (),
        volume: str = "DSK1",
        sectors: int = _SECTORS,
        backing: _Image | _Folder | None = None,
    ) -> None:
        self.files = {file.name: file for file in files}
        self.volume = volume
        self.sectors = sectors
        self._backing = backing

    def copy(self) -> Drive:
        """The same files, in memory only."""
        return Drive(self.files.values(), self.volume, self.sectors)

    @property
    def free(self) -> int:
        return self.sectors - _sectors_of(self.files.values())

    def room(self, length: int, variable: bool) -> int:
        """The most bytes of such records that the free sectors can hold."""
        return self.free * (SECTOR - 1 if variable else SECTOR - SECTOR % length)

    def store(self, file: TIFile, finished: bool = True) -> bool:
        """False if there is no room. The host sees only finished files, so a run that is cut short loses nothing."""
        others = [other for other in self.files.values() if other.name != file.name]
        if len(others) >= MAX_FILES or _sectors_of([*others, file]) > self.sectors:
            return False
        if finished and self._backing is not None and not self._backing.save(file):
            return False
        self.files[file.name] = file
        return True

    def remove(self, name: str) -> None:
        if self._backing is not None:
            self._backing.remove(name)
        del self.files[name]

    def catalog(self) -> TIFile:
        """The file without a name: a record for the disk, one for each file, and then empty ones."""
        rows: list[tuple[str | int, ...]] = [(self.volume, 0, self.sectors, self.free)]
        for name, file in sorted(self.files.items()):
            kind = _PROGRAM_TYPE if file.is_program else 1 + file.variable + 2 * file.internal
            length = 0 if file.is_program else file.record_length
            rows.append((name, -kind if file.protected else kind, file.sector_count + 1, length))
        rows += [("", 0, 0, 0)] * (MAX_FILES + 1 - len(rows))
        records = (b"".join(map(internal_item, row)) for row in rows)
        return TIFile.of_records("", records, _CATALOG_LENGTH, variable=False, internal=True)


def _sectors_of(files: Iterable[TIFile]) -> int:
    return sum(file.sector_count + 1 for file in files)


class _Image:
    def __init__(self, path: Path) -> None:
        self.path = path

    def drive(self) -> Drive:
        disk = open_volume(self.path.read_bytes(), names.ti_name(self.path.stem))
        files = [disk.read_entry(entry) for entry in disk.entries() if not entry.damage]
        return Drive(files, disk.name, disk.free + _sectors_of(files), self)

    def save(self, file: TIFile) -> bool:
        try:
            with self._changing() as disk:
                disk.add(file, replace=True)
        except DiskFull:
            return False
        return True

    def remove(self, name: str) -> None:
        with self._changing() as disk:
            if name in disk.names():
                disk.remove(name)

    @contextmanager
    def _changing(self) -> Iterator[Disk]:
        """The image is read afresh, so that nothing is lost that another program has put on it meanwhile."""
        with locked(self.path):
            disk = open_volume(self.path.read_bytes(), names.ti_name(self.path.stem))
            yield disk
            write_file(self.path, disk.to_bytes())


class _Folder:
    """TIFILES and V9T9 files. Anything else in the folder, links included, is neither seen nor touched."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.paths: dict[str, Path] = {}
        self.v9t9: set[str] = set()

    def drive(self) -> Drive:
        files = [file for path in sorted(self.path.iterdir()) if (file := self._read(path))]
        return Drive(files, sectors=_SECTORS + _sectors_of(files), backing=self)

    def _read(self, path: Path) -> TIFile | None:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_HOST_FILE:
            return None
        data = path.read_bytes()
        with located(path):
            file = from_header(data, names.ti_name(path.stem))
        if file is None:
            return None
        # As in Classic99, a file that was renamed on the host answers to its new name.
        if not names.is_host_name(path.name, file.name) and names.is_legal(path.name):
            file = file.renamed(path.name.upper())
        if file.name in self.paths:
            return None
        self.paths[file.name] = path
        if not data.startswith(SIGNATURE):
            self.v9t9.add(file.name)
        return file

    def save(self, file: TIFile) -> bool:
        path = self.paths.get(file.name, self.path / names.host_name(file.name))
        if file.name not in self.paths and (path.exists() or path.is_symlink()):
            raise TigenError(f"the program's file {file.name} would overwrite this other file", Place(str(path)))
        write_file(path, to_v9t9(file) if file.name in self.v9t9 else to_tifiles(file))
        self.paths[file.name] = path
        return True

    def remove(self, name: str) -> None:
        path = self.paths.pop(name, None)
        try:
            if path is not None:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise TigenError(f"cannot delete: {error.strerror}", Place(str(path))) from error


def mount(path: Path | str) -> Drive:
    """A drive that reads and writes a folder of TIFILES, or a disk image."""
    path = Path(path)
    with located(path):
        try:
            return (_Folder(path) if path.is_dir() else _Image(path)).drive()
        except OSError as error:
            place = Place(str(error.filename or path))
            raise TigenError(f"cannot mount it: {error.strerror}", place, "Give a folder or a disk image.") from error
