"""tigen's own errors and notes, as opposed to the console's, which appear on its screen."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Place:
    """A position in a user's file. Lines and columns count from 1."""

    file: str
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


@dataclass(frozen=True)
class Diagnostic:
    """Something to tell the user: where, what, and how to mend it."""

    message: str
    place: Place | None = None
    hint: str | None = None
    severity: str = "error"  # or "warning", "note"

    def __str__(self) -> str:
        place = self.place
        rows = [f"{place}: " * (place is not None) + f"{self.severity}: {self.message}"]
        if place is not None and place.excerpt is not None:
            rows.append("    " + "".join(char if char.isprintable() else " " for char in place.excerpt))
            if place.column is not None:
                rows.append("    " + " " * (place.column - 1) + "^")
        if self.hint:
            rows.append(f"  {self.hint}")
        return "\n".join(rows)


class TigenError(Exception):
    """Bad input. The command line prints its diagnostics and exits with status 2."""

    def __init__(
        self, message: str, place: Place | None = None, hint: str | None = None, more: tuple[Diagnostic, ...] = ()
    ) -> None:
        super().__init__(message, place, hint, more)
        self.diagnostics = (Diagnostic(message, place, hint), *more)

    @classmethod
    def of(cls, first: Diagnostic, *more: Diagnostic) -> Self:
        return cls(first.message, first.place, first.hint, more)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


@contextmanager
def located(file: str | os.PathLike[str]) -> Iterator[None]:
    """Make errors from the layers that see only bytes, and from the host, name the file."""
    try:
        yield
    except OSError as error:
        raise TigenError(f"cannot read: {error.strerror or error}", Place(os.fspath(file))) from error
    except TigenError as error:
        first, *more = error.diagnostics
        if first.place is not None:
            raise
        raise error.of(replace(first, place=Place(os.fspath(file))), *more) from error
