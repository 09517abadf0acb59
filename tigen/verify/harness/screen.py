"""Reading a page off the console's screen. Every reading is remembered by the codes that gave it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from math import inf
from operator import attrgetter, itemgetter
from typing import Any

from tigen.families.contract import Cell, Field, PageLayout
from tigen.families.reading import plain_colour
from tigen.machine.video import BLACK, CELLS, TRANSPARENT, Sprite, Video
from tigen.machine.watch import Write
from tigen.schema.screen import COLUMNS, ROWS
from tigen.verify.harness.rules import BACKDROP, STRAY, Violation

_SHOWN_ON_A_ROW = 4
_ABOVE_THE_TOP = 226  # a sprite from this row on hangs down into the screen
_appearance = attrgetter("screen_colour", "colours", "patterns")


class CharacterSet:
    """What each code looks like under one set of patterns and colours."""

    def __init__(self, video: Video, readings: dict[tuple[object, ...], Hashable]) -> None:
        self.video = video.copy()
        self.backdrop = BLACK if video.screen_colour == TRANSPARENT else video.screen_colour
        self.cell = cache(self._cell)
        self.reader = cache(lambda page: PageReader(page, self))
        self._readings = readings

    def _cell(self, code: int) -> Cell:
        ink, paper = (self.backdrop if colour == TRANSPARENT else colour for colour in self.video.colours[code // 8])
        return Cell(code, self.video.patterns.get(code), ink, paper)

    def read(self, field: Field, codes: Iterable[int]) -> Hashable:
        cells = tuple(map(self.cell, codes))
        if (key := (field.read, cells)) not in self._readings:
            self._readings[key] = field.read(cells)
        return self._readings[key]


class CharacterSets:
    """Finds the CharacterSet of a screen. A game has few, and keeps to one for many moves."""

    def __init__(self) -> None:
        self._known: dict[Hashable, CharacterSet] = {}
        self._last: CharacterSet | None = None
        self._readings: dict[tuple[object, ...], Hashable] = {}  # shared, as a new colour leaves most cells the same

    def of(self, video: Video) -> CharacterSet:
        if self._last is None or _appearance(self._last.video) != _appearance(video):
            key = (frozenset(video.patterns.items()), tuple(video.colours), video.screen_colour)
            if key not in self._known:
                self._known[key] = CharacterSet(video, self._readings)
            self._last = self._known[key]
        return self._last


class _Readings(dict[Any, Hashable]):
    """One field's readings, by the codes in its cells."""

    def __init__(self, field: Field, characters: CharacterSet) -> None:
        self.field, self.characters = field, characters
        self.pick: Callable[[bytes | bytearray], Any] = itemgetter(*field.cells) if field.cells else lambda screen: ()

    def __missing__(self, codes: int | Sequence[int]) -> Hashable:
        reading = self[codes] = self.characters.read(self.field, [codes] if isinstance(codes, int) else codes)
        return reading


class PageReader:
    """Reads one page under one CharacterSet."""

    def __init__(self, page: PageLayout, characters: CharacterSet) -> None:
        self._page, self._characters = page, characters
        self._fields = [_Readings(field, characters) for field in page.fields]
        self._watched = [_Readings(field, characters) for field in page.watched]
        changing = (*page.fields, *(page.watched if page.animated else ()))
        self._still = set(range(CELLS)).difference(*(field.cells for field in changing))
        self._still_mask = int.from_bytes(bytes(255 * (cell in self._still) for cell in range(CELLS)))
        self._fixed_violations: dict[int, tuple[Violation, ...]] = {}
        self._watchers = cache(self._find_watchers)

    def values(self, screen: bytes) -> tuple[Hashable, ...]:
        return tuple([readings[readings.pick(screen)] for readings in self._fields])

    def fixed_violations(self, screen: bytes) -> tuple[Violation, ...]:
        """What is wrong with the part of the screen that never changes."""
        still = int.from_bytes(screen) & self._still_mask
        if (violations := self._fixed_violations.get(still)) is None:
            violations = self._fixed_violations[still] = tuple(self._find_fixed_violations(screen))
        return violations

    def _find_fixed_violations(self, screen: bytes) -> Iterable[Violation]:
        page, characters = self._page, self._characters
        if characters.backdrop != page.backdrop:
            yield Violation(
                BACKDROP, f"the screen should have colour {page.backdrop}, but has {characters.backdrop}", fatal=False
            )
        blank = set(self._still)
        for field, expected in page.fixed:
            blank.difference_update(field.cells)
            if (actual := self.read(field, screen)) != expected:
                yield Violation(field.rule, difference(field, expected, actual), field.cells, fatal=False)
        visible = {code for code in set(screen) if plain_colour(characters.cell(code)) != characters.backdrop}
        if strays := tuple(sorted(cell for cell in blank if screen[cell] in visible)):
            row, column = divmod(strays[0], COLUMNS)
            message = f"row {row + 1}, column {column + 1} should be blank, but holds character {screen[strays[0]]}"
            yield Violation(STRAY, message, strays, fatal=False)

    def read(self, field: Field, screen: bytes) -> Hashable:
        return self._characters.read(field, (screen[cell] for cell in field.cells))

    def passing(self, before: bytes, writes: Iterable[Write]) -> tuple[tuple[Hashable, ...], ...]:
        """What each watched field showed while `writes` were made on the screen `before`."""
        screen = bytearray(before)
        shown: list[list[Hashable]] = [[] for _ in self._watched]
        last: list[Hashable] = [None] * len(shown)
        for _, _, start, codes in writes:
            end = start + len(codes)
            if touched := self._watchers(start, end):
                screen[start:end] = codes
                for index in touched:
                    readings = self._watched[index]
                    reading = readings[readings.pick(screen)]
                    if reading is not None and reading != last[index]:
                        shown[index].append(reading)
                    last[index] = reading
        return tuple(map(tuple, shown))

    def _find_watchers(self, start: int, end: int) -> list[int]:
        return [
            index for index, field in enumerate(self._page.watched) if any(start <= cell < end for cell in field.cells)
        ]


