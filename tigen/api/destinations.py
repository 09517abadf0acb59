"""Where output goes, in which form, and under which TI name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from tigen.api.opening import Opened, note, split_source
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media.forms import FORMS, LAYOUTS
from tigen.media.names import host_name, is_legal, require_legal, ti_name

# The first of each is what a file gets when only its folder is named.
_EXTENSIONS = {
    "text": (".bas", ".txt", ".xb", ".xbas", ".b99", ".lst", ".text"),
    "program": (".prg", ".bin", ".program"),
    "v9t9": ("", ".v9t9"),
    "merge": (".mrg", ".merge"),
    "dsk": (".dsk",),
    "wav": (".wav",),
}
_POSSIBLE_LAYOUTS = {"text": (), "wav": ("program",), "merge": ("merge",), "program": ("program", "long", "merge")}
_RENAME = "Choose another with --name."


class Destination(NamedTuple):
    path: Path
    form: str  # never merge, which is a layout in a container
    layout: str | None = None  # None leaves a file as it is, and makes a new one as SAVE would
    name: str | None = None
    is_folder: bool = False

    @property
    def holds_names(self) -> bool:
        return self.form in ("tifiles", "v9t9", "dsk")

    def file_for(self, name: str) -> Path:
        """The host file that gets the TI file of that name."""
        return self.path / (host_name(name) + _EXTENSIONS.get(self.form, ("",))[0]) if self.is_folder else self.path

    def name_for(self, source: Opened | None) -> tuple[str, list[Diagnostic]]:
        """The name asked for, else the one that the source has, else that of a host file."""
        if self.name is not None:
            return require_legal(self.name), []
        if not self.holds_names:
            return source.name if source else ti_name(self.path.stem), []
        if source is not None and (self.form == "dsk" or self.is_folder):
            return source.name, _derived_name_notes(source)
        if source is not None and source.named:
            same = self.path.stem.upper() == host_name(source.name).upper()
            return source.name, [] if same else [note(f"the file keeps its TI name, {source.name}", self.path, _RENAME)]
        name, notes = ti_name(self.path.stem), _host_name_notes(self.path)
        if source is not None and not notes and _derived_name_notes(source):
            notes = [note(f"the file's TI name is {name}", self.path, _RENAME)]
        return name, notes


def resolve(
    target: str | os.PathLike[str], to: str | None = None, layout: str | None = None, name: str | None = None
) -> Destination:
    """`target` is a file, a folder or `DISK.dsk:NAME`. Without `to`, its extension gives the form."""
    text = os.fspath(target)
    if (at := text.lower().rfind(".dsk:")) > 0:
        text, member = text[: at + len(".dsk")], text[at + len(".dsk:") :]
        name = name or member.upper() or None
    path, is_folder = Path(text), text.endswith(("/", os.sep)) or os.path.isdir(text)  # noqa: PTH112 (never raises)
    suffix = "" if is_folder else path.suffix.lower()
    by_extension = next((form for form, ends in _EXTENSIONS.items() if suffix and suffix in ends), "tifiles")
    form = to or by_extension
    if form not in FORMS:
        raise TigenError(f"{form!r} is not a form", hint=f"Choose from {', '.join(FORMS)}.")
    if layout is not None and layout not in _POSSIBLE_LAYOUTS.get(form, LAYOUTS):
        raise TigenError(f"the {form} form cannot hold a file of type {layout}", Place(text))
    if form == "merge":
        form, layout = by_extension if by_extension in ("dsk", "v9t9") else "tifiles", "merge"
    return Destination(path, form, layout or ("program" if form in ("program", "wav") else None), name, is_folder)


def _host_name_notes(path: Path) -> list[Diagnostic]:
    if is_legal(path.stem):
        return []
    message = f"{path.stem!r} cannot be a TI name, so the file is called {ti_name(path.stem)}"
    return [note(message, path, f"A TI name has up to 10 characters and no space or full stop. {_RENAME}")]


def _derived_name_notes(source: Opened) -> list[Diagnostic]:
    return [] if source.named else _host_name_notes(split_source(source.source)[0])
