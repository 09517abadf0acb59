"""What every widget comes down to: panels of slots, each of which shows one number.

A panel says where its numbers come from, where its slots stand and how a number looks. The templates draw from this,
and the verifier reads the screen back by it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from tigen.rules.moves import Move
from tigen.rules.state import Dice, Number, Variable
from tigen.schema.scene import Scene, Shape
from tigen.schema.screen import At, Region

NOWHERE = -1  # the value of a marker that is not shown
KIND = 100  # a die's value is its face, plus this for each step of its kind


class Faces(NamedTuple):
    """For each die: ``KIND * kind + face``."""

    dice: Dice


class Pointed(NamedTuple):
    """The variable's value. That of a Cursor is NOWHERE unless a person can move it now."""

    variable: Number


class Legal(NamedTuple):
    """1 if a person can make the move now, with any argument. A typed move counts throughout its phases."""

    move: Move


class Name(NamedTuple):
    """For each player: the seat, plus MOST_PLAYERS if the computer has it."""


# A variable is indexed, and a method is called, with a slot's indexes.
Source: TypeAlias = Variable[Any] | Callable[..., Any] | Faces | Pointed | Legal | Name


@dataclass(frozen=True)
class Digits:
    """A number, aligned right, after spaces or ``zeros``. The value ``blank`` shows nothing."""

    width: int
    zeros: bool = False
    blank: int | None = None


@dataclass(frozen=True)
class Texts:
    """Words for each value, aligned left."""

    words: Mapping[int, str]

    @property
    def width(self) -> int:
        return max(map(len, self.words.values()))


@dataclass(frozen=True)
class Icons:
    """A picture for each value: its cells row by row, or None for a blank."""

    pictures: Mapping[int, tuple[Shape, ...] | None]
    width: int = 1
    height: int = 1


@dataclass(frozen=True)
class Gauge:
    """A bar. Of its ``width`` cells, ``value * width // high`` are full, and never fewer than none or more than all."""

    width: int
    high: int
    full: Shape
    empty: Shape


@dataclass(frozen=True)
class Marker:
    """One sign at one of several places, each so far down and across, of which the others are blank.

    The value is the place's index. With a ``goal`` it is scaled as a gauge's is, so that the goal is the last place.
    """

    shape: Shape
    places: tuple[tuple[int, int], ...]
    goal: int | None = None


Look: TypeAlias = Digits | Texts | Icons | Gauge | Marker


class Axis(NamedTuple):
    """One index of a panel: how many values it has, and how far each step moves the slot."""

    length: int
    down: int
    across: int
    seats: bool = False  # it counts players, and the slots of those who are not playing stay blank


@dataclass(frozen=True, eq=False)
class Panel:
    """``field`` names its widget. Before the slot's indexes come those that are ``fixed``, as for ``Game.board[0]``,
    or with ``of_player`` the player to move.
    """

    field: str
    source: Source
    at: At
    look: Look
    axes: tuple[Axis, ...] = ()
    of_player: bool = False
    fixed: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        """What a message calls it."""
        match self.source:
            case Variable(name=name) | Faces(Variable(name=name)):
                return name + "".join(f"[{index}]" for index in self.fixed)
            case Pointed(variable):
                return f"the pointer of {variable.name}"
            case Legal(move):
                return f"the hint for {move.name}"
            case Name():
                return "the players' names"
        return str(getattr(self.source, "__name__", ""))

    def slots(self, players: int | None = None) -> Iterator[tuple[int, ...]]:
        """The indexes of each slot, for so many players or for the most."""
        return itertools.product(*(range(players if axis.seats and players else axis.length) for axis in self.axes))

    def corner(self, slot: tuple[int, ...]) -> At:
        steps = list(zip(slot, self.axes, strict=True))
        down, across = sum(n * axis.down for n, axis in steps), sum(n * axis.across for n, axis in steps)
        return At(self.at.row + down, self.at.column + across)

    def regions(self, slot: tuple[int, ...]) -> list[Region]:
        """The cells of a slot: one rectangle, or a cell for each place of a marker."""
        at, look = self.corner(slot), self.look
        if isinstance(look, Marker):
            return [Region(self.field, at.row + down, at.column + across, 1) for down, across in look.places]
        return [at.region(self.field, look.width, look.height if isinstance(look, Icons) else 1)]

    @property
    def shapes(self) -> list[Shape]:
        """All the art that it can show."""
        match self.look:
            case Icons(pictures):
                return [shape for picture in pictures.values() for shape in picture or ()]
            case Gauge(full=full, empty=empty):
                return [full, empty]
            case Marker(shape):
                return [shape]
        return []


@dataclass(frozen=True)
class Part:
    """A piece of the screen: what never changes, and its panels."""

    scene: Scene = Scene()  # noqa: RUF009 (a Scene is frozen)
    panels: tuple[Panel, ...] = ()

    def __add__(self, other: Part) -> Part:
        return Part(self.scene + other.scene, self.panels + other.panels)

    @classmethod
    def of(cls, panel: Panel) -> Part:
        return cls(Scene(regions=tuple(region for slot in panel.slots() for region in panel.regions(slot))), (panel,))
