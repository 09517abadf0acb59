"""The stages of the compiler, in order: render, parse, lower, check, name, fit, optimise, number."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.checker.memory import Footprint, trial_run
from tigen.compiler import optimiser
from tigen.compiler.fitting import fit
from tigen.compiler.ir import Code, Step
from tigen.compiler.naming import Namer
from tigen.compiler.output import Compiled, assemble
from tigen.compiler.problems import Origin, Problems
from tigen.compiler.rendering import render_template
from tigen.compiler.review import review
from tigen.compiler.structured.linking import link
from tigen.compiler.structured.parser import parse
from tigen.errors import Place, TigenError
from tigen.families import family_of
from tigen.schema import Spec

Profiler = Callable[[Program], Sequence[float] | None]
"""Runs an unoptimised program, and tells how often each of its lines ran."""

# Names cost a byte a letter at every use. An unoptimised program keeps its long ones only while it is surely small
# enough for the console with them.
_ROOM_FOR_LONG_NAMES = 8000
_ROOM_TO_PLAY = 550  # bytes beyond what the title screen needs, for stack and strings and a margin of 500
# The seconds at which a byte is priced, in turn until a game has that room, and the most bytes that each may save.
_COMPACTING = ((0.035, 700), (0.07, 850), (0.15, 1000), (0.7, math.inf))
_CARTRIDGE_SUBS = '{% import "library/cartridge.j2" as library %}{{ library.declarations() }}'


def compile_game(
    spec: Spec,
    dialect: Dialect,
    *,
    optimise: bool = True,
    profiler: Profiler | None = None,
    templates: Path | None = None,
    on_menu: bool = False,
    cartridge: bool = False,
) -> Compiled:
    """The program for a valid spec. Templates in the folder `templates` replace the bundled ones of the same name.

    `on_menu` is for a disk with a menu, to which the game can then return. `cartridge` is for the Extended BASIC that
    a cartridge is made from: in the templates `cartridge` is then true, and the macros of `library/cartridge.j2` work.
    """
    family = family_of(spec)
    context = {"spec": spec, "on_menu": on_menu, "cartridge": cartridge, **family.tables(spec, dialect)}
    return compile_template(family.template, context, dialect, templates, optimise=optimise, profiler=profiler)


def compile_source(
    text: str,
    file: str,
    dialect: Dialect,
    *,
    optimise: bool = True,
    templates: Path | None = None,
    on_menu: bool = False,
    cartridge: bool = False,
) -> Compiled:
    """The program for structured BASIC, which may use Jinja and the library. Messages call it `file`."""
    context = {"on_menu": on_menu, "cartridge": cartridge}
    return compile_template(file, context, dialect, templates, text, optimise=optimise)


def compile_template(
    file: str,
    context: Mapping[str, object],
    dialect: Dialect,
    templates: Path | None,
    source: str | None = None,
    *,
    optimise: bool,
    profiler: Profiler | None = None,
) -> Compiled:
    lines = render_template(file, context, dialect, templates, source)
    if context.get("cartridge"):
        lines += render_template(file, context, dialect, None, _CARTRIDGE_SUBS)
    problems = Problems()
    try:
        steps = _lower(lines, file, dialect, problems)
        plain = _legalise(steps, dialect, problems, short_names=optimise)
        if not optimise and plain.program.size > _ROOM_FOR_LONG_NAMES:
            plain = _legalise(steps, dialect, problems, short_names=True)
    except RecursionError:
        raise TigenError("a block or an expression here is nested hundreds deep", Place(file)) from None
    if not optimise:
        return plain
    profile = profiler(plain.program) if profiler else None
    compiled = _optimised(plain, plain.code, profile)
    lacking = _shortage(compiled.program) if profiler else 0
    for price, most_saved in _COMPACTING:
        if 0 < lacking <= most_saved:
            compiled = _optimised(plain, replace(plain.code, compact=True, byte_price=price), profile)
            lacking = _shortage(compiled.program)
    return compiled


def _optimised(plain: Compiled, code: Code, profile: Sequence[float] | None) -> Compiled:
    code = optimiser.optimise(code, profile)
    names = {source: final for source, legal in plain.names.items() if (final := code.names.get(legal, legal))}
    return replace(assemble(code), names=names, warnings=plain.warnings)


def _shortage(program: Program) -> int:
    """The bytes that a game lacks, with a disk controller in Extended BASIC, which has to run both programs."""
    return _ROOM_TO_PLAY - Footprint.of(trial_run(program, Dialect.XB).memory(), Dialect.XB).free_with_disk


def _lower(lines: list[Origin], file: str, dialect: Dialect, problems: Problems) -> list[Step]:
    program = parse(lines, problems)
    problems.stop_on_errors()
    if not program:
        raise TigenError("there are no statements to compile", Place(file))
    steps = link(program, dialect, problems)
    review(steps, dialect, problems)
    problems.stop_on_errors()
    return steps


def _legalise(steps: list[Step], dialect: Dialect, problems: Problems, *, short_names: bool) -> Compiled:
    namer = Namer(short=short_names)
    named = [replace(step, statement=namer.renamed(step.statement)) for step in steps]
    fitted = fit(named, dialect, namer.spare, problems)
    problems.stop_on_errors()
    return replace(assemble(Code(tuple(fitted), dialect)), names=namer.names, warnings=tuple(problems.found))
