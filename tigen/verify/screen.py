"""Reading a page off the machine's screen. Every reading is remembered by the codes that gave it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from tigen.families.contract import Cell, Field, Page
from tigen.families.reading import plain_colour
from tigen.machine.video import BLACK, CELLS, TRANSPARENT, Video
from tigen.machine.watch import Write
from tigen.schema.screen import COLUMNS
from tigen.verify.faults import BACKDROP, STRAY, Fault


class Look:
    """What each code looks like under one set of patterns and colours."""

    def __init__(self, video: Video, readings: dict[tuple[object, ...], Hashable]) -> None:
        self.patterns = dict(video.patterns)
        self.colours = list(video.colours)
        self.screen_colour = video.screen_colour
        self.backdrop = BLACK if video.screen_colour == TRANSPARENT else video.screen_colour
        self.cell = cache(self._cell)
        self._readings = readings
        self._readers: dict[Page, PageReader] = {}

    def fits(self, video: Video) -> bool:
        return (
            self.colours == video.colours
            and self.patterns == video.patterns
            and self.screen_colour == video.screen_colour
        )

    def _cell(self, code: int) -> Cell:
        ink, paper = (self.backdrop if colour == TRANSPARENT else colour for colour in self.colours[code // 8])
        return Cell(code, self.patterns.get(code), ink, paper)

    def read(self, field: Field, codes: Iterable[int]) -> Hashable:
        cells = tuple(map(self.cell, codes))
        if (key := (field.read, cells)) not in self._readings:
            self._readings[key] = field.read(cells)
        return self._readings[key]

    def reader(self, page: Page) -> PageReader:
        if page not in self._readers:
            self._readers[page] = PageReader(page, self)
        return self._readers[page]


class Looks:
    """Finds the Look of a screen. A game has few, and keeps to one for many moves."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Look] = {}
        self._last: Look | None = None
        self._readings: dict[tuple[object, ...], Hashable] = {}  # shared, as a new colour leaves most cells the same

    def of(self, video: Video) -> Look:
        if self._last is None or not self._last.fits(video):
            key = (frozenset(video.patterns.items()), tuple(video.colours), video.screen_colour)
            if key not in self._known:
                self._known[key] = Look(video, self._readings)
            self._last = self._known[key]
        return self._last


class _Readings(dict[Any, Hashable]):
    """One field's readings, by the codes in its cells."""

    def __init__(self, field: Field, look: Look) -> None:
        self.field, self.look = field, look

    def __missing__(self, codes: int | Sequence[int]) -> Hashable:
        reading = self[codes] = self.look.read(self.field, [codes] if isinstance(codes, int) else codes)
        return reading


def _picker(cells: Sequence[int]) -> Callable[[bytes | bytearray], Any]:
    return itemgetter(*cells) if cells else lambda screen: ()


class PageReader:
    """Reads one page under one Look."""

    def __init__(self, page: Page, look: Look) -> None:
        self._page, self._look = page, look
        self._fields = [(_Readings(field, look), _picker(field.cells)) for field in page.fields]
        self._watched = [(_Readings(field, look), _picker(field.cells)) for field in page.watched]
        changing = (*page.fields, *(page.watched if page.animated else ()))
        self._still = set(range(CELLS)).difference(*(field.cells for field in changing))
        self._still_mask = int.from_bytes(bytes(255 * (cell in self._still) for cell in range(CELLS)))
        self._blemishes: dict[int, tuple[Fault, ...]] = {}
        self._touched: dict[tuple[int, int], list[int]] = {}

    def values(self, screen: bytes) -> tuple[Hashable, ...]:
        return tuple([readings[pick(screen)] for readings, pick in self._fields])

    def blemishes(self, screen: bytes) -> tuple[Fault, ...]:
        """What is wrong with the part of the screen that never changes."""
        still = int.from_bytes(screen) & self._still_mask
        if (faults := self._blemishes.get(still)) is None:
            faults = self._blemishes[still] = tuple(self._find_blemishes(screen))
        return faults

    def _find_blemishes(self, screen: bytes) -> Iterable[Fault]:
        page, look = self._page, self._look
        if look.backdrop != page.backdrop:
            yield Fault(
                BACKDROP, f"the screen should have colour {page.backdrop}, but has {look.backdrop}", fatal=False
            )
        blank = set(self._still)
        for field, expected in page.fixed:
            blank.difference_update(field.cells)
            if (actual := self.read(field, screen)) != expected:
                yield Fault(field.rule, difference(field, expected, actual), field.cells, fatal=False)
        visible = {code for code in set(screen) if plain_colour(look.cell(code)) != look.backdrop}
        if strays := tuple(sorted(cell for cell in blank if screen[cell] in visible)):
            row, column = divmod(strays[0], COLUMNS)
            message = f"row {row + 1}, column {column + 1} should be blank, but holds character {screen[strays[0]]}"
            yield Fault(STRAY, message, strays, fatal=False)

    def read(self, field: Field, screen: bytes) -> Hashable:
        return self._look.read(field, (screen[cell] for cell in field.cells))

    def passing(self, before: bytes, writes: Iterable[Write]) -> tuple[tuple[Hashable, ...], ...]:
        """What each watched field showed while `writes` were made on the screen `before`."""
        screen = bytearray(before)
        shown: list[list[Hashable]] = [[] for _ in self._watched]
        last: list[Hashable] = [None] * len(shown)
        for _, _, start, codes in writes:
            end = start + len(codes)
            if (touched := self._touched.get((start, end))) is None:
                touched = self._touched[start, end] = self._watchers(start, end)
            if touched:
                screen[start:end] = codes
                for index in touched:
                    readings, pick = self._watched[index]
                    reading = readings[pick(screen)]
                    if reading is not None and reading != last[index]:
                        shown[index].append(reading)
                    last[index] = reading
        return tuple(map(tuple, shown))

    def _watchers(self, start: int, end: int) -> list[int]:
        return [
            index for index, field in enumerate(self._page.watched) if any(start <= cell < end for cell in field.cells)
        ]


def difference(field: Field, expected: Hashable, actual: Hashable) -> str:
    return f"{field.name} should be {describe(expected)}, but is {describe(actual)}"


def describe(reading: Hashable) -> str:
    if isinstance(reading, tuple | frozenset):
        parts = [describe(part) for part in reading]
        return "(" + ", ".join(parts if isinstance(reading, tuple) else sorted(parts)) + ")" if parts else "nothing"
    if isinstance(reading, str):
        return f'"{reading}"' if reading.strip() else "blank"
    return "nothing" if reading is None else str(reading)
