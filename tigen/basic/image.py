"""A program as SAVE writes it: the PROGRAM image, and Extended BASIC's long and MERGE records."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from tigen.basic.program import Line, Program
from tigen.basic.tokens import LINE_NUMBER, MAX_LINE_BYTES, MAX_LINE_NUMBER, QUOTED, UNQUOTED
from tigen.errors import TigenError

HEADER_SIZE = 8
ENTRY_SIZE = 4  # in the table of lines: a number and an address
DISK_TOP = 0x37D7  # the last free address of a console with a disk controller
BARE_TOP = 0x3FFF
EXPANSION_TOP = 0xFFE7

LONG_MARK = b"\xab\xcd"
LONG_HEADER_SIZE = 10
LONG_RECORD_LENGTH = 254
MERGE_RECORD_LENGTH = 163
MERGE_END = b"\xff\xff"


def to_image(program: Program, top: int = DISK_TOP) -> bytes:
    """The PROGRAM image. The loader relocates it, so `top` matters only for matching a console's bytes."""
    if program.size > top:
        top = BARE_TOP if program.size <= BARE_TOP else EXPANSION_TOP
    check, low, high, memory = _lay_out(program, top)
    return struct.pack(">4H", check, high, low, top) + memory


def from_image(data: bytes) -> Program:
    """The program of a PROGRAM image. Bytes after its end are ignored, as the console ignores them."""
    if not is_image(data):
        raise TigenError("this is not a BASIC program: it does not start as one that SAVE wrote")
    check, high, low, top = struct.unpack_from(">4H", data)
    return _read_memory(data[HEADER_SIZE:], check, low, high, top)


def is_image(data: bytes) -> bool:
    if len(data) < HEADER_SIZE:
        return False
    check, high, low, top = struct.unpack_from(">4H", data)
    return _is_header(check, low, high, top)


def image_size(data: bytes) -> int:
    """The size that an image's header gives, without whatever pads it."""
    low, top = struct.unpack_from(">2H", data, 4)
    return int(HEADER_SIZE + top - low + 1)


def to_long(program: Program) -> list[bytes]:
    """The INT/VAR 254 records in which Extended BASIC saves a program too big for video memory."""
    check, low, high, memory = _lay_out(program, EXPANSION_TOP)
    header = LONG_MARK + struct.pack(">4H", low, high, check, EXPANSION_TOP)
    return [header, *(memory[at : at + LONG_RECORD_LENGTH] for at in range(0, len(memory), LONG_RECORD_LENGTH))]


def from_long(records: Sequence[bytes]) -> Program:
    if not records or not is_long_header(records[0]):
        raise TigenError("this is not a BASIC program: its first record is not that of the long format")
    low, high, check, top = struct.unpack_from(">4H", records[0], len(LONG_MARK))
    return _read_memory(b"".join(records[1:]), check, low, high, top)


def long_size(records: Sequence[bytes]) -> int:
    """The bytes of memory that a long-format file fills."""
    low, _, _, top = struct.unpack_from(">4H", records[0], len(LONG_MARK))
    return int(top - low + 1)


def is_long_header(record: bytes) -> bool:
    if len(record) < LONG_HEADER_SIZE or not record.startswith(LONG_MARK):
        return False
    low, high, check, top = struct.unpack_from(">4H", record, len(LONG_MARK))
    return _is_header(check, low, high, top)


def to_merge(program: Program) -> list[bytes]:
    """The DIS/VAR 163 records that MERGE reads."""
    room = MERGE_RECORD_LENGTH - 3
    for line in program.lines:
        if len(line.tokens) > room:
            raise TigenError(f"line {line.number} has {len(line.tokens)} bytes, and the MERGE format holds {room}")
    return [*(line.number.to_bytes(2) + line.tokens + b"\0" for line in program.lines), MERGE_END]


