"""Widgets: the parts of a game's screen. Each shows a variable, such as ``Pig.total``, or what a method returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Any, NamedTuple, Self, TypeAlias

from tigen.rules import art
from tigen.rules.art import Die, Icon
from tigen.rules.base import Rules
from tigen.rules.moves import key_codes, move_of
from tigen.rules.panels import (
    KIND,
    Axis,
    Digits,
    Faces,
    Gauge,
    Icons,
    Look,
    Marker,
    Name,
    Panel,
    Part,
    Pointed,
    Source,
    Texts,
)
from tigen.rules.state import MOST_PLAYERS, Choice, Dice, Flag, Many, Number, PerPlayer, Scalar, Variable, number_of
from tigen.schema.art import DieSize, Ink
from tigen.schema.record import Record, SpecError
from tigen.schema.scene import DiceStyle, Scene, Shape, Tile
from tigen.schema.screen import SAFE_WIDTH, At, Label, PerDialect, Placeholders, Words, counted, fill_in
from tigen.schema.validation import Between

Shown: TypeAlias = Variable[Any] | Callable[..., Any]
Width: TypeAlias = Annotated[int, Between(1, SAFE_WIDTH)]
Step: TypeAlias = Annotated[int, Between(1, 24)]
DigitCount: TypeAlias = Annotated[int, Between(1, 10)]

_DIGITS_OF_A_METHOD = 3


class Setting(NamedTuple):
    """What a widget needs to know of its game. ``names`` has those of people by seat, and then the computer's."""

    field: str
    dialect: str
    rules: type[Rules]
    fewest: int  # players
    seats: int
    names: Mapping[int, str]
    accent: Ink
    placeholders: Placeholders

    def shape(self, icon: Icon) -> Shape:
        if (icon.width, icon.height) != (1, 1):
            raise SpecError(self.field, "this widget takes icons of one cell, 8x8 pixels")
        return icon.shapes(self.accent)[0]

    def label(self, text: str, row: int, column: int) -> Part:
        text = fill_in(text, self.placeholders)
        return Part(Scene.of_label(self.field, Label(text, row, column)) if text else Scene())

    def tiles(self, icon: Icon, at: At, width: int = 1, height: int = 1) -> Part:
        region = at.region(self.field, width, height)
        return Part(Scene(tiles=tuple(Tile(*cell, self.shape(icon)) for cell in region.cells()), regions=(region,)))

    def panel(self, source: Source, at: At, look: Look, *axes: Axis) -> Part:
        """A panel, if its source has the indexes of these axes. One more, for the player, is filled in."""
        if isinstance(source, Variable):
            shape = self.lengths(source)
            of_player = len(shape) > len(axes) and shape[0] is None
            if shape[of_player:] != tuple(None if axis.seats else axis.length for axis in axes):
                wanted = " of ".join("a PerPlayer" if axis.seats else f"a list of {axis.length}" for axis in axes)
                raise SpecError(self.field, f"this widget shows {wanted or 'one value'}, and {source.name} is not that")
            return Part.of(Panel(self.field, source.whole or source, at, look, axes, of_player, source.indexes))
        if callable(source) and len(self.lengths(source)) != len(axes):
            wanted = ", ".join(["self", *("player" if axis.seats else "place" for axis in axes)])
            raise SpecError(self.field, f"this widget needs its method to be: def {source.__name__}({wanted})")
        return Part.of(Panel(self.field, source, at, look, axes))

    def lengths(self, source: Shown) -> tuple[int | None, ...]:
        """The length of each index of a variable, with None for the players; or a 0 for each argument of a method."""
        if not isinstance(source, Variable):
            if move_of(source) or not inspect.isfunction(source) or source.__name__ == "<lambda>":
                hint = f"Write a method in {self.rules.__name__} that returns the value, and name that."
                raise SpecError(self.field, "a widget shows a variable, or a method that is not a move", hint)
            return (0,) * (len(inspect.signature(source).parameters) - 1)
        own = [Rules.player, Rules.players, *self.rules.declared.variables.values()]
        whole = source.whole or source
        if whole not in own + [part for dice in own if isinstance(dice, Dice) for part in (dice.held, dice.kind)]:
            raise SpecError(self.field, f"{source.name or 'this'} is not a variable of {self.rules.__name__}")
        if isinstance(whole, PerPlayer) and source.indexes and source.indexes[0] >= self.fewest:
            problem = f"shows {source.name}, but a game may have only {counted(self.fewest, 'player')}"
            raise SpecError(self.field, problem, f"Without the index, {whole.name} is that of the player to move.")
        return source.shape if isinstance(source, Many) else ()

    def length(self, source: Shown, given: int | None, index: int = -1) -> int:
        """How many items a widget has along one of its source's indexes."""
        lengths = self.lengths(source)
        if count := (lengths[index] if len(lengths) >= -index else None) or given:
            return count
        raise SpecError(self.field, "cannot tell how many items to show", "Give it a List, or a method and a count.")

    def digits(self, source: Shown, given: int | None) -> int:
        scalar = _scalar(source)
        return given or (max(len(str(scalar.low)), len(str(scalar.high))) if scalar else _DIGITS_OF_A_METHOD)

    def icons(self, icons: Mapping[int, Icon | None]) -> Icons:
        sizes = {(icon.width, icon.height) for icon in icons.values() if icon}
        if len(sizes) != 1:
            raise SpecError(self.field, "the icons of one widget must all be of one size")
        return Icons({value: icon.shapes(self.accent) if icon else None for value, icon in icons.items()}, *sizes.pop())

    def pointer(self, cursor: Number | None, at: At, *axes: Axis) -> Part:
        """A pointer that stands `at`, or so many steps from there."""
        if cursor is None:
            return Part()
        self.lengths(cursor)
        if cursor.whole:
            raise SpecError(self.field, f"a cursor is a variable of its own, and {cursor.name} is an item of a list")
        panel = Panel(self.field, Pointed(cursor), at, Digits(1), axes)
        corners = map(panel.corner, panel.slots())
        places = tuple((corner.row - at.row, corner.column - at.column) for corner in corners)
        if cursor is not Rules.player and (cursor.low < -1 or cursor.high >= len(places)):
            problem = f"has {len(places)} places, from 0, and {cursor.name} runs from {cursor.low} to {cursor.high}"
            raise SpecError(self.field, problem)
        return Part.of(replace(panel, look=Marker(self.shape(art.POINTER), places), axes=()))

    def players(self, down: int, across: int) -> Axis:
        return Axis(self.seats, down, across, seats=True)


