"""How each panel of the screen is kept up to date: what it depends on, and the BASIC expressions of its slots.

A program remembers what each slot shows, and draws only a slot whose value differs. Comparing takes time too, so a
panel of several slots, or of a method, is looked at only if something that it reads has been stored since.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tigen.families.rules.lowering import terms
from tigen.families.rules.lowering.program import Program, StaleFlag
from tigen.families.rules.lowering.terms import Array, Num, literal
from tigen.rules.base import Rules
from tigen.rules.panels import KIND, NOWHERE, Digits, Faces, Gauge, Icons, Legal, Marker, Name, Panel, Pointed, Texts
from tigen.rules.state import MOST_PLAYERS, Cursor, Dice, Many, Scalar, Typed, Variable, starting_values
from tigen.schema.scene import Scene, Shape

_LONG_LIST = 5  # from this length on, it pays to note which item has changed
_SHORT_WORDS, _LONGEST_ROW = 4, 64  # such words take less room side by side in one string than in an array
_LEAST_SCORE = 40  # a number whose range ends below this is more likely a count of something
_SPACE = ord(" ")

SHOWN = "shown"  # the BASIC variable that has the value to draw


class Display:
    """One panel of a program. Making it lowers the method that it shows, if any."""

    def __init__(self, program: Program, panel: Panel, number: int, scene: Scene) -> None:
        self._scene = scene
        self.program, self.panel, self.look, self.number = program, panel, panel.look, number
        self.kind = type(panel.look).__name__.lower()
        players = self._number(Rules.players)
        self.lengths = [players if axis.seats else literal(axis.length) for axis in panel.axes]
        self.indexes = [terms.variable(f"slot_{n}", 0, length.high - 1) for n, length in enumerate(self.lengths)]
        self.slow = False  # whether the value is too slow to work out twice
        first = [self._number(Rules.player)] if panel.of_player else list(map(literal, panel.fixed))
        self.value = self._value(first + self.indexes)
        self.reads = self.value.reads - {index.text for index in self.indexes} - {players.text, "people"}

    def _number(self, declared: Variable[Any], indexes: Sequence[Num] = ()) -> Num:
        found: object = self.program.term_of(declared)
        for index in indexes:
            assert isinstance(found, Array)
            found = terms.element(found, index)
        assert isinstance(found, Num)
        return found

    def _value(self, indexes: list[Num]) -> Num:
        match source := self.panel.source:
            case Faces(dice):
                kinds = terms.multiply(self._number(dice.kind, indexes), literal(dice.scalar.high + 1))
                return terms.add(kinds, self._number(dice, indexes))
            case Pointed(variable):
                return self._number(variable)
            case Name():
                (seat,) = indexes
                if not self.program.spec.has_computer:
                    return seat
                return terms.add(
                    seat, terms.multiply(terms.truth(seat, ">=", terms.variable("people")), literal(MOST_PLAYERS))
                )
            case Variable():
                return self._number(source, indexes)
        routine = self.program.hint(source.move) if isinstance(source, Legal) else self.program.shown(source, indexes)
        assert routine.result is not None
        self.slow = True
        call = f"{routine.name}({', '.join(index.text for index in indexes)})"
        return Num(call, routine.result.low, routine.result.high, frozenset(routine.block.reads))

    # When it is drawn

    @property
    def cursor(self) -> Cursor | None:
        source = self.panel.source
        return source.variable if isinstance(source, Pointed) and isinstance(source.variable, Cursor) else None

    @property
    def is_hint(self) -> bool:
        return isinstance(self.panel.source, Legal)

    @property
    def once(self) -> bool:
        """Whether it stays the same for a whole game."""
        return not (self.reads or self.is_hint or self.cursor or isinstance(self.look, Marker))

    @property
    def flagged(self) -> bool:
        """Whether it is looked at only when one of its ``flags`` is set."""
        several = any(length.high > 1 for length in self.lengths)
        return bool(self.reads and (several or self.slow or self.scale)) and not self.is_hint

    @property
    def flags(self) -> list[StaleFlag]:
        return list(dict.fromkeys(self.program.flags[name] for name in sorted(self.reads)))

    @property
    def one_item_flag(self) -> StaleFlag | None:
        """The flag that can say which slot of the last axis has changed."""
        direct = isinstance(self.panel.source, Variable) and self.indexes and self.flagged and self.flags[0].length
        return self.flags[0] if direct and len(self.flags) == 1 else None

    @cached_property
    def strip(self) -> int:
        """The width of a row of icons that are set one at a time and are all blanked together; or else 0.

        Such a panel needs no memory: its flag names the slot to draw, or says that one CALL may wipe the row.
        """
        source, look, flag, at = self.panel.source, self.look, self.one_item_flag, self.panel.at
        if not (flag and flag.lone and isinstance(source, Many) and len(source.shape) == 1 and isinstance(look, Icons)):
            return 0
        (axis,) = self.panel.axes
        if axis.down or axis.seats or look.height > 1 or any(map(look.pictures.get, starting_values(source))):
            return 0
        width = (axis.length - 1) * axis.across + look.width
        taken = {column for region in self._scene.regions for row, column in region.cells() if row == at.row}
        has_the_row = len(taken.intersection(range(at.column, at.column + width))) == axis.length * look.width
        return width if has_the_row else 0

    @property
    def only_between_turns(self) -> bool:
        """Whether it changes only as a turn starts, and nothing is redrawn before that is over."""
        return self.reads == {self.program.name_of(Rules.player)} and not self.flagged and self.program.starts_quietly

    @property
    def is_redrawn(self) -> bool:
        """Whether the redraw looks at it. The others are drawn once, or by the code that plays the turns."""
        return not (self.once or self.is_hint or self.cursor or self.only_between_turns)

    @property
    def counts(self) -> bool:
        """Whether it is a number like a score, which on a cartridge counts up or down to each new value."""
        is_plain = isinstance(self.look, Digits) and self.look.blank is None and not (self.once or self.cursor)
        return is_plain and self.value.high >= _LEAST_SCORE and not isinstance(self.panel.source, Typed)

    @property
    def memory(self) -> str:
        """The variable that has what the slot shows now."""
        return f"seen_{self.number}" + f"({', '.join(index.text for index in self.indexes)})" * bool(self.indexes)

    @property
    def at_first(self) -> int:
        """What ``memory`` is on a new page: the value that shows nothing, or else one that it never has."""
        match self.look:
            case Digits(blank=int(blank)):
                return blank
            case Icons(pictures) if pictures.get(0, ()) is None:
                return 0
            case Texts(words) if words.get(0) == "":
                return 0
            case Gauge() | Marker():
                return NOWHERE
        return int(min(self.value.high, 10**10)) + 1

    # What is drawn

    @cached_property
    def drawn(self) -> tuple[float, float]:
        """The range of the values that are ever drawn, so that no code is written for the others."""
        source, value = self.panel.source, self.value
        built_in = isinstance(source, Dice | Cursor | Typed) or source in (Rules.player, Rules.players)
        if built_in or not isinstance(source, Many | Scalar):
            return value.low, value.high
        ends = list(self.program.stored.get(self.program.name_of(source), ()))
        starts = starting_values(source)
        if self.panel.of_player or not ends or not isinstance(self.look, Digits) or set(starts) != {self.look.blank}:
            ends += starts
        return max(min(ends), value.low), min(max(ends), value.high)

    @property
    def ends_in_nought(self) -> bool:
        """Whether it is one plain number whose last digit is always 0."""
        source, look = self.panel.source, self.look
        if not isinstance(source, Scalar) or not isinstance(look, Digits) or self.once:
            return False
        if look.zeros or look.blank is not None or look.width == 1 or self.drawn[0] < 0:
            return False
        return self.program.name_of(source) in self.program.multiples_of_ten

    @property
    def scale(self) -> tuple[int, int] | None:
        """For a bar or a track: the value at its end, and the number of steps to there."""
        match self.look:
            case Gauge(width=steps, high=goal):
                return goal, steps
            case Marker(places=places, goal=int(goal)):
                return goal, len(places) - 1
        return None

    def place(self, down: int = 0, across: int = 0) -> tuple[int | str, int | str]:
        """The row and the column of a cell of the slot."""
        row, column = literal(self.panel.at.row + down), literal(self.panel.at.column + across)
        for index, axis in zip(self.indexes, self.panel.axes, strict=True):
            row = terms.add(terms.multiply(index, literal(axis.down)), row)
            column = terms.add(terms.multiply(index, literal(axis.across)), column)
        return row.constant or row.text, column.constant or column.text

    def marker_place(self, name: str) -> tuple[str, str]:
        """The row and the column of a marker whose place is in the variable `name`. Its places make a grid."""
        assert isinstance(self.look, Marker)
        rows, columns = (sorted({place[part] for place in self.look.places}) for part in (0, 1))
        value = terms.variable(name, 0, len(self.look.places) - 1)
        steps = terms.floor_divide(value, literal(len(columns))), terms.modulo(value, literal(len(columns)))
        row, column = (
            f"{terms.multiply(step, literal(ends[-1] // max(len(ends) - 1, 1))).text} + {start}"
            for step, ends, start in zip(steps, (rows, columns), self.place(), strict=True)
        )
        return row, column

    def words(self) -> str:
        """The string expression of the words to draw."""
        assert isinstance(self.look, Texts)
        words, width = self.look.words, self.look.width
        if isinstance(self.panel.source, Name) and not self.panel.of_player and words == self.program.spec.seat_names:
            return f"seat_name$({self.indexes[0].text})"
        if min(words) >= 0 and width <= _SHORT_WORDS and (max(words) + 1) * width <= _LONGEST_ROW:
            row = "".join(words.get(value, "").ljust(width) for value in range(max(words) + 1))
            return f"SEG$({quoted(row)}, {SHOWN} * {width} + 1, {width})"
        return self._looked_up({value: quoted(each) for value, each in words.items()}, '""', "$")

    def strokes(self, codes: Mapping[Shape, int]) -> list[Stroke]:
        """The calls that draw an icon. Neighbours that are alike in every picture share one."""
        assert isinstance(self.look, Icons)
        source, width = self.panel.source, self.look.width
        faces = source.dice.scalar.high + 1 if isinstance(source, Faces) else KIND
        pictures = {value // KIND * faces + value % KIND: picture for value, picture in self.look.pictures.items()}
        if isinstance(source, Dice) and self.program.stored.get(self.program.name_of(source), (0, 0))[0] > 0:
            del pictures[0]  # no die is ever taken off the table
        strokes: list[Stroke] = []
        for cell in range(width * self.look.height):
            by_value = {value: codes[picture[cell]] if picture else _SPACE for value, picture in pictures.items()}
            code = self._code(by_value)
            if cell % width and strokes[-1].code == code:
                strokes[-1].count += 1
            else:
                strokes.append(Stroke(*divmod(cell, width), code))
        return strokes

    def _code(self, by_value: Mapping[int, int]) -> str:
        """A sum if the codes lie in a line, as any two do, or do apart from the first; and otherwise a table."""
        shown, values = terms.variable(SHOWN), sorted(by_value)
        for first in values[:2]:
            step = (by_value[values[-1]] - by_value[first]) // max(values[-1] - first, 1)
            start = by_value[first] - step * first
            if all(by_value[value] == start + step * value for value in values if value >= first):
                odd = terms.truth(shown, "=", literal(values[0]))
                extra = terms.multiply(terms.negate(odd), literal(start + step * values[0] - by_value[values[0]]))
                return terms.add(terms.add(terms.multiply(shown, literal(step)), literal(start)), extra).text
        return self._looked_up({value: str(code) for value, code in by_value.items()}, str(_SPACE))

    def _looked_up(self, by_value: Mapping[int, str], filler: str, suffix: str = "") -> str:
        low = min(by_value) if min(by_value) not in range(3) else 0
        items = [by_value.get(value, filler) for value in range(low, max(by_value) + 1)]
        index = terms.subtract(terms.variable(SHOWN), literal(low))
        return f"{self.program.table(items, [len(items)], suffix)}({index.text})"


@dataclass
class Stroke:
    """One CALL HCHAR of an icon."""

    down: int
    across: int
    code: str
    count: int = 1


def quoted(words: str) -> str:
    return '"' + words.replace('"', '""') + '"'


def names_of_seats(program: Program, computers: bool) -> str:
    """The string expression for the name of `seat`. Names that differ only in the seat's digit need no table."""
    spec = program.spec
    seats = range(computers, spec.seats)
    names = {seat: spec.seat_names[seat + MOST_PLAYERS * computers] for seat in seats}
    first = names[seats[0]]
    if set(names.values()) == {first}:
        return quoted(first)
    if all(name == f"{first[:-1]}{seat + 1}" for seat, name in names.items()):
        return f"{quoted(first[:-1])} & CHR$(seat + {ord('1')})"
    return f"{program.table([quoted(names.get(seat, '')) for seat in range(spec.seats)], [spec.seats], '$')}(seat)"


def stale_flags(displays: Iterable[Display], survey: Program) -> dict[str, StaleFlag]:
    """A flag for each variable that a flagged panel reads. Variables that the same panels read share one.

    The `survey` has lowered the whole class, and knows how the rules store.
    """
    readers: dict[str, list[Display]] = {}
    for display in displays:
        for name in sorted(display.reads) if display.flagged else ():
            readers.setdefault(name, []).append(display)
    shared: dict[tuple[Display, ...], StaleFlag] = {}
    flags = {}
    for name, panels in readers.items():
        direct = [each for each in panels if isinstance(each.panel.source, Many) and each.reads == {name}]
        last = direct[0].panel.axes[-1] if direct and direct[0].panel.axes else None
        if last and last.length >= _LONG_LIST and name in survey.single_stores:
            lone = name not in survey.many_stores | survey.changes_of("computer")
            flags[name] = StaleFlag(f"stale_{name}", last.length, lone)
        else:
            flags[name] = shared.setdefault(tuple(panels), StaleFlag(f"stale_{name}"))
    return flags
