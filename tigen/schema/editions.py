"""The first edition of a bundled game, or of a variant of one, for what people made with tigen's first release."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any

from tigen.schema.record import Record
from tigen.schema.spec import Spec


def first_edition(spec: Spec) -> Spec:
    """The spec, with all that it inherits from today's edition of a bundled game put back as it first was."""
    from tigen.spec._first_edition import EDITIONS

    def in_common(other: Spec) -> int:
        return sum(getattr(other, each.name) == getattr(spec, each.name) for each in fields(spec))

    base = max((each for each in EDITIONS if type(each) is type(spec)), key=in_common, default=None)
    first: Spec = _put_back(spec, base, EDITIONS[base]) if base else spec
    return first


def _put_back(value: Any, new: Any, old: Any) -> Any:
    if value == new:
        return old
    if isinstance(value, Record) and type(value) is type(new) and isinstance(value, type(old)):
        parts = {each.name: [getattr(record, each.name) for record in (value, new, old)] for each in fields(old)}
        return replace(old, **{name: _put_back(*three) for name, three in parts.items()})
    if isinstance(value, tuple) and new and value[: len(new)] == new:  # the variant adds to what it inherits
        return old + value[len(new) :]
    return value
