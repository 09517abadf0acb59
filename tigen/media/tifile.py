"""A file as a TI disk controller sees it: a name, a type, and sectors that hold bytes or records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tigen.errors import TigenError

SECTOR = 256

PROGRAM = 0x01
INTERNAL = 0x02
WRITE_PROTECTED = 0x08
VARIABLE = 0x80

_END_OF_SECTOR = 0xFF


class TIFile(NamedTuple):
    """The fields are those of a disk's file descriptor, so a file of any type is copied unchanged."""

    name: str
    flags: int
    sectors: bytes
    end_offset: int = 0  # how much of the last sector is used; 0 for all of it
    record_length: int = 0
    records_per_sector: int = 0
    record_count: int = 0  # with variable records, the count of sectors
    dates: bytes = bytes(8)

    @classmethod
    def program(cls, name: str, data: bytes) -> TIFile:
        return cls(name, PROGRAM, pad(data, SECTOR), end_offset=len(data) % SECTOR)

    @classmethod
    def of_records(
        cls, name: str, records: Iterable[bytes], length: int, *, variable: bool = True, internal: bool = False
    ) -> TIFile:
        """Records of at most `length` bytes. Fixed ones are padded as BASIC pads them."""
        records = list(records)
        if not 0 < length < SECTOR:
            raise TigenError(f"a record length is from 1 to 255, not {length}")
        for number, record in enumerate(records, 1):
            if len(record) > length:
                raise TigenError(f"record {number} has {len(record)} bytes, and the file's records hold {length}")
        flags = INTERNAL * internal | VARIABLE * variable
        if variable:
            sectors, end_offset = _pack_variable(records)
            per_sector, count = max(1, (SECTOR - 1) // (length + 1)), len(sectors) // SECTOR
        else:
            per_sector, count, end_offset = SECTOR // length, len(records), 0
            padded = [record.ljust(length, b"\0" if internal else b" ") for record in records]
            groups = (padded[at : at + per_sector] for at in range(0, count, per_sector))
            sectors = b"".join(pad(b"".join(group), SECTOR) for group in groups)
        if count > 0xFFFF:
            raise TigenError(f"{len(records):,} records are too many for one file")
        return cls(name, flags, sectors, end_offset, length, per_sector % SECTOR, count)

    @property
    def is_program(self) -> bool:
        return bool(self.flags & PROGRAM)

    @property
    def internal(self) -> bool:
        return bool(self.flags & INTERNAL)

    @property
    def variable(self) -> bool:
        return bool(self.flags & VARIABLE)

    @property
    def protected(self) -> bool:
        """Against writing and deleting. It has nothing to do with SAVE ...,PROTECTED."""
        return bool(self.flags & WRITE_PROTECTED)

    @property
    def kind(self) -> str:
        """The type as a catalogue shows it, such as `PROGRAM` or `DIS/VAR 80`."""
        if self.is_program:
            return "PROGRAM"
        return f"{'INT' if self.internal else 'DIS'}/{'VAR' if self.variable else 'FIX'} {self.record_length}"

    @property
    def sector_count(self) -> int:
        return len(self.sectors) // SECTOR

    def renamed(self, name: str) -> TIFile:
        return self._replace(name=name)

    def contents(self) -> bytes:
        """The bytes of a PROGRAM file."""
        unused = -self.end_offset % SECTOR
        return self.sectors[: len(self.sectors) - unused]

    def records(self) -> list[bytes]:
        if self.is_program:
            raise TigenError(f"{self.name} is a PROGRAM file, which has no records")
        if self.variable:
            return unpack_variable(
                self.sectors[: (self.record_count or self.sector_count) * SECTOR], self.record_length
            )
        length = self.record_length or SECTOR
        per_sector = SECTOR // length
        if self.record_count > per_sector * self.sector_count:
            raise TigenError(f"{self.name} is damaged: its sectors cannot hold its {self.record_count} records")
        starts = (index // per_sector * SECTOR + index % per_sector * length for index in range(self.record_count))
        return [self.sectors[start : start + length] for start in starts]

    def with_count_mended(self) -> TIFile:
        """Some tools write the record count with its bytes the wrong way round."""
        if self.is_program:
            return self
        per_sector = 1 if self.variable else SECTOR // (self.record_length or SECTOR)
        likely = range((self.sector_count - 1) * per_sector + 1, self.sector_count * per_sector + 1)
        swapped = int.from_bytes(self.record_count.to_bytes(2), "little")
        return self._replace(record_count=swapped) if self.record_count not in likely and swapped in likely else self


def pad(data: bytes, unit: int) -> bytes:
    """`data` with zeros after it, to a multiple of `unit`."""
    return data + bytes(-len(data) % unit)


def unpack_variable(sectors: bytes, longest: int) -> list[bytes]:
    records: list[bytes] = []
    for start in range(0, len(sectors), SECTOR):
        sector, at = sectors[start : start + SECTOR], 0
        # A record of 255 bytes fills its sector, and its length looks like the end mark.
        while at < len(sector) and (sector[at] != _END_OF_SECTOR or (at == 0 and longest == SECTOR - 1)):
            end = at + 1 + sector[at]
            if end > len(sector):
                raise TigenError(f"the file is damaged or cut short: record {len(records) + 1} runs past its sector")
            records.append(sector[at + 1 : end])
            at = end
    return records


def _pack_variable(records: list[bytes]) -> tuple[bytes, int]:
    """The sectors, and the offset of the last one's end mark."""
    sectors: list[bytearray] = []
    for record in records:
        if not sectors or len(sectors[-1]) + 1 + len(record) >= SECTOR:
            sectors.append(bytearray())
        sectors[-1] += bytes([len(record)]) + record
    closed = (pad(bytes([*sector, _END_OF_SECTOR])[:SECTOR], SECTOR) for sector in sectors)
    return b"".join(closed), len(sectors[-1]) % SECTOR if sectors else 0
