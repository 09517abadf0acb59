"""The console's editor: what it stores for a typed line, and what it refuses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.basic.program import Line, Program
from tigen.basic.tokens import (
    DIALECT_TOKENS,
    LINE_NUMBER,
    MAX_LINE_NUMBER,
    NAME,
    NAME_PATTERN,
    QUOTED,
    TOKENS,
    UNQUOTED,
    codes,
)

MAX_TYPED_BYTES = 158
MAX_TYPED_CHARACTERS = {Dialect.TI: 112, Dialect.XB: 140}
MAX_NAME_LENGTH = 15
ROW_WIDTH = 28

_SHARED_COMMANDS = "BYE CON CONTINUE LIST NEW NUM NUMBER OLD RES RESEQUENCE SAVE"
COMMANDS = {
    Dialect.TI: frozenset(f"{_SHARED_COMMANDS} EDIT RUN".split()),
    Dialect.XB: frozenset(f"{_SHARED_COMMANDS} MERGE".split()),
}

_BEFORE_LINE_NUMBERS = {
    Dialect.TI: codes("GOTO GOSUB SUB THEN ELSE RESTORE BREAK UNBREAK"),
    Dialect.XB: codes("GO GOTO GOSUB THEN ELSE RESTORE BREAK UNBREAK RUN USING RETURN ERROR"),
}
_AMONG_LINE_NUMBERS = codes(", TO") | {LINE_NUMBER, QUOTED}  # Extended BASIC goes on expecting them after these
_GO, _COMMA = TOKENS["GO"], TOKENS[","]

_SYMBOLS = frozenset(spelling for spelling in TOKENS if len(spelling) == 1)
_DIGITS = re.compile("[0-9]+")
_WORD = re.compile(NAME_PATTERN, re.IGNORECASE | re.ASCII)
_UP_TO_BRACKET = re.compile(".[^(]*", re.DOTALL)
_STRING = re.compile(r'"((?:[^"]|"")*+)"')
_NUMBER = {
    Dialect.TI: re.compile(r"(?:[0-9]+\.?|\.)[0-9]*(?:E[-+]?[0-9]*)?"),
    Dialect.XB: re.compile(r"[0-9.](?:[0-9.]|E[-+]?)*"),
}


class RefusalCause(Enum):
    """Why a line is refused: in plain words, then as TI BASIC and Extended BASIC put it."""

    LINE_NUMBER = ("a line number must be from 1 to 32767", "BAD LINE NUMBER", "BAD LINE NUMBER")
    TOO_LONG = ("the line is too long", "LINE TOO LONG", "LINE TOO LONG")
    OPEN_STRING = ("this string has no closing quote", "INCORRECT STATEMENT", "UNMATCHED QUOTES")
    LONG_NAME = ("a name may have at most 15 characters", "BAD NAME", "NAME TOO LONG")
    CHARACTER = ("this character may stand only in a string or a remark", "BAD NAME", "UNRECOGNIZED CHARACTER")
    NO_OPERATOR = ("an operator or separator is missing here", "INCORRECT STATEMENT", "SYNTAX ERROR")
    NO_NAME = ("a subprogram's name is missing here", "INCORRECT STATEMENT", "SYNTAX ERROR")
    NOT_FIRST = ("DATA and IMAGE must start their line", "INCORRECT STATEMENT", "SYNTAX ERROR")
    COMMAND = ("this command cannot be part of a program", "CAN'T DO THAT", "COMMAND ILLEGAL IN PROGRAM")
    RESERVED = ("this word is a command, and cannot be a name", "INCORRECT STATEMENT", "COMMAND ILLEGAL IN PROGRAM")


class Refusal(Exception):
    """The editor would not take a line. `message` is the console's; `column` counts from 1."""

    def __init__(self, cause: RefusalCause, dialect: Dialect, column: int) -> None:
        super().__init__(cause, dialect, column)
        self.cause = cause
        self.reason: str = cause.value[0]
        self.message = "* " + cause.value[1 if dialect is Dialect.TI else 2]
        self.column = column

    def __str__(self) -> str:
        return f"{self.message} ({self.reason})"


class Rejected(NamedTuple):
    line: str
    message: str


