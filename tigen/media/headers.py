"""One TI file as a host file: its sectors after a TIFILES or V9T9 header of 128 bytes, or its plain contents."""

from __future__ import annotations

import re
import struct

from tigen.errors import TigenError
from tigen.media.names import pack_name, unpack_name
from tigen.media.tifile import SECTOR, TIFile, pad

HEADER_SIZE = 128
SIGNATURE = b"\x07TIFILES"

# Signature, sectors, flags, records per sector, end offset, record length, record count, name.
_TIFILES = struct.Struct(">8sHBBBB2s10s")
# Name, flags, records per sector, sectors, end offset, record length, record count, dates.
DESCRIPTOR = struct.Struct(">10s2xBBHBB2s8s")
_HAS_DATES = b"\xff\xff"  # at _EXTENSION in TIFILES, before the dates
_EXTENSION = 0x1C
_UNUSED_FLAGS = 0x44
_KIND = re.compile(r"(DIS|D|INT|I)/?(VAR|V|FIX|F) ?([0-9]{1,3})")


def to_tifiles(file: TIFile) -> bytes:
    header = _TIFILES.pack(
        SIGNATURE,
        file.sector_count,
        file.flags,
        file.records_per_sector,
        file.end_offset,
        file.record_length,
        file.record_count.to_bytes(2, "little"),
        pack_name(file.name),
    )
    if any(file.dates):
        header = header.ljust(_EXTENSION, b"\0") + _HAS_DATES + file.dates
    return pad(header, HEADER_SIZE) + file.sectors


def to_v9t9(file: TIFile) -> bytes:
    return pad(pack_descriptor(file), HEADER_SIZE) + file.sectors


def from_header(data: bytes, fallback_name: str) -> TIFile | None:
    """The file in TIFILES or V9T9 form, or None if it is neither. Old TIFILES headers have no name."""
    if data.startswith(SIGNATURE):
        return _from_tifiles(data, fallback_name)
    return _with_sectors(*unpack_descriptor(data), data) if is_v9t9(data) else None


def is_v9t9(data: bytes) -> bool:
    """V9T9 has no signature, so every field must make sense."""
    if len(data) < DESCRIPTOR.size or data[10] != 0:
        return False
    file, count = unpack_descriptor(data)
    name = data[:10].rstrip(b" ")
    has_name = bool(name) and all(byte > 0x20 for byte in name)
    has_type = not file.flags & _UNUSED_FLAGS and (file.is_program or file.record_length > 0)
    return has_name and has_type and len(data) < HEADER_SIZE + (count + 4) * SECTOR


def pack_descriptor(file: TIFile) -> bytes:
    """The start of a disk's file descriptor, which is also the V9T9 header."""
    return DESCRIPTOR.pack(
        pack_name(file.name),
        file.flags,
        file.records_per_sector,
        file.sector_count,
        file.end_offset,
        file.record_length,
        file.record_count.to_bytes(2, "little"),
        file.dates,
    )


def unpack_descriptor(data: bytes) -> tuple[TIFile, int]:
    """The file without its sectors, and how many it should have."""
    name, flags, per_sector, count, end_offset, length, records, dates = DESCRIPTOR.unpack_from(data)
    records = int.from_bytes(records, "little")
    return TIFile(unpack_name(name), flags, b"", end_offset, length, per_sector, records, dates), count


def _from_tifiles(data: bytes, fallback_name: str) -> TIFile:
    if len(data) < HEADER_SIZE:
        raise TigenError("the file is cut short within its TIFILES header")
    _, count, flags, per_sector, end_offset, length, records, field = _TIFILES.unpack_from(data)
    has_name = all(0x20 <= byte < 0x7F for byte in field.rstrip(b"\0"))  # else a terminal program's leftovers
    name = (has_name and unpack_name(field)) or fallback_name
    file = TIFile(name, flags, b"", end_offset, length, per_sector, int.from_bytes(records, "little"))
    if data.startswith(_HAS_DATES, _EXTENSION):
        file = file._replace(dates=data[_EXTENSION + 2 : _EXTENSION + 10])
    return _with_sectors(file, count, data)


def _with_sectors(file: TIFile, count: int, data: bytes) -> TIFile:
    sectors = data[HEADER_SIZE : HEADER_SIZE + count * SECTOR]
    # Some writers leave out the unused end of the last sector.
    needed = count * SECTOR
    if count and file.end_offset and (file.is_program or file.variable):
        needed += file.end_offset + (not file.is_program) - SECTOR
    if len(sectors) < needed or len(data) < HEADER_SIZE:
        raise TigenError(f"the file is cut short: its header promises {needed:,} bytes, and {len(sectors):,} follow")
    return file._replace(sectors=pad(sectors, SECTOR)).with_count_mended()


def to_raw(file: TIFile) -> bytes:
    if file.is_program:
        return file.contents()
    if not file.variable:
        return b"".join(file.records())
    return b"".join(bytes([len(record)]) + record if file.internal else record + b"\n" for record in file.records())


def from_raw(name: str, data: bytes, kind: str) -> TIFile:
    """`kind` is PROGRAM, or like `DIS/VAR 80` or `DV80`."""
    if kind.upper() == "PROGRAM":
        return TIFile.program(name, data)
    match = _KIND.fullmatch(kind.upper())
    if match is None or not 0 < int(match[3]) < 256:
        raise TigenError(f"{kind!r} is not a type of TI file", hint='Types are like PROGRAM, "DIS/VAR 80" and IF128.')
    internal, variable, length = match[1][0] == "I", match[2][0] == "V", int(match[3])
    if variable:
        records = counted_records(data) if internal else data.splitlines()
    else:
        records = [data[at : at + length] for at in range(0, len(data), length)]
    return TIFile.of_records(name, records, length, variable=variable, internal=internal)


def counted_records(data: bytes) -> list[bytes]:
    """Records that follow one another, each after its length."""
    records, at = [], 0
    while at < len(data):
        records.append(data[at + 1 : at + 1 + data[at]])
        at += 1 + data[at]
    return records
