"""Disk images: `tigen disk`, and the disk of several programs that `tigen build --disk` puts behind a menu."""

from __future__ import annotations

import contextlib
import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tigen.api.arguments import checked, choice, stored_path
from tigen.api.inputs import (
    AUTOSTART,
    Opened,
    Progress,
    StrPath,
    holds_basic,
    load_opened,
    note,
    open_all,
    open_disk,
    raise_errors,
    read_bounded,
    split_source,
)
from tigen.api.outputs import (
    Changes,
    Destination,
    blank_disk,
    changing_disk,
    contents,
    is_hfe_name,
    loading_notes,
    pack,
    refuse_foreign_extension,
    require_absent,
    smallest_disk,
    write_outputs,
)
from tigen.api.programs import Converted, Recipe, deliver
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.program import Program
from tigen.basic.tokens import QUOTED, UNQUOTED, scan
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.machine.video import PRINT_WIDTH
from tigen.media.disk import Disk, Entry
from tigen.media.headers import from_raw, to_raw, to_tifiles
from tigen.media.names import host_name, ti_name
from tigen.media.programs import layout_of, program_file, read_program
from tigen.media.tifile import TIFile

if TYPE_CHECKING:
    from tigen.schema.art import Colour

_TEMPLATE = "menu.bas.j2"
_MARK = b"TIGEN MENU"
_MOST_ENTRIES = 18
_LONGEST_ENTRY = PRINT_WIDTH - 2  # after its key and a space
_SECONDS_TO_SET_UP = 30
_FIRST_RECEIPT_LINE = 32000
_RECEIPT = re.compile(rb"\x9a TIGEN PUT (\S+) ([0-9A-F]{8})")


class FileInfo(NamedTuple):
    name: str
    type: str
    sectors: int  # with the descriptor, as the console's catalogue counts them
    bytes: int | None  # of a PROGRAM file
    records: int | None
    protected: bool
    damage: str | None


class Catalogue(NamedTuple):
    name: str
    geometry: str
    sectors: int
    free: int
    files: tuple[FileInfo, ...]
    notes: tuple[Diagnostic, ...]


@checked()
def list_disk(path: StrPath) -> Catalogue:
    """The catalogue of a disk image or an archive. Damage does not stop it, and is told in `notes`."""
    disk = open_disk(Path(path))
    files = tuple(_info(disk, entry) for entry in disk.entries())
    damage = [disk.shortfall, *(f"{file.name} is damaged: {file.damage}" for file in files if file.damage)]
    notes = tuple(note(message, path, None, "error") for message in damage if message)
    return Catalogue(disk.name, disk.geometry, disk.total, disk.free, files, notes)


@checked(path=stored_path)
def new_disk(path: StrPath, *, name: str | None = None, geometry: str = "sssd", replace: bool = False) -> None:
    """Write an empty image, HFE if `path` ends in .hfe. The disk is named after its file unless `name` is given."""
    path = Path(path)
    with located(path):
        if not replace:
            require_absent(path, "Use --replace to overwrite it with an empty disk.")
        write_outputs([(path, blank_disk(path, geometry, name).to_bytes())], replace=replace)


@checked(path=stored_path)
def add_to_disk(
    path: StrPath,
    sources: Sequence[StrPath],
    *,
    name: str | None = None,
    raw: str | None = None,
    dialect: Dialect | None = None,
    replace: bool = False,
    progress: Progress = None,
) -> Converted:
    """Add all of `sources` or none. Listings are tokenised, and TI files of any type are copied as they are.

    With `raw`, a type such as `DIS/VAR 80`, each source is taken as the plain contents of a file of that type.
    """
    opened = [_open_raw(source, raw) for source in sources] if raw else list(open_all(sources, progress))
    return deliver(opened, Destination(Path(path), "dsk", name=name), Recipe(dialect, copy_records=True), replace)


@checked(to=choice(("tifiles", "v9t9", "raw")))
def get_from_disk(
    source: StrPath, names: Sequence[str] = (), *, folder: StrPath = ".", to: str = "tifiles", replace: bool = False
) -> tuple[list[Path], list[Diagnostic]]:
    """Copy the files named, or all, into `folder` as `tifiles`, `v9t9` or `raw` contents."""
    path, names = _with_member(source, names)
    disk = open_disk(path)
    written: dict[Path, bytes] = {}
    notes = []
    with located(path):
        for entry in dict.fromkeys(map(disk.find, names)) if names else disk.entries():
            file = disk.read_entry(entry)
            target = _unused(Path(folder) / host_name(file.name), written)
            if not replace:
                require_absent(target, "Use --replace, or another --out.")
            written[target] = to_raw(file) if to == "raw" else pack(file, to)
            notes += [note(doubt, path, None, "warning") for doubt in disk.doubts(entry)]
            if target.name != file.name:
                notes.append(note(f"{file.name!r} cannot be a host file's name here, so it is {target.name}", path))
    write_outputs(list(written.items()), replace=replace)
    return list(written), list(dict.fromkeys(notes))


