"""Keys. A spec names one by its character, in either case, or by a word such as SPACE or LEFT."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, TypeAlias

from tigen.schema.record import Record, SpecError

_NAMED = {"SPACE": 32, "ENTER": 13, "LEFT": 8, "RIGHT": 9, "UP": 11, "DOWN": 10, "ERASE": 7}
_WITH_FCTN = {"LEFT": "FCTN-S", "RIGHT": "FCTN-D", "UP": "FCTN-E", "DOWN": "FCTN-X", "ERASE": "FCTN-3"}


def key_code(key: str) -> int:
    """What CALL KEY returns on unit 3, which reads every letter as a capital."""
    if key.upper() in _NAMED:
        return _NAMED[key.upper()]
    if len(key) == 1 and key.isascii() and " " <= key.upper() <= "_":
        return ord(key.upper())
    raise SpecError("", f"{key!r} is not a key that a game can read", f"Give one character, or {', '.join(_NAMED)}.")


Key: TypeAlias = Annotated[str, key_code]


def key_name(key: str) -> str:
    """What the screen calls a key."""
    code = key_code(key)
    return next((name for name, named in _NAMED.items() if named == code), chr(code))


def key_placeholders(keys: Record) -> dict[str, str]:
    """For each field that holds a key: ``<erase>`` is its name, LEFT, and ``<erase.press>`` what to press, FCTN-S."""
    names = {field: key_name(key) for field, key in vars(keys).items() if isinstance(key, str)}
    return names | {f"{field}.press": _WITH_FCTN.get(name, name) for field, name in names.items()}


def check_keys(state: str, bindings: Iterable[tuple[str, str]]) -> None:
    """Refuse a key with two meanings in one input state. A binding is a field and its key."""
    bound: dict[int, str] = {}
    for field, key in bindings:
        if (code := key_code(key)) in bound:
            raise SpecError(field, f"the key {key!r} is bound twice {state}: here and by {bound[code]}")
        bound[code] = field
