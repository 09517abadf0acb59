"""Making one program ready to ship: compiled, measured on the console, and refused if it does not fit."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tigen.api.compiling import compile_target, played
from tigen.api.packaging import Shipment
from tigen.api.sources import Source
from tigen.basic.dialect import Dialect
from tigen.checker.memory import Footprint, certain_error, free_with_expansion, trial_run
from tigen.compiler import manifest
from tigen.compiler.output import Compiled
from tigen.errors import Diagnostic, Place, TigenError
from tigen.schema import Spec
from tigen.schema.record import SpecError

_TURNS_MEASURED = 60  # for the peak of memory: enough to finish a game and start another
_RARE_NEEDS = 150  # bytes; the rarest moments of the bundled games need up to 100 more than those turns do


def ship(subject: Spec | Source, label: str, dialect: Dialect, optimise: bool, templates: Path | None) -> Shipment:
    """`label` is what messages call the subject."""
    is_game, place = isinstance(subject, Spec), Place(label)
    try:
        compiled = compile_target(subject, dialect, optimise=optimise, templates=templates)
    except SpecError as error:  # some mistakes show only when the tables are worked out
        raise SpecError(error.field, error.problem, error.hint, error.diagnostics[0].place or place) from None
    notes = list(compiled.warnings)
    # A game's TI BASIC program must run in Extended BASIC too, which has less memory.
    basics = tuple(Dialect) if is_game and dialect is Dialect.TI else (dialect,)
    footprints = [_footprint(subject, compiled, basic, place, notes) for basic in basics]
    for footprint in sorted(footprints, key=lambda each: each.free):  # so that an error names the worst shortfall
        notes += _memory_warning(compiled, footprint, place, is_game=is_game, optimised=optimise)
    file = subject.file + "X" * (dialect is Dialect.XB)
    return Shipment.of(compiled.program, dialect, manifest.describe(compiled, file, footprints, optimise), notes)


def _footprint(
    subject: Spec | Source, compiled: Compiled, basic: Dialect, place: Place, notes: list[Diagnostic]
) -> Footprint:
    """A game's peak is that of whole games. A source's keys are unknown, so its peak is before the first."""
    if isinstance(subject, Spec):
        try:
            timing = played(subject, compiled.program, compiled.dialect, basic, _TURNS_MEASURED)
            return Footprint.of(timing.memory, basic)
        except TigenError:
            message = f"the {compiled.dialect} program stops or hangs when it is played in {basic.full_name}"
            notes.append(Diagnostic(message, place, "`tigen verify` shows where.", "warning"))
    machine = trial_run(compiled.program, basic)
    if error := certain_error(machine):
        origin = compiled.origin(error.line or 0, machine.position.at)
        notes.append(Diagnostic(f"{basic.full_name} stops here with {error.text}", origin or place, None, "warning"))
    return Footprint.of(machine.memory(), basic)


def _memory_warning(
    compiled: Compiled, footprint: Footprint, place: Place, *, is_game: bool, optimised: bool
) -> Iterator[Diagnostic]:
    """Nothing if the program fits every console, and an error if it does not fit those that it must."""
    basic, free = footprint.dialect, footprint.free_with_disk
    if is_game and 0 <= free < _RARE_NEEDS:
        message = f"the {compiled.dialect} program leaves only {free} bytes free in {basic.full_name}"
        yield Diagnostic(message, place, "A rare moment of the game may need more: `tigen verify` tells.", "warning")
    if free >= 0:
        return
    if is_game and optimised:
        tolerable = False
    else:  # an unoptimised program is there to be compared and debugged, so any console that can run it will do
        may_expand = not optimised and basic is Dialect.XB
        tolerable = footprint.free >= 0 or (may_expand and free_with_expansion(compiled.program) >= 0)
    console, short = "with a disk controller", -free
    if footprint.free < 0 and not (is_game and optimised):
        console, short = "on a 16K console", -footprint.free
    message = f"the {compiled.dialect} program is {short:,} bytes too large for {basic.full_name} {console}"
    if not tolerable:
        raise TigenError(message, place, str(footprint))
    yield Diagnostic(message, place, str(footprint), "warning")
