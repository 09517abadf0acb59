"""Undoing what web pages and word processors do to a line of BASIC."""

from __future__ import annotations

import re

from tigen.basic.encoding import WINDOWS_LETTERS
from tigen.basic.source import Notice, Text

_CURLY_QUOTES = "\u201c\u201d\u201e\u201f\u2033\xab\xbb\uff02"
_KINDS = (
    ("curly apostrophes as straight ones", "\u2018\u2019\u201a\u201b\u2032", "'"),
    ("dashes as minus signs", "\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    ("no-break spaces as plain ones", "\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    ("invisible characters as nothing", "\xad\u200b\u200c\u200d\u200e\u200f\u2060", ""),
    ("an ellipsis as three full stops", "\u2026", "..."),
    ("a multiplication sign as *", "\xd7", "*"),
)
_LOOKALIKES = {char: (kind, plain) for kind, chars, plain in _KINDS for char in chars}
_WINDOWS_CODES = {letter: code for code, letter in WINDOWS_LETTERS.items()}
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "nbsp": " ", "apos": "'"}

SPACES = " \t\f\v\xa0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u3000"
PROMPT = re.compile(f"(?:[{SPACES}>]|&gt;|&nbsp;)*+")
_ENTITY = re.compile(f"&(?:{'|'.join(_ENTITIES)}|#[0-9]{{2,4}}|#x[0-9a-fA-F]{{2,4}});")
_QUOTE = re.compile(f'["{_CURLY_QUOTES}]')
_UNUSUAL = re.compile("[^ -~]")
_STRING = re.compile('"[^"]*"?')
# Where the rest of a line is text, not code.
_TEXT_START = re.compile(r"^\s*\d+\s*(?:DATA|IMAGE)(?![\w$@])|(?<![A-Z@_])REM(?![\w$@])|!", re.IGNORECASE)


def repair(text: Text, *, html: bool) -> tuple[Text, list[Notice]]:
    """The line in the TI's characters, and what was changed. With `html`, remarks and DATA hold entities too."""
    line = _Repairer(text)
    line.drop_prompt()
    if "&" in text.string:
        line.decode_entities(html)
    if _UNUSUAL.search(line.text.string):
        line.straighten_quotes()
        line.replace_unusual()
    return line.text, line.findings


def has_entities_in_code(row: str) -> bool:
    return bool(_ENTITY.search(row)) and bool(_ENTITY.search(_code_of(row)))


def is_open_ended(line: str) -> bool:
    """Whether anything at all could follow: the line ends in a remark, in DATA or in an IMAGE."""
    return _text_start(line) <= len(line)


def in_string(line: str) -> bool:
    """Whether the line ends inside a string."""
    return len(_QUOTE.findall(line)) % 2 == 1


def _without_strings(line: str) -> str:
    return _STRING.sub(lambda match: '"' * len(match[0]), line)


def _text_start(line: str) -> int:
    """Where a remark or the like starts; beyond the end if there is none."""
    match = _TEXT_START.search(_without_strings(line))
    return match.end() if match else len(line) + 1


def _code_of(line: str) -> str:
    return _without_strings(line)[: _text_start(line)]


class _Repairer:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.findings: list[Notice] = []

    def tell(self, message: str, index: int, severity: str = "note", hint: str | None = None) -> None:
        self.findings.append(Notice(severity, message, self.text.origins[index], hint))

    def drop_prompt(self) -> None:
        prompt = PROMPT.match(self.text.string)
        if prompt and prompt[0]:
            if ">" in prompt[0] or "&gt;" in prompt[0]:
                self.tell("dropped the > before a line", 0)
            self.text = self.text.part(prompt.end())

    def decode_entities(self, html: bool) -> None:
        masked, text_start = _without_strings(self.text.string), _text_start(self.text.string)

        def decode(match: re.Match[str]) -> str:
            if masked[match.start()] == '"':
                if html:
                    self.tell("left what looks like HTML as it is, since it is in a string", match.start(), "warning")
                return match[0]
            if match.start() >= text_start and not html:
                return match[0]
            self.tell("read HTML entities as the characters that they stand for", match.start())
            name = match[0][1:-1]
            return _ENTITIES.get(name) or chr(int(name[2:], 16) if name[1] == "x" else int(name[1:]))

        self.text = self.text.replaced(_ENTITY, decode)

    def straighten_quotes(self) -> None:
        paired = self.text.string.count('"') % 2 == 0
        inside = False

        def straighten(match: re.Match[str]) -> str:
            nonlocal inside
            if match[0] == '"':
                inside = not inside
                return '"'
            self.tell("read curly quotes as straight ones", match.start())
            return '""' if inside and paired else '"'  # within straight quotes, they are part of the string

        self.text = self.text.replaced(_QUOTE, straighten)

    def replace_unusual(self) -> None:
        line = self.text.string
        masked, text_start = _without_strings(line), _text_start(line)
        in_remark = line[:text_start].upper().endswith(("REM", "!"))

        def replace(match: re.Match[str]) -> str:
            char, at = match[0], match.start()
            quoted = masked[at] == '"'
            if char in _LOOKALIKES:
                kind, plain = _LOOKALIKES[char]
                self.tell(f"read {kind}", at)
                return plain
            if char in "\t\f\v" and not quoted:
                return " "
            if not quoted and at < text_start:
                return char  # the editor will refuse it
            return self._as_code(char, at, harmless=in_remark and at >= text_start)

        self.text = self.text.replaced(_UNUSUAL, replace)

    def _as_code(self, char: str, at: int, *, harmless: bool) -> str:
        code = _WINDOWS_CODES.get(char, ord(char))
        if code < 256:
            hint = f"Write \\x{code:02X} if you mean that code."
            self.tell(f"the TI has no {char!r}: stored as character {code}", at, "warning", hint)
            return chr(code)
        if harmless:
            self.tell("the TI lacks a character of this remark: stored as ?", at, "warning")
        else:
            self.tell(f"the TI has no character {char!r} (U+{code:04X})", at, "error")
        return "?"