@checked(source=stored_path)
def remove_from_disk(source: StrPath, names: Sequence[str], *, force: bool = False) -> list[str]:
    """Remove all of the files named, or none."""
    path, names = _with_member(source, names)
    with changing_disk(path) as disk:
        if not names:
            raise TigenError("say which file to remove")
        found = list(dict.fromkeys(disk.find(name).name for name in names))
        for name in found:
            disk.remove(name, force)
    return found


@checked()
def check_disk(path: StrPath) -> tuple[Diagnostic, ...]:
    """Every fault of the disk's structure, and of the records and programs in its files."""
    disk = open_disk(Path(path))
    faults = list(disk.faults())
    for entry in disk.entries():
        if not entry.damage and (fault := _content_fault(disk.read_entry(entry))):
            faults.append(f"{entry.name}: {fault}")
    return tuple(note(fault, path, None, "error") for fault in faults)


def _content_fault(file: TIFile) -> str | None:
    try:
        if layout_of(file) in ("program", "long"):
            read_program(file)
        elif not file.is_program:
            file.records()
    except TigenError as error:
        return error.diagnostics[0].message
    return None


def _info(disk: Disk, entry: Entry) -> FileInfo:
    header, size, records = entry.header, None, None
    if not entry.damage:
        file = disk.read_entry(entry)
        if file.is_program:
            size = len(file.contents())
        elif not _content_fault(file):
            records = len(file.records())
    return FileInfo(header.name, header.kind, len(entry.sectors) + 1, size, records, header.protected, entry.damage)


def _with_member(source: StrPath, names: Sequence[str]) -> tuple[Path, list[str]]:
    path, member = split_source(source)
    return path, [member, *names] if member else list(names)


def _open_raw(source: StrPath, kind: str) -> Opened:
    path = Path(source)
    with located(path):
        file = from_raw(ti_name(path.stem), read_bounded(path), kind)
    return Opened(str(path), "program", file, file.name)


def _unused(path: Path, taken: dict[Path, bytes]) -> Path:
    """Two TI names can have one host name, the more so where the host ignores letter case."""
    names = {other.name.upper() for other in taken}
    candidates = (path.name + f"-{count}" * (count > 1) for count in range(1, len(taken) + 2))
    return path.with_name(next(name for name in candidates if name.upper() not in names))


# A disk behind a menu that Extended BASIC starts


class MenuEntry(NamedTuple):
    """One choice of the menu, as its template sees it."""

    title: str
    file: str
    runs: bool = True  # in Extended BASIC
    returns: bool = False  # to the menu
    added: bool = False  # as a finished program, and not built with the menu
    small_letters: bool = True  # whether it may show the console's own


