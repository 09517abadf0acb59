"""The lists, dice and bags of a game in progress, as Python runs it. Every store is held to its declared range."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, Protocol, Self, TypeVar

from tigen.errors import TigenError
from tigen.rules.state import Bag, Choice, Dice, Flag, Many, Scalar, Variable

T = TypeVar("T")


class RuleError(TigenError):
    """A mistake in a game's rules, found by playing them."""


class Host(Protocol):
    """What the values need from the game that they belong to."""

    def changing(self) -> None:
        """Called before anything is changed."""

    def checked(self, kind: Scalar[Any], value: object, name: str) -> Any:
        """What is stored when `value` is given to the variable `name`."""

    def throw(self, sides: int) -> int:
        """A side of a fair die, from 1."""

    def rattle(self) -> None:
        """Called as dice are rolled."""


def checked(kind: Scalar[Any], value: object, name: str) -> Any:
    """A value as a variable of this kind holds it. Raises RuleError if it cannot."""
    if isinstance(kind, Choice):
        if not isinstance(value, kind.enum):
            raise RuleError(f"{name} holds a {kind.enum.__name__}, and cannot be {value!r}")
        return value
    if not isinstance(value, int):
        hint = "Divide with //, which gives a whole number." if isinstance(value, float) else None
        raise RuleError(f"{name} holds a whole number, and cannot be {value!r}", hint=hint)
    if kind.low <= value <= kind.high:
        return bool(value) if isinstance(kind, Flag) else int(value)
    if kind.capped:
        return min(max(int(value), kind.low), kind.high)
    hint = "Write bool(...)." if isinstance(kind, Flag) else "Widen its range, or declare it with capped=True."
    raise RuleError(f"{name} would be {value}, and its range is {kind.low} to {kind.high}", hint=hint)


def new_value(variable: Variable[Any], name: str, players: int, host: Host) -> Any:
    """The value with which a variable starts."""
    if isinstance(variable, Scalar):
        return variable.start
    assert isinstance(variable, Many)
    places = range(variable.length or players)
    items = list(variable.start or (new_value(variable.item, f"{name}[{n}]", players, host) for n in places))
    if isinstance(variable, Dice):
        dice = RolledDice(variable, name, items, host)
        dice.held, dice.kind = (new_value(part, part.name, players, host) for part in (variable.held, variable.kind))
        return dice
    return (BagOfDice if isinstance(variable, Bag) else Array)(variable, name, items, host)


class Array(Generic[T]):
    """A list of fixed length. ``len``, ``sum``, ``min``, ``max``, ``any``, ``all``, ``in`` and ``for`` work on it."""

    __slots__ = ("_declared", "_host", "_items", "_name")

    def __init__(self, declared: Many[Any], name: str, items: list[T], host: Host) -> None:
        self._declared, self._name, self._items, self._host = declared, name, items, host

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __reversed__(self) -> Iterator[T]:
        return reversed(self._items)

    def __contains__(self, value: object) -> bool:
        return value in self._items

    def __repr__(self) -> str:
        return repr(self._items)

    def __getitem__(self, index: int) -> T:
        if not 0 <= index < len(self._items):
            raise self._no_item(index)
        return self._items[index]

    def __setitem__(self, index: int, value: T) -> None:
        self._host.changing()
        if not 0 <= index < len(self._items):
            raise self._no_item(index)
        item = self._declared.item
        if not isinstance(item, Scalar):
            raise RuleError(f"{self._name}[{index}] is a list, and cannot be replaced", hint="Set its items instead.")
        self._items[index] = self._host.checked(item, value, f"{self._name}[{index}]")

    def count(self, value: T) -> int:
        """How many items are `value`."""
        return self._items.count(value)

    def index(self, value: T) -> int:
        """The place of the first item that is `value`. There must be one."""
        if value not in self._items:
            raise RuleError(f"{value!r} is not in {self._name}, which is {self}", hint="Test with 'in' first.")
        return self._items.index(value)

    def fill(self, value: T) -> None:
        """Set every item to `value`."""
        for index in range(len(self._items)):
            self[index] = value

    def reset(self) -> None:
        """Put every item back as it was at the start of the game."""
        self._host.changing()
        for index, item in enumerate(self._items):
            if isinstance(item, Array):
                item.reset()
            else:
                start = self._declared.start
                self._items[index] = start[index] if start else self._declared.scalar.start

    def _no_item(self, index: int) -> RuleError:
        return RuleError(f"{self._name} has no item {index}: its items are 0 to {len(self._items) - 1}")

    def _copy(self, host: Host) -> Self:
        items: list[Any] = self._items
        items = [item._copy(host) for item in items] if isinstance(items[0], Array) else items.copy()
        return type(self)(self._declared, self._name, items, host)


class RolledDice(Array[int]):
    """The faces of some dice, with 0 for one that has not been rolled."""

    __slots__ = ("held", "kind")

    _declared: Dice
    held: Array[bool]  # ``roll()`` leaves a held die as it is
    kind: Array[int]  # the place of each die's kind among those that were declared

    def __setitem__(self, index: int, value: int) -> None:
        if value != 0 and value not in self._declared.kinds[self.kind[index]].sides:
            self._host.changing()
            raise RuleError(f"{self._name}[{index}] has no face {value!r}")
        super().__setitem__(index, value)

    def roll(self, index: int | None = None) -> None:
        """Roll every die that is not held, or else the one die at `index`."""
        self._host.changing()
        self._host.rattle()
        for place in [n for n, held in enumerate(self.held) if not held] if index is None else [index]:
            sides = self._declared.kinds[self.kind[place]].sides
            self._items[place] = sides[self._host.throw(len(sides)) - 1]

    def reset(self) -> None:
        """Take all the dice off the table: none shows a face, and none is held."""
        super().reset()
        self.held.reset()
        self.kind.reset()

    def _copy(self, host: Host) -> Self:
        twin = super()._copy(host)
        twin.held, twin.kind = self.held._copy(host), self.kind._copy(host)
        return twin


class BagOfDice(Array[int]):
    """How many are left of each kind. ``reset()`` fills it again."""

    __slots__ = ()

    def draw(self) -> int:
        """Take one out at random, and give the place of its kind."""
        self._host.changing()
        if not (left := sum(self._items)):
            raise RuleError(f"{self._name} is empty", hint=f"Test sum(self.{self._name}) first, or call its reset().")
        drawn, kind = self._host.throw(left), 0
        while drawn > self._items[kind]:
            drawn -= self._items[kind]
            kind += 1
        self._items[kind] -= 1
        return kind


def copy_of(value: T, host: Host) -> T:
    """A value for another game, which shares nothing with this one."""
    return value._copy(host) if isinstance(value, Array) else value


Numbers = Sequence[int] | Array[int]
"""The type for a function's parameter that takes dice, a list of numbers or a tuple."""

Strategy = Callable[[Any], None]
"""Like a game's ``computer`` method: it is given the game, and calls the move that it chooses."""