def tokenise(text: str, dialect: Dialect, limit: int = MAX_TYPED_BYTES) -> Line:
    """What the editor stores for a numbered line. A number alone gives no tokens."""
    return tokenise_with_starts(text, dialect, limit)[0]


def tokenise_with_starts(
    text: str, dialect: Dialect, limit: int = MAX_TYPED_BYTES, *, exact_remark: bool = False
) -> tuple[Line, dict[int, int]]:
    """The line, and for the offset of each of its tokens the index in `text` where it was typed.

    With `exact_remark`, a remark keeps its trailing spaces and gains none, which neither editor allows.
    """
    tokeniser = _Tokeniser(text, dialect, limit, exact_remark)
    return tokeniser.line(), tokeniser.starts


def type_in(lines: Iterable[str], dialect: Dialect) -> tuple[Program, list[Rejected]]:
    """The program in memory after typing `lines` into a fresh console, and the lines that it refused."""
    stored: dict[int, bytes] = {}
    rejected = []
    width = MAX_TYPED_CHARACTERS[dialect]
    for text in lines:
        if not text.strip(" "):
            continue
        try:
            # The cursor stops at the last column, so each further key overwrites the one before.
            line = tokenise(text if len(text) <= width else text[: width - 1] + text[-1], dialect)
        except Refusal as refusal:
            rejected.append(Rejected(text, refusal.message))
        else:
            stored[line.number] = line.tokens
    return Program(tuple(Line(*item) for item in sorted(stored.items()) if item[1])), rejected


def remark_padding(typed_length: int) -> int:
    """The spaces that TI BASIC adds to a remark: the cursor's cell and, near the start of a row, the screen's edge."""
    if typed_length >= MAX_TYPED_CHARACTERS[Dialect.TI]:
        return 0
    return max(1, 5 - typed_length % ROW_WIDTH)