def _scalar(source: Shown) -> Scalar[Any] | None:
    return source.scalar if isinstance(source, Many) else source if isinstance(source, Scalar) else None


def _width(setting: Setting, labels: Sequence[str]) -> int:
    """The room for some labels, with a space after them."""
    longest = max((len(fill_in(label, setting.placeholders)) for label in labels), default=0)
    return longest + (longest > 0)


def _labels(setting: Setting, labels: Sequence[str], at: At, axis: Axis) -> Part:
    if labels and len(labels) != axis.length:
        raise SpecError(f"{setting.field}.labels", f"has {len(labels)} labels for {axis.length} items")
    parts = (
        setting.label(label, at.row + n * axis.down, at.column + n * axis.across) for n, label in enumerate(labels)
    )
    return sum(parts, Part())


@dataclass(frozen=True)
class Widget(Record):
    """``at`` is its top left cell. With ``only``, it is in the "ti" program or the "xb" program alone."""

    at: At
    _: KW_ONLY
    only: str | None = None

    def __new__(cls, *values: object, **named: object) -> Self:
        if values and not isinstance(values[0], At):
            raise SpecError(
                "", f"a {cls.__name__} starts with its place", f"Write {cls.__name__}(At(row, column), ...)."
            )
        return super().__new__(cls, *values, **named)

    def __post_init__(self) -> None:
        super().__post_init__()
        if hasattr(self, "value") and not (isinstance(self.value, Variable) or callable(self.value)):
            hint = "Declare it in the class, as in total = Number(0, 99), and write MyGame.total here."
            raise SpecError("", f"a widget shows a variable or a method, and this is given {self.value!r}", hint)

    def part(self, setting: Setting) -> Part:
        raise NotImplementedError

    def check(self) -> None:
        if self.only not in (None, "ti", "xb"):
            raise SpecError("only", f'is {self.only!r}, not "ti" or "xb"')

    def _shifted(self, down: int, across: int) -> At:
        return At(self.at.row + down, self.at.column + across)


