"""`tigen build`: listings, a disk that starts itself, a folder for Classic99, cassettes and the manifest.

As in `games`, the compiler and the interpreter are imported only where they are used.
"""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from tigen.api import arguments
from tigen.api.arguments import checked
from tigen.api.disks import Menu
from tigen.api.games import (
    Source,
    Target,
    compile_cartridge,
    compile_target,
    dialects_for,
    edition_for,
    played,
    spec_or_source,
)
from tigen.api.inputs import AUTOSTART, StrPath, attempt, note
from tigen.api.outputs import Changes, contents, identity, smallest_disk
from tigen.atomic import locked, write_files
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.image import to_image
from tigen.basic.program import Program
from tigen.compiler import manifest
from tigen.compiler.folders import misplaced_overrides
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.disk import Disk
from tigen.media.headers import to_tifiles
from tigen.media.names import host_name
from tigen.media.programs import program_file, read_program
from tigen.media.tifile import TIFile
from tigen.schema import Spec
from tigen.schema.loading import bundled_games
from tigen.schema.record import SpecError
from tigen.verify.workers import Workers

if TYPE_CHECKING:
    from tigen.checker.memory import Footprint
    from tigen.compiler.output import Compiled

T = TypeVar("T")

_TURNS_MEASURED = 60  # for the peak of memory: enough to finish a game and start another
_RARE_NEEDS = 150  # bytes; the rarest moments of the bundled games need up to 100 more than those turns do

_TEXT_SUFFIXES = (".bas", ".json", ".lst", ".asm", ".a99")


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
    cartridges: tuple[Path, ...] = ()  # each .bin


class _Order(NamedTuple):
    """One program to compile."""

    subject: Spec | Source
    label: str  # what messages call it
    dialect: Dialect
    optimise: bool
    templates: Path | None
    ram32k: bool
    on_menu: bool = False


@checked(disk=arguments.stored_path)
def build(
    *targets: Target,
    out: str | Path = "build",
    dialect: Dialect | str | None = None,
    optimise: bool = True,
    templates: str | Path | None = None,
    disk: str | Path | None = None,
    title: str | None = None,
    colours: str | None = None,
    add: Sequence[StrPath] = (),
    replace: bool = False,
    check: bool = False,
    ram32k: bool = False,
    cartridge: bool = False,
    jobs: int | None = 1,
) -> BuildResult:
    """Build each game, spec or source into its own folder in `out`; with no targets, every bundled game.

    `disk` is an image to put them all on, behind a menu with a `title` and `colours`, such as "white on dark blue".
    `add` are finished programs for the menu, each as `FILE` or `FILE=TITLE`; with them, no targets means none.

    `ram32k` lets a program through that needs the 32K expansion. TI BASIC cannot use that, so it builds only for
    Extended BASIC. `cartridge` also makes a cartridge of each target, which with `ram32k` needs the expansion too.

    `replace` lets the build overwrite files that no earlier build wrote. `jobs` is how many processes may compile, or
    None for one a core. With `check` nothing is written, nor is anything on an error.
    """
    overrides = Path(templates) if templates else None
    dialects = dialects_for(dialect, ram32k)
    if disk is None and (add or title is not None or colours is not None):
        raise TigenError("--add, --title and --colours are for a menu", hint="Name its image, as in --disk ALL.dsk.")
    menu = Menu.styled(title, colours)
    subjects = _subjects(targets or (() if add else bundled_games()))
    tasks = [_Order(*each, dialect, optimise, overrides, ram32k) for each in subjects for dialect in dialects]
    for_menu = [task._replace(on_menu=True) for task in tasks if disk is not None and task.dialect is Dialect.XB]
    made = _make_all(_make, tasks + for_menu, jobs)
    for_cartridges = [_Order(*each, Dialect.XB, False, overrides, ram32k) for each in subjects if cartridge]
    fresh = {Path(out) / subject.name: (subject, {each: next(made) for each in dialects}) for subject, _ in subjects}
    cartridges = dict(zip(fresh, _make_all(_cartridge_files, for_cartridges, jobs), strict=False))
    # Other commands may be adding to these disks.
    disks = [folder / f"{folder.name}.dsk" for folder in fresh] + ([] if disk is None else [Path(disk)])
    in_place = [path for path in disks if os.path.isdir(path.parent)]  # noqa: PTH112 (unlike Path's, it never raises)
    with locked(*([] if check else in_place)):
        changes = Changes()
        packages = [_plan(BuildFolder(folder, changes, replace=replace), *each) for folder, each in fresh.items()]
        for folder in fresh:
            _plan_cartridge(folder, cartridges.get(folder), changes, replace=replace)
        if disk is not None:
            if identity(Path(disk)) in map(identity, [*disks[:-1], *changes.files]):
                raise TigenError("the build writes this file already", Place(str(disk)), "Give --disk another name.")
            for package in packages:
                menu.add(package.title, _files_for_menu(package, next(made, None), changes.notes))
            changes.notes += [each for argument in add for each in menu.add_existing(argument, Path(disk))]
            menu.plan(Path(disk), overrides, changes, replace=replace)
        stale = [path for path in changes.files if _is_committed(path) or path.exists()] + changes.leftovers
        if not check:
            write_files(changes.copies | changes.files, changes.leftovers)
    notes = list(misplaced_overrides(overrides)) if overrides else []
    notes += (each for package in packages for product in package.products for each in product.notes)
    notes += () if check else changes.notes
    images = tuple(folder / name for folder, files in cartridges.items() for name in files if name.endswith(".bin"))
    programs = (each.summary(folder) for folder, (_, products) in fresh.items() for each in products.values())
    return BuildResult(tuple(programs), tuple(stale), tuple(dict.fromkeys(notes)), images)


