"""Building games and structured BASIC into the files that emulators and consoles load.

The compiler and the interpreter take a while to import. They are imported only where they are used, so that a
process which leaves the compiling to workers does not first make them wait for that.
"""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tigen.api.packaging import Package, Shipment, earlier_shipment, is_committed
from tigen.api.sources import Source, Target, resolve
from tigen.atomic import write_files
from tigen.basic.dialect import Dialect
from tigen.compiler import manifest
from tigen.compiler.folders import misplaced_overrides
from tigen.errors import Diagnostic, Place, TigenError
from tigen.schema import Spec
from tigen.schema.loading import bundled_games
from tigen.verify.workers import Workers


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


class _Item(NamedTuple):
    subject: Spec | Source
    label: str  # what messages call it


def build(
    *targets: Target,
    out: str | Path = "build",
    dialect: Dialect | str | None = None,
    optimise: bool = True,
    templates: str | Path | None = None,
    disk: str | Path | None = None,
    replace: bool = False,
    check: bool = False,
    jobs: int | None = 1,
) -> BuildResult:
    """Build each game, spec or source into its own folder in `out`; with no targets, every bundled game.

    `disk` is an image to put them all on, behind a menu; `replace` lets them overwrite other files of the same names
    there. `jobs` is how many processes may compile, or None for one a core. With `check` nothing is written, nor is
    anything on an error.
    """
    overrides = Path(templates) if templates else None
    dialects = [Dialect(dialect)] if dialect else list(Dialect)
    items = _items(targets or bundled_games())
    shipped = _ship_all(items, dialects, optimise, overrides, jobs)
    plan = _Plan()
    for item in items:
        plan.add(item.subject, Path(out) / item.subject.name, {each: next(shipped) for each in dialects})
    if disk is not None:
        from tigen.api.menus import menu_disk

        plan.files[Path(disk)] = menu_disk(Path(disk), plan.packages, overrides, replace=replace)
    changed = {path: data for path, data in plan.files.items() if _contents(path) != data}
    stale = [path for path in changed if path not in plan.optional or path.exists()] + plan.leftovers
    if not check:
        write_files(changed)
        for path in plan.leftovers:
            with contextlib.suppress(OSError):
                path.unlink()
    notes = list(misplaced_overrides(overrides)) if overrides else []
    notes += (note for package in plan.packages for shipment in package.shipments for note in shipment.notes)
    return BuildResult(tuple(plan.programs), tuple(stale), tuple(dict.fromkeys(notes)))


def _items(targets: Iterable[Target]) -> list[_Item]:
    by_folder: dict[str, _Item] = {}
    for target in targets:
        item = _Item(resolve(target), target.name if isinstance(target, Spec) else str(target))
        first = by_folder.setdefault(item.subject.name.casefold(), item)
        if first.subject != item.subject:
            message = f"this and {first.label} would both be built into the folder {item.subject.name}"
            raise TigenError(message, Place(item.label), "Give one of them another name.")
    return list(by_folder.values())


def _ship_all(
    items: list[_Item], dialects: list[Dialect], optimise: bool, templates: Path | None, jobs: int | None
) -> Iterator[Shipment]:
    """Each item's program for each dialect. Of several errors the first in that order is raised, not the quickest."""
    tasks = [(*item, dialect, optimise, templates) for item in items for dialect in dialects]
    worth_sharing = any(isinstance(item.subject, Spec) for item in items)  # a source is done before a worker is up
    with Workers(jobs if worth_sharing else 1) as workers:
        outcomes = workers.map(_ship_or_error, tasks)
    for outcome in outcomes:
        if isinstance(outcome, TigenError):
            raise outcome
        yield outcome


def _ship_or_error(
    subject: Spec | Source, label: str, dialect: Dialect, optimise: bool, templates: Path | None
) -> Shipment | TigenError:
    try:
        with _collector_paused():
            from tigen.api.shipping import ship

            return ship(subject, label, dialect, optimise, templates)
    except TigenError as error:
        return error


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A compile makes many small nodes and few cycles, so looking for cycles meanwhile only takes time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class _Plan:
    """Every file of the build, gathered in memory so that a mistake in any target leaves all folders as they were."""

    def __init__(self) -> None:
        self.packages: list[Package] = []
        self.programs: list[BuiltProgram] = []
        self.files: dict[Path, bytes] = {}
        self.optional: set[Path] = set()
        self.leftovers: list[Path] = []

    def add(self, subject: Spec | Source, folder: Path, fresh: Mapping[Dialect, Shipment]) -> None:
        earlier = manifest.read(folder)
        shipments = [fresh.get(dialect) or earlier_shipment(folder, earlier, dialect) for dialect in Dialect]
        package = Package(subject.name, subject.title, [each for each in shipments if each])
        files = package.files()
        if isinstance(subject, Source) and subject.path.resolve() in ((folder / path).resolve() for path in files):
            raise TigenError("the build would overwrite this source", Place(str(subject.path)), "Use another --out.")
        self.packages.append(package)
        self.programs += (_summary(subject.name, folder, each) for each in fresh.values())
        self.files |= {folder / path: data for path, data in files.items()}
        self.optional |= {folder / path for path in files if not is_committed(path)}
        self.leftovers += _leftovers(folder, earlier.get("files", {}), files)


def _summary(name: str, folder: Path, shipment: Shipment) -> BuiltProgram:
    entry, dialect = shipment.entry, shipment.dialect
    free = entry["memory"][dialect]["free_with_disk"]
    return BuiltProgram(name, dialect, folder, entry["file"], entry["size"], free, entry["cassette_seconds"])


def _leftovers(folder: Path, earlier: Mapping[str, str], files: Mapping[str, bytes]) -> Iterator[Path]:
    """Files that the earlier build wrote and this one does not, unless someone has changed them since."""
    for path in sorted([*folder.glob("*"), *folder.glob("DSK1/*")]):
        name = path.relative_to(folder).as_posix()
        if name in earlier and name not in files and manifest.sha256(_contents(path) or b"") == earlier[name]:
            yield path


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
