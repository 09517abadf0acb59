r"""The two escapes that let text hold any program.

`\xNN` is a byte that cannot be printed, or a backslash. `\{9C41}` at the end of a line is further tokens, in hex.
Every other backslash is itself, since the console allows it in names and strings.
"""

from __future__ import annotations

import re

from tigen.basic.source import Text

_CODE = r"x(?:[0189A-Fa-f][0-9A-Fa-f]|7[Ff]|5[Cc])"
_ESCAPE = re.compile(rf"\\{_CODE}")
_NEEDS_ESCAPE = re.compile(rf"[^ -~]|\\(?={_CODE}|\{{[0-9A-Fa-f]*\}} *\Z)")
_TAIL = re.compile(r"\\\{((?:[0-9A-Fa-f]{2})*)\}\s*\Z")


def escape(text: str) -> str:
    """Latin-1 text in printable ASCII."""
    return _NEEDS_ESCAPE.sub(lambda match: f"\\x{ord(match[0]):02X}", text)


def unescape(text: Text) -> Text:
    return text.replaced(_ESCAPE, lambda match: chr(int(match[0][2:], 16)))


def raw_tail(tokens: bytes) -> str:
    return f"\\{{{tokens.hex().upper()}}}"


def split_tail(text: Text) -> tuple[Text, bytes | None]:
    """The text before a raw tail, and the tail's tokens if there is one."""
    match = _TAIL.search(text.string)
    return (text.part(0, match.start()), bytes.fromhex(match[1])) if match else (text, None)
