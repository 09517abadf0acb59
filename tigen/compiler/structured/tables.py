"""TABLE: an array that is filled where the statement stands."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.checker.values import constant, is_string, unbracketed, whole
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
    first = constant(table.first)
    if not isinstance(first, int) or first < 0:
        problems.add("a TABLE's first index is a whole constant, 0 or more", place_of(table, table.first))
        return None
    for value in table.values:
        if is_string(value) != table.name.endswith("$"):
            wanted = "strings" if table.name.endswith("$") else "numbers"
            problems.add(f"TABLE {table.name} holds {wanted}", place_of(table, value))
            return None
    filled = [(index, value) for index, value in enumerate(table.values, first) if not _is_blank(value)]
    items = [_data_item(value) for value in table.values]
    if may_read and len(filled) > _MOST_ASSIGNMENTS and None not in items:
        low, high = filled[0][0], filled[-1][0]
        _read(table.name, low, [item for item in items[low - first : high - first + 1] if item], out)
    else:
        for index, value in filled:
            out.emit(s.Assign((s.Element(table.name, (whole(index),)),), value))
    array = s.Element(table.name, (whole(first + len(table.values) - 1),))
    return s.Dim((array,), origin=table.origin, at=table.at)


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


def _read(name: str, first: int, items: list[s.DataItem], out: Emitter) -> None:
    data, index = out.new_label(), s.Name("table index")
    out.emit(s.Restore(data))
    out.emit(s.For(index, whole(first), whole(first + len(items) - 1)))
    out.emit(s.Read((s.Element(name, (index,)),)))
    out.emit(s.Next(index))
    out.place(data)
    out.emit(s.Data(tuple(items)))
