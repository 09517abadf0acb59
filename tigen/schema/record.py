"""The base of everything that a spec is made of, and the ways to vary it."""

from __future__ import annotations

import dataclasses
import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self, TypeVar

from tigen.errors import Place, TigenError


class SpecError(TigenError):
    """A mistake in a spec. ``field`` is its path, such as ``layout.dice`` or ``rows[3].points``."""

    def __init__(self, field: str, problem: str, hint: str | None = None, place: Place | None = None) -> None:
        super().__init__(f"{field}: {problem}" if field else problem, place, hint)
        self.field, self.problem, self.hint = field, problem, hint
        self.args = (field, problem, hint, place)  # so that it survives the trip from a worker process


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A hint for a word that is none of the choices: the nearest one, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f"Did you mean {by_folded[near[0]]!r}?" if near else f"Choose from: {', '.join(by_folded.values())}."


@dataclass(frozen=True)
class Record:
    """A part of a spec: frozen, hashable, and data only."""

    # The paths of fields that a game can do without. Those for which a variant leaves no room get their defaults.
    extras: ClassVar[tuple[str, ...]] = ()

    def __new__(cls, *_values: object, **named: object) -> Self:
        fields = [field.name for field in dataclasses.fields(cls)]
        for name in named:
            if name not in fields:
                raise SpecError("", f"{cls.__name__} has no field {name!r}", suggestion(name, fields))
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if isinstance(value, list):
                object.__setattr__(self, field.name, tuple(value))

    def check(self) -> None:
        """Raise SpecError if the fields disagree. Each of them is already known to be right by itself."""


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=_Named)


def change(items: tuple[_Item, ...], name: str, /, **fields: Any) -> tuple[_Item, ...]:
    """The hands or rows, with new fields for one: ``change(BASE.rows, "Full House", points=30)``."""
    chosen: Any = _find(items, name)
    changed = dataclasses.replace(chosen, **fields)
    return tuple(changed if item is chosen else item for item in items)


def without(items: tuple[_Item, ...], /, *names: str) -> tuple[_Item, ...]:
    """The hands or rows, less the named ones."""
    dropped = [_find(items, name) for name in names]
    return tuple(item for item in items if item not in dropped)


def _find(items: tuple[_Item, ...], name: str) -> _Item:
    for item in items:
        if item.name.casefold() == name.casefold():
            return item
    raise SpecError("", f"nothing here is named {name!r}", suggestion(name, (item.name for item in items)))
