"""BASIC's file statements, on disk drives and a printer.

What BASIC itself checks was measured on the firmware. The I/O ERROR codes are those of TI's disk controller.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import TigenError
from tigen.machine.faults import BasicError, Cause
from tigen.machine.files.drives import Drive
from tigen.machine.files.records import OpenFile, Operation, Reason, io_error
from tigen.machine.numbers import Value, Warn
from tigen.media.names import is_legal
from tigen.media.programs import read_program
from tigen.media.tifile import TIFile

Clauses = Sequence[tuple[str, int | None]]

_GROUPS = {
    "DISPLAY": "type", "INTERNAL": "type",
    "SEQUENTIAL": "organisation", "RELATIVE": "organisation",
    "FIXED": "records", "VARIABLE": "records",
    "INPUT": "mode", "OUTPUT": "mode", "UPDATE": "mode", "APPEND": "mode",
    "PERMANENT": "life",
}  # fmt: skip
_DEFAULT_LENGTH = 80
_MOST_OPEN = 3
_DRIVES = ("DSK1", "DSK2", "DSK3")
_PRINTER = re.compile(r"(PIO(/[12])?|RS232(/[1-4])?)(\..*)?")
_PAPER = 1 << 24  # the bytes that a printer takes
_BYTE_MAX, _WORD_MAX = 255, 32767


class Files:
    """The open files of one machine. With no `drives` there is no disk controller.

    To attach a printer, set `paper` to empty bytes.
    """

    def __init__(self, dialect: Dialect, drive: Drive | None) -> None:
        self.dialect = dialect
        self.drives = {} if drive is None else {"DSK1": drive}
        self.paper: bytes | None = None
        self.open_files: dict[int, OpenFile] = {}

    def copy(self) -> Files:
        """An independent copy, whose drives never write to the host."""
        twin = Files(self.dialect, None)
        twin.drives, twin.paper = {device: drive.copy() for device, drive in self.drives.items()}, self.paper
        twin.open_files = {number: file.copy() for number, file in self.open_files.items()}
        return twin

    def printed(self) -> bytes:
        """All that the printer has been sent, through files that are still open too."""
        return (self.paper or b"") + b"".join(map(_printed, filter(self._is_printer, self.open_files.values())))

    def _is_printer(self, file: OpenFile) -> bool:
        return self.paper is not None and bool(_PRINTER.fullmatch(file.path))

    def _file(self, number: int, lowest: int = 0) -> OpenFile:
        if not lowest <= number <= _BYTE_MAX:
            raise BasicError(Cause.BAD_VALUE)
        if number not in self.open_files:
            raise BasicError(Cause.FILE)
        return self.open_files[number]

    def _locate(self, path: str, operation: Operation, number: int = 0) -> tuple[Drive, str]:
        """The drive and the file's name, from `DSK1.NAME` or `DSK.VOLUME.NAME`."""
        device, dot, name = path.partition(".")
        if device in ("CS1", "CS2"):  # Every console knows these, but no recorder is plugged in.
            raise io_error(operation, Reason.NO_MEDIUM, number, device)
        if not self.drives or device not in ("DSK", *_DRIVES):
            raise io_error(operation, Reason.NO_DEVICE, number, device)
        if device == "DSK":
            volume, dot, name = name.partition(".")
            holding = (each for each, drive in sorted(self.drives.items()) if drive.volume == volume)
            device = next(holding, f"DSK.{volume}")
        if device not in self.drives:
            raise io_error(operation, Reason.NO_MEDIUM, number, device)
        if not dot or (name and not is_legal(name)):
            raise io_error(operation, Reason.FILE, number)
        return self.drives[device], name

    # Opening and closing

    def open(self, number: int, path: str, clauses: Clauses) -> None:
        if abs(number) > _BYTE_MAX:
            raise BasicError(Cause.BAD_VALUE)
        if number < 1 or number in self.open_files:
            raise BasicError(Cause.FILE)
        file = self._described(number, path, clauses)
        if self._is_printer(file):
            file.length, file.disk_room = file.length or _DEFAULT_LENGTH, _PAPER
        else:
            drive, name = self._locate(path, Operation.OPEN, number)
            on_disk = sum(not self._is_printer(each) for each in self.open_files.values())
            reason = Reason.NO_SPACE if on_disk == _MOST_OPEN else _attach(file, name, drive)
            if reason is not None:
                raise io_error(Operation.OPEN, reason, number)
        self.open_files[number] = file

    def _described(self, number: int, path: str, clauses: Clauses) -> OpenFile:
        """A file with the attributes that OPEN asks for. A length of 0 leaves that to the disk."""
        chosen: dict[str, str] = {}
        length = 0
        for word, size in clauses:
            if size is not None and abs(size) > _WORD_MAX:
                raise BasicError(Cause.BAD_VALUE)
            group = _GROUPS[word]
            largest = _BYTE_MAX if group == "records" else _WORD_MAX
            if group in chosen or (size is not None and not 0 < size <= largest):
                raise BasicError(Cause.SYNTAX)
            chosen[group] = word
            if group == "records":
                length = size or 0
        relative = chosen.get("organisation") == "RELATIVE"
        variable = chosen.get("records", "FIXED" if relative else "VARIABLE") == "VARIABLE"
        if relative and variable:
            raise BasicError(Cause.SYNTAX if self.dialect is Dialect.TI else Cause.FILE)
        internal = chosen.get("type") == "INTERNAL"
        return OpenFile(number, path, chosen.get("mode", "UPDATE"), internal, variable, relative, length, disk_room=0)

    def close(self, number: int, delete: bool = False) -> None:
        file = self._file(number, lowest=-_BYTE_MAX)
        del self.open_files[number]
        if self._is_printer(file):
            file.flush()
            self.paper = (self.paper or b"") + _printed(file)
            return
        drive, name = self._locate(file.path, Operation.CLOSE, number)
        try:
            file.flush()
        finally:
            stored = delete or not file.changed or drive.store(_as_stored(file, name))
        if delete:
            self.delete(file.path)
        if not stored:
            raise io_error(Operation.CLOSE, Reason.NO_SPACE, number)

    def close_all(self) -> None:
        """When the program stops. The console reports no error here."""
        for number in list(self.open_files):
            with suppress(BasicError):
                self.close(number)

    def delete(self, path: str) -> None:
        drive, name = self._locate(path, Operation.DELETE)
        file = drive.files.get(name)
        if file is not None and file.protected:
            raise io_error(Operation.DELETE, Reason.PROTECTED)
        if file is not None:
            drive.remove(name)

    def load(self, path: str) -> Program:
        """The program for RUN "DSK1.NAME"."""
        drive, name = self._locate(path, Operation.LOAD)
        file = drive.files.get(name)
        if file is None or not (file.is_program or (file.internal and file.variable)):
            raise io_error(Operation.LOAD, Reason.FILE)
        try:
            return read_program(file)
        except TigenError:
            raise io_error(Operation.LOAD, Reason.NO_DEVICE) from None  # The console says 50 of any other contents.

    # Position

    def restore(self, number: int, record: int | None = None) -> None:
        file = self._file(number)
        file.seek(0 if record is None else _checked_record(file, record))

    def eof(self, number: int) -> int:
        file = self._file(number, lowest=1)
        return int(file.position >= len(file.records))

    def rec(self, number: int) -> int:
        if 0 < number <= _BYTE_MAX and number not in self.open_files:
            return 0
        return self._file(number, lowest=1).position

    # PRINT

    def begin_print(self, number: int, record: int | None = None, using: bool = False) -> OpenFile:
        file = self._file(number)
        if file.mode == "INPUT" or (using and file.internal):
            raise BasicError(Cause.FILE)
        file.unread = None
        if record is not None:
            file.seek(_checked_record(file, record))
        return file

    # INPUT and LINPUT

    def begin_input(self, number: int, record: int | None = None) -> None:
        file = self._file(number)
        if file.mode in ("OUTPUT", "APPEND"):
            raise BasicError(Cause.FILE)
        file.flush()
        if record is not None:
            file.seek(_checked_record(file, record))

    def input_value(self, number: int, string: bool, warn: Warn) -> Value | str:
        file = self._file(number)
        if file.internal:
            return file.take_internal(string)
        overflows: list[bool] = []
        value = file.take_display().value(string, lambda: overflows.append(True))
        if overflows:
            warn()
            if self.dialect is Dialect.TI:
                raise BasicError(Cause.INPUT)
            warn()  # Extended BASIC converts the number twice: to check it, and to assign it.
        if value is None:
            raise BasicError(Cause.INPUT)
        return value

    def end_input(self, number: int, pending: bool) -> None:
        """`pending` is a list that ends in a comma, which keeps the rest of the record."""
        if not pending:
            self._file(number).unread = None

    def input_line(self, number: int) -> str:
        file = self._file(number)
        if file.internal:
            raise BasicError(Cause.FILE)
        return file.rest_of_record().decode("latin-1")


