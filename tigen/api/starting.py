"""Writing a spec for the user to start from."""

from __future__ import annotations

import json
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import jinja2

from tigen.atomic import write_file
from tigen.compiler.folders import BUNDLED
from tigen.errors import Place, TigenError
from tigen.media.names import NAME_LENGTH
from tigen.schema import Spec
from tigen.schema.loading import bundled_games, load_spec
from tigen.schema.record import SpecError, suggestion
from tigen.schema.screen import SAFE_WIDTH
from tigen.schema.validation import validate

_STARTER = "starter.py.j2"


def new_spec(name: str | Path, like: str = "dice-factory") -> Path:
    """Write `name`.py, a short spec that builds the bundled game `like` under a new name, and return its path."""
    path = Path(name if str(name).lower().endswith(".py") else f"{name}.py")
    if path.exists():
        raise TigenError("this file exists already", Place(str(path)), "Choose another name, or delete it first.")
    if like.lower().replace("_", "-") not in bundled_games():
        raise TigenError(f"there is no game {like!r}", hint=suggestion(like, bundled_games()))
    base = load_spec(like)
    spec = _renamed(base, path.name[: -len(".py")])

    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(BUNDLED), keep_trailing_newline=True)
    environment.filters["python"] = lambda text: json.dumps(text, ensure_ascii=False)
    template = environment.select_template([f"{base.family}/{_STARTER}", _STARTER])
    argument = shell_argument(path.name)
    write_file(
        path, template.render(base=base, name=spec.name, title=spec.title, file=spec.file, argument=argument).encode()
    )
    return path


def shell_argument(path: str) -> str:
    """A path as it is typed, in any shell."""
    return path if re.fullmatch(r"[\w./\\:-]+", path) else f'"{path}"'


def _renamed(base: Spec, stem: str) -> Spec:
    """`base` under names that come as near to `stem` as the spec's rules allow."""
    if not re.fullmatch(r"\w[\w .'-]*", stem):
        raise TigenError(f"{stem!r} cannot name a game", hint="Use letters, digits, '-' and '_', as in my-game.")
    spec = replace(base, name=re.sub(r"[^\w-]+", "-", stem).strip("-"))
    validate(spec)
    words = re.findall("[A-Z0-9]+", unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode().upper())
    title = " ".join(words)[:SAFE_WIDTH].rstrip()
    shorter_titles = [title.rsplit(" ", dropped)[0] for dropped in range(len(words))]
    spec = _first_valid([replace(spec, title=each) for each in shorter_titles], spec)
    return _first_valid([replace(spec, file="".join(words)[: NAME_LENGTH - 1])], replace(spec, file="MYGAME"))


def _first_valid(candidates: list[Spec], otherwise: Spec) -> Spec:
    for candidate in candidates:
        try:
            validate(candidate)
        except SpecError:
            continue
        return candidate
    return otherwise
