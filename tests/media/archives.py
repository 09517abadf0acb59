"""Archiver files made to order. It shares no code with the reader."""

import struct

from tigen.media.tifile import TIFile


def packed(files):
    entries = [
        struct.pack(">10sBBH", file.name.encode().ljust(10), file.flags, file.records_per_sector, file.sector_count)
        + struct.pack("<BBH", file.end_offset, file.record_length, file.record_count)
        for file in files
    ]
    directory = b"".join(b"".join(entries[at : at + 14]).ljust(256, b"\0") for at in range(0, len(entries), 14))
    return directory[:-4] + b"END!" + b"".join(file.sectors for file in files)


def compressed(data):
    bits, table, phrase = ["100000000"], {}, b""

    def put(code):
        bits.append(f"{code:0{min(12, (257 + len(table)).bit_length())}b}")

    for byte in data:
        if phrase and phrase + bytes([byte]) not in table:
            put(table.get(phrase, phrase[0]))
            table[phrase + bytes([byte])] = 258 + len(table)
            if len(table) > 4096 - 258:
                put(256)
                table = {}
            phrase = b""
        phrase += bytes([byte])
    put(table.get(phrase, phrase[0]))
    put(257)
    text = "".join(bits)
    return int(text + "0" * (-len(text) % 8), 2).to_bytes(-(-len(text) // 8))


def archive_file(files, compress=True):
    data = compressed(packed(files)) if compress else packed(files)
    records = [data[at : at + 128] for at in range(0, len(data), 128)]
    return TIFile.of_records("GAMES", records, 128, variable=False, internal=compress)
