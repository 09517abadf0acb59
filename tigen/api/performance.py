"""`tigen optimise` and `profile`: making any program faster and smaller, and finding where its time goes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from dataclasses import replace as changed
from math import fsum
from pathlib import Path
from random import Random
from typing import NamedTuple

from tigen.api.arguments import checked, game, whole
from tigen.api.games import GameCartridge, Target, cartridge_of_game, compile_target, edition_for, names_a_game, spec_of
from tigen.api.inputs import Loaded, Progress, StrPath, autostarted, load_leniently, open_source
from tigen.api.outputs import refuse_hidden_code, save
from tigen.api.runs import Attached, plugged_in, press
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.basic.program import Program
from tigen.basic.tokens import codes
from tigen.checker.memory import SPARE, Footprint, needs_expansion
from tigen.compiler import optimiser
from tigen.compiler.hazards import first_hazard
from tigen.compiler.in_place import optimise_in_place
from tigen.compiler.lifting import lift, lost_in_lifting, lower
from tigen.compiler.output import Compiled
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.families import family_of
from tigen.machine.faults import Unsupported
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.verify.timing import time_console, time_games

_TRIAL_SECONDS = 600.0
_TRIAL_POLLS = 40
_ROOMY = 2000  # bytes to spare with a disk controller, above which a program may grow
# What is tried in turn, until one gives a program that is no worse in the trial.
_GROWING = ("unrolling", "tables", "cold blocks", "placement", "name order")
_SLOWING = ("outlining", "tails", "pooling")
_LEFT_OUT = ((), _GROWING, _SLOWING, _GROWING + _SLOWING)
_SEE_MOVING_SPRITES = frozenset({"COINC", "DISTANCE", "POSITION"})
_KEPT_LINES = "Its lines stay as they are; only remarks, names and single statements were worked on."
_SCAN = "scan"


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


@checked()
def optimise(
    source: StrPath,
    target: StrPath,
    dialect: Dialect | None = None,
    *,
    to: str | None = None,
    name: str | None = None,
    replace: bool = False,
    keys: str = "",
    progress: Progress = None,
) -> OptimiseResult:
    """Write a faster and smaller version of the program in `source`. `keys` are pressed in the trial runs."""
    loaded = load_leniently(open_source(source, progress), dialect, warn=False)
    refuse_hidden_code(loaded.source, loaded.program)
    _refuse_code_in_remarks(loaded)
    result = optimise_program(loaded.program, loaded.dialect, keys=keys)
    saved = save(result.program, target, loaded.dialect, to=to, name=name, replace=replace, origin=loaded.opened)
    return changed(result, notes=(*loaded.notes, *(_placed(note, loaded) for note in result.notes), *saved))


def _refuse_code_in_remarks(loaded: Loaded) -> None:
    """The other place to hide machine code, which CALL LINK then finds by its address."""
    if any(b"LINK" in line.tokens for line in loaded.program.lines):
        for number, tokens in loaded.program.lines:
            if tokens[:1] and tokens[0] in codes("REM !") and any(byte < ord(" ") for byte in tokens):
                hint = "If it is no such thing, remove the line first."
                raise TigenError("this remark may hold machine code, which would be lost", loaded.place(number), hint)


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
        message = f"the program cannot be rearranged: {hazard.reason}"
        note = Diagnostic(message, hazard.statement.origin, _KEPT_LINES, "note")
    else:
        for without in _LEFT_OUT:
            yield lower(optimiser.optimise(code, without=without)), ()
        message = "the rearranged program did worse in a trial, or showed another message or line number"
        note = Diagnostic(message, None, _KEPT_LINES, "note")
    yield optimise_in_place(program, dialect), (note,)
    message = "the program is left as it is, because no change did as well in a trial"
    yield program, (Diagnostic(message, severity="note"),)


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
    if needs_expansion(translation):
        translation = Translation(program, Setup(dialect, ram32k=True, disk=True, spare=SPARE))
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


class LineTime(NamedTuple):
    line: int
    runs: float
    seconds: float
    text: str


class TemplateTime(NamedTuple):
    template: str
    line: int
    seconds: float
    text: str


@dataclass(frozen=True)
class Profile:
    """Console seconds, the slowest lines first."""

    dialect: Dialect
    lines: tuple[LineTime, ...]
    notes: tuple[Diagnostic, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class GameProfile(Profile):
    """A line's runs and seconds are those of the mean turn.

    `scan_mean` is the part of it spent looking for hands, and `work_mean` the part that is not a deliberate wait.
    """

    template_lines: tuple[TemplateTime, ...]
    turns: int
    title_seconds: float
    ready_seconds: float
    turn_mean: float
    scan_mean: float
    work_mean: float
    cartridge: bool
    move_mean: float | None = None  # in a rule game, the work for one key or one move of the computer


@dataclass(frozen=True)
class ProgramProfile(Profile):
    """One run, whose `state` is ended, waiting or timeout. `seconds` includes the pre-scan."""

    state: str
    seconds: float
    prescan_seconds: float


@checked(target=game, turns=whole(1))
def profile(
    target: Target,
    dialect: Dialect | None = None,
    *,
    optimise: bool = True,
    templates: Path | None = None,
    turns: int = 200,
    seed: int = 0,
    keys: str = "",
    polls: int = 40,
    limit: float = 600.0,
    ram32k: bool = False,
    disk: bool = False,
    cartridge: bool = False,
    progress: Progress = None,
) -> GameProfile | ProgramProfile:
    """Time a game over `turns` seeded turns, in TI BASIC unless told otherwise, or any program as `run` runs it."""
    if cartridge:
        made = cartridge_of_game(target, dialect, templates)
        return profile_game(edition_for(spec_of(target), templates)[0], made.compiled, turns, seed, made)
    if isinstance(target, Spec) or names_a_game(target):
        spec, _ = edition_for(spec_of(target), templates)
        compiled = compile_target(spec, Dialect(dialect or Dialect.TI), optimise=optimise, templates=templates)
        return profile_game(spec, compiled, turns, seed)
    source, dialect = autostarted(target, dialect)
    loaded = load_leniently(open_source(source, progress), dialect, warn=False)
    attached = Attached(loaded.program, loaded.dialect, loaded.opened, ram32k, disk, watch=Watch.PROFILE)
    machine, translation = attached.machine, attached.machine.translation
    press(machine, keys)
    with located(loaded.source):
        state = machine.run(limit, polls or None, count_sound_scans=True)
    notes = loaded.notes
    if (error := machine.error) and error.kind == "error":
        place = loaded.place(error.line) if error.line in translation.lines else None
        notes += (Diagnostic(f"the program stopped with {error.text}", place, severity="warning"),)
    lines = _by_line(loaded.program, loaded.dialect, translation.counts, translation.times, 1)
    seconds = min(machine.seconds, limit)
    return ProgramProfile(loaded.dialect, lines, state.value, seconds, translation.prescan_seconds, notes=notes)


def profile_game(
    spec: Spec, compiled: Compiled, turns: int = 200, seed: int = 0, cartridge: GameCartridge | None = None
) -> GameProfile:
    """Whole games of the family's typical player. The console is lent memory, since unoptimised ones may not fit."""
    referee = family_of(spec).referee(spec, compiled.dialect)
    if cartridge:
        console = plugged_in(cartridge.image, False, Watch.WRITES | Watch.PROFILE, source_map=cartridge.source_map)
        timing = time_console(console, referee, turns=turns, seed=seed)
    else:
        timing = time_games(compiled.program, compiled.dialect, referee, turns=turns, seed=seed, spare=SPARE)
    played, seconds = len(timing.turn_seconds), timing.turn_line_seconds
    # A cartridge tells the emulator of its pauses. To the interpreter they are loops like any other.
    paused = 0 if cartridge else fsum(spent for site, spent in seconds.items() if compiled.is_delay(*site))
    work = timing.turn_mean - (timing.turns_waited + paused) / played
    return GameProfile(
        compiled.dialect,
        _by_line(compiled.program, compiled.dialect, timing.turn_counts, seconds, played),
        _by_template_line(compiled, seconds, played),
        played,
        timing.title_seconds,
        timing.ready_seconds,
        timing.turn_mean,
        fsum(spent for site, spent in seconds.items() if compiled.section(site.line) == _SCAN) / played,
        work,
        cartridge is not None,
        work * played / timing.moves if timing.moves else None,
        notes=compiled.warnings,
    )