def _checked_record(file: OpenFile, record: int) -> int:
    if not file.relative:
        raise BasicError(Cause.FILE)
    if not 0 <= record <= _WORD_MAX:
        raise BasicError(Cause.BAD_VALUE)
    return record


def _attach(file: OpenFile, name: str, drive: Drive) -> Reason | None:
    """Give the file its records from the disk, or say why the controller refuses."""
    stored = drive.files.get(name) if name else drive.catalog()
    if file.mode != "INPUT" and not name:
        return Reason.ATTRIBUTES
    if file.mode != "INPUT" and stored is not None and stored.protected:
        return Reason.PROTECTED
    if file.mode == "APPEND" and not file.variable:
        return Reason.ATTRIBUTES
    if stored is None and file.mode == "INPUT":
        return Reason.ATTRIBUTES
    if stored is None or file.mode == "OUTPUT":
        file.length, file.changed = file.length or _DEFAULT_LENGTH, True
        if not drive.store(_as_stored(file, name), finished=False):
            return Reason.NO_SPACE
    elif _matches(file, stored):
        file.length, file.records = stored.record_length, stored.records()
    else:
        return Reason.ATTRIBUTES
    file.position = len(file.records) if file.mode == "APPEND" else 0
    file.disk_room = drive.room(file.length, file.variable)
    return None


def _printed(file: OpenFile) -> bytes:
    """The RS232 card ends each record of text with CR and LF. The switch .LF drops the LF, and .CR drops both."""
    switches = file.path.split(".")[1:]
    ending = b"" if file.internal or "CR" in switches else b"\r" if "LF" in switches else b"\r\n"
    return b"".join(record + ending for record in file.records)


def _matches(file: OpenFile, stored: TIFile) -> bool:
    same_kind = not stored.is_program and (stored.internal, stored.variable) == (file.internal, file.variable)
    return same_kind and stored.record_length > 0 and file.length in (0, stored.record_length)


def _as_stored(file: OpenFile, name: str) -> TIFile:
    return TIFile.of_records(name, file.records, file.length, variable=file.variable, internal=file.internal)
