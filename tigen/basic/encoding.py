"""Text files as people save them."""

from __future__ import annotations

import codecs
import re
import unicodedata

# UTF-32 first, since one of its marks starts like one of UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_END_OF_FILE = "\x1a"
_LINE_END = re.compile("\r(?:\r?\n)?|\u2028|\u2029")
_ROW_PADDING = re.compile("\0(?<!\0\0)\0*+$", re.MULTILINE)
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1b-\x1f\ufffd]")

# Windows-1252 is Latin-1 but for these codes. The five that it leaves undefined stand for themselves.
WINDOWS_LETTERS = {code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)}


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` for every kind of line end."""
    return normalise(characters_of(data))


def normalise(text: str) -> str:
    """`text` with one kind of line end, and without byte-order marks or what old programs pad a file with."""
    text = _LINE_END.sub("\n", text).replace("\ufeff", "")
    text = unicodedata.normalize("NFC", _ROW_PADDING.sub("", text))  # a Mac may store an accent apart from its letter
    body = text.rstrip(_END_OF_FILE + "\0\n\t ")
    return body + text[len(body) :].partition(_END_OF_FILE)[0].replace("\0", "")


def is_text(text: str) -> bool:
    """Whether what `decode` gave is text. Another tool's listing may hold some control codes, inside its strings."""
    sample = text[:4096]
    outside_strings = re.sub(r'"[^"\n]*"', "", sample)
    return len(_CONTROL.findall(outside_strings)) <= len(outside_strings) // 50


def characters_of(data: bytes) -> str:
    """Notepad and PowerShell save UTF-16, UTF-8 with a byte order mark, and the Windows code page."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:4096].rstrip(b"\0")
    for encoding, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("latin-1").translate(WINDOWS_LETTERS)
