"""The start of every bank: the console's menu entry, and tigen's stamp, by which a damaged cartridge is known."""

from __future__ import annotations

from tigen.tms9900.assembly import Bytes, Checksum, Data, Item, Label, Sym

VALID = 0xAA
SIGNATURE, VERSION = b"tigen", 1
SIGNATURE_AT, VERSION_AT, CHECKSUM_AT = 0x10, 0x15, 0x16
LONGEST_TITLE = 20


def header(title: str, entry: str) -> list[Item]:
    """`title` goes on the console's menu, which has only capitals, and choosing it starts at the label `entry`."""
    shown = "".join(char if " " <= char <= "_" else " " for char in title.upper()).strip()[:LONGEST_TITLE] or "PROGRAM"
    return [
        # The fourth byte stays 0, since some letters there turn on the FinalGROM's RAM.
        Bytes(bytes([VALID, 1, 1, 0])),
        Data((0, Sym("header.menu"), 0, 0, 0, 0)),
        Bytes(SIGNATURE + bytes([VERSION])),
        Checksum(),
        Label("header.menu"),
        Data((0, Sym(entry))),
        Bytes(bytes([len(shown)]) + shown.encode("ascii")),
    ]
