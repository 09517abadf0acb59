"""Files packed by Barry Boone's Archiver: a directory and then each file's sectors, usually compressed with LZW."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import islice

from tigen.errors import TigenError
from tigen.media.disk import Disk, DiskFull, is_disk
from tigen.media.headers import from_header
from tigen.media.names import unpack_name
from tigen.media.tifile import SECTOR, TIFile

_RECORD_LENGTH = 128
# Name, flags, records per sector, sectors, end offset, record length, record count.
_ENTRY = struct.Struct(">10sBBHBB2s")
_LAST_DIRECTORY_SECTOR = b"END!"  # its last bytes, after room for 14 entries
_MOST_DIRECTORY_SECTORS = 10

_RESET, _STOP, _FIRST_PHRASE = 256, 257, 258
_NARROWEST, _WIDEST = 9, 12  # bits in a code
_COMPRESSED = b"\x80"  # the first eight bits of a reset


class Archive(Disk):
    """An archive's files, presented as a disk that cannot be changed."""

    geometry = "archive"
    free = 0
    shortfall = None

    def __init__(self, file: TIFile) -> None:
        super().__init__(Disk.blank("ARCHIVE", "dshd80").to_bytes())
        self.name = file.name
        stream = _unpacked(file.sectors)
        try:
            for header, count in _directory(stream):
                sectors = bytes(islice(stream, count * SECTOR))
                if len(sectors) < count * SECTOR:
                    raise TigenError(f"the archive is damaged or cut short, within {header.name}")
                self._store(header._replace(sectors=sectors))
        except DiskFull as error:
            raise TigenError("the archive is too large: tigen reads up to 127 files and 1.4 MB") from error
        self.total = 1 + max(max((entry.descriptor, *entry.sectors)) for entry in self.entries())

    def faults(self) -> Iterator[str]:
        return iter(())  # damage is found in unpacking

    def _require_writable(self) -> None:
        raise TigenError("tigen reads archives, but does not change them", hint="`tigen disk get` unpacks one.")


def is_archive(file: TIFile) -> bool:
    """Archiver writes INT/FIX 128, or DIS/FIX 128 if it does not compress, and no signature but its directory."""
    if file.is_program or file.variable or file.record_length != _RECORD_LENGTH:
        return False
    return bool(_directory(_unpacked(file.sectors)))


def find_archive(data: bytes, name: str) -> TIFile | None:
    """The archive that a host file is, with a TIFILES or V9T9 header or with none."""
    if is_disk(data) or (data.isascii() and b"\0" not in data):  # plain text need not be searched for a directory
        return None
    file = from_header(data, name)
    if file is None and _directory(_unpacked(data)):
        records = (data[at : at + _RECORD_LENGTH] for at in range(0, len(data), _RECORD_LENGTH))
        file = TIFile.of_records(name, records, _RECORD_LENGTH, variable=False, internal=data.startswith(_COMPRESSED))
    return file if file and is_archive(file) else None


def open_volume(data: bytes, name: str) -> Disk:
    """The disk image or the archive that a host file is."""
    archive = find_archive(data, name)
    return Archive(archive) if archive else Disk(data)


def _directory(stream: Iterator[int]) -> list[tuple[TIFile, int]]:
    """Each file without its sectors, and how many it has. Empty if the stream starts with no directory."""
    entries = []
    for _ in range(_MOST_DIRECTORY_SECTORS):
        sector = bytes(islice(stream, SECTOR))
        if len(sector) < SECTOR:
            break
        for name, flags, per_sector, count, end, length, records in _ENTRY.iter_unpack(
            sector[: -len(_LAST_DIRECTORY_SECTOR)]
        ):
            if not name[0]:
                break
            records = int.from_bytes(records, "little")
            entries.append((TIFile(unpack_name(name), flags, b"", end, length, per_sector, records), count))
        if sector.endswith(_LAST_DIRECTORY_SECTOR):
            return entries
    return []


def _unpacked(data: bytes) -> Iterator[int]:
    """The bytes, only as they are asked for: a little damaged data can stand for a great deal."""
    for phrase in _phrases(data) if data.startswith(_COMPRESSED) else [data]:
        yield from phrase


def _phrases(data: bytes) -> Iterator[bytes]:
    """LZW, with the highest bit of each code first. It ends early at a code that cannot be."""
    table = [bytes([byte]) for byte in range(_RESET)] + [b"", b""]
    previous, at = b"", 0
    while True:
        width = min(max(len(table).bit_length(), _NARROWEST), _WIDEST)
        if at + width > 8 * len(data):
            return
        window = int.from_bytes(data[at // 8 : at // 8 + 3].ljust(3, b"\0"))
        code = window >> (24 - width - at % 8) & (1 << width) - 1
        at += width
        if code == _RESET:
            del table[_FIRST_PHRASE:]
            previous = b""
            continue
        if code == _STOP or code >= len(table) + bool(previous):
            return
        phrase = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < 1 << _WIDEST:
            table.append(previous + phrase[:1])
        yield phrase
        previous = phrase
