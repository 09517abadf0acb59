"""Writing files so that a failure midway leaves what was there, and so that two writers take turns."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from tigen.errors import Place, TigenError

_PAUSE_SECONDS = 0.02
_PATIENCE_SECONDS = 1.0  # on Windows, a virus scanner or another reader may hold a file for a moment
_LOCK_FILE = ".tigen.lock"


def write_file(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, whole or not at all."""
    write_files({path: data})


def write_files(files: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Write all of `files` and delete all of `remove`, or else change nothing.

    Every file is written beside its target first, and only then are they moved into place. Until the last has moved,
    what each one replaces is kept, so that it can be put back.
    """
    with contextlib.ExitStack() as spares, contextlib.ExitStack() as undo:

        def spare_beside(target: Path) -> Path:
            spare = target.with_name(f".tigen-{os.urandom(8).hex()}.tmp")
            spares.callback(_discard, spare)
            return spare

        moves = []
        for path, data in files.items():
            with _writing(path):
                if path.is_dir():
                    raise TigenError("cannot write: it is a folder", Place(str(path)))
                if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                    path.write_bytes(data)
                    continue
                target = Path(os.path.realpath(path))  # write through a link, not over it
                draft = spare_beside(target)
                _draft(draft, data, target, path)
                moves.append((path, draft, target))
        for path in remove:
            with _writing(path):
                _move(path, old := spare_beside(path))
                undo.callback(_put_back, old, path)
        for count, (path, draft, target) in enumerate(moves, 1):
            with _writing(path):
                restore: Callable[[], None] = partial(_discard, target)
                if target.exists():
                    restore = partial(_put_back, old := spare_beside(target), target)
                    if count < len(moves):
                        shutil.copy2(target, old)
                _move(draft, target)
                undo.callback(restore)
        undo.pop_all()


@contextlib.contextmanager
def locked(*files: Path) -> Iterator[None]:
    """Make other threads and processes wait, while these files are read, changed and written back.

    The lock is on their folders, since writing a file puts another in its place. Locks do not nest.
    """
    folders = {Path(os.path.realpath(file)).parent: file for file in files}
    with contextlib.ExitStack() as held:
        for folder, file in sorted(folders.items()):  # in one order, or two writers could wait for each other
            with _writing(file):
                folder.mkdir(parents=True, exist_ok=True)
                held.callback(os.close, _lock(folder))
        yield


def _lock(folder: Path) -> int:
    """A handle that holds the lock until it is closed, or its process dies. Nothing is left behind."""
    if sys.platform == "win32":
        refused = 0.0
        while True:
            try:
                return os.open(folder / _LOCK_FILE, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
            except FileExistsError:
                refused = 0.0
                with contextlib.suppress(OSError):  # left by a power cut; one that is in use cannot be opened so
                    os.close(os.open(folder / _LOCK_FILE, os.O_RDONLY))
                    (folder / _LOCK_FILE).unlink()
            except PermissionError:  # the folder is read-only, or the last holder's file is just being deleted
                if (refused := refused + _PAUSE_SECONDS) > _PATIENCE_SECONDS:
                    raise
            time.sleep(_PAUSE_SECONDS)
    else:
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        with contextlib.suppress(OSError):  # some network drives have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        return handle


def _draft(draft: Path, data: bytes, target: Path, path: Path) -> None:
    if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
        raise TigenError("cannot write: the file is read-only", Place(str(path)))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(data)
    if target.exists():
        shutil.copymode(target, draft)


def _move(source: Path, target: Path) -> None:
    deadline = time.monotonic() + (_PATIENCE_SECONDS if sys.platform == "win32" else 0)
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_PAUSE_SECONDS)


def _put_back(old: Path, target: Path) -> None:
    with contextlib.suppress(OSError):
        _move(old, target)


def _discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        may_be_open = isinstance(error, PermissionError) and os.path.isfile(path)  # noqa: PTH113 (never raises)
        hint = "If a player, an emulator or an editor has it open, close it there. No file was changed."
        message = f"cannot write: {error.strerror or error}"
        raise TigenError(message, Place(str(path)), hint if may_be_open else None) from error
