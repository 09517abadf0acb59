"""`tigen list`, `convert`, `check` and `compile`, which work on a program in any form without running it."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from tigen.api import arguments, outputs
from tigen.api.arguments import checked
from tigen.api.inputs import (
    STANDARD_STREAM,
    Loaded,
    Opened,
    Progress,
    StrPath,
    attempt,
    autostarted,
    holds_basic,
    load_leniently,
    load_opened,
    names_several,
    note,
    open_all,
    open_disk,
    open_source,
    raise_errors,
    unpack_archives,
)
from tigen.api.outputs import Destination, destination_of, write_outputs
from tigen.atomic import locked
from tigen.basic.detect import listing_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.media.archive import Archive
from tigen.media.names import NAME_LENGTH, host_name
from tigen.media.programs import layout_of, program_file, with_protection
from tigen.media.tifile import TIFile

T = TypeVar("T")

_WORTH_SHARING = 200_000  # characters of listings; fewer are read before other processes would be up


@dataclass(frozen=True)
class Batch(Generic[T]):
    """The result for each program, by its source. `notes` tell of files that were passed over or cannot be read."""

    results: Mapping[str, T]
    notes: tuple[Diagnostic, ...]

    @property
    def complete(self) -> bool:
        """Whether every file could be read."""
        return all(each.severity != "error" for each in self.notes)


class Converted(NamedTuple):
    path: Path
    form: str
    contents: tuple[str, ...]  # a few words on each file that was written
    notes: tuple[Diagnostic, ...]


class Listed(NamedTuple):
    lines: tuple[str, ...]
    notes: tuple[Diagnostic, ...]


class Recipe(NamedTuple):
    """What the user asked of the TI file. Where nothing is asked, a file is copied as it is."""

    dialect: Dialect | None = None
    protect: bool | None = None
    lenient: bool = False
    copy_records: bool = False  # take DIS/VAR 80 and MERGE files for data, as in copying a whole disk


class _Output(NamedTuple):
    path: Path
    data: bytes
    description: str
    notes: tuple[Diagnostic, ...]


def _gather(
    sources: Sequence[StrPath], progress: Progress, *, data_too: bool = False, lenient: bool = False
) -> Batch[Opened]:
    """The programs in these files, folders, disks and tapes."""
    results: dict[str, Opened] = {}
    notes: list[Diagnostic] = []
    files = open_all(sources, progress, lenient=lenient)
    for opened in files if data_too else unpack_archives(files):
        if isinstance(opened, Diagnostic):
            notes.append(opened)
        elif isinstance(file := opened.content, TIFile) and opened.found and not (data_too or holds_basic(opened)):
            notes.append(note(f"passed over: this {file.kind} file is not BASIC", opened.source))
        else:
            results[opened.source] = opened
    if not results:
        raise_errors(notes)
        raise TigenError("there is no BASIC program here", Place(os.fspath(sources[0])) if sources else None)
    return Batch(results, tuple(notes))


def _for_each(found: Batch[Opened], work: Callable[..., T], *more: Any, jobs: int | None = 1) -> Batch[T]:
    """`work(file, *more)` for each file. One bad file does not stop the others."""
    tasks = [(work, opened, *more) for opened in found.results.values()]
    size = sum(len(each.content) for each in found.results.values() if isinstance(each.content, str))
    if jobs == 1 or size < _WORTH_SHARING:
        outcomes = list(itertools.starmap(attempt, tasks))
    else:
        from tigen.verify.workers import Workers

        with Workers(jobs) as workers:
            outcomes = workers.map(attempt, tasks)
    by_source = zip(found.results, outcomes, strict=True)
    results = {source: each for source, each in by_source if not isinstance(each, TigenError)}
    notes = (*found.notes, *(each for error in outcomes if isinstance(error, TigenError) for each in error.diagnostics))
    if not results:
        raise_errors(notes)
    return Batch(results, notes)


@checked()
def list_program(source: StrPath, dialect: Dialect | None = None, progress: Progress = None) -> Listed:
    """Each line as LIST prints it, with escapes for the bytes that cannot be printed."""
    return _list(open_source(source, progress), dialect)


@checked()
def list_all(sources: Sequence[StrPath], dialect: Dialect | None = None, progress: Progress = None) -> Batch[Listed]:
    """`list_program` for every program in these files, folders, disks and tapes."""
    return _for_each(_gather(sources, progress), _list, dialect)


def _list(opened: Opened, dialect: Dialect | None) -> Listed:
    loaded = _load(opened, Recipe(dialect))
    style = _style(loaded, dialect)
    notes = loaded.notes
    if loaded.program.protected:
        notes += (note("the program is protected", loaded.source),)
    return Listed(tuple(escape(list_line(line, style)) for line in loaded.program.lines), notes)


@checked(source=arguments.several(arguments.path))
def convert(
    source: StrPath | Sequence[StrPath],
    target: StrPath,
    *,
    to: str | None = None,
    dialect: Dialect | None = None,
    name: str | None = None,
    layout: str | None = None,
    protect: bool | None = None,
    geometry: str | None = None,
    replace: bool = False,
    lenient: bool = False,
    jobs: int | None = 1,
    progress: Progress = None,
) -> Converted:
    """Write what `source` holds to `target`: a file, a folder, a disk image or `DISK.dsk:NAME`.

    Several files, a folder or a whole disk go to a disk image, all or none, or to a folder. There the sound ones are
    written even if others have errors, which are then raised, and `jobs` processes share a large task.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else source
    destination, recipe = destination_of(target, to, layout, name), Recipe(dialect, protect, lenient)
    if geometry is None and recipe == Recipe() and (copied := _copy_image(sources, destination)):
        return copied
    geometry = geometry or "sssd"
    if destination.form == "dsk" and destination.name is None:
        everything = list(open_all(sources, progress, lenient=lenient))
        return deliver(everything, destination, recipe._replace(copy_records=len(everything) > 1), replace, geometry)
    if names_several(sources, unpack=destination.form == "text"):
        path = destination.path
        is_new_folder = not (path.suffix or os.path.lexists(path) or str(path) == STANDARD_STREAM)
        if (destination.is_folder or is_new_folder) and destination.name is None:
            return _to_folder(sources, destination._replace(is_folder=True), recipe, replace, jobs, progress)
        if len(sources) != 1 or Path(sources[0]).is_dir():
            hint = "End a folder's name with /, or name a .dsk, and leave out --name."
            raise TigenError("several files can go only to a folder or a disk image", Place(os.fspath(target)), hint)
    opened = open_source(sources[0], progress, lenient=lenient)
    if destination.form == "dsk":
        return deliver([opened], destination, recipe, replace, geometry)
    output = _output(opened, destination, recipe)
    write_outputs([(output.path, output.data)], [opened.source], replace=replace)
    return Converted(output.path, destination.form, (output.description,), output.notes)


