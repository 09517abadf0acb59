"""Turning a failure into something that a person can act on."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from tigen.families.contract import Field, Touch
from tigen.families.reading import UNREADABLE, text
from tigen.machine.video import CELLS
from tigen.machine.watch import Site, Write
from tigen.schema.screen import COLUMNS
from tigen.verify.checks.coverage import source_line
from tigen.verify.harness import rules
from tigen.verify.harness.rules import Failure, plainly
from tigen.verify.harness.screen import with_sprites
from tigen.verify.harness.session import Harness, Session
from tigen.verify.results import Mismatch

_PICTURE = "#"
_MOST_LINES = 4
_BY_TOUCH = {
    Touch.TAP: rules.LOWER_CASE,
    Touch.HELD: rules.HELD_KEY,
    Touch.HASTY: rules.HASTY_KEY,
    Touch.LATE: rules.LONG_WAIT,
    Touch.WATCHING: rules.ANIMATION,
    Touch.INTERRUPTING: rules.ANIMATION,
}
_OF_ANY_PROGRAM = (rules.STOPS, rules.HANGS, rules.WARNS, rules.STACK, rules.NOT_THE_GAME)


def explain(harness: Harness, failure: Failure) -> Mismatch:
    """Play a shrunken failure once more, and note all there is to see."""
    violation, moves = failure
    mismatch = Mismatch(
        _rule(harness, failure),
        violation.message,
        harness.subject,
        moves,
        cells=violation.cells,
        found_in=[harness.subject],
    )
    if moves is None:
        return mismatch
    session = harness.start()
    writes = list(session.machine.writes)
    frames = [session.machine.video.copy()]
    for move in moves:
        session.play(move)
        writes += session.machine.writes
        frames.append(session.machine.video.copy())
    mismatch.frames = tuple(frames)
    mismatch.expected_screen, mismatch.actual_screen = sketches(session)
    sites = _stopping_place(session) if violation.rule in _OF_ANY_PROGRAM else _writers(writes, violation.cells)
    mismatch.lines = tuple(source_line(harness.subject, site) for site in sites)
    return mismatch


def _rule(harness: Harness, failure: Failure) -> str:
    """If the same keys pass when they are plainly pressed, the fault lies in the reading of keys."""
    moves = failure.moves or ()
    odd = next((move for move in reversed(moves) if move != plainly(move)), None)
    if odd is None:
        return failure.violation.rule
    session = harness.start()
    for move in moves:
        if failure.violation.rule in (violation.rule for violation in session.play(plainly(move))) or session.broken:
            return failure.violation.rule
    return _BY_TOUCH[odd.touch]


def _stopping_place(session: Session) -> list[Site]:
    machine = session.machine
    if machine.messages:
        line = machine.messages[0].line
        return [Site(line, 0)] if line else []
    return [] if machine.ended else [machine.position]


def _writers(writes: Sequence[Write], cells: Sequence[int]) -> list[Site]:
    """The statements that last wrote any of the cells, the latest first."""
    left = set(cells)
    sites: dict[Site, None] = {}
    for write in reversed(writes):
        if hit := {cell for cell in left if write.start <= cell < write.start + len(write.codes)}:
            left -= hit
            sites[write.site] = None
    return list(sites)[:_MOST_LINES]


def sketches(session: Session) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The expected and the actual screen as text. A die is its number, and any other picture is #."""
    harness, video = session.harness, session.machine.video
    view, characters = harness.referee.view(session.game), harness.character_sets.of(video)
    reader, screen = characters.reader(view.page), with_sprites(video, characters)[0]
    plain = list(text([characters.cell(code) for code in screen]).replace(UNREADABLE, _PICTURE))
    actual, expected = list(plain), [" "] * CELLS
    for field in view.page.watched if view.page.animated else ():
        for cell in field.cells:
            expected[cell] = plain[cell]
    for field, value in (*view.page.fixed, *zip(view.page.fields, view.values, strict=True)):
        shown = reader.read(field, screen)
        if isinstance(_gist(shown), int) and any(plain[cell] == _PICTURE for cell in field.cells):
            _draw_picture(actual, field, shown)
        if shown == value:
            for cell in field.cells:
                expected[cell] = actual[cell]
        else:
            _draw_value(expected, field, value)
    return _rows(expected), _rows(actual)


def _gist(value: Hashable) -> Hashable:
    """A reading less its trimmings, such as colours."""
    return value[0] if isinstance(value, tuple) and value else value


def _draw_picture(screen: list[str], field: Field, value: Hashable) -> None:
    if len(field.cells) <= 4 and len(digit := str(_gist(value))) == 1:
        screen[field.cells[0]] = digit


def _draw_value(screen: list[str], field: Field, value: Hashable) -> None:
    gist = _gist(value)
    width = sum(cell // COLUMNS == field.cells[0] // COLUMNS for cell in field.cells)
    words = "" if gist is None else str(gist)
    if len(words) > len(field.cells):  # a description, which may end in the number that is shown
        words = words.split()[-1] if words.split()[-1].isdigit() else "?" * width
    if words.isdigit():
        words = words.rjust(width) if width == len(field.cells) else words
    for cell, char in zip(field.cells, words, strict=False):
        screen[cell] = char


def _rows(screen: Sequence[str]) -> tuple[str, ...]:
    return tuple("".join(screen[start : start + COLUMNS]).rstrip() for start in range(0, CELLS, COLUMNS))
