"""`tigen profile`: where the console's time goes, by line and by template line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import fsum
from pathlib import Path
from typing import NamedTuple

from tigen.api.compiling import compile_target
from tigen.api.opening import Progress, located
from tigen.api.running import press, runnable
from tigen.api.sources import names_a_game, resolve
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.basic.program import Program
from tigen.checker.memory import SPARE
from tigen.compiler.output import Compiled
from tigen.errors import Diagnostic, TigenError
from tigen.families import family_of
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.verify.timing import time_games

_SCAN = "scan"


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
    """A line's runs and seconds are those of the mean turn. `scan_mean` is the part of it spent looking for hands."""

    template_lines: tuple[TemplateTime, ...]
    turns: int
    title_seconds: float
    ready_seconds: float
    turn_mean: float
    scan_mean: float


@dataclass(frozen=True)
class ProgramProfile(Profile):
    """One run, whose `state` is ended, waiting or timeout. `seconds` includes the pre-scan."""

    state: str
    seconds: float
    prescan_seconds: float


def profile(
    target: str | Path | Spec,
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
    progress: Progress = None,
) -> GameProfile | ProgramProfile:
    """Time a game over `turns` seeded turns, in TI BASIC unless told otherwise, or any program as `run` runs it."""
    if turns < 1 or polls < 0 or not limit > 0:
        raise TigenError("the turns and the limit must be more than 0, and the number of polls at least 0")
    if isinstance(target, Spec) or names_a_game(target):
        spec = resolve(target)
        assert isinstance(spec, Spec)
        compiled = compile_target(spec, Dialect(dialect or Dialect.TI), optimise=optimise, templates=templates)
        return profile_game(spec, compiled, turns, seed)
    loaded = runnable(target, dialect, progress)
    translation = Translation(loaded.program, Setup(loaded.dialect, ram32k, disk), Watch.PROFILE)
    machine = Machine(translation)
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


def profile_game(spec: Spec, compiled: Compiled, turns: int = 200, seed: int = 0) -> GameProfile:
    """Whole games of the family's typical player. The console is lent memory, since unoptimised ones may not fit."""
    referee = family_of(spec).referee(spec, compiled.dialect)
    timing = time_games(compiled.program, compiled.dialect, referee, turns=turns, seed=seed, spare=SPARE)
    played, seconds = len(timing.turn_seconds), timing.turn_line_seconds
    return GameProfile(
        compiled.dialect,
        _by_line(compiled.program, compiled.dialect, timing.turn_counts, seconds, played),
        _by_template_line(compiled, seconds, played),
        played,
        timing.title_seconds,
        timing.ready_seconds,
        timing.turn_mean,
        fsum(spent for site, spent in seconds.items() if compiled.section(site.line) == _SCAN) / played,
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
