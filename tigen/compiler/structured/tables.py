"""TABLE: an array that is filled where the statement stands."""

from __future__ import annotations

from itertools import product

from tigen.basic import syntax as s
from tigen.checker.values import constant, unbracketed, whole
from tigen.compiler.characters import can_be_typed
from tigen.compiler.problems import Problems, place_of
from tigen.compiler.structured import nodes as n
from tigen.compiler.structured.emitter import Emitter

# The loop that reads DATA takes five lines, and the console's pre-scan pays by the line.
_MOST_ASSIGNMENTS = 6
# A longer string might not fit a line of DATA, which cannot be split as an expression can.
_LONGEST_ITEM = 100


def fill_table(table: n.Table, out: Emitter, problems: Problems, *, may_read: bool) -> s.Dim | None:
    """Emit the code that fills the table, and return its declaration. `may_read` allows it to use DATA."""
    cells = _cells(table, problems)
    if not cells:
        return None
    filled = [place for place, value in cells.items() if not _is_blank(value)]
    if may_read and len(filled) > _MOST_ASSIGNMENTS and all(map(_data_item, cells.values())):
        # The loops cover the smallest block of rows and columns that holds all but blanks.
        spans = [range(min(indexes), max(indexes) + 1) for indexes in zip(*filled, strict=True)]
        _read(table.name, spans, [item for place in product(*spans) if (item := _data_item(cells[place]))], out)
    else:
        for place in filled:
            out.emit(s.Assign((s.Element(table.name, tuple(map(whole, place))),), cells[place]))
    return s.Dim((s.Element(table.name, tuple(map(whole, max(cells)))),), origin=table.origin, at=table.at)


def _cells(table: n.Table, problems: Problems) -> dict[tuple[int, ...], s.Expression]:
    """Each value by its indexes, or nothing if the table has a mistake."""

    def refused(message: str, part: s.Node) -> dict[tuple[int, ...], s.Expression]:
        problems.add(message, place_of(table, part))
        return {}

    has_rows = len(table.first) > 1 or any(isinstance(value, n.Row) for value in table.values)
    first: list[int] = []
    for given in table.first or (whole(0),) * (1 + has_rows):
        if not isinstance(index := constant(given), int) or index < 0:
            return refused("a TABLE's first index is a whole constant, 0 or more", given)
        first.append(index)
    if len(first) != 1 + has_rows:
        return refused(f"a TABLE of rows has two first indexes, as in TABLE {table.name}(1, 1)", table.first[0])
    cells: dict[tuple[int, ...], s.Expression] = {}
    rows = [row.values if isinstance(row, n.Row) else (row,) for row in table.values]
    for index, row in enumerate(rows, first[0]):
        if len(row) != len(rows[0]):
            return refused(f"the first row has {len(rows[0])} values, and this one has {len(row)}", row[0])
        for column, value in enumerate(row, first[-1]):
            if s.is_string(value) != table.name.endswith("$"):
                return refused(f"TABLE {table.name} holds {'numbers' if s.is_string(value) else 'strings'}", value)
            cells[(index, column) if has_rows else (index,)] = value
    return cells


def _is_blank(value: s.Expression) -> bool:
    """An array starts as zeros or empty strings."""
    return value == s.String("") or constant(value) == 0


def _data_item(value: s.Expression) -> s.DataItem | None:
    match unbracketed(value):
        case s.String(text) if can_be_typed(text) and len(text) + text.count('"') <= _LONGEST_ITEM:
            return s.DataItem(text, quoted=not text.isalnum())
        case s.Number(text):
            return s.DataItem(text)
        case s.Unary("-", s.Number(text)):
            return s.DataItem("-" + text)
    number = constant(value)
    return s.DataItem(str(number)) if isinstance(number, int) else None


def _read(name: str, spans: list[range], items: list[s.DataItem], out: Emitter) -> None:
    data, indexes = out.new_label(), (s.Name("table index"), s.Name("table column"))[: len(spans)]
    out.emit(s.Restore(data))
    for index, span in zip(indexes, spans, strict=True):
        out.emit(s.For(index, whole(span[0]), whole(span[-1])))
    out.emit(s.Read((s.Element(name, indexes),)))
    for index in reversed(indexes):
        out.emit(s.Next(index))
    out.place(data)
    out.emit(s.Data(tuple(items)))
