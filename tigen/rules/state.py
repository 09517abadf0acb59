"""The variables of a game, as its class declares them.

These objects hold no values. To a type checker each is a descriptor, so that ``self.total`` is an ``int`` and
``Pig.total`` is the declaration that a widget takes. The values of a game in progress are in ``values``.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from tigen.rules.art import Die
from tigen.schema.keys import key_code
from tigen.schema.record import SpecError

if TYPE_CHECKING:
    from tigen.rules.base import Rules
    from tigen.rules.values import Array, BagOfDice, RolledDice  # noqa: F401 (the bases below name them in quotes)

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

LARGEST = 999_999_999  # the console is exact to thirteen digits, which leaves room for sums and products
MOST_DICE = 10
MOST_PLAYERS = 4
MOST_DIMENSIONS = 3  # of an array in TI BASIC
_MOST_ITEMS = 400  # each takes eight of the console's twelve thousand bytes


def number_of(value: int | Enum) -> int:
    """The number that stands for a value. That of an enum's member is its own value, or else its place from 0."""
    if not isinstance(value, Enum):
        return int(value)
    members = list(type(value))
    return int(value.value) if all(type(member.value) is int for member in members) else members.index(value)


def _check_whole(kind: str, **numbers: object) -> None:
    for name, number in numbers.items():
        if not isinstance(number, int) or abs(number) > LARGEST:
            raise SpecError("", f"the {name} of a {kind} is a whole number of up to nine digits, not {number!r}")


def _check_count(kind: str, count: object, most: int) -> None:
    if not isinstance(count, int) or not 1 <= count <= most:
        raise SpecError("", f"a {kind} takes a count from 1 to {most}, not {count!r}")


class Variable(Generic[T]):
    """Something that a game remembers, whose value has the type T."""

    name = ""
    # For an item of a list, such as ``Game.board[0]``: the variable that was declared, and the indexes into it.
    whole: Many[Any] | None = None
    indexes: tuple[int, ...] = ()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.name or name

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name})"

    if TYPE_CHECKING:

        @overload
        def __get__(self, game: Rules, owner: type) -> T: ...
        @overload
        def __get__(self, game: object, owner: type) -> Self: ...
        def __get__(self, game: object, owner: type) -> Self | T: ...
        def __set__(self, game: object, value: T) -> None: ...


class Scalar(Variable[T]):
    """One value, whose number lies from ``low`` to ``high``."""

    def __init__(self, low: int, high: int, start: T, capped: bool = False) -> None:
        self.low, self.high, self.start, self.capped = low, high, start, capped


class Number(Scalar[int]):
    """A whole number from ``low`` to ``high``. It starts at ``start``, or else as near to 0 as it can be.

    Storing a number outside the range is a mistake in the rules. If it is ``capped``, the nearer end is stored instead.
    """

    def __init__(self, low: int, high: int, *, start: int | None = None, capped: bool = False) -> None:
        _check_whole(type(self).__name__, low=low, high=high, start=start or 0)
        if low > high:
            raise SpecError("", f"no number lies from {low} to {high}", "Give the lower end first.")
        if start is not None and not low <= start <= high:
            raise SpecError("", f"the start, {start}, is not from {low} to {high}")
        super().__init__(low, high, min(max(0, low), high) if start is None else start, capped)


class Best(Number):
    """A number that is kept from one game to the next. Extended BASIC writes a ``saved`` one to the disk, if any."""

    def __init__(
        self, low: int, high: int, *, start: int | None = None, capped: bool = False, saved: bool = False
    ) -> None:
        super().__init__(low, high, start=start, capped=capped)
        self.saved = saved


class Typed(Number):
    """The number that the player is typing, for a move to take when ENTER is pressed."""

    def __init__(self, high: int) -> None:
        _check_count("Typed", high, LARGEST)
        super().__init__(0, high)


class Cursor(Number):
    """One of ``count`` places, from 0, in rows of ``across``. The arrow keys move it, and ``key`` makes its move.

    With ``letters``, S, D, E and X move it too, without FCTN.
    """

    def __init__(self, count: int, *, across: int | None = None, key: str = "SPACE", letters: bool = False) -> None:
        _check_count("Cursor", count, _MOST_ITEMS)
        self.count, self.across, self.key, self.letters = count, count if across is None else across, key, letters
        _check_count("Cursor's row", self.across, count)
        if count % self.across:
            raise SpecError("", f"{count} places do not make whole rows of {self.across}")
        key_code(str(key))
        super().__init__(0, count - 1)


class Flag(Scalar[bool]):
    """True or False."""

    def __init__(self, start: bool = False) -> None:
        if not isinstance(start, bool):
            raise SpecError("", f"a Flag starts as True or False, not {start!r}")
        super().__init__(0, 1, start)


class Choice(Scalar[E]):
    """A member of an enum. It starts at ``start``, or else as the first."""

    def __init__(self, enum: type[E], *, start: E | None = None) -> None:
        if not (isinstance(enum, type) and issubclass(enum, Enum) and len(enum)):
            raise SpecError("", f"a Choice takes an Enum with members, not {enum!r}", "Write Choice(Phase).")
        if start is not None and not isinstance(start, enum):
            raise SpecError("", f"the start, {start!r}, is not a member of {enum.__name__}")
        self.enum, self.members = enum, list(enum)
        numbers = [number_of(member) for member in enum]
        super().__init__(min(numbers), max(numbers), next(iter(enum)) if start is None else start)