def _copy_image(sources: Sequence[StrPath], target: Destination) -> Converted | None:
    """Turn a sector image into a new HFE image or the reverse, sector for sector. None if that is not what is asked."""
    if len(sources) != 1 or target != Destination(target.path, "dsk") or not Path(sources[0]).is_file():
        return None
    try:
        disk = open_disk(Path(sources[0]))
    except TigenError:
        return None
    if isinstance(disk, Archive) or disk.is_hfe == outputs.is_hfe_name(target.path) or disk.shortfall:
        return None
    disk.is_hfe = not disk.is_hfe
    with locked(*[target.path] * (str(target.path) != STANDARD_STREAM)), located(sources[0]):
        if os.path.lexists(target.path):
            return None
        write_outputs([(target.path, disk.to_bytes())], replace=False)
    return Converted(target.path, "dsk", (f"{disk.name}, {disk.geometry}, {len(disk.names())} file(s)",), ())


def deliver(
    sources: Sequence[Opened | Diagnostic], target: Destination, recipe: Recipe, replace: bool, geometry: str = "sssd"
) -> Converted:
    """Add all of the files to a disk image, or none."""
    files: list[TIFile] = []
    notes = [each for each in sources if isinstance(each, Diagnostic)]
    raise_errors(notes)
    readable = [each for each in sources if isinstance(each, Opened)]
    if not readable:
        raise TigenError("there is no file to add", Place(str(target.path)))
    if target.name is not None and len(readable) > 1:
        raise TigenError(f"--name names one file, and there are {len(readable)}")
    path = target.file_for(target.name_for(readable[0])[0])
    for opened in readable:
        name, name_notes = target.name_for(opened)
        if any(file.name == name for file in files):
            raise TigenError(f"two of the files would be called {name}", Place(opened.source), "Add one with --name.")
        file, file_notes = _prepare(opened, name, target._replace(path=path), recipe)
        files.append(file)
        notes += [*file_notes, *name_notes]
    with outputs.changing_disk(path, geometry) as disk:
        for file in files:
            disk.add(file, replace)
    return Converted(path, target.form, tuple(_describe(file, named=True) for file in files), tuple(notes))