def _files_for_menu(package: Package, returning: Product | None, notes: list[Diagnostic]) -> list[TIFile]:
    """With the edition that can return to the menu, unless the line which does that makes it too large."""
    files = [each.file for each in package.products]
    if returning is None:
        return files
    if returning.free < 0 <= package.products[-1].free:
        notes.append(note("there is no room for the line that returns to the menu", package.name))
        return files
    return [*files[:-1], returning.file]


def _subjects(targets: Iterable[Target]) -> list[tuple[Spec | Source, str]]:
    """Each different one, with what messages call it."""
    by_folder: dict[str, tuple[Spec | Source, str]] = {}
    for target in targets:
        subject, label = spec_or_source(target), target.name if isinstance(target, Spec) else str(target)
        first, first_label = by_folder.setdefault(subject.name.casefold(), (subject, label))
        if first != subject:
            message = f"this and {first_label} would both be built into the folder {subject.name}"
            raise TigenError(message, Place(label), "Give one of them another name.")
    return list(by_folder.values())


def _make_all(make: Callable[[_Order], T], tasks: list[_Order], jobs: int | None) -> Iterator[T]:
    """Of several errors the first in the order of the tasks is raised, not the quickest."""
    worth_sharing = any(isinstance(task.subject, Spec) for task in tasks)  # a source is done before a worker is up
    with Workers(jobs if worth_sharing else 1) as workers:
        outcomes = workers.map(attempt, [(_without_collector, make, task) for task in tasks])
    for outcome in outcomes:
        if isinstance(outcome, TigenError):
            raise outcome
        yield outcome


