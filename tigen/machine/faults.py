"""The console's errors and warnings, in each dialect's words."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.errors import TigenError


class Cause(Enum):
    """Why the console complains: TI BASIC's text, Extended BASIC's text, and the code that CALL ERR gives."""

    SYNTAX = ("INCORRECT STATEMENT", "SYNTAX ERROR", 14)
    MISMATCH = ("STRING-NUMBER MISMATCH", "STRING-NUMBER MISMATCH", 24)
    NOT_A_NUMBER = ("INCORRECT STATEMENT", "STRING-NUMBER MISMATCH", 24)
    BAD_DATA = ("DATA ERROR", "STRING-NUMBER MISMATCH", 24)
    LATE_OPTION = ("CAN'T DO THAT", "OPTION BASE ERROR", 25)
    BAD_OPTION = ("INCORRECT STATEMENT", "OPTION BASE ERROR", 25)
    MISUSED_NAME = ("INCORRECT STATEMENT", "IMPROPERLY USED NAME", 28)
    NAME_CONFLICT = ("NAME CONFLICT", "IMPROPERLY USED NAME", 28)
    IMAGE = ("INCORRECT STATEMENT", "IMAGE ERROR", 36)
    MEMORY_FULL = ("MEMORY FULL", "MEMORY FULL", 39)
    TOO_DEEP = ("MEMORY FULL", "STACK OVERFLOW", 40)
    NO_LOOP = ("CAN'T DO THAT", "NEXT WITHOUT FOR", 43)
    EXTRA_NEXT = ("FOR-NEXT ERROR", "NEXT WITHOUT FOR", 43)
    OPEN_LOOP = ("FOR-NEXT ERROR", "FOR-NEXT NESTING", 44)
    OUTSIDE_SUB = ("INCORRECT STATEMENT", "MUST BE IN SUBPROGRAM", 47)
    RECURSION = ("INCORRECT STATEMENT", "RECURSIVE SUBPROGRAM CALL", 48)
    OPEN_SUB = ("INCORRECT STATEMENT", "MISSING SUBEND", 49)
    AFTER_SUB = ("INCORRECT STATEMENT", "ILLEGAL AFTER SUBPROGRAM", 16)
    NO_GOSUB = ("CAN'T DO THAT", "RETURN WITHOUT GOSUB", 51)
    BAD_SUBSCRIPT = ("BAD SUBSCRIPT", "BAD SUBSCRIPT", 57)
    NO_LINE = ("BAD LINE NUMBER", "LINE NOT FOUND", 60)
    BAD_ARGUMENT = ("BAD ARGUMENT", "BAD ARGUMENT", 74)
    BAD_POWER = ("BAD VALUE", "BAD ARGUMENT", 74)
    TWO_NOISES = ("INCORRECT STATEMENT", "BAD ARGUMENT", 74)
    BAD_VALUE = ("BAD VALUE", "BAD VALUE", 79)
    FOUR_TONES = ("INCORRECT STATEMENT", "BAD VALUE", 79)
    ARGUMENT_LIST = ("INCORRECT STATEMENT", "INCORRECT ARGUMENT LIST", 81)
    INPUT = ("INPUT ERROR", "INPUT ERROR", 83)
    NO_DATA = ("DATA ERROR", "DATA ERROR", 84)
    FILE = ("FILE ERROR", "FILE ERROR", 109)
    DEVICE = ("I/O ERROR", "I/O ERROR", 130)
    NO_SUBPROGRAM = ("BAD NAME", "SUBPROGRAM NOT FOUND", 135)
    OVERFLOW = ("NUMBER TOO BIG", "NUMERIC OVERFLOW", 10)
    TRUNCATED = ("", "STRING TRUNCATED", 54)

    def text(self, dialect: Dialect) -> str:
        return self.value[0] if dialect is Dialect.TI else self.value[1]

    @property
    def code(self) -> int:
        return self.value[2]


class Message(NamedTuple):
    """What the console showed. `kind` is error, warning or break; a few errors name no line."""

    kind: str
    text: str
    line: int | None

    def __str__(self) -> str:
        return self.text if self.line is None else f"{self.text} IN {self.line}"


class BasicError(Exception):
    """Abandons the running statement. `detail` follows the text, and `file` is the number of the file at fault.

    `absent` names what a console with more equipment would have had, and so not failed: a device, or a subprogram.
    """

    def __init__(self, cause: Cause, detail: str = "", file: int = -1, absent: str = "") -> None:
        super().__init__(cause, detail, file, absent)
        self.cause, self.detail, self.file, self.absent = cause, detail, file, absent


class Halt(Exception):
    """Ends the program, with its last message already on the screen."""


class Unsupported(TigenError):
    """The program needs something that the interpreter lacks, such as machine code."""