def _to_folder(
    sources: Sequence[StrPath], folder: Destination, recipe: Recipe, replace: bool, jobs: int | None, progress: Progress
) -> Converted:
    # Unless it is to become a program of another type, whatever is in a TI file can be copied.
    data_too = folder.holds_names and folder.layout is None and recipe.protect is None
    recipe = recipe._replace(copy_records=data_too)
    found = _gather(sources, progress, data_too=data_too, lenient=recipe.lenient)
    batch = _for_each(_with_distinct_names(found), _output, folder, recipe, jobs=jobs)
    made = batch.results.values()
    unread = (each.place.file for each in batch.notes if each.place)
    write_outputs([(each.path, each.data) for each in made], [*batch.results, *unread], replace=replace)
    if errors := [each for each in batch.notes if each.severity == "error"]:
        raise TigenError.of(*errors, note(f"the other {len(made)} file(s) were converted", folder.path))
    notes = (*batch.notes, *(note for each in made for note in each.notes))
    return Converted(folder.path, folder.form, tuple(f"{each.path.name}: {each.description}" for each in made), notes)


def _with_distinct_names(found: Batch[Opened]) -> Batch[Opened]:
    """Long host names may shorten to one TI name, and several disks may each have a LOAD."""
    results, notes, taken = dict(found.results), list(found.notes), set()
    for source, opened in results.items():
        numbered = (opened.name[: NAME_LENGTH - len(f"-{count}")] + f"-{count}" for count in itertools.count(2))
        name = next(each for each in itertools.chain([opened.name], numbered) if host_name(each).upper() not in taken)
        taken.add(host_name(name).upper())
        if name != opened.name:
            results[source] = opened._replace(name=name, named=True)
            notes.append(note(f"another file is called {opened.name}, so this one is {name}", source, None, "warning"))
    return Batch(results, tuple(notes))


def _output(opened: Opened, target: Destination, recipe: Recipe) -> _Output:
    """One host file, in any form but a disk."""
    if target.form == "text":
        loaded = _load(opened, recipe)
        style, path = _style(loaded, recipe.dialect), target.file_for(target.name or opened.name)
        data = outputs.listing_bytes(loaded.program, style, dialect_known=recipe.dialect is not None)
        notes = (*loaded.notes, *outputs.losses(opened.source, loaded.program, "text"))
        return _Output(path, data, f"{len(loaded.program.lines)} line(s) of {style.full_name}", notes)
    name, name_notes = target.name_for(opened)
    path = target.file_for(name)
    file, file_notes = _prepare(opened, name, target._replace(path=path), recipe)
    with located(path):
        data = outputs.pack(file, target.form)
    return _Output(path, data, _describe(file, target.holds_names), (*file_notes, *name_notes))