@dataclass(frozen=True)
class Box(Widget):
    """A frame in the accent colour, with ``label`` in its top edge. One row high or one column wide, it is a line."""

    width: Width
    height: Step = 1
    label: Words = ""

    def part(self, setting: Setting) -> Part:
        width, height, label = self.width, self.height, fill_in(self.label, setting.placeholders)
        if width == 1:
            return setting.tiles(art.DOWN, self.at, 1, height)
        inset = int(height > 1)
        before = (width - len(label)) // 2
        if before < inset:
            raise SpecError(f"{setting.field}.label", f"{label!r} is too long for a box {width} wide")
        part = setting.tiles(art.ACROSS, self._shifted(0, inset), before - inset)
        part += setting.label(label, self.at.row, self.at.column + before)
        part += setting.tiles(art.ACROSS, self._shifted(0, before + len(label)), width - before - len(label) - inset)
        if height > 1:
            part += setting.tiles(art.ACROSS, self._shifted(height - 1, 1), width - 2)
            for across, top, bottom in (
                (0, art.TOP_LEFT, art.BOTTOM_LEFT),
                (width - 1, art.TOP_RIGHT, art.BOTTOM_RIGHT),
            ):
                part += setting.tiles(top, self._shifted(0, across))
                part += setting.tiles(art.DOWN, self._shifted(1, across), 1, height - 2)
                part += setting.tiles(bottom, self._shifted(height - 1, across))
        return part


@dataclass(frozen=True)
class Show(Widget):
    """A number after its label. It has room for the variable's whole range, or for ``digits``."""

    value: Shown
    label: Words = ""
    _: KW_ONLY
    digits: DigitCount | None = None
    zeros: bool = False
    blank: int | None = None

    def part(self, setting: Setting) -> Part:
        look = Digits(setting.digits(self.value, self.digits), self.zeros, self.blank)
        label = setting.label(self.label, self.at.row, self.at.column)
        return label + setting.panel(self.value, self._shifted(0, _width(setting, [self.label])), look)


@dataclass(frozen=True)
class ShowWord(Widget):
    """One of ``words``, after its label, for each value from the lowest. A Choice and the player have their own."""

    value: Shown
    words: tuple[Words, ...] = ()
    label: Words = ""

    def part(self, setting: Setting) -> Part:
        at, scalar = self._shifted(0, _width(setting, [self.label])), _scalar(self.value)
        label = setting.label(self.label, self.at.row, self.at.column)
        if self.value is Rules.player and not self.words:
            return label + Part.of(Panel(setting.field, Name(), at, Texts(setting.names), of_player=True))
        words = self.words
        if isinstance(scalar, Choice):
            words = words or tuple(member.name.replace("_", " ") for member in scalar.members)
        if not any(words):
            raise SpecError(f"{setting.field}.words", "needs a word for each value")
        look = Texts(dict(zip(_values(setting, self.value, len(words), "words"), words, strict=True)))
        return label + setting.panel(self.value, at, look)


def _values(setting: Setting, source: Shown, count: int, field: str) -> Sequence[int]:
    """The values that so many words or icons stand for."""
    if (scalar := _scalar(source)) is None:
        return range(count)
    values = [*map(number_of, scalar.members)] if isinstance(scalar, Choice) else range(scalar.low, scalar.high + 1)
    if len(values) != count:
        raise SpecError(f"{setting.field}.{field}", f"has {count} {field} for {len(values)} values")
    return values