def from_merge(records: Sequence[bytes]) -> Program:
    lines: dict[int, bytes] = {}
    for index, record in enumerate(records, 1):
        if record.startswith(MERGE_END):
            if not lines:
                raise TigenError("the MERGE file holds no lines")
            return Program(tuple(Line(*item) for item in sorted(lines.items())))
        number = int.from_bytes(record[:2])
        if len(record) < 3 or record[-1] != 0 or not 1 <= number <= MAX_LINE_NUMBER:
            raise TigenError(f"record {index} of the MERGE file is not a BASIC line")
        lines[number] = record[2:-1]
    raise TigenError("the MERGE file is cut short: its closing record is missing")


def split_merge(data: bytes) -> list[bytes]:
    """The records of a MERGE file that was saved as host text, with a line end after each."""
    separator = b"\r\n" if data.endswith(b"\r\n") else b"\n" if data.endswith(b"\n") else b""
    records, at = [], 0
    while not data.startswith(MERGE_END, at) and (end := final_zero(data, at + 2)) is not None:
        records.append(data[at : end + 1])
        at = end + 1 + len(separator)
    return [*records, data[at:]]


def _is_header(check: int, low: int, high: int, top: int) -> bool:
    whole_table = low < high < top and (high - low + 1) % ENTRY_SIZE == 0
    return whole_table and check in (high ^ low, -(high ^ low) & 0xFFFF)


def _lay_out(program: Program, top: int) -> tuple[int, int, int, bytes]:
    """The check word, the first and last address of the line table, and memory from there to `top`."""
    if not program.lines:
        raise TigenError("the program has no lines")
    if program.size > top:
        raise TigenError(f"the program has {program.size:,} bytes, more than the console can address")
    low = top + 1 - program.size
    high = low + ENTRY_SIZE * len(program.lines) - 1
    table, bodies = bytearray(), bytearray()
    for number, tokens in reversed(program.lines):
        if len(tokens) > MAX_LINE_BYTES:
            raise TigenError(f"line {number} has {len(tokens)} bytes, and a line holds at most {MAX_LINE_BYTES}")
        table += struct.pack(">2H", number, high + 1 + len(bodies) + 1)
        bodies += bytes([len(tokens) + 1]) + tokens + b"\0"
    check = -(high ^ low) & 0xFFFF if program.protected else high ^ low
    return check, low, high, bytes(table + bodies)


def _read_memory(memory: bytes, check: int, low: int, high: int, top: int) -> Program:
    size, table_size = top - low + 1, high - low + 1
    if len(memory) < size:
        raise TigenError(f"the program is cut short: {len(memory):,} of its {size:,} bytes are here")
    memory = memory[:size]
    lines: list[Line] = []
    for number, address in reversed(list(struct.iter_unpack(">2H", memory[:table_size]))):
        if not (lines[-1].number if lines else 0) < number <= MAX_LINE_NUMBER:
            raise TigenError(f"the program is damaged: its table of lines has {number} out of order")
        if not table_size < address - low < size:
            raise TigenError(f"the program is damaged: line {number} lies outside it")
        lines.append(Line(number, _line_at(memory, address - low, number)))
    hidden = max(0, size - Program(tuple(lines)).size)
    return Program(tuple(lines), protected=check != high ^ low, hidden_bytes=hidden)


def _line_at(memory: bytes, start: int, number: int) -> bytes:
    end = start + memory[start - 1] - 1
    if start <= end < len(memory) and memory[end] == 0:
        return memory[start:end]
    # RUN never reads the length byte, so authors spoiled it to stop LIST.
    found = final_zero(memory, start)
    if found is None:
        raise TigenError(f"the program is damaged: line {number} has no end")
    return memory[start:found]


def final_zero(memory: bytes, start: int) -> int | None:
    """Where the line at `start` ends, passing over the zeros within its tokens."""
    end = start
    while end < len(memory) and end - start <= MAX_LINE_BYTES:
        code = memory[end]
        if code == 0:
            return end
        if code in (QUOTED, UNQUOTED):
            end += 2 + int.from_bytes(memory[end + 1 : end + 2])
        else:
            end += 3 if code == LINE_NUMBER else 1
    return None
