"""Holds a spec to the types and limits that its classes declare, and then to their ``check`` methods."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin

from tigen.schema.record import Record, SpecError

_PLAIN_NAMES = {int: "a whole number", str: "text in quotes", bool: "True or False", types.NoneType: "None"}
_Record = typing.TypeVar("_Record", bound=Record)


@dataclass(frozen=True)
class Between:
    """Limits a field, as in ``Annotated[int, Between(1, 6)]``. For text or a tuple it limits the length."""

    low: int
    high: int

    def __call__(self, value: int | str | tuple[object, ...]) -> None:
        size = value if isinstance(value, int) else len(value)
        if self.low <= size <= self.high:
            return
        allowed = f"{self.low}" if self.low == self.high else f"{self.low} to {self.high}"
        if isinstance(value, int):
            raise SpecError("", f"is {value}, not {allowed}")
        unit = ("character" if isinstance(value, str) else "item") + "s" * (size != 1)
        excess = f"{size - self.high} too many" if size > self.high else f"{self.low - size} too few"
        raise SpecError("", f"has {size} {unit}, {excess}: it takes {allowed}")


def validate(record: Record) -> None:
    """Raise SpecError for the first mistake in a spec, or in a part of one."""
    _check(record, type(record), "")
    fitted(record)


@functools.singledispatch
def check_screens(spec: Record) -> Iterable[str] | None:
    """Refuse what does not fit the screen, and give a note for each compromise.

    A family's screens register this, so that its schema need not import them.
    """
    return None


def fitted(spec: _Record) -> tuple[_Record, list[str]]:
    """The spec as it is built, without those of its ``extras`` that find no room; and notes for its author."""
    with contextlib.suppress(SpecError):
        return spec, list(check_screens(spec) or ())
    kept = functools.reduce(_reset, spec.extras, spec)
    notes, left_out = check_screens(kept), dict[str, str]()
    for index, path in enumerate(spec.extras, 1):
        trial = functools.reduce(_reset, [*left_out, *spec.extras[index:]], spec)
        try:
            notes, kept = check_screens(trial), trial
        except SpecError as error:
            left_out[path] = f"{path} is left out, for want of room ({error.field}: {error.problem})"
    return kept, [*left_out.values(), *(notes or ())]


def _reset(record: Any, path: str) -> Any:
    """The record with the default of the field at ``path``, if it has that field."""
    name, _, rest = path.partition(".")
    if not hasattr(record, name):
        return record
    value = _reset(getattr(record, name), rest) if rest else getattr(type(record), name)
    return dataclasses.replace(record, **{name: value})


def check_distinct(field: str, names: Iterable[str]) -> None:
    """Refuse two hands or rows of one name, which neither ``change`` nor a report could tell apart."""
    seen = set()
    for index, name in enumerate(names):
        if name.casefold() in seen:
            raise SpecError(f"{field}[{index}].name", f"the name {name!r} is used twice")
        seen.add(name.casefold())


def _check(value: Any, kind: Any, path: str) -> None:
    if not _is_a(value, kind):
        raise SpecError(path, f"should be {_describe(kind)}, not {_shorten(value)}", _type_hint(value, kind))
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        _check(value, arguments[0], path)
        for limit in arguments[1:]:
            _within(path, functools.partial(limit, value))
    elif origin in (types.UnionType, typing.Union):
        _check(value, next(choice for choice in arguments if _is_a(value, choice)), path)
    elif origin is tuple:
        for index, item in enumerate(value):
            _check(item, arguments[0], f"{path}[{index}]")
    elif isinstance(value, Record):
        record_class: type = type(value)
        for name, field_kind in field_types(record_class).items():
            # A generic record has one parameter, which is the type of its fields.
            actual = arguments[0] if isinstance(field_kind, typing.TypeVar) else field_kind
            _check(getattr(value, name), actual, _join(path, name))
        _within(path, value.check)


@functools.cache
def field_types(kind: type) -> dict[str, Any]:
    """Each field's declared type, with its limits."""
    hints = typing.get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _within(path: str, check: typing.Callable[[], None]) -> None:
    try:
        check()
    except SpecError as error:
        raise SpecError(_join(path, error.field), error.problem, error.hint) from None


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path and name else path or name


def _is_a(value: object, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _is_a(value, arguments[0])
    if origin in (types.UnionType, typing.Union):
        return any(_is_a(value, choice) for choice in arguments)
    return type(value) is int if kind is int else isinstance(value, origin or kind)


def _describe(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _describe(arguments[0])
    if origin in (types.UnionType, typing.Union):
        return " or ".join(map(_describe, arguments))
    if origin is tuple:
        return f"a tuple, each item {_describe(arguments[0])}"
    if isinstance(kind, enum.EnumType):
        example: enum.Enum = list(kind)[-1]
        return f"a {kind.__name__}, such as {kind.__name__}.{example.name}"
    return _PLAIN_NAMES.get(kind) or f"{(origin or kind).__name__}(...)"


def _type_hint(value: object, kind: Any) -> str | None:
    if isinstance(value, type):
        return f"Add brackets: {value.__name__}(...)."
    if _is_a((), kind):
        return "A tuple of one item needs a comma: (item,)."
    return None


def _shorten(value: object) -> str:
    text = value.__name__ if isinstance(value, type) else repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
