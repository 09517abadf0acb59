"""Compiling a game or a source, with a profile from playing the game."""

from __future__ import annotations

import contextlib
from collections import Counter
from pathlib import Path

from tigen.api.sources import Source, Target, resolve
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.checker.memory import SPARE
from tigen.compiler.output import Compiled
from tigen.compiler.pipeline import compile_game, compile_source
from tigen.errors import TigenError
from tigen.families import family_of
from tigen.schema import Spec
from tigen.verify.timing import Timing, time_games

_TURNS_PROFILED = 100


def compile_target(
    target: Target | Source, dialect: Dialect, *, optimise: bool = True, templates: Path | None = None
) -> Compiled:
    """The very program that `tigen build` ships, with the maps back to its templates."""
    subject = target if isinstance(target, Source) else resolve(target)
    if isinstance(subject, Source):
        return compile_source(subject.text, str(subject.path), dialect, optimise=optimise, templates=templates)

    def profiler(program: Program) -> list[float] | None:
        # A game that a user's template has broken is still compiled, so that the verifier can say what is wrong.
        with contextlib.suppress(TigenError):
            return _line_counts(program, played(subject, program, dialect, dialect, _TURNS_PROFILED))
        return None

    return compile_game(subject, dialect, optimise=optimise, profiler=profiler, templates=templates)


def played(spec: Spec, program: Program, dialect: Dialect, basic: Dialect, turns: int) -> Timing:
    """Seeded games of the program for `dialect`, in the BASIC `basic`, on a console with memory to spare."""
    referee = family_of(spec).referee(spec, dialect)
    return time_games(program, basic, referee, turns=turns, by_turn=False, spare=SPARE)


def _line_counts(program: Program, timing: Timing) -> list[float]:
    counts = Counter({site.line: count for site, count in timing.counts.items() if site.at == 0})
    return [counts[line.number] for line in program.lines]
