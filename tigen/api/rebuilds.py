"""Building over an earlier build, without losing what the user has put there since.

The earlier manifest has the hash of every file that tigen wrote, so each file in the way is one of three things.
One that is as tigen left it is replaced. One that was edited is replaced too, but a copy is kept. Any other is
foreign, and stops the build.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tigen.api.inputs import AUTOSTART, located, note
from tigen.api.overwriting import identity
from tigen.compiler import manifest
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.disk import Disk, DiskFull
from tigen.media.headers import to_tifiles
from tigen.media.names import host_name
from tigen.media.tifile import TIFile

_COPIES = "edited"
_GEOMETRIES = ("sssd", "dssd", "dsdd")  # the smaller a disk is, the more controllers can read it
_TEXT_SUFFIXES = (".bas", ".json", ".lst", ".asm", ".a99")


@dataclass
class Changes:
    """What a build is to do. It is gathered in memory, so that a mistake in any target leaves all as it was."""

    files: dict[Path, bytes] = field(default_factory=dict)
    copies: dict[Path, bytes] = field(default_factory=dict)
    leftovers: list[Path] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)

    def keep_copy(self, source: Path | str, data: bytes, folder: Path, name: str) -> None:
        """Keep an edited file that the build replaces. An earlier copy is never overwritten."""
        first = folder / _COPIES / name
        later = (first.with_stem(f"{first.stem}-{count}") for count in itertools.count(2))
        for path in itertools.chain([first], later):
            if self.copies.get(path, contents(path)) == data or not (path in self.copies or path.exists()):
                self.copies[path] = data
                self.notes.append(
                    note(f"this was edited since it was built; a copy is in {path}", source, None, "warning")
                )
                return


class BuildFolder:
    """One game's folder as the build finds it."""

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


def smallest_disk(name: str, files: Sequence[TIFile]) -> bytes:
    def filled(geometry: str) -> bytes:
        disk = Disk.blank(name, geometry)
        for file in files:
            disk.add(file)
        return disk.to_bytes()

    for geometry in _GEOMETRIES[:-1]:
        with contextlib.suppress(DiskFull):
            return filled(geometry)
    return filled(_GEOMETRIES[-1])


def contents(path: Path) -> bytes | None:
    """None if there is no such file. One that cannot be read is an error, since it might be anything."""
    with located(path):
        return path.read_bytes() if path.is_file() else None


def _files_on(image: bytes) -> list[TIFile]:
    disk = Disk(image)
    return [disk.read_entry(entry) for entry in disk.entries()]


def _readings(name: str, data: bytes) -> tuple[bytes, ...]:
    """Git on Windows gives text files other line ends, which is no edit."""
    return (data, data.replace(b"\r\n", b"\n")) if name.endswith(_TEXT_SUFFIXES) else (data,)


def _foreign(file: Path | str) -> TigenError:
    hint = "Move it away, build into another folder with --out, or overwrite it with --replace."
    return TigenError("the build would overwrite this file, which no earlier build wrote", Place(str(file)), hint)