@dataclass
class Menu:
    """What is to go on the disk. `files` are those of the entries, and any others that they need."""

    title: str
    ink: Colour
    paper: Colour
    entries: list[MenuEntry]
    files: list[TIFile]

    @classmethod
    def styled(cls, title: str | None, colours: str | None) -> Menu:
        ink, paper = _colours(colours or "black on light yellow")
        return cls(_words("GAMES ON THIS DISK" if title is None else title, PRINT_WIDTH), ink, paper, [], [])

    def add(self, title: str, files: Sequence[TIFile], *, runs: bool = True, added: bool = False) -> None:
        """An entry that starts the last of `files`."""
        program = read_program(files[-1])
        returns = runs and _starts(AUTOSTART, b"".join(line.tokens for line in program.lines))
        small_letters = added or not returns or _has_small_letters(program)
        self.entries.append(MenuEntry(title[:_LONGEST_ENTRY], files[-1].name, runs, returns, added, small_letters))
        self.files += files

    def add_existing(self, argument: StrPath, disk: Path) -> Iterator[Diagnostic]:
        """`FILE` or `FILE=TITLE`: a finished program in any form, or all that a disk or a folder holds."""
        source, title = _split_title(os.fspath(argument))
        found = list(open_all([source]))
        raise_errors(notes := [each for each in found if isinstance(each, Diagnostic)])
        yield from notes
        before = len(self.entries)
        for opened in found:
            if isinstance(opened, Opened):
                with located(opened.source):
                    yield from self._add_file(opened, title, disk)
        if title is not None and len(self.entries) != before + 1:
            raise TigenError(f"a title is for one program, and this has {len(self.entries) - before}", Place(source))

    def _add_file(self, opened: Opened, title: str | None, disk: Path) -> Iterator[Diagnostic]:
        from tigen.checker.program import examine

        file, name = opened.content, opened.name
        if isinstance(file, TIFile) and not (holds_basic(opened) and layout_of(file) in ("program", "long")):
            self.files.append(file)
            yield note(f"this {file.kind} file goes on the disk, but not in the menu", opened.source)
            return
        loaded = load_opened(opened, None)
        raise_errors(loaded.notes)
        yield from loaded.notes
        if name == AUTOSTART:
            name = f"{AUTOSTART}1"
            yield note(f"the menu is called {AUTOSTART}, so this is {name}", opened.source)
        file = file.renamed(name) if isinstance(file, TIFile) else program_file(loaded.program, name, loaded.dialect)
        consoles = examine(loaded.program, loaded.dialect, ()).consoles
        runs = Dialect.XB in consoles or Dialect.TI not in consoles
        if not runs:
            yield note("this runs only in TI BASIC, so the menu tells how to load it there", opened.source)
        yield from loading_notes(file, Dialect.XB if runs else Dialect.TI, "dsk", disk)
        title = _default_title(opened, name) if title is None else _words(title, _LONGEST_ENTRY)
        self.add(title, [file], runs=runs, added=True)

    def plan(self, path: Path, templates: Path | None, changes: Changes, *, replace: bool) -> None:
        """Add the image at `path` to the changes. Whatever else it holds stays."""
        from tigen.compiler.pipeline import compile_template

        old = contents(path)
        with located(path):
            self._require_room()
            context = {"title": self.title, "ink": self.ink, "paper": self.paper, "games": self.entries}
            menu = compile_template(_TEMPLATE, context, Dialect.XB, templates, optimise=False).program
            if not old:
                refuse_foreign_extension(path)
                disk = Disk(smallest_disk(ti_name(path.stem), [*self.files, _menu_file(menu, self.files)]))
                disk.is_hfe = is_hfe_name(path)
                changes.files[path] = disk.to_bytes()
                return
            disk = Disk(old)
            present = {name: disk.read(name) for name in {AUTOSTART, *self._names()} if name in disk.names()}
            built = _built_earlier(present)
            # A file that was on the disk before it came into the menu stays the user's.
            ours = [file for file in self.files if file.name in built or not _is_same(present.get(file.name), file)]
            for file in [*self.files, _menu_file(menu, ours)]:
                there = present.get(file.name)
                if _is_same(there, file):
                    continue
                if there and file.name not in built and not replace:
                    raise TigenError(f"the disk already has another {file.name}", hint="Add --replace to overwrite it.")
                if there and not built.get(file.name, True):
                    changes.keep_copy(f"{path}:{file.name}", to_tifiles(there), path.parent, host_name(file.name))
                disk.add(file, replace=True)
            if (image := disk.to_bytes()) != old:
                changes.files[path] = image

    def _names(self) -> list[str]:
        return [file.name for file in self.files]

    def _require_room(self) -> None:
        if not 0 < len(self.entries) <= _MOST_ENTRIES:
            raise TigenError(f"the menu has room for 1 to {_MOST_ENTRIES} programs, not {len(self.entries)}")
        names = [AUTOSTART, *self._names()]
        if twice := next((name for name in names if names.count(name) > 1), None):
            hint = "Change `file` in a spec, or rename a program with `tigen convert --name`."
            raise TigenError(f"two of these files have the TI name {twice}", hint=hint)


def _menu_file(menu: Program, files: Sequence[TIFile]) -> TIFile:
    """The menu ends with a remark for each file that was built with it, by which a later build knows an edit."""
    receipts = {file.name: _checksum(file) for file in [*files, program_file(menu, AUTOSTART, Dialect.XB)]}
    rows = (f"REM TIGEN PUT {name} {checksum}" for name, checksum in receipts.items())
    lines = (tokenise(f"{number} {row}", Dialect.XB) for number, row in enumerate(rows, _FIRST_RECEIPT_LINE))
    return program_file(Program((*menu.lines, *lines)), AUTOSTART, Dialect.XB)