class Many(Variable[T]):
    """Several values of one kind. ``length`` is None if there is one for each player."""

    def __init__(self, item: Variable[Any], length: int | None, start: Sequence[Any] | None = None) -> None:
        kind = type(self).__name__
        if isinstance(item, type) and issubclass(item, Variable):
            raise SpecError("", f"{item.__name__} needs its brackets here", f"Write {item.__name__}(...).")
        if not isinstance(item, Variable):
            example = f"{kind}(Number(0, 9){', 5' * (length is not None)})"
            raise SpecError("", f"a {kind} is of Numbers, Flags, Choices or Lists, not {item!r}", f"Write {example}.")
        if isinstance(item, Best | Typed | Cursor | PerPlayer):
            raise SpecError("", f"a {type(item).__name__} cannot stand inside a {kind}")
        if isinstance(item, Dice | Bag):
            raise SpecError("", f"a {kind} cannot hold Dice or a Bag", "Keep the faces in a List of Numbers.")
        self.item, self.length, self.start = item, length, start
        if len(self.shape) > MOST_DIMENSIONS:
            raise SpecError("", f"lists may lie {MOST_DIMENSIONS} deep at most, as TI BASIC's arrays do")

    def __getitem__(self, index: int) -> Variable[Any]:
        """One item, for a widget to show."""
        if not isinstance(index, int):
            raise TypeError(f"a widget takes an item by a constant number, such as {self.name}[0]")
        if not 0 <= index < (length := self.length or MOST_PLAYERS):
            raise SpecError("", f"{self.name} has no item {index}: its items are 0 to {length - 1}")
        item = copy(self.item)
        item.name, item.whole, item.indexes = f"{self.name}[{index}]", self.whole or self, (*self.indexes, index)
        return item

    @property
    def shape(self) -> tuple[int | None, ...]:
        return (self.length, *(self.item.shape if isinstance(self.item, Many) else ()))

    @property
    def scalar(self) -> Scalar[Any]:
        """What the innermost items are."""
        item = self.item.scalar if isinstance(self.item, Many) else self.item
        assert isinstance(item, Scalar)
        return item


class List(Many["Array[T]"], Generic[T]):
    """So many items, counted from 0. They start as ``item`` does, or as the values of ``start``."""

    def __init__(self, item: Variable[T], length: int, *, start: Sequence[T] | None = None) -> None:
        _check_count("List", length, _MOST_ITEMS)
        super().__init__(item, length, None if start is None else tuple(start))
        if self.start is None:
            return
        if not isinstance(item, Scalar) or len(self.start) != length:
            raise SpecError("", f"the start of this List must be {length} plain values, one for each item")
        for value in self.start:
            if not isinstance(value, type(item.start)) or not item.low <= number_of(value) <= item.high:
                raise SpecError("", f"an item of this List cannot start as {value!r}")


class Grid(List["Array[T]"], Generic[T]):
    """Rows of items: ``self.board[row][column]``."""

    def __init__(self, item: Variable[T], rows: int, columns: int) -> None:
        super().__init__(List(item, columns), rows)


class PerPlayer(Many["Array[T]"], Generic[T]):
    """An item for each of those who are playing: ``self.score[self.player]``."""

    def __init__(self, item: Variable[T]) -> None:
        super().__init__(item, None)


class Dice(Many["RolledDice"]):
    """So many dice, each showing a face, or 0 before it is rolled. They start as each of the ``kinds`` in turn."""

    def __init__(self, count: int, *kinds: Die) -> None:
        _check_count("Dice", count, MOST_DICE)
        for kind in kinds:
            if not isinstance(kind, Die):
                raise SpecError("", f"{kind!r} is not a kind of die", f"Write Dice({count}, Die(8)) for eight sides.")
        self.count, self.kinds = count, kinds or (Die(),)
        self.held = List(Flag(), count)
        kind_numbers = [place % len(self.kinds) for place in range(count)]
        self.kind = List(Number(0, len(self.kinds) - 1), count, start=kind_numbers)
        super().__init__(Number(0, max(max(kind.sides) for kind in self.kinds)), count)

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.held.name, self.kind.name = f"{name}.held", f"{name}.kind"


class Bag(Many["BagOfDice"]):
    """How many there are of each kind of thing, to be drawn at random: ``Bag(6, 4, 3)``."""

    def __init__(self, *counts: int) -> None:
        if not all(isinstance(count, int) and count >= 0 for count in counts) or not 1 <= sum(counts) <= 999:
            raise SpecError("", "a Bag takes how many it has of each kind, 1 to 999 in all", "Write Bag(6, 4, 3).")
        self.counts = counts
        super().__init__(Number(0, sum(counts)), len(counts), counts)


def starting_values(declared: Variable[Any]) -> list[int]:
    """Those of the items of a variable's innermost lists, or the one that they all have."""
    while isinstance(declared, Many) and not declared.start:
        declared = declared.item
    assert isinstance(declared, Many | Scalar)
    return [number_of(value) for value in (declared.start or () if isinstance(declared, Many) else [declared.start])]
