"""From a line of structured BASIC to tokens. Unlike the console's editor it takes long names, labels and comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tigen.basic.tokens import JUNK, NAME, QUOTED, REMARK, TOKENS, UNQUOTED, Token
from tigen.compiler.problems import Origin

_STRING = r'"(?:[^"]|"")*"'
_TOKEN = re.compile(
    rf"""\s*(?:(?P<word>[A-Za-z_@][A-Za-z0-9_@]*\$?)
             | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][-+]?[0-9]+)?)
             | (?P<string>{_STRING}(?!"))
             | (?P<comment>['!].*)
             | (?P<symbol>::|\S))""",
    re.VERBOSE | re.DOTALL,
)
# An apostrophe starts a comment only after a space, so that DON'T can stand in DATA.
_DATA_ITEM = re.compile(rf"\s*(?:(?P<string>{_STRING})|(?P<plain>[^,]*?))\s*(?:(?P<comma>,)|(?<=\s)'.*|$)", re.DOTALL)
_IMAGE = re.compile(rf"\s*(?:(?P<string>{_STRING})|(?P<plain>.*?))\s*$", re.DOTALL)
_LEADING_ZEROS = re.compile(r"^0+(?=\.?[0-9])")


def scan_lines(lines: Iterable[Origin]) -> Iterator[tuple[Origin, list[Token]]]:
    """Each line that has tokens, joined with those that it continues into by ending in an underscore."""
    begun: Origin | None = None
    for line in lines:
        if begun is not None:
            line = replace(begun, excerpt=f"{begun.excerpt}{(line.excerpt or '').lstrip()}")
        tokens, begun = _scan_line(line.excerpt or ""), None
        if tokens and tokens[-1].text == "_" and tokens[-1].code in (NAME, UNQUOTED):
            begun = replace(line, excerpt=(line.excerpt or "")[: tokens[-1].at - 1])
        elif tokens:
            yield line, tokens
    if begun is not None and (tokens := _scan_line(begun.excerpt or "")):
        yield begun, tokens


def _scan_line(text: str) -> list[Token]:
    """A token's `at` is its column. Names come in lower case and keywords in capitals."""
    tokens: list[Token] = []
    position = 0
    while (match := _TOKEN.match(text, position)) and match.lastgroup not in (None, "comment"):
        kind, position = str(match.lastgroup), match.end()
        token = _token(kind, match[kind], match.start(kind) + 1)
        tokens.append(token)
        if token.code == TOKENS["REM"]:
            return [*tokens, Token(REMARK, text[position:].rstrip(), position + 1)]
        if token.code == TOKENS["DATA"]:
            return [*tokens, *_items(_DATA_ITEM, text, position)]
        if token.code == TOKENS["IMAGE"]:
            return [*tokens, *_items(_IMAGE, text, position)]
    return tokens


def _token(kind: str, text: str, column: int) -> Token:
    if kind == "string":
        return Token(QUOTED, text[1:-1].replace('""', '"'), column)
    if kind == "number":
        return Token(UNQUOTED, _LEADING_ZEROS.sub("", text.upper()), column)
    if text.isascii() and text.upper() in TOKENS:
        return Token(TOKENS[text.upper()], text.upper(), column)
    return Token(NAME, text.lower(), column) if kind == "word" else Token(JUNK, text, column)


def _items(pattern: re.Pattern[str], text: str, position: int) -> Iterator[Token]:
    while match := pattern.match(text, position):
        if match["string"]:
            yield _token("string", match["string"], match.start("string") + 1)
        elif match["plain"]:
            code = JUNK if match["plain"].startswith('"') else UNQUOTED
            yield Token(code, match["plain"], match.start("plain") + 1)
        if not match.groupdict().get("comma"):
            return
        position = match.end()
        yield Token(TOKENS[","], ",", position)