def _by_line(
    program: Program, dialect: Dialect, counts: Mapping[Site, float], seconds: Mapping[Site, float], turns: int
) -> tuple[LineTime, ...]:
    """A line has run as often as its busiest statement, which in a loop within the line is not the first."""
    runs: dict[int, float] = defaultdict(float)
    spent: dict[int, float] = defaultdict(float)
    for site, count in counts.items():
        runs[site.line] = max(runs[site.line], count)
    for site, amount in seconds.items():
        spent[site.line] += amount
    found = (
        LineTime(
            line.number,
            runs[line.number] / turns,
            spent[line.number] / turns,
            escape(list_line(line, dialect)).partition(" ")[2],
        )
        for line in program.lines
        if line.number in spent
    )
    return tuple(sorted(found, key=lambda each: -each.seconds))


def _by_template_line(compiled: Compiled, seconds: Mapping[Site, float], turns: int) -> tuple[TemplateTime, ...]:
    spent: dict[tuple[str, int], float] = defaultdict(float)
    texts: dict[tuple[str, int], str] = {}
    for site, amount in seconds.items():
        if origin := compiled.origin(site.line, site.at):
            where = origin.file, origin.line or 0
            spent[where] += amount
            texts[where] = (origin.excerpt or "").strip()
    found = (TemplateTime(*where, amount / turns, texts[where]) for where, amount in sorted(spent.items()))
    return tuple(sorted(found, key=lambda each: -each.seconds))