def _without_collector(make: Callable[[_Order], T], task: _Order) -> T:
    """A compile makes many small nodes and few cycles, so looking for cycles meanwhile only takes time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        return make(task)
    finally:
        if was_running:
            gc.enable()


def _plan(folder: BuildFolder, subject: Spec | Source, fresh: Mapping[Dialect, Product]) -> Package:
    products = [fresh.get(dialect) or _earlier_product(folder.path, folder.manifest, dialect) for dialect in Dialect]
    package = Package(subject.name, subject.title, [each for each in products if each])
    files = package.files(folder)
    if isinstance(subject, Source) and identity(subject.path) in (identity(folder.path / path) for path in files):
        raise TigenError("the build would overwrite this source", Place(str(subject.path)), "Use another --out.")
    folder.plan(files)
    return package


def _cartridge_files(task: _Order) -> dict[str, bytes]:
    name, title = task.subject.name, task.subject.title
    files = compile_cartridge(task.subject, task.templates, task.ram32k).files(name)
    return files | {manifest.CARTRIDGE_FILE: manifest.write(name, title, {}, files)}


def _plan_cartridge(path: Path, files: Mapping[str, bytes] | None, changes: Changes, *, replace: bool) -> None:
    folder = BuildFolder(path, changes, replace=replace, manifest_name=manifest.CARTRIDGE_FILE)
    if files:
        folder.plan(files)
    elif folder.manifest and path / manifest.FILE in changes.files:
        changes.notes.append(note("the cartridge here is from an earlier build", path, "--cartridge renews it."))


def _make(task: _Order) -> Product:
    """Compile one program, measure it on the console, and refuse it if it does not fit."""
    subject, label, dialect, optimise, templates, ram32k, on_menu = task
    is_game, place = isinstance(subject, Spec), Place(label)
    subject, notes = edition_for(subject, templates) if isinstance(subject, Spec) else (subject, [])
    try:
        compiled = compile_target(subject, dialect, optimise=optimise, templates=templates, on_menu=on_menu)
    except SpecError as error:  # some mistakes show only when the tables are worked out
        raise SpecError(error.field, error.problem, error.hint, error.diagnostics[0].place or place) from None
    notes += compiled.warnings
    # A game's TI BASIC program must run in Extended BASIC too, which has less memory.
    basics = tuple(Dialect) if is_game and dialect is Dialect.TI else (dialect,)
    footprints = [_footprint(subject, compiled, basic, place, notes) for basic in basics]
    for footprint in sorted(footprints, key=lambda each: each.free):  # so that an error names the worst shortfall
        if not on_menu:  # which has the plain edition to fall back on
            notes += _memory_warning(compiled, footprint, place, is_game=is_game, optimised=optimise, ram32k=ram32k)
    file = subject.file + "X" * (dialect is Dialect.XB)
    return Product.of(compiled.program, dialect, manifest.describe(compiled, file, footprints, optimise), notes)


def _footprint(
    subject: Spec | Source, compiled: Compiled, basic: Dialect, place: Place, notes: list[Diagnostic]
) -> Footprint:
    """A game's peak is that of whole games. A source's keys are unknown, so its peak is before the first."""
    from tigen.checker.memory import Footprint, certain_error, trial_run

    if isinstance(subject, Spec):
        try:
            timing = played(subject, compiled.program, compiled.dialect, basic, _TURNS_MEASURED)
            return Footprint.of(timing.memory, basic)
        except TigenError as failure:
            cause = failure.diagnostics[0]
            message = f"the {compiled.dialect} program stops or hangs when it is played in {basic.full_name}"
            if cause.hint:  # the rules are at fault, and the verifier would find nothing wrong with the program
                message = cause.message
            notes.append(Diagnostic(message, place, cause.hint or "`tigen verify` shows where.", "warning"))
    machine = trial_run(compiled.program, basic)
    if error := certain_error(machine):
        origin = compiled.origin(error.line or 0, machine.position.at)
        notes.append(Diagnostic(f"{basic.full_name} stops here with {error.text}", origin or place, None, "warning"))
    return Footprint.of(machine.memory(), basic)


def _memory_warning(
    compiled: Compiled, footprint: Footprint, place: Place, *, is_game: bool, optimised: bool, ram32k: bool
) -> Iterator[Diagnostic]:
    """Nothing if the program fits every console, and an error if it does not fit those that it must."""
    from tigen.checker.memory import free_with_expansion
    from tigen.compiler.room import largest_parts

    basic, free = footprint.dialect, footprint.free_with_disk
    if is_game and 0 <= free < _RARE_NEEDS:
        message = f"the {compiled.dialect} program leaves only {free} bytes free in {basic.full_name}"
        yield Diagnostic(message, place, "A rare moment of the game may need more: `tigen verify` tells.", "warning")
    if free >= 0:
        return
    if ram32k:
        if (free := free_with_expansion(compiled.program)) < 0:
            message = f"the xb program is {-free:,} bytes too large even with the 32K expansion"
            raise TigenError(message, place, f"{footprint}\n  {largest_parts(compiled)}")
        yield note("this program needs the 32K expansion", place.file)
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
        way_out = "\n  With --ram32k, it is built for Extended BASIC and the 32K expansion."
        raise TigenError(message, place, f"{footprint}\n  {largest_parts(compiled)}{way_out}")
    yield Diagnostic(message, place, str(footprint), "warning")


@dataclass(frozen=True)
class Product:
    """A program, with its listing and cassette, its entry in the manifest, and what there is to tell the user of it."""

    program: Program
    dialect: Dialect
    listing: str
    cassette: bytes
    entry: manifest.Entry
    notes: tuple[Diagnostic, ...]

    @classmethod
    def of(cls, program: Program, dialect: Dialect, entry: manifest.Entry, notes: Iterable[Diagnostic]) -> Product:
        from tigen.basic.text import write_listing
        from tigen.media.cassette import to_wav

        return cls(program, dialect, write_listing(program, dialect), to_wav(to_image(program)), entry, tuple(notes))

    @property
    def free(self) -> int:
        return int(self.entry["memory"][self.dialect]["free_with_disk"])

    @property
    def file(self) -> TIFile:
        return program_file(self.program, self.entry["file"], self.dialect)

    def summary(self, folder: Path) -> BuiltProgram:
        file, size, seconds = (self.entry[key] for key in ("file", "size", "cassette_seconds"))
        return BuiltProgram(folder.name, self.dialect, folder, file, size, self.free, seconds)


@dataclass(frozen=True)
class Package:
    """All that goes into one game's folder. The last of its programs is the one to start in Extended BASIC."""

    name: str
    title: str
    products: Sequence[Product]

    @property
    def disk_name(self) -> str:
        return f"{self.name}.dsk"

    def files(self, folder: BuildFolder) -> dict[str, bytes]:
        """The contents of each file, by its path within the folder."""
        path = "DSK1." + self.products[-1].file.name.replace('"', '""')
        start = Program((tokenise(f'100 RUN "{path}"', Dialect.XB),))
        on_disk = [*(each.file for each in self.products), program_file(start, AUTOSTART, Dialect.XB)]
        files = {self.disk_name: folder.disk_with(self.disk_name, on_disk)}
        files |= {f"DSK1/{host_name(file.name)}": to_tifiles(file) for file in on_disk}
        for each in self.products:
            files[f"{each.dialect}.bas"] = each.listing.encode()
            files[f"{each.dialect}.wav"] = each.cassette
        entries = {each.dialect.value: each.entry for each in self.products}
        return files | {manifest.FILE: manifest.write(self.name, self.title, entries, files)}


