"""Writing files so that a failure midway leaves what was there."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from tigen.errors import Place, TigenError


def write_file(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, whole or not at all."""
    write_files({path: data})


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write every file beside its target first, and only then move them all into place."""
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in files.items():
            target = Path(os.path.realpath(path))  # write through a link, not over it
            if target.is_dir():
                raise TigenError("cannot write: it is a folder", Place(str(path)))
            if target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
                target.write_bytes(data)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = staged[target] = target.with_name(f".tigen-{os.getpid()}-{len(staged)}.tmp")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in staged.items():
            draft.replace(path)
    except OSError as error:
        raise TigenError(f"cannot write: {error.strerror or error}", Place(str(path))) from error
    finally:
        for draft in staged.values():
            with contextlib.suppress(OSError):
                draft.unlink()
