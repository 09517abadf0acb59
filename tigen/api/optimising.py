"""`tigen optimise`: the passes on anybody's program, with a trial run before and after."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import replace as changed
from random import Random
from typing import NamedTuple

from tigen.api.loading import Loaded
from tigen.api.opening import Progress
from tigen.api.running import press, runnable
from tigen.api.saving import save
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.checker.memory import SPARE, Footprint
from tigen.compiler import optimiser
from tigen.compiler.hazards import Hazard, first_hazard
from tigen.compiler.in_place import optimise_in_place
from tigen.compiler.lifting import lift, lost_in_lifting, lower
from tigen.errors import Diagnostic, Place
from tigen.machine.faults import Unsupported
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

_TRIAL_SECONDS = 600.0
_TRIAL_POLLS = 40
_ROOMY = 2000  # bytes to spare with a disk controller, above which a program may grow
# What is tried in turn, until one gives a program that is no worse in the trial.
_GROWING = ("unrolling", "hoisting", "tables", "conditions", "cold blocks", "placement", "name order")
_SLOWING = ("outlining", "tails", "pooling")
_LEFT_OUT = ((), _GROWING, _SLOWING, _GROWING + _SLOWING)
_SEE_MOVING_SPRITES = frozenset({"COINC", "DISTANCE", "POSITION"})
_KEPT_LINES = "Its lines stay as they are; only remarks, names and single statements were worked on."


class Measures(NamedTuple):
    """`peak` is the memory that the trial needed. `seconds` is None if the trial did not get to an end or a wait."""

    size: int
    lines: int
    peak: int
    prescan_seconds: float
    seconds: float | None


@dataclass(frozen=True)
class OptimiseResult:
    """`state` tells how the trial ended: ended, waiting, timeout, or unsupported if tigen cannot run the program."""

    program: Program
    dialect: Dialect
    before: Measures
    after: Measures
    state: str
    notes: tuple[Diagnostic, ...] = ()


class _Trial(NamedTuple):
    measures: Measures
    state: str
    shown: object
    """What must be the same after the passes, or None if the trial cannot tell."""
    has_room: bool


def optimise(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    dialect: Dialect | None = None,
    *,
    to: str | None = None,
    name: str | None = None,
    replace: bool = False,
    keys: str = "",
    progress: Progress = None,
) -> OptimiseResult:
    """Write a faster and smaller version of the program in `source`. `keys` are pressed in the trial runs."""
    loaded = runnable(source, dialect, progress)
    result = optimise_program(loaded.program, loaded.dialect, keys=keys)
    saved = save(result.program, target, loaded.dialect, to=to, name=name, replace=replace, origin=loaded.opened)
    return changed(result, notes=(*loaded.notes, *(_placed(note, loaded) for note in result.notes), *saved))


def _placed(note: Diagnostic, loaded: Loaded) -> Diagnostic:
    """The note, whose place is only a line number, pointing into the user's file."""
    line = note.place.line if note.place else None
    return changed(note, place=loaded.place(line) if line else Place(loaded.source))


def optimise_program(program: Program, dialect: Dialect, *, keys: str = "") -> OptimiseResult:
    """The best version that shows the same in a trial, is no slower there, and still fits. At worst it is `program`."""
    before = _trial(program, dialect, keys)
    for candidate, notes in _candidates(program, dialect):
        after = before if candidate is program else _trial(candidate, dialect, keys)
        if _is_no_worse(after, before):
            kept = changed(candidate, protected=program.protected)
            return OptimiseResult(kept, dialect, before.measures, after.measures, before.state, notes)
    raise AssertionError("the last candidate is the program itself")


def _candidates(program: Program, dialect: Dialect) -> Iterator[tuple[Program, tuple[Diagnostic, ...]]]:
    if failure := Translation(program, Setup(dialect, spare=SPARE)).failure:
        message = f"the program is left as it is, because RUN stops at once with {failure.text}"
        yield program, (Diagnostic(message, Place("", failure.line), "`tigen check` says more.", "warning"),)
    code = lift(program, dialect)
    if hazard := lost_in_lifting(program, dialect) or first_hazard(code):
        note = _note_on(hazard)
    else:
        for without in _LEFT_OUT:
            yield lower(optimiser.optimise(code, without=without)), ()
        message = "the rearranged program did worse in a trial, or showed another message or line number"
        note = Diagnostic(message, None, _KEPT_LINES, "note")
    yield optimise_in_place(program, dialect), (note,)
    yield (
        program,
        (Diagnostic("the program is left as it is, because no change did as well in a trial", severity="note"),),
    )


def _note_on(hazard: Hazard) -> Diagnostic:
    return Diagnostic(
        f"the program cannot be rearranged: {hazard.reason}", hazard.statement.origin, _KEPT_LINES, "note"
    )


def _is_no_worse(after: _Trial, before: _Trial) -> bool:
    old, new = before.measures, after.measures
    if old.seconds is None:
        quick = new.prescan_seconds <= old.prescan_seconds or new.size <= old.size
    else:
        quick = new.seconds is not None and new.seconds <= old.seconds
        if quick and new.seconds and before.state == State.ENDED:
            # The trial saw the whole run, so any growth must have paid there.
            quick = new.seconds * new.size <= old.seconds * old.size
    same = before.shown is None or after.shown == before.shown
    return quick and same and (new.peak <= old.peak or after.has_room)


def _trial(program: Program, dialect: Dialect, keys: str) -> _Trial:
    translation = Translation(program, Setup(dialect, disk=True, spare=SPARE))
    machine = Machine(translation)
    if any(step.statement == s.Randomize() for step in lift(program, dialect).steps):
        dice = Random(0)  # else RANDOMIZE would read the clock, and the two trials would play different games
        machine.random.source = lambda: round(dice.random(), 12)
    press(machine, keys)
    try:
        state = machine.run(_TRIAL_SECONDS, _TRIAL_POLLS).value
    except Unsupported:
        state = "unsupported"
    finished = state in (State.ENDED, State.WAITING)
    footprint = Footprint.of(machine.memory(), dialect)
    seconds = machine.seconds if finished else None
    measures = Measures(program.size, len(program.lines), footprint.peak, translation.prescan_seconds, seconds)
    comparable = finished and _SEE_MOVING_SPRITES.isdisjoint(translation.prescan.called)
    shown = (state, machine.video.rows(), machine.random.draws) if comparable else None
    return _Trial(measures, state, shown, footprint.free_with_disk >= _ROOMY)
