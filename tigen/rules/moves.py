"""Moves, and the keys that make them."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from tigen.rules.state import Cursor, Typed
from tigen.schema.keys import key_code, key_name
from tigen.schema.record import SpecError
from tigen.schema.screen import check_characters

Input: TypeAlias = str | Typed | Cursor
_Method = TypeVar("_Method", bound=Callable[..., None])

_RANGE = re.compile(r"[0-9]-[0-9]|[A-Z]-[A-Z]")


def key_codes(keys: str) -> range:
    """The codes of one key, or of a range such as 1-9."""
    if not _RANGE.fullmatch(keys.upper()):
        return range(key_code(keys), key_code(keys) + 1)
    if keys.upper()[0] >= keys.upper()[2]:
        raise SpecError("", f"the range of keys {keys!r} must run upwards")
    return range(key_code(keys[0]), key_code(keys[2]) + 1)


def _choices(source: Input) -> int | None:
    """How many values an input can give its move, or None if it gives none."""
    if isinstance(source, str):
        return len(key_codes(source)) if len(key_codes(source)) > 1 else None
    return source.high + 1


@dataclass(frozen=True, eq=False)
class Move:
    """What ``@move`` declares. With no ``phases`` it can be made in any."""

    method: Callable[..., None]
    inputs: tuple[Input, ...]
    label: str
    phases: tuple[Enum, ...]

    @property
    def name(self) -> str:
        return self.method.__name__

    @functools.cached_property
    def choices(self) -> int | None:
        """Its argument runs from 0 to one less than this. None if it takes no argument."""
        return _choices(self.inputs[0])

    @property
    def typed(self) -> bool:
        return isinstance(self.inputs[0], Typed)

    @property
    def hint(self) -> str:
        """Its first key and its label, as the screen has them."""
        first = self.inputs[0]
        keys = first if isinstance(first, str) else first.key if isinstance(first, Cursor) else "ENTER"
        return f"{keys.upper() if len(key_codes(keys)) > 1 else key_name(keys)}={self.label}"


def move(
    keys: Input | tuple[Input, ...], label: str, *, during: Enum | tuple[Enum, ...] = ()
) -> Callable[[_Method], _Method]:
    """Make a method a move, which the player makes with `keys`. The hints show `label`, unless that is empty.

    `keys` is a key ("R", "SPACE"), a range ("1-9", "A-F"), a Cursor or a Typed, or a tuple of such alternatives.
    A range or a cursor gives the method a place, counted from 0, and a Typed gives it the number.
    `during` names the phases in which the keys mean this move: members of an enum that one Choice holds.
    """
    inputs = keys if isinstance(keys, tuple) else (keys,)
    phases = during if isinstance(during, tuple) else (during,)
    if not inputs or not all(isinstance(source, Input) for source in inputs) or not isinstance(label, str):
        raise SpecError("", "a move takes its keys and its label", 'Write @move("R", "ROLL").')
    check_characters(label)
    if len(set(map(_choices, inputs))) > 1:
        raise SpecError("", f"the keys of the move {label!r} do not all choose among the same number of places")
    if not all(isinstance(phase, Enum) and type(phase) is type(phases[0]) for phase in phases):
        raise SpecError("", f"during takes members of one enum, not {during!r}", "Write during=Phase.ROLLING.")

    def declare(method: _Method) -> _Method:
        declared = Move(method, inputs, label, phases)
        if len(inspect.signature(method).parameters) != (1 if declared.choices is None else 2):
            wanted = "self" if declared.choices is None else "self, place: int"
            raise SpecError("", f"the keys of this move need it to be: def {declared.name}({wanted})")

        @functools.wraps(method)
        def called(game: Any, *argument: int) -> None:
            game._host.called(declared, argument)

        called.move = declared  # type: ignore[attr-defined]
        return cast(_Method, called)

    return declare


def move_of(method: object) -> Move | None:
    """The declaration, if `method` is a move."""
    declared = getattr(method, "move", None)
    return declared if isinstance(declared, Move) else None


class Action(Enum):
    """What a key does."""

    MAKE = "make the move"
    STEP = "move the cursor"
    DIGIT = "type a digit"
    ERASE = "erase a digit"


class Binding(NamedTuple):
    """Keys whose codes count up, and what they do in the phases of ``move``."""

    codes: range
    action: Action
    move: Move
    variable: Cursor | Typed | None = None
    step: tuple[int, int] = (0, 0)  # rows down and places across


_ARROWS = {("LEFT", "S"): (0, -1), ("RIGHT", "D"): (0, 1), ("UP", "E"): (-1, 0), ("DOWN", "X"): (1, 0)}


def bindings(declared: Move) -> Iterator[Binding]:
    """Every key that a move brings with it."""
    for source in declared.inputs:
        if isinstance(source, str):
            yield Binding(key_codes(source), Action.MAKE, declared)
        elif isinstance(source, Typed):
            yield Binding(key_codes("0-9"), Action.DIGIT, declared, source)
            yield from (Binding(key_codes(key), Action.ERASE, declared, source) for key in ("LEFT", "ERASE"))
            yield Binding(key_codes("ENTER"), Action.MAKE, declared, source)
        else:
            yield Binding(key_codes(source.key), Action.MAKE, declared, source)
            for keys, (down, across) in _ARROWS.items():
                if source.across < source.count if down else source.across > 1:
                    for key in keys[: 1 + source.letters]:
                        yield Binding(key_codes(key), Action.STEP, declared, source, (down, across))
