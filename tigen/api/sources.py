"""What the user names to be compiled: a bundled game, a spec's file, or structured BASIC."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tigen.basic.encoding import decode
from tigen.errors import Place, TigenError
from tigen.media.names import NAME_LENGTH, ti_name
from tigen.schema import Spec
from tigen.schema.loading import load_spec, names_a_spec
from tigen.schema.validation import validate

Target = str | Path | Spec

_LARGEST_SOURCE = 1 << 20


@dataclass(frozen=True)
class Source:
    """A file of structured BASIC. Like a spec, it has a name for its folder, a title, and a name on the TI."""

    path: Path
    text: str

    @property
    def name(self) -> str:
        stem = self.path.name.removesuffix(".j2")
        return Path(stem).stem.strip(". ") or "program"

    @property
    def title(self) -> str:
        return ti_name(self.name)

    @property
    def file(self) -> str:
        file = ti_name(self.name)[: NAME_LENGTH - 1]  # the Extended BASIC program's name adds an X
        return "LOAD1" if file == "LOAD" else file


def names_a_game(target: Target) -> bool:
    """Whether an argument means a spec. A bare word that is no file does, so that a misspelt game gets a suggestion."""
    if isinstance(target, Spec) or names_a_spec(target):
        return True
    return not (set(str(target)) & set("./\\:") or Path(target).is_file())


def resolve(target: Target) -> Spec | Source:
    """The valid spec or the source that an argument names."""
    if isinstance(target, Spec):
        validate(target)
        return target
    if names_a_game(target):
        return load_spec(target)
    path = Path(target)
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_SOURCE + 1)
    except OSError as error:
        raise TigenError(f"cannot read this file: {error.strerror}", Place(str(path))) from None
    if len(data) > _LARGEST_SOURCE:
        raise TigenError("this is larger than 1 MB, the most that tigen compiles", Place(str(path)))
    if "\0" in (text := decode(data)):
        hint = "To change the form of a finished program, use `tigen convert`."
        raise TigenError("this is not text, so it is neither a spec nor structured BASIC", Place(str(path)), hint)
    return Source(path, text)