def _is_committed(path: Path) -> bool:
    """Whether a file of a build is one to keep under version control, so that `--check` misses it."""
    is_cartridge = path.suffix in (".bin", ".rpk", ".a99") or path.name == manifest.CARTRIDGE_FILE
    return not (is_cartridge or path.suffix == ".wav" or (path.parent.name == "DSK1" and path.suffix != ".dsk"))


def _earlier_product(folder: Path, earlier: manifest.Entry, dialect: Dialect) -> Product | None:
    """The program for `dialect` from the build that is in `folder`, if its disk still has it unchanged."""
    try:
        entry = earlier["programs"][dialect]
        program = read_program(Disk((folder / f"{folder.name}.dsk").read_bytes()).read(entry["file"]))
        unchanged = manifest.sha256(to_image(program)) == entry["sha256"]
    except (KeyError, TypeError, AttributeError, OSError, TigenError):
        return None
    message = f"the {dialect.full_name} program here is kept from an earlier build"
    return Product.of(program, dialect, entry, [note(message, folder)]) if unchanged else None


class BuildFolder:
    """One game's folder as the build finds it, to be built over without losing what the user has put there since.

    The earlier manifest has the hash of every file that tigen wrote, so each file in the way is one of three things.
    One that is as tigen left it is replaced. One that was edited is replaced too, but a copy is kept. Any other is
    foreign, and stops the build.
    """

    def __init__(self, path: Path, changes: Changes, *, replace: bool, manifest_name: str = manifest.FILE) -> None:
        self.path = path
        self._manifest_name = manifest_name
        self.manifest = manifest.read(path, manifest_name)
        # Windows and macOS take Demo.dsk and demo.dsk for one file.
        self._hashes = {name.casefold(): digest for name, digest in self.manifest.get("files", {}).items()}
        self._changes = changes
        self._replace = replace
        self._settled: set[str] = set()

    def disk_with(self, name: str, files: Sequence[TIFile]) -> bytes:
        """The image to write as `name`: `files`, and whatever was added to the one there, such as saved scores."""
        path, fresh = self.path / name, smallest_disk(files[0].name, files)
        old = contents(path)
        if not old or old == fresh:
            return fresh
        self._settled.add(name)
        self._require_ours(name)
        new = {file.name: to_tifiles(file) for file in files}
        try:
            held = _files_on(old)
            others = [file for file in held if not self._is_built(file) and to_tifiles(file) != new.get(file.name)]
            added = [file for file in others if file.name not in new]
            image = smallest_disk(files[0].name, [*files, *added])
        except TigenError:  # it is damaged, or too full to share
            self._changes.keep_copy(path, old, self.path, name)
            return fresh
        entries = self.manifest.get("programs", {}).values()
        built = [AUTOSTART, *(entry.get("file") for entry in entries if isinstance(entry, dict))]
        for file in others:
            if file.name in new and file.name in built:
                self._changes.keep_copy(f"{path}:{file.name}", to_tifiles(file), self.path, host_name(file.name))
            elif file.name in new and not self._replace:
                raise _foreign(f"{path}:{file.name}")
        if added and len(held) == len(files) + len(added) and set(new.values()) <= set(map(to_tifiles, held)):
            return old
        if added:
            self._changes.notes.append(note(f"kept on the disk: {', '.join(file.name for file in added)}", path))
        return image

    def plan(self, files: Mapping[str, bytes]) -> None:
        """Add to the changes what it takes for the folder to hold `files`, each by its path within it."""
        for name, data in files.items():
            path = self.path / name
            old = contents(path)
            if old is not None and data in _readings(name, old):
                continue
            if old and name not in self._settled and not (name == self._manifest_name and self.manifest):
                self._require_ours(name)
                if name.casefold() in self._hashes and not self._is_unedited(name, old):
                    self._changes.keep_copy(path, old, self.path, path.name)
            self._changes.files[path] = data
        wanted = {identity(self.path / name) for name in files}
        for path in sorted([*self.path.glob("*"), *self.path.glob("DSK1/*")]):
            if identity(path) not in wanted and self._is_left_over(path):
                self._changes.leftovers.append(path)

    def _require_ours(self, name: str) -> None:
        if name.casefold() not in self._hashes and not self._replace:
            raise _foreign(self.path / name)

    def _is_unedited(self, name: str, data: bytes) -> bool:
        return any(manifest.sha256(each) == self._hashes.get(name.casefold()) for each in _readings(name, data))

    def _is_built(self, file: TIFile) -> bool:
        """Whether a file on the disk is as the earlier build put it there, and in DSK1/."""
        return manifest.sha256(to_tifiles(file)) in self._hashes.values()

    def _is_left_over(self, path: Path) -> bool:
        """Whether the earlier build wrote it, and nothing in it is the user's."""
        name = path.relative_to(self.path).as_posix()
        if name.casefold() not in self._hashes or not self._is_unedited(name, data := contents(path) or b""):
            return False
        return path.suffix != ".dsk" or all(map(self._is_built, _files_on(data)))


def _files_on(image: bytes) -> list[TIFile]:
    disk = Disk(image)
    return [disk.read_entry(entry) for entry in disk.entries()]


def _readings(name: str, data: bytes) -> tuple[bytes, ...]:
    """Git on Windows gives text files other line ends, which is no edit."""
    return (data, data.replace(b"\r\n", b"\n")) if name.endswith(_TEXT_SUFFIXES) else (data,)


def _foreign(file: Path | str) -> TigenError:
    hint = "Move it away, build into another folder with --out, or overwrite it with --replace."
    return TigenError("the build would overwrite this file, which no earlier build wrote", Place(str(file)), hint)
