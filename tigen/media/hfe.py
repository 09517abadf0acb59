"""HFE images, which Gotek drives and Greaseweazle use: a floppy's tracks as the cells that pass under the head.

A track is handled here as a string of "0" and "1", a character for each cell. Clock and data cells alternate.
"""

from __future__ import annotations

import re
import struct
from binascii import crc_hqx
from collections.abc import Iterator
from typing import NamedTuple

from tigen.errors import TigenError
from tigen.media.forms import Geometry
from tigen.media.tifile import SECTOR, pad

_VERSION_1, _VERSION_3 = b"HXCPICFE", b"HXCHFEV3"
# Signature, revision, tracks, sides, encoding, kilobits a second, turns a minute, interface, unused, track list.
_HEADER = struct.Struct("<8s4B2H2BH")
_TRACK_ENTRY = struct.Struct("<2H")  # the track's first block, and its bytes on both sides
_BLOCK = 512  # half for each side
_SHUGART = 7  # the interface of a TI drive
_TURN_BYTES = 50  # that one turn of a side fills, for each kilobit a second
_FIRST_CELL_HIGH = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))  # the file has it in the lowest bit
# Version 3 puts commands among the cells: skip some cells of a byte, set the rate, or no operand.
_COMMAND = re.compile(rb"\xf3(.)(.)|\xf2.|[\xf0\xf1\xf4]|([^\xf0-\xf4]+)", re.DOTALL)

_ID, _DATA, _DELETED_DATA = 0xFE, 0xFB, 0xF8  # the marks that start a field
_SIZE_CODE = 1  # in an ID field: 256 bytes
_LONGEST_GAP = 64 * 16  # cells between a sector's ID and its data
_OVERLAP = 400 * 32  # cells to read on into the next turn, for a sector that lies across the index hole


class Address(NamedTuple):
    track: int
    side: int
    sector: int


class _Encoding(NamedTuple):
    """How a controller formats a track. Lengths are in bytes."""

    code: int  # in the header
    sync: bytes  # before each mark
    marks: re.Pattern[str]  # the cells of a field's start, whose missing clocks no data can imitate
    filler: bytes
    lead_in: int
    zeros: int  # before each field
    after_id: int
    after_data: int
    interleave: int  # the step between the numbers of neighbouring sectors
    skew: int  # the step between the first sectors of neighbouring tracks


_MFM_SYNC = f"{0x4489:016b}"  # A1, less one clock
_FM = _Encoding(2, b"", re.compile(f"{0xF57E:b}|{0xF56F:b}|{0xF56A:b}"), b"\xff", 17, 6, 11, 45, 7, 6)
_MFM = _Encoding(0, b"\xa1" * 3, re.compile(_MFM_SYNC * 3), b"\x4e", 32, 12, 22, 24, 11, 0)
_FM_MARK_CLOCKS = 0xC7
_MOST_FM_SECTORS, _MOST_DOUBLE_DENSITY_SECTORS = 9, 18


def is_hfe(data: bytes) -> bool:
    return data.startswith((_VERSION_1, _VERSION_3))


def addresses(geometry: Geometry) -> list[Address]:
    """Where each of a disk's sectors lies. They run inwards on the first side, and back out on the second."""
    tracks = range(geometry.tracks)
    return [
        Address(track, side, sector)
        for side in range(geometry.sides)
        for track in (reversed(tracks) if side else tracks)
        for sector in range(geometry.per_track)
    ]


def read_sectors(data: bytes) -> dict[Address, bytes]:
    """Every sector whose checksums hold, in single density (FM) or double (MFM)."""
    sectors: dict[Address, bytes] = {}
    for side, cells in _tracks(data):
        cells += cells[:_OVERLAP]
        # Headers are often wrong about the encoding. FM is usually stored with each cell doubled.
        for encoding, stream in ((_MFM, cells), (_FM, cells), (_FM, cells[::2]), (_FM, cells[1::2])):
            for address, contents in _sectors(stream, side, encoding):
                sectors.setdefault(address, contents)
    return sectors


