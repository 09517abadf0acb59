"""The tokens of both dialects, and a walker of a line's bytes."""

from __future__ import annotations

import re
from typing import NamedTuple

from tigen.basic.dialect import Dialect

# Runs of consecutive codes, by the first code of each.
_RUNS = {
    0x81: "ELSE :: ! IF GO GOTO GOSUB RETURN DEF DIM END FOR LET BREAK UNBREAK",
    0x90: "TRACE UNTRACE INPUT DATA RESTORE RANDOMIZE NEXT READ STOP DELETE REM ON PRINT CALL OPTION OPEN",
    0xA0: "CLOSE SUB DISPLAY IMAGE ACCEPT ERROR WARNING SUBEXIT SUBEND RUN LINPUT",
    0xB0: "THEN TO STEP , ; : ) ( &",
    0xBA: "OR AND XOR NOT = < > + - * / ^",
    0xCA: "EOF ABS ATN COS EXP INT LOG SGN SIN SQR TAN LEN CHR$ RND SEG$ POS VAL STR$ ASC PI REC MAX MIN RPT$",
    0xE8: "NUMERIC DIGIT UALPHA SIZE ALL USING BEEP ERASE AT BASE",
    0xF3: "VARIABLE RELATIVE INTERNAL SEQUENTIAL OUTPUT UPDATE APPEND FIXED PERMANENT TAB # VALIDATE",
}
SPELLINGS: dict[int, str] = {code: word for first, run in _RUNS.items() for code, word in enumerate(run.split(), first)}
TOKENS: dict[str, int] = {spelling: code for code, spelling in SPELLINGS.items()}


def codes(spellings: str) -> frozenset[int]:
    """The codes of tokens written with spaces between them."""
    return frozenset(TOKENS[spelling] for spelling in spellings.split())


SYMBOLS = codes(", ; : ( ) & = < > + - * / ^ #")
XB_ONLY = codes(
    ":: ! IMAGE ACCEPT ERROR WARNING SUBEXIT SUBEND RUN LINPUT OR AND XOR NOT PI MAX MIN RPT$ "
    "NUMERIC DIGIT UALPHA SIZE ALL USING BEEP ERASE AT VALIDATE"
)
XB_ONLY_WORDS = frozenset(SPELLINGS[code] for code in XB_ONLY)
DIALECT_TOKENS = {
    Dialect.TI: {spelling: code for spelling, code in TOKENS.items() if code not in XB_ONLY},
    Dialect.XB: TOKENS,
}

# Tokens that carry data.
QUOTED = 0xC7
UNQUOTED = 0xC8  # a number, a DATA item, an IMAGE or the name of a subprogram
LINE_NUMBER = 0xC9

# What a line holds besides tokens. These codes are no bytes.
NAME = 0x100
REMARK = 0x101  # the text after REM or !, absent when there is none
JUNK = 0x102  # a byte that is no token, or a token that the line's end cuts off

MAX_LINE_NUMBER = 32767
MAX_LINE_BYTES = 254  # what a length byte can count; the editor takes fewer
LONGEST_STRING = 255

NAME_PATTERN = r"[A-Z@\[\\\]_][A-Z0-9@\[\\\]_]*\$?"
_STORED_NAME = re.compile(NAME_PATTERN.encode())
_REMARK_STARTS = codes("REM !")


class Token(NamedTuple):
    code: int
    text: str  # Latin-1: the spelling, the name, a string's contents, or a line number in decimal
    at: int  # offset of its first byte in the line


def scan(tokens: bytes) -> list[Token]:
    """The tokens of one line. Any bytes can be scanned: what makes no sense is JUNK."""
    text = tokens.decode("latin-1")
    found = []
    at, size = 0, len(tokens)
    while at < size:
        code = tokens[at]
        end = at + 1
        if code in SPELLINGS:
            found.append(Token(code, SPELLINGS[code], at))
            if code in _REMARK_STARTS and end < size:
                found.append(Token(REMARK, text[end:], end))
                break
        elif code in (QUOTED, UNQUOTED, LINE_NUMBER):
            end = at + 3 if code == LINE_NUMBER else at + 2 + (tokens[end] if end < size else 0)
            if end > size:
                found.append(Token(JUNK, text[at:], at))
            elif code == LINE_NUMBER:
                found.append(Token(code, str(int.from_bytes(tokens[at + 1 : end])), at))
            else:
                found.append(Token(code, text[at + 2 : end], at))
        elif name := _STORED_NAME.match(tokens, at):
            end = name.end()
            found.append(Token(NAME, text[at:end], at))
        else:
            found.append(Token(JUNK, text[at], at))
        at = end
    return found