def _prepare(opened: Opened, name: str, target: Destination, recipe: Recipe) -> tuple[TIFile, list[Diagnostic]]:
    """The TI file to write. One that is already as asked keeps its bytes, and so any machine code hidden in it."""
    file = opened.content
    if isinstance(file, TIFile) and not _is_basic(opened, file, target, recipe):
        remark = note(f"{file.name} ({file.kind}) is not a BASIC program, and is copied as it is", opened.source)
        return file.renamed(name), [*opened.notes] if recipe.copy_records else [*opened.notes, remark]
    loaded = _load(opened, recipe)
    notes = list(loaded.notes)
    program = loaded.program if recipe.protect is None else changed(loaded.program, protected=recipe.protect)
    dialect = Dialect.XB if program.protected else loaded.dialect
    as_saved = isinstance(file, TIFile) and loaded.listing is None and target.layout in (None, layout_of(file))
    if isinstance(file, TIFile) and as_saved and (program == loaded.program or layout_of(file) != "merge"):
        file = with_protection(file, program.protected).renamed(name)
    else:
        notes += outputs.losses(opened.source, program, target.layout)
        with located(opened.source):
            style = _style(loaded, recipe.dialect) if target.layout == "dv80" else dialect
            file = program_file(program, name, style, target.layout)
    return file, [*notes, *outputs.loading_notes(file, dialect, target.form, target.path)]


def _describe(file: TIFile, named: bool) -> str:
    size = f"{len(file.contents()):,} bytes" if file.is_program else f"{file.sector_count} sector(s)"
    return f"{file.name}, " * named + f"{file.kind}, {size}"


def _is_basic(opened: Opened, file: TIFile, target: Destination, recipe: Recipe) -> bool:
    """Whether to read the file as a program, and fail if it is none, rather than just copy it."""
    layout = layout_of(file)
    if recipe.protect is not None or target.layout not in (None, "program") or layout in ("program", "long"):
        return True
    if layout is None or recipe.copy_records:
        return False
    return target.layout == "program" or holds_basic(opened)


def _load(opened: Opened, recipe: Recipe) -> Loaded:
    loaded = (load_leniently if recipe.lenient else load_opened)(opened, recipe.dialect)
    raise_errors(loaded.notes)
    return loaded


def _style(loaded: Loaded, stated: Dialect | None) -> Dialect:
    return loaded.dialect if stated else listing_dialect(loaded.program, loaded.dialect)


@dataclass(frozen=True)
class CheckFinding:
    """`code` is stable from release to release. `line` is a BASIC line's number."""

    code: str
    line: int | None
    diagnostic: Diagnostic


@dataclass(frozen=True)
class CheckResult:
    """`consoles` has the dialects that the program is sound in, each with the bytes free in each configuration."""

    dialect: Dialect
    size: int
    findings: tuple[CheckFinding, ...]
    consoles: Mapping[Dialect, Mapping[str, int]]

    def count(self, severity: str) -> int:
        return sum(finding.diagnostic.severity == severity for finding in self.findings)

    @property
    def ok(self) -> bool:
        return not self.count("error")


@checked()
def check(source: str | Path, dialect: Dialect | str | None = None) -> CheckResult:
    """All the findings in a program of any form. With no `dialect`, the program shows which it is for."""
    return _check(open_source(source), Dialect(dialect) if dialect else None)


@checked()
def check_all(
    sources: Sequence[StrPath], dialect: Dialect | None = None, *, jobs: int | None = 1
) -> Batch[CheckResult]:
    """`check` for every program in these files, folders, disks and tapes."""
    return _for_each(_gather(sources, None), _check, dialect, jobs=jobs)