def to_hfe(image: bytes, geometry: Geometry) -> bytes:
    """A sector image as a version 1 file, formatted as a TI controller would format it."""
    encoding = _FM if geometry.per_track <= _MOST_FM_SECTORS else _MFM
    rate = 250 if geometry.per_track <= _MOST_DOUBLE_DENSITY_SECTORS else 500
    sectors = {address: image[at * SECTOR : (at + 1) * SECTOR] for at, address in enumerate(addresses(geometry))}
    side_bytes, half = rate * _TURN_BYTES, _BLOCK // 2
    blocks = -(-side_bytes // half)
    body = bytearray()
    for track in range(geometry.tracks):
        first, second = (_format_track(sectors, track, side, geometry, encoding, blocks * half) for side in range(2))
        for at in range(0, blocks * half, half):
            body += first[at : at + half] + second[at : at + half]
    header = _HEADER.pack(_VERSION_1, 0, geometry.tracks, geometry.sides, encoding.code, rate, 0, _SHUGART, 1, 1)
    entries = b"".join(_TRACK_ENTRY.pack(2 + track * blocks, 2 * side_bytes) for track in range(geometry.tracks))
    return header.ljust(_BLOCK, b"\xff") + entries.ljust(_BLOCK, b"\xff") + body


def _tracks(data: bytes) -> Iterator[tuple[int, str]]:
    """The side and the cells of each track that the file has."""
    if len(data) < 2 * _BLOCK:
        raise TigenError("the HFE image is cut short before its first track")
    signature, _, tracks, sides, *_, list_block = _HEADER.unpack_from(data)
    entries = pad(data[list_block * _BLOCK :][: tracks * _TRACK_ENTRY.size], _TRACK_ENTRY.size)
    for block, length in _TRACK_ENTRY.iter_unpack(entries):
        for side in range(min(sides, 2)):
            starts = range(block * _BLOCK + side * _BLOCK // 2, block * _BLOCK + length + _BLOCK, _BLOCK)
            track = b"".join(data[at : at + _BLOCK // 2] for at in starts)[: length // 2].translate(_FIRST_CELL_HIGH)
            yield side, _bits(track) if signature == _VERSION_1 else _without_commands(track)


def _without_commands(track: bytes) -> str:
    pieces = _COMMAND.findall(track)
    return "".join(_bits(partial)[ord(skipped) :] if skipped else _bits(plain) for skipped, partial, plain in pieces)


def _sectors(cells: str, side: int, encoding: _Encoding) -> Iterator[tuple[Address, bytes]]:
    """Tracks go by the number in their ID fields, so a 40-track disk may have been read in an 80-track drive."""
    address, id_at = None, 0
    for match in encoding.marks.finditer(cells):
        at = match.start()
        if (field := _field(cells, at, 4, encoding)) and field[0] == _ID:
            _, track, _, sector, size = field
            address, id_at = Address(track, side, sector) if size == _SIZE_CODE else None, at
        elif address and at - id_at < _LONGEST_GAP:
            field = _field(cells, at, SECTOR, encoding)
            if field and field[0] in (_DATA, _DELETED_DATA):
                yield address, field[1:]


def _field(cells: str, start: int, length: int, encoding: _Encoding) -> bytes | None:
    """A mark and the `length` bytes after it, if the checksum that follows them is right."""
    count = len(encoding.sync) + 1 + length + 2
    bits = cells[start + 1 : start + 16 * count : 2]
    field = int(bits, 2).to_bytes(count)
    return field[len(encoding.sync) : -2] if len(bits) == 8 * count and crc_hqx(field, 0xFFFF) == 0 else None


def _format_track(
    sectors: dict[Address, bytes], track: int, side: int, geometry: Geometry, encoding: _Encoding, size: int
) -> bytes:
    """`size` bytes of the file, for one side of a track. A side that the disk lacks has only filler."""
    content, field_starts = bytearray(encoding.filler * encoding.lead_in), []
    for place in range(geometry.per_track if side < geometry.sides else 0):
        sector = (place * encoding.interleave + track * encoding.skew) % geometry.per_track
        for field, gap in (
            (bytes([_ID, track, side, sector, _SIZE_CODE]), encoding.after_id),
            (bytes([_DATA]) + sectors[Address(track, side, sector)], encoding.after_data),
        ):
            content += bytes(encoding.zeros)
            field_starts.append(len(content))
            checksum = crc_hqx(encoding.sync + field, 0xFFFF)
            content += encoding.sync + field + checksum.to_bytes(2) + encoding.filler * gap
    to_cells = _fm_cells if encoding is _FM else _mfm_cells
    cells = to_cells(bytes(content.ljust(size // 2, encoding.filler)), field_starts)
    return int(cells[: 8 * size], 2).to_bytes(size).translate(_FIRST_CELL_HIGH)


def _fm_cells(content: bytes, field_starts: list[int]) -> str:
    """A clock before every bit. Each cell is doubled, as drives that play these files expect."""
    clocks = bytearray(b"\xff" * len(content))
    for at in field_starts:
        clocks[at] = _FM_MARK_CLOCKS
    cells = _alternate(_bits(bytes(clocks)), _bits(content))
    return _alternate("0" * len(cells), cells)


def _mfm_cells(content: bytes, field_starts: list[int]) -> str:
    """A clock only between two zero bits."""
    bits = int.from_bytes(content)
    clocks = bytearray((~(bits | bits >> 1) % (1 << 8 * len(content))).to_bytes(len(content)))
    for at in field_starts:
        clocks[at : at + len(_MFM.sync)] = [int(_MFM_SYNC[::2], 2)] * len(_MFM.sync)
    return _alternate(_bits(bytes(clocks)), _bits(content))


def _alternate(first: str, second: str) -> str:
    cells = bytearray(2 * len(first))
    cells[::2], cells[1::2] = first.encode(), second.encode()
    return cells.decode()


def _bits(data: bytes) -> str:
    return f"{int.from_bytes(data):0{8 * len(data)}b}" if data else ""
