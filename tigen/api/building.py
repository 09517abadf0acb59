"""Building games and structured BASIC into the files that emulators and consoles load."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tigen.api.compiling import Source, Target, compile_target, played, resolve
from tigen.api.packaging import Package, Shipment, earlier_shipment, is_committed, menu_disk
from tigen.atomic import write_files
from tigen.basic.dialect import Dialect
from tigen.basic.image import HEADER_SIZE
from tigen.checker.memory import Footprint, certain_error, free_with_expansion, trial_run
from tigen.compiler import manifest
from tigen.compiler.output import Compiled
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.cassette import tape_seconds
from tigen.schema import Spec
from tigen.schema.loading import bundled_games

__all__ = ["BuildResult", "BuiltProgram", "build", "compile_target"]

_TURNS_MEASURED = 60  # for the peak of memory: enough to finish a game and start another


@dataclass(frozen=True)
class BuiltProgram:
    """`file` is its name on the TI. `free` is at its peak, on an unexpanded console with a disk controller."""

    name: str
    dialect: Dialect
    folder: Path
    file: str
    size: int
    free: int
    cassette_seconds: float


@dataclass(frozen=True)
class BuildResult:
    """`stale` are the files that were missing, out of date or left over before the build."""

    programs: tuple[BuiltProgram, ...]
    stale: tuple[Path, ...]
    notes: tuple[Diagnostic, ...]


def build(
    *targets: Target,
    out: str | Path = "build",
    dialect: Dialect | str | None = None,
    optimise: bool = True,
    templates: str | Path | None = None,
    disk: str | Path | None = None,
    replace: bool = False,
    check: bool = False,
) -> BuildResult:
    """Build each game, spec or source into its own folder in `out`; with no targets, every bundled game.

    `disk` is an image to put them all on, behind a menu; `replace` lets them overwrite other files of the same names
    there. With `check` nothing is written. Nothing is written on an error either.
    """
    builder = _Builder(
        Path(out), Dialect(dialect) if dialect else None, optimise, Path(templates) if templates else None
    )
    packages = [builder.package(subject, label) for subject, label in _subjects(targets or bundled_games())]
    if disk is not None:
        builder.files[Path(disk)] = menu_disk(Path(disk), packages, builder.templates, replace=replace)
    changed = {path: data for path, data in builder.files.items() if _contents(path) != data}
    stale = [path for path in changed if path not in builder.optional or path.exists()] + builder.leftovers
    if not check:
        write_files(changed)
        for path in builder.leftovers:
            with contextlib.suppress(OSError):
                path.unlink()
    return BuildResult(tuple(builder.programs), tuple(stale), tuple(dict.fromkeys(builder.notes)))


def _subjects(targets: Iterable[Target]) -> list[tuple[Spec | Source, str]]:
    """What the targets name, each with what messages call it."""
    by_folder: dict[str, tuple[Spec | Source, str]] = {}
    for target in targets:
        subject = resolve(target)
        label = subject.name if isinstance(target, Spec) else str(target)
        first, first_label = by_folder.setdefault(subject.name.casefold(), (subject, label))
        if first != subject:
            message = f"this and {first_label} would both be built into the folder {subject.name}"
            raise TigenError(message, Place(label), "Give one of them another name.")
    return list(by_folder.values())


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None


class _Builder:
    """Gathers every file in memory, so that a mistake in any target leaves all the folders as they were."""

    def __init__(self, out: Path, dialect: Dialect | None, optimise: bool, templates: Path | None) -> None:
        self.out, self.only, self.optimise, self.templates = out, dialect, optimise, templates
        self.files: dict[Path, bytes] = {}
        self.optional: set[Path] = set()
        self.leftovers: list[Path] = []
        self.programs: list[BuiltProgram] = []
        self.notes: list[Diagnostic] = []

    def package(self, subject: Spec | Source, label: str) -> Package:
        folder = self.out / subject.name
        earlier = manifest.read(folder)
        shipments = []
        for dialect in Dialect:
            if self.only in (None, dialect):
                shipments.append(self._shipment(subject, dialect, Place(label)))
            elif kept := earlier_shipment(folder, earlier, dialect):
                shipments.append(kept)
                message = f"the {dialect.full_name} program here is kept from an earlier build"
                self.notes.append(Diagnostic(message, Place(str(folder)), severity="note"))
        package = Package(subject.name, subject.title, shipments)
        files = package.files()
        self._refuse_to_overwrite(subject, [folder / path for path in files])
        self.files |= {folder / path: data for path, data in files.items()}
        self.optional |= {folder / path for path in files if not is_committed(path)}
        self.leftovers += _leftovers(folder, earlier.get("files", {}), files)
        return package

    def _refuse_to_overwrite(self, subject: Spec | Source, paths: Iterable[Path]) -> None:
        if isinstance(subject, Source) and subject.path.resolve() in (path.resolve() for path in paths):
            raise TigenError("the build would overwrite this source", Place(str(subject.path)), "Use another --out.")

    def _shipment(self, subject: Spec | Source, dialect: Dialect, place: Place) -> Shipment:
        compiled = compile_target(subject, dialect, optimise=self.optimise, templates=self.templates)
        self.notes += compiled.warnings
        # A game's TI BASIC program must run in Extended BASIC too, which has less memory.
        basics = tuple(Dialect) if dialect is Dialect.TI and isinstance(subject, Spec) else (dialect,)
        footprints = [self._footprint(subject, compiled, basic, place) for basic in basics]
        for footprint in footprints:
            self._judge_memory(subject, compiled, footprint, place)
        file = subject.file + "X" * (dialect is Dialect.XB)
        size, free = compiled.program.size, footprints[0].free_with_disk
        tape = tape_seconds(HEADER_SIZE + size)
        self.programs.append(BuiltProgram(subject.name, dialect, self.out / subject.name, file, size, free, tape))
        return Shipment(compiled.program, dialect, manifest.describe(compiled, file, footprints, tape, self.optimise))

    def _footprint(self, subject: Spec | Source, compiled: Compiled, basic: Dialect, place: Place) -> Footprint:
        """A game's peak is that of whole games. A source's keys are unknown, so its peak is before the first."""
        if isinstance(subject, Spec):
            try:
                timing = played(subject, compiled.program, compiled.dialect, basic, _TURNS_MEASURED)
                return Footprint.of(timing.memory, basic)
            except TigenError:
                message = f"the {compiled.dialect} program stops or hangs when it is played in {basic.full_name}"
                self.notes.append(Diagnostic(message, place, "`tigen verify` shows where.", "warning"))
        machine = trial_run(compiled.program, basic)
        if error := certain_error(machine):
            origin = compiled.origin(error.line or 0, machine.position.at)
            message = f"{basic.full_name} stops here with {error.text}"
            self.notes.append(Diagnostic(message, origin or place, severity="warning"))
        return Footprint.of(machine.memory(), basic)

    def _judge_memory(self, subject: Spec | Source, compiled: Compiled, footprint: Footprint, place: Place) -> None:
        if footprint.free_with_disk >= 0:
            return
        console, short = "with a disk controller", -footprint.free_with_disk
        is_game, basic = isinstance(subject, Spec), footprint.dialect
        if footprint.free < 0 and not (is_game and self.optimise):
            console, short = "even without a disk controller", -footprint.free
        message = f"the {compiled.dialect} program is {short:,} bytes too large for {basic.full_name} {console}"
        if self.optimise:
            tolerable = not is_game and footprint.free >= 0
        else:  # it is there to be compared and debugged, so any console that can run it will do
            tolerable = footprint.free >= 0 or (basic is Dialect.XB and free_with_expansion(compiled.program) >= 0)
        if not tolerable:
            raise TigenError(message, place, str(footprint))
        self.notes.append(Diagnostic(message, place, str(footprint), "warning"))


def _leftovers(folder: Path, earlier: Mapping[str, str], files: Mapping[str, bytes]) -> Iterator[Path]:
    """Files that the earlier build wrote and this one does not, unless someone has changed them since."""
    for path in sorted([*folder.glob("*"), *folder.glob("DSK1/*")]):
        name = path.relative_to(folder).as_posix()
        if name in earlier and name not in files and manifest.sha256(_contents(path) or b"") == earlier[name]:
            yield path
