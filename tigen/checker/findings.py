"""The kinds of finding. Their codes are stable, so scripts may depend on them."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from tigen.basic.syntax import Node


class Kind(Enum):
    """Each value is the code. Its letter gives the severity: error, warning or note."""

    UNREADABLE = "E001"
    SYNTAX = "E002"
    EXTENDED_ONLY = "E003"
    MISSING_LINE = "E004"
    UNPAIRED_LOOP = "E005"
    TYPE = "E006"
    NAME = "E007"
    RANGE = "E008"
    SUBSCRIPT = "E009"
    CALL = "E010"
    PLACEMENT = "E011"
    NESTING = "E012"
    MEMORY = "E013"
    NO_DATA = "E014"
    NOT_SCANNED = "E015"
    STOPS = "E016"

    LISTING = "W001"
    DEAD_CODE = "W002"
    RETURN_INTO_ELSE = "W003"
    FEW_GAMES = "W004"
    ONE_DIALECT = "W005"
    MACHINE_CODE = "W006"
    TIGHT_MEMORY = "W007"
    NEVER_SET = "W008"
    NO_CALLER = "W009"
    DIVISION_BY_ZERO = "W010"
    CROSSED_LOOPS = "W011"
    IGNORED = "W012"

    REPAIR = "N001"
    HARDWARE = "N002"
    RESERVED_NAME = "N003"

    @property
    def severity(self) -> str:
        return {"E": "error", "W": "warning", "N": "note"}[self.value[0]]


class Flaw(NamedTuple):
    """A finding within a statement, at one of its nodes."""

    kind: Kind
    message: str
    node: Node
    hint: str | None = None


class Finding(NamedTuple):
    """A finding in a program: at a token's offset in a line, at a whole line, or in the whole program."""

    kind: Kind
    message: str
    line: int | None = None
    at: int | None = None
    hint: str | None = None
