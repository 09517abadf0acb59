"""The console's editor: what it stores for a typed line, and what it refuses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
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
_GO, _TO, _SUB, _CALL, _COMMA, _DATA, _IMAGE = (
    TOKENS[word] for word in ("GO", "TO", "SUB", "CALL", ",", "DATA", "IMAGE")
)
_BEFORE_TEXT = codes("REM ! DATA IMAGE")  # the rest of the line is not code
_KEYWORDS = {each: {word.encode(): code for word, code in DIALECT_TOKENS[each].items()} for each in Dialect}
_STARTS_NAME = frozenset(code for code in range(128) if re.match(NAME_PATTERN, chr(code)))
_DIGITS, _POINT, _QUOTE = frozenset(b"0123456789"), ord("."), ord('"')
_BYTE = [bytes([code]) for code in range(256)]

_WORD = NAME_PATTERN.replace("A-Z", "A-Za-z")
_STRING = '"(?:[^"]|"")*+"'
_NUMBER = {Dialect.TI: r"(?:[0-9]+\.?|\.)[0-9]*(?:E[-+]?[0-9]*)?", Dialect.XB: r"[0-9.](?:[0-9.]|E[-+]?)*"}
_SIGN = {Dialect.TI: ".", Dialect.XB: "::|."}


def _after_spaces(pattern: str) -> re.Pattern[bytes]:
    return re.compile(f" *+(?:{pattern})".encode(), re.DOTALL)


_LEXEME = {each: _after_spaces(f"({_WORD}|{_NUMBER[each]}|{_STRING}|{_SIGN[each]})") for each in Dialect}
_LINE_NUMBER = _after_spaces("0*([1-9][0-9]{0,4})(?![0-9])")
_SUBPROGRAM = {Dialect.TI: _after_spaces("(.[^(]*|)"), Dialect.XB: _after_spaces(f"({_WORD}|)")}
_DATA_ITEM = _after_spaces(f'({_STRING}|[,"]|[^,]+)')
_IMAGE_ITEM = _after_spaces(f'({_STRING}|"|.+)')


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
    try:
        tokeniser = _Tokeniser(text.encode("latin-1"), dialect, exact_remark)
    except UnicodeEncodeError as error:
        raise Refusal(RefusalCause.CHARACTER, dialect, error.start + 1) from None
    number, at = tokeniser.line_number(0)
    tokens, starts = b"", {}
    for start, token in tokeniser.tokens(at):
        starts[len(tokens)] = start
        tokens += token
        if len(tokens) > limit:
            raise tokeniser.refusal(RefusalCause.TOO_LONG, start)
    return Line(number, tokens), starts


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
    """Its generators give each token's bytes, after the index at which it was typed."""

    def __init__(self, text: bytes, dialect: Dialect, exact_remark: bool) -> None:
        self.text = text
        self.dialect = dialect
        self.extended = dialect is Dialect.XB
        self.exact_remark = exact_remark

    def line_number(self, at: int) -> tuple[int, int]:
        """The number, and the index after it."""
        digits = _LINE_NUMBER.match(self.text, at)
        if digits is None or (number := int(digits[1])) > MAX_LINE_NUMBER:
            raise self.refusal(RefusalCause.LINE_NUMBER, len(self.text) - len(self.text[at:].lstrip(b" ")))
        return number, digits.end()

    def tokens(self, at: int) -> Iterator[tuple[int, bytes]]:
        """Every character of every listing passes through this loop, so it calls little."""
        text, dialect, extended = self.text, self.dialect, self.extended
        next_lexeme, keywords = _LEXEME[dialect].match, _KEYWORDS[dialect]
        before_numbers = _BEFORE_LINE_NUMBERS[dialect]
        code: int | None = None
        after_operand = expects_line_number = False
        while lexeme := next_lexeme(text, at):
            start, at = lexeme.span(1)
            spelling, previous = lexeme[1].upper(), code
            if (code := keywords.get(spelling)) is not None:
                if code in _BEFORE_TEXT:
                    yield from self.rest_of_line(code, start, at, is_first=previous is None)
                    return
                yield start, _BYTE[code]
                after_operand = False
                # TI BASIC looks for the comma of a list of lines only directly after the digits.
                in_list = previous == LINE_NUMBER and code == _COMMA and start == lexeme.start()
                if in_list or (previous == _GO and code in (_TO, _SUB)):
                    expects_line_number = True
                    continue
                if code == _CALL or (code == _SUB and extended):
                    start, at, name = self.subprogram_name(at)
                    yield start, name
            elif (first := spelling[0]) in _STARTS_NAME:
                if after_operand or len(spelling) > MAX_NAME_LENGTH or spelling.decode() in COMMANDS[dialect]:
                    raise self.refusal(self.fault_of_name(spelling, is_first=previous is None), start)
                yield start, spelling
                code, after_operand = NAME, True
            elif expects_line_number and first in _DIGITS:
                number, at = self.line_number(start)
                yield start, _BYTE[LINE_NUMBER] + number.to_bytes(2)
                code, after_operand = LINE_NUMBER, False
            elif first in _DIGITS or first == _POINT:
                if (extended and b"EE" in spelling) or (after_operand and not extended):
                    raise self.refusal(RefusalCause.NO_OPERATOR, start)
                yield start, self.counted(UNQUOTED, spelling, start)
                code, after_operand = UNQUOTED, after_operand or not extended
            elif first == _QUOTE:
                yield start, self.string(start, at)
                code, after_operand = QUOTED, after_operand and extended
            else:
                raise self.refusal(RefusalCause.CHARACTER, start)
            still_expected = expects_line_number and extended and code in _AMONG_LINE_NUMBERS
            expects_line_number = still_expected or code in before_numbers

    def fault_of_name(self, name: bytes, is_first: bool) -> RefusalCause:
        if name.decode() in COMMANDS[self.dialect]:
            return RefusalCause.COMMAND if is_first else RefusalCause.RESERVED
        return RefusalCause.LONG_NAME if len(name) > MAX_NAME_LENGTH else RefusalCause.NO_OPERATOR

    def subprogram_name(self, at: int) -> tuple[int, int, bytes]:
        """Where it starts and ends, and its token."""
        match = _SUBPROGRAM[self.dialect].match(self.text, at)
        assert match is not None  # the name may be empty
        name, (start, end) = match[1].rstrip(b" "), match.span(1)
        if self.extended and not name:
            raise self.refusal(RefusalCause.NO_NAME, start)
        if self.extended and name.endswith(b"$"):
            raise self.refusal(RefusalCause.CHARACTER, end - 1)
        return start, end, self.counted(UNQUOTED, name.upper(), start)

    def rest_of_line(self, code: int, start: int, at: int, is_first: bool) -> Iterator[tuple[int, bytes]]:
        """The keyword from `start` to `at`, and the remark or the items after it."""
        has_items = code in (_DATA, _IMAGE)
        if has_items and self.extended and not is_first:
            raise self.refusal(RefusalCause.NOT_FIRST, start)
        yield start, _BYTE[code]
        if has_items:
            yield from self.items(at, in_data=code == _DATA)
        elif remark := self.remark(at):
            yield at, remark

    def remark(self, at: int) -> bytes:
        text = self.text[at:]
        if self.exact_remark:
            return text
        return text.rstrip(b" ") if self.extended else text + b" " * remark_padding(len(self.text))

    def items(self, at: int, in_data: bool) -> Iterator[tuple[int, bytes]]:
        """An item is a quoted string, or else the text up to DATA's next comma, or to the end of an IMAGE."""
        after_string = False
        while item := (_DATA_ITEM if in_data else _IMAGE_ITEM).match(self.text, at):
            start, at = item.span(1)
            is_string = item[1].startswith(b'"')
            if in_data and item[1] == b",":
                yield start, _BYTE[_COMMA]
            elif self.extended and after_string:
                raise self.refusal(RefusalCause.NO_OPERATOR, start)
            elif is_string:
                yield start, self.string(start, at)
            else:
                yield start, self.counted(UNQUOTED, item[1].rstrip(b" "), start)
            after_string = is_string

    def string(self, start: int, end: int) -> bytes:
        if end - start == 1:
            raise self.refusal(RefusalCause.OPEN_STRING, start)
        return self.counted(QUOTED, self.text[start + 1 : end - 1].replace(b'""', b'"'), start)

    def counted(self, code: int, text: bytes, start: int) -> bytes:
        if len(text) > 255:
            raise self.refusal(RefusalCause.TOO_LONG, start)
        return _BYTE[code] + _BYTE[len(text)] + text

    def refusal(self, cause: RefusalCause, index: int) -> Refusal:
        return Refusal(cause, self.dialect, index + 1)
