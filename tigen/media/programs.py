"""BASIC programs in TI files: which type of file SAVE writes, and what OLD and MERGE find in one."""

from __future__ import annotations

from tigen.basic import image
from tigen.basic.dialect import Dialect
from tigen.basic.lister import list_line
from tigen.basic.program import Program
from tigen.errors import TigenError
from tigen.media.headers import counted_records
from tigen.media.tifile import SECTOR, TIFile, unpack_variable

LARGEST_XB_IMAGE = 11_592  # with the memory expansion, SAVE turns to the long format above this
LISTING_WIDTH = 80
_LONG_CHECK_WORD = 7  # after the record's length, the mark and two addresses


def program_file(program: Program, name: str, dialect: Dialect, layout: str | None = None) -> TIFile:
    """The file of that layout, or else the one that SAVE writes."""
    if layout == "merge":
        return TIFile.of_records(name, image.to_merge(program), image.MERGE_RECORD_LENGTH)
    if layout == "dv80":  # as LIST "DSK1.NAME" writes it, with an empty record first
        lines = (list_line(line, dialect).encode("latin-1") for line in program.lines)
        records = (line[at : at + LISTING_WIDTH] for line in lines for at in range(0, len(line), LISTING_WIDTH))
        return TIFile.of_records(name, [b"", *records], LISTING_WIDTH)
    is_large = dialect is Dialect.XB and image.HEADER_SIZE + program.size > LARGEST_XB_IMAGE
    if layout == "program" or (layout is None and not is_large):
        return TIFile.program(name, image.to_image(program))
    if program.size < image.LONG_RECORD_LENGTH:
        raise TigenError(
            f"the console cannot load a long-format program of under {image.LONG_RECORD_LENGTH} bytes, "
            f"and this has {program.size}"
        )
    return TIFile.of_records(name, image.to_long(program), image.LONG_RECORD_LENGTH, internal=True)


def layout_of(file: TIFile) -> str | None:
    """How the file holds a program: `program`, `long`, `merge` or `dv80`. None if it cannot hold one."""
    if file.is_program:
        return "program" if image.is_image(file.contents()) else None
    if file.internal:
        return "long" if file.variable and image.is_long_header(file.sectors[1:SECTOR]) else None
    if not file.variable:
        return None
    return {image.MERGE_RECORD_LENGTH: "merge", LISTING_WIDTH: "dv80"}.get(file.record_length)


def read_program(file: TIFile) -> Program:
    """The tokenised program in a PROGRAM, long or MERGE file."""
    layout = layout_of(file)
    if layout == "program":
        return image.from_image(file.contents())
    if layout == "long":
        return image.from_long(file.records())
    if layout == "merge":
        return image.from_merge(file.records())
    if file.is_program:
        raise TigenError(f"{file.name} is not BASIC: this PROGRAM file holds machine code or data, or is damaged")
    raise TigenError(f"{file.name} is not BASIC: it is a {file.kind} file of data")


def with_protection(file: TIFile, protected: bool) -> TIFile:
    """A PROGRAM or long file with no other byte changed. SAVE protects a program by negating its check word."""
    if read_program(file).protected == protected:
        return file
    at = 0 if file.is_program else _LONG_CHECK_WORD
    check = -int.from_bytes(file.sectors[at : at + 2]) & 0xFFFF
    return file._replace(sectors=file.sectors[:at] + check.to_bytes(2) + file.sectors[at + 2 :])


def from_bare(data: bytes, name: str) -> TIFile | None:
    """The file whose contents `data` is, with no header, or None if it is no tokenised program."""
    if image.is_image(data) and not _is_plain_text(data):
        return TIFile.program(name, data[: image.image_size(data)])
    if image.is_long_header(data):
        body, length = data[image.LONG_HEADER_SIZE :], image.LONG_RECORD_LENGTH
        records = [data[: image.LONG_HEADER_SIZE], *(body[at : at + length] for at in range(0, len(body), length))]
        return TIFile.of_records(name, records, length, internal=True)
    if image.is_long_header(data[1:SECTOR]) and data[0] == image.LONG_HEADER_SIZE:
        in_sectors = data[1 + image.LONG_HEADER_SIZE :].startswith(b"\xff")
        records = unpack_variable(data, image.LONG_RECORD_LENGTH) if in_sectors else counted_records(data)
        return TIFile.of_records(name, records, image.LONG_RECORD_LENGTH, internal=True)
    return _from_bare_merge(data, name)


def _is_plain_text(data: bytes) -> bool:
    """Text can pass for a header by chance. An image has its lines' final zeros, and a token at least."""
    return b"\0" not in data or data.isascii()


def _from_bare_merge(data: bytes, name: str) -> TIFile | None:
    if b"\0" not in data or image.MERGE_END not in data:
        return None
    for split in (_sector_records, counted_records, image.split_merge):
        try:
            return program_file(image.from_merge(split(data)), name, Dialect.XB, "merge")
        except TigenError:
            continue
    return None


def _sector_records(data: bytes) -> list[bytes]:
    return unpack_variable(data, image.MERGE_RECORD_LENGTH)
