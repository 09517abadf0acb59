"""What the specs of all families have."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, ClassVar, TypeAlias

from tigen.schema.record import Record, SpecError
from tigen.schema.screen import SAFE_WIDTH, Placeholders, Words
from tigen.schema.validation import Between

_WINDOWS_DEVICE = re.compile(r"CON|PRN|AUX|NUL|COM\d|LPT\d", re.IGNORECASE)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w-]*", name) or _WINDOWS_DEVICE.fullmatch(name):
        raise SpecError("", f"{name!r} cannot name a folder", "Use letters, digits, '-' and '_', as in 'my-game'.")


def _check_file(name: str) -> None:
    if not re.fullmatch(r"[A-Z0-9][A-Z0-9_-]*", name):
        raise SpecError("", f"{name!r} cannot name a TI file", "Use capitals, digits, '-' and '_', as in 'MYGAME'.")
    if name == "LOAD" or _WINDOWS_DEVICE.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name + "X"):
        raise SpecError("", f"the name {name!r} is reserved")


# A TI file's name has ten characters, and the Extended BASIC program's adds an X.
FileName: TypeAlias = Annotated[str, Between(1, 9), _check_file]


@dataclass(frozen=True)
class SpecFile:
    """The file that a spec was loaded from, with its text then. ``serial`` tells one loading from another."""

    path: Path
    source: str
    serial: int
    names: dict[str, object] = field(default_factory=dict, compare=False)  # that the file defines

    def __reduce__(self) -> tuple[object, ...]:
        return SpecFile, (self.path, self.source, self.serial)


@dataclass(frozen=True, kw_only=True)
class Spec(Record):
    """A game. Each family has a subclass, and ``family`` names its package and its folder of templates."""

    family: ClassVar[str]
    origin: ClassVar[SpecFile | None] = None  # each loaded spec has its own, which a variant does not inherit

    name: Annotated[str, Between(1, 64), _check_name]
    title: Annotated[Words, Between(1, SAFE_WIDTH)]
    file: FileName

    def placeholders(self) -> Placeholders:
        """What a label may name in angle brackets, so that it stays true in a variant. Each family adds its own."""
        return {"title": self.title}