def _check(opened: Opened, dialect: Dialect | None) -> CheckResult:
    # The checker brings in the parser and the interpreter, which `list` and `convert` do without.
    from tigen.checker.findings import Kind
    from tigen.checker.program import examine

    loaded = load_opened(opened, dialect)
    if not loaded.program.lines and not any(loaded.refused):
        raise_errors(loaded.notes)
    examination = examine(loaded.program, loaded.dialect, loaded.refused)
    findings = []
    for found in examination.findings:
        place = Place(opened.source) if found.line is None else loaded.place(found.line, found.at)
        diagnostic = Diagnostic(found.message, place, found.hint, found.kind.severity)
        findings.append(CheckFinding(found.kind.value, found.line, diagnostic))

    # The reader of listings also objects to what does not parse, but the checker knows more about it.
    parsed = {loaded.place(number).line for number, _ in loaded.program.lines} if loaded.form == "text" else set()
    notes = [
        note for note in loaded.notes if not (note.severity == "error" and note.place and note.place.line in parsed)
    ]
    kinds = {"error": Kind.UNREADABLE, "warning": Kind.LISTING, "note": Kind.REPAIR}
    findings += (CheckFinding(kinds[note.severity].value, None, note) for note in notes)
    if loaded.form == "text":
        findings.sort(key=_position)
    return CheckResult(loaded.dialect, loaded.program.size, tuple(findings), examination.consoles)


def _position(finding: CheckFinding) -> tuple[bool, int]:
    line = finding.diagnostic.place.line if finding.diagnostic.place else None
    return line is None, line or 0


@dataclass(frozen=True)
class CompileResult:
    """`size` is the cartridge's bytes, in `banks` of 8 KB. With `ram32k`, it runs only with the memory expansion."""

    dialect: Dialect
    size: int
    banks: int
    ram32k: bool
    notes: tuple[Diagnostic, ...] = ()


@checked()
def compile(
    source: StrPath,
    target: StrPath,
    dialect: Dialect | None = None,
    *,
    ram32k: bool = False,
    pace: float | None = None,
    replace: bool = False,
    progress: Progress = None,
) -> CompileResult:
    """Compile the program in `source` to the cartridge `target`, which is a .bin or an .rpk.

    `ram32k` lets it use the memory expansion, and `pace` holds it to about so many times BASIC's speed.
    """
    from tigen.api.games import names_a_game
    from tigen.media import cartridge
    from tigen.native.cartridge import compile_program
    from tigen.tms9900.instructions import BANK_SIZE

    path = Path(target)
    if (suffix := path.suffix.lower()) not in cartridge.SUFFIXES:
        hint = f"Call it {cartridge.file_name(path.stem)}, or for MAME {path.stem}.rpk."
        raise TigenError("a cartridge's name must end in .bin or .rpk", Place(str(target)), hint)
    if str(source) != STANDARD_STREAM and names_a_game(source):
        hint = f"For a game or a spec, use: tigen build {source} --cartridge"
        raise TigenError("there is no BASIC program of this name", Place(str(source)), hint)
    source, dialect = autostarted(source, dialect)
    loaded = load_leniently(open_source(source, progress), dialect)
    image = compile_program(
        loaded.program,
        loaded.dialect,
        title=loaded.name,
        ram32k=ram32k,
        pace=pace,
        locate=lambda site: loaded.place(*site),
    ).image
    data = image if suffix == ".bin" else cartridge.rpk_bytes(image, path.stem)
    write_outputs([(path, data)], [source], replace=replace)
    notes = loaded.notes
    if suffix == ".bin" and len(image) > BANK_SIZE and not path.stem.endswith("8"):
        hint = f"For Classic99, call it {cartridge.file_name(path.stem)}."
        notes += (note("some emulators know a cartridge of several banks by the 8 that ends its name", path, hint),)
    return CompileResult(loaded.dialect, len(image), len(image) // BANK_SIZE, ram32k, notes)