@dataclass(frozen=True)
class ShowDice(Widget):
    """Dice in a row, each in 3x3 cells. Below them go a row for the marks of ``held`` dice, and one for the range of
    ``keys`` and the ``cursor``. It also shows a list of numbers as dice of the kind ``die``, with 0 for none.

    ``size`` is that of pips and numerals, in cells. A face of one cell is four times as quick to draw as one of 2x2,
    and has a border that makes it look as large. With a ``step`` under 3, dice have no border and stand close together.
    """

    value: Shown
    _: KW_ONLY
    size: DieSize | PerDialect[DieSize] = PerDialect(ti=1, xb=2)  # noqa: RUF009 (it is frozen)
    held: bool = False
    keys: str = ""
    cursor: Number | None = None
    die: Die | None = None
    count: Width | None = None
    step: Step = 3

    def kinds(self) -> tuple[Die, ...]:
        return (self.die,) if self.die else self.value.kinds if isinstance(self.value, Dice) else (Die(),)

    def cells(self, dialect: str) -> int:
        return self.size if isinstance(self.size, int) else self.size[dialect]

    def _bordered(self, dialect: str) -> bool:
        """A border is drawn once and stays, so it suits only dice that all have one ink."""
        plain = len({kind.ink for kind in self.kinds()}) == 1 and not any(kind.art for kind in self.kinds())
        return plain and self.step >= 3 and self.cells(dialect) == 1

    def look(self, setting: Setting) -> Icons:
        size, bordered = self.cells(setting.dialect), self._bordered(setting.dialect)
        icons: dict[int, Icon | None] = {}
        for number, kind in enumerate(self.kinds()):
            icons |= {KIND * number + face: icon for face, icon in {0: None, **kind.icons(size, bordered)}.items()}
        return setting.icons(icons)

    def places(self, setting: Setting, at: At, count: int) -> tuple[At, Part]:
        """Where the first face of a row goes, and the borders of so many."""
        look = self.look(setting)
        if self.step < 3 or look.height > 2:
            return at, Part()
        first = At(at.row + 1, at.column + (look.width == 1))
        if not self._bordered(setting.dialect):
            return first, Part()
        style = DiceStyle(ink=self.kinds()[0].ink, size=PerDialect(1, 1))
        borders = [style.scene(setting.field, At(first.row, first.column + n * self.step), "ti") for n in range(count)]
        tiles = tuple(tile for border in borders for tile in border.tiles)
        return first, Part(Scene(tiles=tiles, regions=tuple(At(*tile[:2]).region(setting.field, 1) for tile in tiles)))

    def part(self, setting: Setting) -> Part:
        look, axis = self.look(setting), Axis(setting.length(self.value, self.count), 0, self.step)
        first, part = self.places(setting, self.at, axis.length)
        if isinstance(self.value, Dice) and len(self.kinds()) > 1:
            setting.lengths(self.value)
            part += setting.panel(Faces(self.value), first, look, axis)
        else:
            part += setting.panel(self.value, first, look, axis)
        row = self.at.row + (look.height if self.step < 3 else max(look.height, 3))
        if self.held:
            if not isinstance(self.value, Dice):
                raise SpecError(f"{setting.field}.held", "only Dice can be held")
            mark = Icons({0: None, 1: (setting.shape(art.HELD),) * look.width}, look.width)
            part += setting.panel(self.value.held, At(row, first.column), mark, axis)
            row += 1
        below = At(row, self.at.column + (self.step > 1))
        part += _labels(setting, [chr(code) for code in key_codes(self.keys)] if self.keys else [], below, axis)
        return part + setting.pointer(self.cursor, At(row, self.at.column), axis)


@dataclass(frozen=True)
class Lamps(Widget):
    """A lamp for a flag, or a column of them for a list, each before its label. With ``across`` they make a row."""

    value: Shown
    labels: Words | tuple[Words, ...] = ()
    _: KW_ONLY
    on: Icon = art.LAMP_ON
    off: Icon | None = art.LAMP_OFF
    across: Width | None = None
    count: Width | None = None

    def part(self, setting: Setting) -> Part:
        labels = (self.labels,) if isinstance(self.labels, str) else self.labels
        look = setting.icons({0: self.off, 1: self.on})
        if (scalar := _scalar(self.value)) and not isinstance(scalar, Flag):
            raise SpecError(
                setting.field, "lamps show flags", "Give it a Flag, or a method that returns True or False."
            )
        several = any(length is not None for length in setting.lengths(self.value))
        count = setting.length(self.value, self.count or len(labels)) if several else 1
        axis = Axis(count, 0, self.across) if self.across else Axis(count, look.height, 0)
        lamps = setting.panel(self.value, self.at, look, *[axis] * several)
        return lamps + _labels(setting, labels, self._shifted(0, look.width + 1), axis)


