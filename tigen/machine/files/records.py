"""An open file: its records, and how values go into and come out of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum

from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value, from_bytes, replies, to_bytes, to_text

_ZONE = 14
_NUMBER_BYTES = 8
_BLOCK_BYTES = 14


class Operation(IntEnum):
    """The first digit of an I/O ERROR."""

    OPEN = 0
    CLOSE = 1
    READ = 2
    WRITE = 3
    LOAD = 5
    DELETE = 7


class Reason(IntEnum):
    """The second digit."""

    NO_DEVICE = 0
    PROTECTED = 1
    ATTRIBUTES = 2
    NO_SPACE = 4
    END_OF_FILE = 5
    NO_MEDIUM = 6
    FILE = 7


def io_error(operation: Operation, reason: Reason, number: int = 0, absent: str = "") -> BasicError:
    """`number` is the file's, and `absent` is the device if the error comes because it is not attached."""
    return BasicError(Cause.DEVICE, f"{operation}{reason}", number, absent)


def internal_item(value: Value | str) -> bytes:
    data = value.encode("latin-1") if isinstance(value, str) else to_bytes(value)
    return bytes([len(data)]) + data


@dataclass(slots=True)
class OpenFile:
    """`output` is a record being printed, and `unread` what INPUT has left of one; both are None between records.

    `disk_room` is how many more bytes the disk can take. The methods for writing make it an `Output` of a print list.
    """

    channel: int
    path: str
    mode: str
    internal: bool
    variable: bool
    relative: bool
    length: int
    disk_room: int
    records: list[bytes] = field(default_factory=list)
    position: int = 0
    changed: bool = False
    output: bytes | None = None
    unread: bytes | None = None

    @property
    def memory(self) -> int:
        """The bytes that BASIC keeps for the file: a block that describes it, and room for a record."""
        return _BLOCK_BYTES + len(self.path) + self.length

    def copy(self) -> OpenFile:
        return replace(self, records=self.records.copy())

    def seek(self, record: int) -> None:
        self.flush()
        self.unread, self.position = None, record

    # Writing

    def flush(self) -> None:
        if self.output is not None:
            self.end_record()

    def end_record(self) -> None:
        record, self.output = self.output or b"", None
        missing = max(self.position + 1 - len(self.records), 0)
        needed = missing * (len(record) + 1 if self.variable else self.length)
        if needed > self.disk_room:
            raise io_error(Operation.WRITE, Reason.NO_SPACE, self.channel)
        self.disk_room -= needed
        self.records += [self._padded(b"")] * missing
        self.records[self.position] = self._padded(record)
        self.position += 1
        self.changed = True

    def _padded(self, record: bytes) -> bytes:
        return record if self.variable else record.ljust(self.length, b"\0" if self.internal else b" ")

    @property
    def column(self) -> int:
        return len(self.output or b"")

    def room(self) -> int:
        return self.length - self.column

    def _add(self, data: bytes) -> None:
        self.output = (self.output or b"") + data

    def put(self, value: Value | str) -> None:
        if self.internal:
            item = internal_item(value)
            if self.column + len(item) > self.length:
                self.output = None
                raise BasicError(Cause.FILE)
            self._add(item)
        elif isinstance(value, str):
            self._put_text(value)
        else:
            self._put_text(" " * (value >= 0) + to_text(value))
            self._add(b" " * (self.column < self.length))

    def _put_text(self, text: str) -> None:
        """As on the screen, an item that does not fit moves whole to the next record, and breaks only if it must."""
        data = text.encode("latin-1")
        for start in range(0, len(data), self.length):
            if self.column and self.column + len(data) - start > self.length:
                self.end_record()
            self._add(data[start : start + self.length])

    def comma(self) -> None:
        zone = (self.column // _ZONE + 1) * _ZONE
        if self.internal:
            return
        if zone < self.length:
            self._add(b" " * (zone - self.column))
        else:
            self.end_record()

    def tab(self, column: int) -> None:
        if self.internal:
            raise BasicError(Cause.FILE)
        wanted = (max(column, 1) - 1) % self.length
        if wanted < self.column:
            self.end_record()
        self._add(b" " * (wanted - self.column))

    text = number = put
    colon = end_record

    def end(self, pending: bool) -> None:
        """A list that ends in a separator leaves the record open."""
        if not pending:
            self.end_record()

    # Reading

    def rest_of_record(self) -> bytes:
        """What INPUT has left of the last record, or else the next one."""
        rest, self.unread = self.unread, None
        if rest is not None:
            return rest
        if self.position >= len(self.records):
            raise io_error(Operation.READ, Reason.END_OF_FILE, self.channel)
        self.position += 1
        return self.records[self.position - 1]

    def take_internal(self, string: bool) -> Value | str:
        record = self.rest_of_record()
        if not record or record[0] >= len(record) or not (string or record[0] == _NUMBER_BYTES):
            raise BasicError(Cause.FILE)
        item, self.unread = record[1 : 1 + record[0]], record[1 + record[0] :] or None
        return item.decode("latin-1") if string else from_bytes(item)

    def take_display(self) -> replies.Reply:
        record = self.rest_of_record()
        text = record.decode("latin-1")
        found = replies.item_at(text, 0)
        if found is None or replies.split(text) is None:
            raise BasicError(Cause.INPUT)
        item, end = found
        self.unread = record[end + 1 :] if end < len(record) else None
        return item