class _Tokeniser:
    def __init__(self, text: str, dialect: Dialect, limit: int, exact_remark: bool) -> None:
        self.text = text
        self.exact_remark = exact_remark
        self.dialect = dialect
        self.keywords = DIALECT_TOKENS[dialect]
        self.before_line_numbers = _BEFORE_LINE_NUMBERS[dialect]
        self.extended = dialect is Dialect.XB
        self.limit = limit
        self.at = 0
        self.tokens = bytearray()
        self.starts: dict[int, int] = {}
        self.previous: int | None = None
        self.after_operand = False
        self.expects_line_number = False

    def line(self) -> Line:
        if not self.text.isascii() and (foreign := re.search("[^\0-\xff]", self.text)):
            raise self.refusal(RefusalCause.CHARACTER, foreign.start())
        self.skip_spaces()
        number = self.line_number()
        while self.skip_spaces():
            self.token()
        return Line(number, bytes(self.tokens))

    def token(self) -> None:
        start = self.at
        char = self.text[start]
        if char in _SYMBOLS:
            self.symbol()
        elif self.expects_line_number and char in "0123456789":
            self.store(LINE_NUMBER, start, self.line_number().to_bytes(2))
        elif word := self.take(_WORD):
            self.word(word.upper(), start)
        elif number := self.take(_NUMBER[self.dialect]):
            if "EE" in number or (self.after_operand and not self.extended):
                raise self.refusal(RefusalCause.NO_OPERATOR, start)
            self.store_text(UNQUOTED, start, number)
            self.after_operand |= not self.extended
        elif char == '"':
            self.string()
        else:
            raise self.refusal(RefusalCause.CHARACTER, start)

    def word(self, word: str, start: int) -> None:
        if word in self.keywords:
            self.keyword(word, start)
            return
        if len(word) > MAX_NAME_LENGTH:
            raise self.refusal(RefusalCause.LONG_NAME, start)
        if word in COMMANDS[self.dialect]:
            raise self.refusal(RefusalCause.RESERVED if self.tokens else RefusalCause.COMMAND, start)
        if self.after_operand:
            raise self.refusal(RefusalCause.NO_OPERATOR, start)
        self.store(NAME, start, word.encode())
        self.after_operand = True

    def keyword(self, word: str, start: int) -> None:
        after_go = self.previous == _GO
        if word in ("DATA", "IMAGE") and self.extended and self.tokens:
            raise self.refusal(RefusalCause.NOT_FIRST, start)
        self.store(TOKENS[word], start)
        if after_go and word in ("TO", "SUB"):
            self.expects_line_number = True
        elif word == "REM":
            self.remark()
        elif word == "DATA":
            self.data()
        elif word == "IMAGE":
            self.item(len(self.text))
            if self.skip_spaces():
                raise self.refusal(RefusalCause.NO_OPERATOR, self.at)
        elif word == "CALL" or (word == "SUB" and self.extended):
            self.subprogram_name()

    def symbol(self) -> None:
        start = self.at
        symbol = "::" if self.extended and self.text.startswith("::", start) else self.text[start]
        if symbol not in self.keywords:
            raise self.refusal(RefusalCause.CHARACTER, start)
        # TI BASIC looks for the comma of a list of lines only directly after the digits.
        in_list = self.previous == LINE_NUMBER and symbol == "," and self.text[start - 1] != " "
        self.at += len(symbol)
        self.store(TOKENS[symbol], start)
        self.expects_line_number |= in_list
        if symbol == "!":
            self.remark()

    def line_number(self) -> int:
        start = self.at
        digits = self.take(_DIGITS).lstrip("0")
        if not digits or len(digits) > 5 or int(digits) > MAX_LINE_NUMBER:
            raise self.refusal(RefusalCause.LINE_NUMBER, start)
        return int(digits)

    def string(self) -> None:
        start = self.at
        string = self.take(_STRING)
        if not string:
            raise self.refusal(RefusalCause.OPEN_STRING, start)
        self.store_text(QUOTED, start, string[1:-1].replace('""', '"'))

    def remark(self) -> None:
        start, self.at = self.at, len(self.text)
        text = self.text[start:]
        if not self.exact_remark:
            text = text.rstrip(" ") if self.extended else text + " " * remark_padding(len(self.text))
        if text:
            self.store(NAME, start, text.encode("latin-1"))

    def data(self) -> None:
        while self.skip_spaces():
            if self.text[self.at] == ",":
                self.store(_COMMA, self.at)
                self.at += 1
            elif self.extended and self.previous == QUOTED:
                raise self.refusal(RefusalCause.NO_OPERATOR, self.at)
            else:
                comma = self.text.find(",", self.at)
                self.item(comma if comma >= 0 else len(self.text))

    def item(self, end: int) -> None:
        """An item of DATA or IMAGE: a quoted string, or else the text up to `end`."""
        if not self.skip_spaces():
            return
        if self.text[self.at] == '"':
            self.string()
        else:
            start, self.at = self.at, end
            self.store_text(UNQUOTED, start, self.text[start:end].rstrip(" "))

    def subprogram_name(self) -> None:
        self.skip_spaces()
        start = self.at
        name = self.take(_WORD if self.extended else _UP_TO_BRACKET).rstrip(" ")
        if self.extended and not name:
            raise self.refusal(RefusalCause.NO_NAME, start)
        if self.extended and name.endswith("$"):
            raise self.refusal(RefusalCause.CHARACTER, self.at - 1)
        self.store_text(UNQUOTED, start, name.encode("latin-1").upper().decode("latin-1"))

    def store(self, code: int, start: int, data: bytes = b"") -> None:
        self.starts[len(self.tokens)] = start
        if code != NAME:
            self.tokens.append(code)
        self.tokens += data
        if len(self.tokens) > self.limit:
            raise self.refusal(RefusalCause.TOO_LONG, start)
        self.previous = code
        self.after_operand &= self.extended and code in (QUOTED, UNQUOTED)
        still_expected = self.expects_line_number and self.extended and code in _AMONG_LINE_NUMBERS
        self.expects_line_number = still_expected or code in self.before_line_numbers

    def store_text(self, code: int, start: int, text: str) -> None:
        if len(text) > 255:
            raise self.refusal(RefusalCause.TOO_LONG, start)
        self.store(code, start, bytes([len(text)]) + text.encode("latin-1"))

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        if match is None:
            return ""
        self.at = match.end()
        return match[0]

    def skip_spaces(self) -> bool:
        """Whether anything is left after them."""
        while self.text.startswith(" ", self.at):
            self.at += 1
        return self.at < len(self.text)

    def refusal(self, cause: RefusalCause, index: int) -> Refusal:
        return Refusal(cause, self.dialect, index + 1)