@dataclass(frozen=True)
class Bar(Widget):
    """A bar of ``width`` cells after its label, which is full at ``high``, or at the top of the variable's range."""

    value: Shown
    width: Width
    label: Words = ""
    _: KW_ONLY
    high: int | None = None
    full: Icon = art.BAR_FULL
    empty: Icon = art.BAR_EMPTY

    def part(self, setting: Setting) -> Part:
        scalar = _scalar(self.value)
        if (high := self.high or (scalar.high if scalar else 0)) < 1:
            raise SpecError(f"{setting.field}.high", "must be given, as a number above 0")
        look = Gauge(self.width, high, setting.shape(self.full), setting.shape(self.empty))
        label = setting.label(self.label, self.at.row, self.at.column)
        return label + setting.panel(self.value, self._shifted(0, _width(setting, [self.label])), look)


@dataclass(frozen=True)
class ShowList(Widget):
    """Numbers in a column, ``step`` rows apart, each after the ``cursor`` and its label; or a row, ``across`` apart."""

    value: Shown
    labels: tuple[Words, ...] = ()
    _: KW_ONLY
    digits: DigitCount | None = None
    blank: int | None = None
    cursor: Number | None = None
    step: Step = 1
    across: Width | None = None
    count: Width | None = None

    def part(self, setting: Setting) -> Part:
        count = setting.length(self.value, self.count or len(self.labels))
        axis = Axis(count, 0, self.across) if self.across else Axis(count, self.step, 0)
        indent, look = self.cursor is not None, Digits(setting.digits(self.value, self.digits), blank=self.blank)
        numbers = setting.panel(self.value, self._shifted(0, indent + _width(setting, self.labels)), look, axis)
        labels = _labels(setting, self.labels, self._shifted(0, indent), axis)
        return numbers + labels + setting.pointer(self.cursor, self.at, axis)


@dataclass(frozen=True)
class ShowGrid(Widget):
    """A grid, or a list as one row: of ``icons``, one for each value from the lowest; or of the faces of a ``die``,
    ``size`` cells square, with 0 for none; or else of numbers.

    An icon of None is a blank. Cells stand ``gap`` apart, and the ``cursor`` stands in the gap before its cell.
    A method is given the row and the column, and needs ``rows`` and ``columns``.
    """

    value: Shown
    icons: tuple[Icon | None, ...] = ()
    _: KW_ONLY
    digits: DigitCount | None = None
    blank: int | None = None
    cursor: Number | None = None
    die: Die | None = None
    size: DieSize = 1
    gap: Annotated[int, Between(0, 8)] = 1
    rows: Step | None = None
    columns: Width | None = None

    def part(self, setting: Setting) -> Part:
        look: Icons | Digits = Digits(setting.digits(self.value, self.digits), blank=self.blank)
        if self.die:
            look = setting.icons({0: None, **self.die.icons(self.size)})
        elif self.icons:
            values = _values(setting, self.value, len(self.icons), "icons")
            look = setting.icons(dict(zip(values, self.icons, strict=True)))
        axes = [Axis(setting.length(self.value, self.columns), 0, look.width + self.gap)]
        if sum(length is not None for length in setting.lengths(self.value)) > 1:
            height = look.height if isinstance(look, Icons) else 1
            axes.insert(0, Axis(setting.length(self.value, self.rows, -2), height + self.gap, 0))
        cells = setting.panel(self.value, self._shifted(0, self.cursor is not None), look, *axes)
        return cells + setting.pointer(self.cursor, self.at, *axes)

    def check(self) -> None:
        super().check()
        if self.die and self.icons:
            raise SpecError("die", "a grid shows either icons or dice, not both")


