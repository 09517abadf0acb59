"""A TI file's contents with no header: bytes, lines of text, or records one after another."""

from __future__ import annotations

import re

from tigen.errors import TigenError
from tigen.media.tifile import TIFile

_KIND = re.compile(r"(DIS|D|INT|I)/?(VAR|V|FIX|F) ?([0-9]{1,3})")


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
