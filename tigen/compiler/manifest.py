"""manifest.json: what a build holds, what it needs of the console, and where each line and name came from."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from tigen.basic.image import to_image
from tigen.compiler.folders import BUNDLED_PREFIX
from tigen.errors import Place, TigenError
from tigen.media.cassette import tape_seconds

if TYPE_CHECKING:
    from tigen.checker.memory import Footprint
    from tigen.compiler.output import Compiled

VERSION = 1
FILE = "manifest.json"
# A cartridge's files have a manifest of their own, so that the other is the same with and without them.
CARTRIDGE_FILE = "cartridge.json"

Entry = dict[str, Any]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def describe(compiled: Compiled, file: str, footprints: Iterable[Footprint], optimised: bool) -> Entry:
    """The entry for one program, whose TI name is `file`."""
    program = compiled.program
    image = to_image(program)
    return {
        "file": file,
        "optimised": optimised,
        "lines": len(program.lines),
        "size": program.size,
        "sha256": sha256(image),
        "cassette_seconds": round(tape_seconds(len(image)), 1),
        "memory": {
            each.dialect.value: {
                "variables": each.variables,
                "peak": each.peak,
                "free": each.free,
                "free_with_disk": each.free_with_disk,
            }
            for each in footprints
        },
        "names": dict(sorted(compiled.names.items())),
        "line_map": {str(number): _sources(compiled, number) for number in compiled.lines},
    }


def _sources(compiled: Compiled, line: int) -> list[str]:
    places = (place for place in compiled.origins(line).values() if place is not None)
    return list(dict.fromkeys(f"{_portable(place)}:{place.line}" for place in places))


def _portable(place: Place) -> str:
    """A user's file goes by its name alone, so that the build is the same from any folder."""
    return place.file if place.file.startswith(BUNDLED_PREFIX) else PurePath(place.file).name


def write(name: str, title: str, programs: Mapping[str, Entry], files: Mapping[str, bytes]) -> bytes:
    hashes = {path: sha256(data) for path, data in sorted(files.items())}
    manifest = {"version": VERSION, "name": name, "title": title, "files": hashes, "programs": programs}
    # Each list on one line keeps the line map short and its changes readable.
    text = re.sub(
        r"\[\n.*?\n *\]", lambda match: json.dumps(json.loads(match[0])), json.dumps(manifest, indent=2), flags=re.S
    )
    return (text + "\n").encode()


def read(folder: Path, file: str = FILE) -> Entry:
    """The manifest of an earlier build. It is empty if there is none, or none that makes sense."""
    path = folder / file
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    if not isinstance(manifest, dict) or not isinstance(version := manifest.get("version"), int):
        return {}
    if version > VERSION:
        message = f"this manifest has version {version}, and this tigen knows only up to {VERSION}"
        raise TigenError(message, Place(str(path)), "Upgrade tigen, or build into another folder with --out.")
    return manifest if all(isinstance(manifest.get(part), dict) for part in ("files", "programs")) else {}