@dataclass(frozen=True)
class Scores(Widget):
    """A row for each player, ``step`` rows apart: a pointer at the one to move, the name and the score."""

    value: Shown
    _: KW_ONLY
    digits: DigitCount | None = None
    blank: int | None = None
    step: Step = 1

    def part(self, setting: Setting) -> Part:
        axis, names = setting.players(self.step, 0), Texts(setting.names)
        look = Digits(setting.digits(self.value, self.digits), blank=self.blank)
        return (
            setting.panel(self.value, self._shifted(0, names.width + 2), look, axis)
            + setting.panel(Name(), self._shifted(0, 1), names, axis)
            + setting.pointer(Rules.player, self.at, axis)
        )


@dataclass(frozen=True)
class ScoreCard(Widget):
    """A column of boxes for each player, under their names, and their ``total`` below. Open boxes hold ``blank``.

    ``value`` is a list for each player, or a method that is given the player and the box.
    """

    value: Shown
    labels: tuple[Words, ...]
    _: KW_ONLY
    total: Shown | None = None
    total_label: Words = "TOTAL"
    digits: DigitCount = 3
    blank: int | None = -1
    cursor: Number | None = None

    def part(self, setting: Setting) -> Part:
        indent = self.cursor is not None
        left = indent + _width(setting, [*self.labels, self.total_label * (self.total is not None)])
        players, boxes = setting.players(0, self.digits + 1), Axis(len(self.labels), 1, 0)
        room = max(self.digits - 1, 1)  # the pointer stands in the column's first cell
        names = Texts({seat: _initials(name, room).rjust(room) for seat, name in setting.names.items()})
        part = setting.panel(self.value, self._shifted(1, left), Digits(self.digits, blank=self.blank), players, boxes)
        if self.total is not None:
            part += setting.panel(self.total, self._shifted(boxes.length + 1, left), Digits(self.digits), players)
            part += setting.label(self.total_label, self.at.row + boxes.length + 1, self.at.column + indent)
        for seat in range(setting.seats):
            height = boxes.length + (self.total is not None)
            part += setting.tiles(art.DOWN, self._shifted(1, left - 1 + seat * players.across), 1, height)
        return (
            part
            + _labels(setting, self.labels, self._shifted(1, indent), boxes)
            + setting.pointer(self.cursor, self._shifted(1, 0), boxes)
            + setting.panel(Name(), self._shifted(0, left + self.digits - room), names, players)
            + setting.pointer(Rules.player, self._shifted(0, left + self.digits - room - 1), players)
        )


def _initials(name: str, width: int) -> str:
    """A name for a narrow column: PLAYER 1 becomes P1, and TI 2 becomes TI."""
    words = name.split() or [""]
    return ("".join(word[0] for word in words) if len(words[0]) > width and words[1:] else "".join(words))[:width]


@dataclass(frozen=True)
class Track(Widget):
    """A runner, who covers ``width`` cells on the way to ``goal``: two rows, or two for each player, ``step`` apart."""

    value: Shown
    width: Annotated[int, Between(3, SAFE_WIDTH)]
    goal: Annotated[int, Between(1, 999_999)]
    _: KW_ONLY
    step: Step = 2
    runner: Icon = art.RUNNER
    ground: Icon = art.HELD
    finish: Icon = art.FINISH

    def part(self, setting: Setting) -> Part:
        axes = [setting.players(self.step, 0)] if setting.lengths(self.value) else []
        look = Marker(setting.shape(self.runner), tuple((0, n) for n in range(self.width - 1)), self.goal)
        part = setting.panel(self.value, self.at, look, *axes)
        for down in range(0, self.step * (setting.seats if axes else 1), self.step):
            part += setting.tiles(self.finish, self._shifted(down, self.width - 1))
            part += setting.tiles(self.ground, self._shifted(down + 1, 0), self.width)
        return part


def seat_names(people: Sequence[str], computer: str, seats: int, has_computer: bool) -> dict[int, str]:
    """The names by their values in a panel. The first seat is always a person's."""
    names = dict(enumerate(people[:seats]))
    if has_computer:
        names |= {MOST_PLAYERS + seat: computer + f" {seat + 1}" * (seats > 2) for seat in range(1, seats)}
    return names
