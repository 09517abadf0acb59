"""The programs that the verifier is to judge: fresh builds, or a user's file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from tigen.api.compiling import compile_target
from tigen.api.loading import load
from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, TigenError
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.schema.loading import load_spec
from tigen.schema.validation import validate
from tigen.verify.session import Subject

GameOrSpec = str | os.PathLike[str] | Spec
Notify = Callable[[Diagnostic], None]


def spec_of(game: GameOrSpec) -> Spec:
    if isinstance(game, Spec):
        validate(game)
        return game
    return load_spec(game)


def built_subject(spec: Spec, dialect: Dialect, templates: str | Path | None = None, optimise: bool = True) -> Subject:
    compiled = compile_target(spec, dialect, optimise=optimise, templates=Path(templates) if templates else None)
    origins = {
        Site(line, at): place for line in compiled.lines for at, place in compiled.origins(line).items() if place
    }
    return Subject(spec.name, spec, dialect, dialect, compiled.program, origins)


def loaded_subject(spec: Spec, dialect: Dialect | None, source: str | Path, notify: Notify) -> Subject:
    """A line that does not parse is kept, to fail when it is reached as it would on the console."""
    loaded = load(source, dialect, tolerant=True)
    if loaded.refused or not loaded.program.lines:
        load(source, dialect)  # which says what is wrong with it
    for note in loaded.notes:
        notify(replace(note, severity="warning") if note.severity == "error" else note)
    # `--dialect xb` with a program that TI BASIC could run asks for the ti build in Extended BASIC.
    built_for = Dialect.TI if dialect is Dialect.TI else guess_dialect(loaded.program)
    return Subject(spec.name, spec, built_for, dialect or built_for, loaded.program)


def in_each_basic(subject: Subject) -> list[Subject]:
    """What runs in TI BASIC must run in Extended BASIC too."""
    return [subject, replace(subject, basic=Dialect.XB)] if subject.basic is Dialect.TI else [subject]


def rules_of(against: GameOrSpec, specs: Iterable[Spec]) -> Spec:
    """The spec that the programs of `specs` are to be held to."""
    rules = spec_of(against)
    for spec in specs:
        if rules.family != spec.family:
            raise TigenError(
                f"{spec.name} cannot be held to the rules of {rules.name}: "
                f"one is a {spec.family} game and the other a {rules.family} game"
            )
    return rules
