"""Whether an output may be written. Every command that writes a file which the user names does so through here.

Without `--replace`, an output takes the place only of a file of its own kind, as the same command would have left
there earlier, and never of one of the command's inputs.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from tigen.api.inputs import (
    MAX_DISK,
    STANDARD_STREAM,
    HoldsCartridge,
    StrPath,
    holds_basic,
    identify,
    located,
    split_source,
)
from tigen.atomic import write_files
from tigen.errors import Place, TigenError
from tigen.media.disk import is_disk
from tigen.media.foreign import foreign_extension

# The kinds that are told by their first bytes, and by words that only tigen's own have.
_MARKED_KINDS = {
    "a PNG picture": (b"\x89PNG", b""),
    "a GIF picture": (b"GIF8", b""),
    "a JUnit report": (b"<?xml", b"<testsuite"),
    "a report of tigen's": (b"<!doctype html", b"tigen"),
}
_DISK = "a disk image"
_TEXT = "a text file"  # which could be anything, so no output is of its kind
_HINT = "Choose another name, or use --replace."
_TAPE_START = slice(44, 4096)  # past the header, which holds the length, and within the leader


def write_outputs(outputs: Sequence[tuple[Path, bytes]], inputs: Iterable[StrPath] = (), *, replace: bool) -> None:
    """Write all of the files or none. The path `-` is standard output."""
    read = {identity(split_source(source)[0]) for source in inputs}
    written = set()
    for path, data in outputs:
        file, is_ordinary = identity(path), str(path) != STANDARD_STREAM and os.path.isfile(path)  # noqa: PTH113
        with located(path):
            if file in written:
                raise TigenError("two outputs would go into this one file", hint="Give each its own name.")
            written.add(file)
            if is_ordinary and not replace:
                if file in read:
                    raise TigenError("this would overwrite the input", hint=_HINT)
                _require_same_kind(path, data)
    write_files({path: data for path, data in outputs if str(path) != STANDARD_STREAM})
    for path, data in outputs:
        if str(path) == STANDARD_STREAM:
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


def _require_same_kind(path: Path, data: bytes) -> None:
    with path.open("rb") as stream:
        old = stream.read(max(MAX_DISK, len(data)) + 1)
    if old in (b"", data):
        return
    was, new = _kind(old), _kind(data)
    if was == _DISK:  # it holds other files, so it is never just the earlier version of an output
        raise TigenError("this is a disk image, and its files would be lost", hint=_HINT)
    if was in (None, _TEXT) or was != new:
        raise TigenError(f"this is {was or 'a file of another kind'}, and would be lost", hint=_HINT)


def require_absent(path: Path, hint: str) -> None:
    """For an output that nothing shows to be the successor of a file that is there, even one of its kind."""
    if os.path.lexists(path):
        raise TigenError("the file exists already", Place(str(path)), hint)


def refuse_other_format(path: Path, *suffixes: str) -> None:
    """For a picture or a report, whose format is that of `suffixes`: its name may not promise another."""
    if path.suffix.lower() not in suffixes and foreign_extension(path.suffix):
        message = f"tigen writes this as {suffixes[0]}, and not as {path.suffix}"
        raise TigenError(message, Place(str(path)), f"Call it {path.with_suffix(suffixes[0]).name}.")


def identity(path: Path) -> tuple[int, int] | str:
    """The same for two paths of one file: through a link, or by another letter case where the host ignores that."""
    try:
        found = path.stat()
    except OSError:
        found = None
    return (found.st_dev, found.st_ino) if found and found.st_ino else os.path.normcase(os.path.realpath(path))


def _kind(data: bytes) -> str | None:
    """What a file is, in words that are the same for two files if one may replace the other. None if unknown."""
    if is_disk(data):
        return _DISK
    for kind, (start, words) in _MARKED_KINDS.items():
        if data[: len(start)].lower() == start.lower() and words in data:
            return kind
    if data.startswith(b"RIFF"):
        from tigen.media.cassette import to_wav

        # A recording of a real cassette may hold a whole side of programs, and cannot be made again.
        return "a cassette" if data[_TAPE_START] == to_wav(b"\0")[_TAPE_START] else "a sound recording"
    try:
        opened = identify(data, Path("old.rpk" if data.startswith(b"PK") else "old"))
        if holds_basic(opened):
            return {"text": "a listing", "program": "a bare program image"}.get(opened.form, "a BASIC program")
    except HoldsCartridge:
        return "a cartridge of tigen's"
    except TigenError:
        return None
    return _TEXT if isinstance(opened.content, str) else f"a TI file of {opened.content.kind} data"