def _built_earlier(present: Mapping[str, TIFile]) -> dict[str, bool]:
    """The files that an earlier build put on the disk, each with whether it is still unedited."""
    if AUTOSTART not in present or layout_of(present[AUTOSTART]) != "program":
        return {}
    lines = read_program(present[AUTOSTART]).lines
    matches = [_RECEIPT.fullmatch(line.tokens) for line in lines]
    if receipts := {match[1].decode("latin-1"): match[2].decode() for match in matches if match}:
        menu = Program(tuple(line for line, match in zip(lines, matches, strict=True) if not match))
        files = {**present, AUTOSTART: program_file(menu, AUTOSTART, Dialect.XB)} if menu.lines else present
        return {name: _checksum(file) == receipts[name] for name, file in files.items() if name in receipts}
    # A menu of tigen 0.1 has no such remarks. Its files are those that it starts, and their twins in the other BASIC.
    tokens = b"".join(line.tokens for line in lines)
    twins = {name: (name, f"{name}X", name.removesuffix("X")) for name in present}
    started = (name for name in present if any(_starts(each, tokens) for each in twins[name]))
    return dict.fromkeys([AUTOSTART, *started], True) if _MARK in tokens else {}


def _has_small_letters(program: Program) -> bool:
    """Whether its strings hold any that it has not made into pictures once it is past its title screen."""
    from tigen.checker.memory import trial_run
    from tigen.machine.faults import Unsupported

    strings = (token.text for line in program.lines for token in scan(line.tokens) if token.code in (QUOTED, UNQUOTED))
    letters = set(re.findall("[a-z]", "".join(strings)))
    machine = trial_run(program, Dialect.XB)
    machine.keyboard.press(" ")
    with contextlib.suppress(Unsupported):
        machine.run(machine.seconds + _SECONDS_TO_SET_UP)
    return bool(letters - set(map(chr, machine.video.patterns)))


def _starts(name: str, tokens: bytes) -> bool:
    """With its length, a string matches only as a whole, so that MAZE is not taken for MAZERUN."""
    path = f"DSK1.{name}".encode("latin-1")
    return bytes([QUOTED, len(path)]) + path in tokens


def _checksum(file: TIFile) -> str:
    return f"{zlib.crc32(file.sectors):08X}"


def _is_same(there: TIFile | None, file: TIFile) -> bool:
    return there is not None and to_tifiles(there) == to_tifiles(file)


def _split_title(argument: str) -> tuple[str, str | None]:
    """A file's name may hold `=` too, so the file is the shortest part that exists."""
    for at, char in enumerate(f"{argument}="):
        if char == "=" and os.path.exists(split_source(argument[:at])[0]):  # noqa: PTH110 (it never raises)
            return argument[:at], argument[at + 1 :] or None
    return argument.partition("=")[0], None


def _default_title(opened: Opened, name: str) -> str:
    """A host file's name often says more than the ten characters of a TI name."""
    stem = Path(opened.source).stem
    is_usable = opened.form not in ("dsk", "wav") and re.fullmatch(r"\w[ -~]*", stem, re.ASCII)
    return re.sub(r"[-_ ]+", " ", stem).upper() if is_usable else name


def _words(text: str, most: int) -> str:
    """In capitals, since a game may have left its own pictures in place of the small letters."""
    from tigen.compiler.characters import check_characters

    check_characters(text, typed=True)
    if len(text) > most:
        raise TigenError(f"the title {text!r} has {len(text)} characters, and the menu has room for {most}")
    return text.upper()


def _colours(text: str) -> tuple[Colour, Colour]:
    from tigen.schema.art import Colour
    from tigen.schema.record import suggestion

    names = {colour.name.lower().replace("_", " "): colour for colour in Colour}
    words = re.sub(r"[-_\s]+", " ", text.lower().replace("gray", "grey"))
    parts = [part.strip() for part in re.split(" on |,", words)]
    if len(parts) != 2:
        raise TigenError(f"{text!r} is not two colours", hint='Write them as in "white on dark blue".')
    names |= {str(colour.value): colour for colour in Colour}
    for part in parts:
        if part not in names:
            raise TigenError(f"the TI has no colour {part!r}", hint=suggestion(part, [*names][: len(Colour)]))
    ink, paper = (names[part] for part in parts)
    if ink is Colour.TRANSPARENT or ink is paper.opaque:
        raise TigenError(f"nobody could read {text}")
    return ink, paper