def screens_shown(before: bytes, writes: Sequence[Write]) -> Iterator[tuple[bytes, float]]:
    """The screen `before`, and each that `writes` made of it, with the seconds for which it stood."""
    screen, since = bytearray(before), -inf
    for seconds, _, start, codes in writes:
        if screen[start : start + len(codes)] != codes:
            yield bytes(screen), seconds - since
            screen[start : start + len(codes)], since = codes, seconds
    yield bytes(screen), inf


def difference(field: Field, expected: Hashable, actual: Hashable) -> str:
    return f"{field.name} should be {describe(expected)}, but is {describe(actual)}"


def describe(reading: Hashable) -> str:
    if isinstance(reading, tuple | frozenset):
        parts = [describe(part) for part in reading]
        return "(" + ", ".join(parts if isinstance(reading, tuple) else sorted(parts)) + ")" if parts else "nothing"
    if isinstance(reading, str):
        return f'"{reading}"' if reading.strip() else "blank"
    return "nothing" if reading is None else str(reading)


def with_sprites(video: Video, characters: CharacterSet) -> tuple[bytes, tuple[Violation, ...]]:
    """The screen's codes, with each sprite that looks just like characters put in as those. Any other is a stray."""
    if not video.sprites:
        return bytes(video.cells), ()
    screen = bytearray(video.cells)
    on_row: Counter[int] = Counter()
    strays = []
    for number, sprite in sorted(video.sprites.items()):
        if 8 * ROWS < sprite.row < _ABOVE_THE_TOP:
            continue
        parts = list(_parts(sprite, video.magnification))
        on_row.update({cell // COLUMNS for cell, _ in parts})
        if sprite.colour == TRANSPARENT:
            continue
        if parts and all(_passes_for_character(sprite, code, screen[cell], characters) for cell, code in parts):
            for cell, code in parts:
                if on_row[cell // COLUMNS] <= _SHOWN_ON_A_ROW:
                    screen[cell] = code
        else:
            message = f"sprite {number} should not be showing at dot row {sprite.row}, dot column {sprite.column}"
            strays.append(Violation(STRAY, message, fatal=False))
    return bytes(screen), tuple(strays[:1])


def _parts(sprite: Sprite, magnification: int) -> Iterator[tuple[int, int]]:
    """Each cell that a sprite covers, with the code shown there; nothing if it is enlarged or off the grid."""
    (row, down), (column, across) = divmod(sprite.row - 1, 8), divmod(sprite.column - 1, 8)
    size = {1: 1, 3: 2}.get(magnification, 0)
    if not down and not across and row + size <= ROWS and column + size <= COLUMNS:
        first = sprite.code - sprite.code % 4 if size == 2 else sprite.code
        for part in range(size * size):  # the quarters go down, then across
            yield (row + part % size) * COLUMNS + column + part // size, first + part


def _passes_for_character(sprite: Sprite, code: int, beneath: int, characters: CharacterSet) -> bool:
    cell = characters.cell(code)
    return cell.ink == sprite.colour and cell.paper == plain_colour(characters.cell(beneath))
