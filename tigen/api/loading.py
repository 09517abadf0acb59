"""Reading a program from a file of any form, told by its content."""

from __future__ import annotations

import os
from typing import NamedTuple

from tigen.api.opening import Opened, Progress, located, open_source
from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_with_starts
from tigen.basic.listing import Listing, read_list_output, read_listing
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.programs import layout_of, read_program
from tigen.media.tifile import TIFile


class Loaded(NamedTuple):
    """A program, and what there is to tell of the file that it came from."""

    program: Program
    dialect: Dialect
    notes: tuple[Diagnostic, ...]
    opened: Opened
    listing: Listing | None = None

    @property
    def source(self) -> str:
        """As the user wrote it."""
        return self.opened.source

    @property
    def name(self) -> str:
        """A legal TI name."""
        return self.opened.name

    @property
    def form(self) -> str:
        """text, program, tifiles, v9t9, merge, dsk or wav."""
        file, form = self.opened.content, self.opened.form
        return "merge" if form != "dsk" and isinstance(file, TIFile) and layout_of(file) == "merge" else form

    @property
    def refused(self) -> tuple[int, ...]:
        """After a tolerant load, the numbers of the lines that were left out; 0 for a row without one."""
        return self.listing.refused if self.listing else ()

    def place(self, number: int, offset: int | None = None) -> Place:
        """Where to point for a line, or for the token at `offset` in it."""
        if self.listing is not None:
            return self.listing.place(number, offset)
        line = next(line for line in self.program.lines if line.number == number)
        text, starts = list_with_starts(line, self.dialect)
        index = 0 if offset is None else next((index for at, index in starts.items() if at >= offset), len(text))
        return Place(self.source, number, len(escape(text[:index])) + 1, escape(text))


def load(
    source: str | os.PathLike[str],
    dialect: Dialect | None = None,
    *,
    tolerant: bool = False,
    progress: Progress = None,
) -> Loaded:
    """The program in a listing, an image, a TIFILES or V9T9 file, `DISK.dsk:NAME` or `TAPE.wav[:NUMBER]`.

    With `tolerant`, the errors of a listing are among the notes instead of being raised.
    """
    return load_opened(open_source(source, progress), dialect, tolerant=tolerant)


def load_opened(opened: Opened, dialect: Dialect | None, *, tolerant: bool = False) -> Loaded:
    dialect = None if dialect is None else Dialect(dialect)
    with located(opened.source):
        if isinstance(opened.content, str):
            return _from_listing(opened, read_listing(opened.content, opened.source, dialect), tolerant)
        if layout_of(opened.content) != "dv80":
            return _from_tokens(opened, opened.content, dialect)
        listing = read_list_output(opened.content.records(), opened.source, dialect)
        if not listing.program.lines:
            raise TigenError(f"{opened.name} is not BASIC: it is a DIS/VAR 80 file of other text")
        return _from_listing(opened, listing, tolerant)


def typed_lines(source: str | os.PathLike[str]) -> list[str] | None:
    """The rows of a text file with no repairs, or None for a file of another form."""
    content = open_source(source).content
    return content.split("\n") if isinstance(content, str) else None


def _from_listing(opened: Opened, listing: Listing, tolerant: bool) -> Loaded:
    if not tolerant:
        raise_errors(listing.findings)
    notes = opened.notes + listing.findings
    return Loaded(listing.program, listing.dialect, notes, opened, listing)


def _from_tokens(opened: Opened, file: TIFile, dialect: Dialect | None) -> Loaded:
    program, layout = read_program(file), layout_of(file)
    dialect = dialect or (Dialect.XB if layout == "long" else guess_dialect(program))
    return Loaded(program, dialect, opened.notes, opened)


def raise_errors(findings: tuple[Diagnostic, ...]) -> None:
    """Raise the errors among `findings` as one, with the warnings that may explain them."""
    if errors := [finding for finding in findings if finding.severity == "error"]:
        warnings = [finding for finding in findings if finding.severity == "warning"]
        raise TigenError(errors[0].message, errors[0].place, errors[0].hint, (*errors[1:], *warnings))
