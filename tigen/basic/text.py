"""Writing a program as text that reads back to the same tokens."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tigen.basic.dialect import Dialect
from tigen.basic.editor import remark_padding
from tigen.basic.escapes import escape, raw_tail
from tigen.basic.lister import list_line
from tigen.basic.listing import DIALECT_ROWS, read_listing
from tigen.basic.program import Line, Program
from tigen.basic.reading import may_be_full_row
from tigen.basic.repairs import is_open_ended
from tigen.basic.tokens import scan


def write_listing(program: Program, dialect: Dialect, *, dialect_known: bool = True) -> str:
    """Each line as one would type it. Unless the reader will know the dialect, the text names it where that matters."""
    text = _joined(next(_spellings(line, dialect)) for line in program.lines)
    if not _gives(text, program.lines, dialect):
        text = _careful(program, dialect)
    return text if dialect_known or _gives(text, program.lines, None) else f"{DIALECT_ROWS[dialect]}\n{text}"


def _careful(program: Program, dialect: Dialect) -> str:
    rows = [next(row for row in _spellings(line, dialect) if _gives(row, (line,), dialect)) for line in program.lines]
    # Lines that are right one by one can, together, look wrapped or look like the output of LIST.
    spaced = [f"{row}\n" if is_open_ended(row) and may_be_full_row(len(row)) else row for row in rows]
    for text in map(_joined, (rows, spaced)):
        if _gives(text, program.lines, dialect):
            return text
    return _joined(_exact(line, row, dialect) for line, row in zip(program.lines, rows, strict=True))


def _joined(rows: Iterable[str]) -> str:
    return "".join(f"{row}\n" for row in rows)


def _gives(text: str, lines: tuple[Line, ...], dialect: Dialect | None) -> bool:
    listing = read_listing(text, "", dialect)
    return listing.program.lines == lines and not listing.errors


def _exact(line: Line, row: str, dialect: Dialect) -> str:
    if not is_open_ended(row):
        return row
    return next(row for row in _with_raw_tails(line) if _gives(row, (line,), dialect))


def _spellings(line: Line, dialect: Dialect) -> Iterator[str]:
    """Ways to write a line, the most readable first. The last always reads back."""
    text = _typed(line)
    for spaces in range(len(text) - len(text.rstrip(" ")), 0, -1):
        if dialect is Dialect.TI and remark_padding(len(text) - spaces) == spaces:
            yield escape(text[:-spaces])
    yield escape(text)
    yield from _with_raw_tails(line)


def _with_raw_tails(line: Line) -> Iterator[str]:
    for cut in (len(line.tokens), *(token.at for token in reversed(scan(line.tokens)))):
        yield escape(_typed(Line(line.number, line.tokens[:cut]))) + raw_tail(line.tokens[cut:])


def _typed(line: Line) -> str:
    """Extended BASIC's LIST suits both editors: it adds no space to a remark, and keeps two colons apart."""
    return list_line(line, Dialect.XB)
