"""The items of a reply to INPUT, or of a record in a DISPLAY file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tigen.machine.numbers import Value, Warn, parse

_ITEM = re.compile(r' *(?:"((?:[^"]|"")*+)" *|([^", ][^,]*)?)(?=,|\Z)')


class Reply(NamedTuple):
    text: str
    quoted: bool = False

    def value(self, string: bool, warn: Warn) -> Value | str | None:
        """What a variable gets from this item, or None if it wants a number and this is not one."""
        if string:
            return self.text
        return None if self.quoted else parse(self.text, warn)


def item_at(text: str, start: int) -> tuple[Reply, int] | None:
    """The item at `start`, and where its comma or the text's end is. None if its quotes are wrong."""
    match = _ITEM.match(text, start)
    if not match:
        return None
    quoted, bare = match.groups()
    reply = Reply((bare or "").rstrip(" ")) if quoted is None else Reply(quoted.replace('""', '"'), quoted=True)
    return reply, match.end()


def split(text: str) -> list[Reply] | None:
    items, end = [], -1
    while end < len(text):
        found = item_at(text, end + 1)
        if found is None:
            return None
        reply, end = found
        items.append(reply)
    return items


def values(text: str, wants_string: Sequence[bool], warn: Warn) -> list[Value | str] | None:
    """One value for each variable, or None if the console would ask again. If that is for overflow, it has warned."""
    items = split(text)
    if items is None or len(items) != len(wants_string):
        return None
    overflows: list[bool] = []
    result = []
    for item, string in zip(items, wants_string, strict=True):
        value = item.value(string, lambda: overflows.append(True))
        if overflows:
            warn()
        if overflows or value is None:
            return None
        result.append(value)
    return result
