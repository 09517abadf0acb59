"""Gathering the mistakes in a source, so that one run reports them all."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tigen.basic.syntax import Node, Statement
from tigen.errors import Diagnostic, Place, TigenError

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Origin(Place):
    """A line of a template. Where it called a macro of the library, `macro` is the line that the macro wrote."""

    macro: Place | None = None
    part: str | None = field(default=None, compare=False)
    """The innermost named block that the line stands in, such as "PROC draw"."""


@dataclass
class Problems:
    found: list[Diagnostic] = field(default_factory=list)

    def add(self, message: str, place: Place | None, hint: str | None = None, severity: str = "error") -> None:
        if isinstance(place, Origin) and place.macro is not None:
            author = f"This line was written by the macro at {place.macro}."
            hint = f"{hint}\n  {author}" if hint else author
        diagnostic = Diagnostic(message, place, hint, severity)
        if diagnostic not in self.found:  # a loop in a template repeats its mistakes
            self.found.append(diagnostic)

    def stop_on_errors(self) -> None:
        errors = [problem for problem in self.found if problem.severity == "error"]
        if len(errors) > _MOST_SHOWN:
            errors[_MOST_SHOWN:] = [
                Diagnostic(f"{len(errors) - _MOST_SHOWN} more errors are not shown", severity="note")
            ]
        if errors:
            raise TigenError.of(*errors)


def place_of(statement: Statement, part: Node | None = None) -> Place | None:
    """Where a statement was written, with the caret under `part` of it."""
    column = (part.at if part is not None else 0) or statement.at
    return statement.origin and replace(statement.origin, column=column or None)
