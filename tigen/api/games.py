"""Finding the game or the structured BASIC that the user names, compiling it to BASIC or a cartridge, and `tigen new`.

The compiler and the interpreter take a while to import. They are imported only where they are used, so that a
process which leaves the compiling to workers does not first make them wait for that.
"""

from __future__ import annotations

import contextlib
import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tigen.api import arguments
from tigen.api.arguments import checked
from tigen.api.inputs import MAX_LISTING, StrPath, note
from tigen.api.outputs import require_absent
from tigen.atomic import write_file
from tigen.basic.dialect import Dialect
from tigen.basic.encoding import decode
from tigen.basic.program import Program
from tigen.compiler.folders import BUNDLED, EDITION_MARK, outdated_overrides
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.families import family_of
from tigen.media.names import NAME_LENGTH, ti_name
from tigen.schema import Spec, loading
from tigen.schema.editions import first_edition
from tigen.schema.loading import bundled_games, names_a_spec
from tigen.schema.record import SpecError, suggestion
from tigen.schema.screen import SAFE_WIDTH
from tigen.schema.validation import fitted, validate

if TYPE_CHECKING:
    from tigen.compiler.output import Compiled
    from tigen.emulator.cartridge import SourceMap
    from tigen.verify.timing import Timing

Target = StrPath | Spec

_TURNS_PROFILED = 100
_USUAL_MODEL = "dice-factory"
_STARTER = "starter.py.j2"
_NEW_GAME = "rules/new_game.py.j2"

load_spec = checked(game=arguments.path)(loading.load_spec)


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


def spec_of(game: Target) -> Spec:
    """The valid spec that an argument names."""
    if not isinstance(game, Spec):
        return load_spec(game)
    validate(game)
    return game


def spec_or_source(target: Target | Source) -> Spec | Source:
    if isinstance(target, Source):
        return target
    if isinstance(target, Spec) or names_a_game(target):
        return spec_of(target)
    path = Path(target)
    with located(path):
        with path.open("rb") as file:
            data = file.read(MAX_LISTING + 1)
        if len(data) > MAX_LISTING:
            raise TigenError("this is larger than 1 MB, the most that tigen compiles")
        if "\0" in (text := decode(data)):
            hint = "To change the form of a finished program, use `tigen convert`."
            raise TigenError("this is not text, so it is neither a spec nor structured BASIC", hint=hint)
    return Source(path, text)


def edition_for(spec: Spec, templates: StrPath | None) -> tuple[Spec, list[Diagnostic]]:
    """The edition of a game that the user's templates were made for, and the notes that its author should see."""
    notes = []
    with located(templates or BUNDLED):
        outdated = outdated_overrides(Path(templates), spec.family) if templates else []
    if outdated and (first := first_edition(spec)) != spec:
        hint = f"For today's game, make your change again in a fresh copy, which starts with {EDITION_MARK}."
        notes.append(note(f"this was made for the first edition of {spec.name}, so that is built", outdated[0], hint))
        spec = first
    return spec, notes + [note(f"{spec.name}: {text}") for text in fitted(spec)[1]]


def compile_target(
    target: Target | Source,
    dialect: Dialect,
    *,
    optimise: bool = True,
    templates: Path | None = None,
    on_menu: bool = False,
    cartridge: bool = False,
) -> Compiled:
    """The very program that `tigen build` ships, with the maps back to its templates."""
    from tigen.compiler.pipeline import compile_game, compile_source

    subject = spec_or_source(target)
    options: dict[str, Any] = {"optimise": optimise, "templates": templates, "on_menu": on_menu, "cartridge": cartridge}
    if isinstance(subject, Source):
        return compile_source(subject.text, str(subject.path), dialect, **options)
    subject, _ = edition_for(subject, templates)

    def profiler(program: Program) -> list[float] | None:
        # A game that a user's template has broken is still compiled, so that the verifier can say what is wrong.
        with contextlib.suppress(TigenError):
            return _line_counts(program, played(subject, program, dialect, dialect, _TURNS_PROFILED))
        return None

    return compile_game(subject, dialect, profiler=profiler, **options)


def played(spec: Spec, program: Program, dialect: Dialect, basic: Dialect, turns: int) -> Timing:
    """Seeded games of the program for `dialect`, in the BASIC `basic`, on a console with memory to spare."""
    from tigen.checker.memory import SPARE
    from tigen.verify.timing import time_games

    referee = family_of(spec).referee(spec, dialect)
    return time_games(program, basic, referee, turns=turns, by_turn=False, spare=SPARE)


def _line_counts(program: Program, timing: Timing) -> list[float]:
    counts = Counter({site.line: count for site, count in timing.counts.items() if site.at == 0})
    return [counts[line.number] for line in program.lines]


@checked(name=arguments.path)
def new_spec(name: str | Path, like: str = _USUAL_MODEL, *, rules: bool = False) -> Path:
    """Write `name`.py, and return its path.

    It is a short spec that builds the bundled game `like` under a new name. With `rules`, it is a small whole game
    in the rule language.
    """
    import jinja2

    path = Path(name if str(name).lower().endswith(".py") else f"{name}.py")
    require_absent(path, "Choose another name, or delete it first.")
    if rules and like != _USUAL_MODEL:
        raise TigenError("--rules starts a whole new game, so it cannot be combined with --like")
    if like.lower().replace("_", "-") not in bundled_games():
        raise TigenError(f"there is no game {like!r}", hint=suggestion(like, bundled_games()))
    base = load_spec("pig" if rules else like)  # whose names have the same limits as those of a rule game
    spec = _renamed(base, path.name[: -len(".py")])

    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(BUNDLED), keep_trailing_newline=True)
    environment.filters["python"] = lambda text: json.dumps(text, ensure_ascii=False)
    template = environment.select_template([_NEW_GAME] if rules else [f"{base.family}/{_STARTER}", _STARTER])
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


@dataclass(frozen=True)
class GameCartridge:
    """`compiled` is the BASIC that it was made from, whose lines the source map names."""

    image: bytes
    source_map: SourceMap
    listing: str
    compiled: Compiled

    def files(self, name: str) -> dict[str, bytes]:
        """What a build writes of it."""
        from tigen.media import cartridge

        return {
            cartridge.file_name(name): self.image,
            f"{name}.rpk": cartridge.rpk_bytes(self.image, name),
            f"{name}.a99": self.listing.encode("ascii"),
        }


def dialects_for(dialect: Dialect | str | None, ram32k: bool) -> list[Dialect]:
    """The programs of a game that the options --dialect and --ram32k ask for."""
    if ram32k and dialect == Dialect.TI:
        raise TigenError("TI BASIC cannot use the 32K expansion", hint="Leave out --dialect ti, or --ram32k.")
    return [Dialect(dialect)] if dialect else [Dialect.XB] if ram32k else list(Dialect)


def cartridge_of_game(
    target: Target, dialect: Dialect | str | None, templates: StrPath | None, ram32k: bool = False
) -> GameCartridge:
    """What the option --cartridge means for a command that plays a game."""
    if not names_a_game(target):
        hint = "Make a cartridge of a program with `tigen compile`, and give that file to `tigen run` or `tigen play`."
        raise TigenError("--cartridge is for a game or a spec", Place(str(target)), hint)
    if dialect == Dialect.TI:
        raise TigenError("a game has one cartridge, made from its xb templates", hint="Leave out --dialect ti.")
    return compile_cartridge(target, Path(templates) if templates else None, ram32k)


def compile_cartridge(target: Target | Source, templates: Path | None = None, ram32k: bool = False) -> GameCartridge:
    """The very cartridge that `tigen build --cartridge` ships, for a spec or for structured BASIC."""
    from tigen.native.cartridge import compile_program

    subject = spec_or_source(target)
    compiled = compile_target(subject, Dialect.XB, optimise=False, templates=templates, cartridge=True)
    native = compile_program(
        compiled.program,
        compiled.dialect,
        title=subject.title,
        ram32k=ram32k,
        game_delays={line for line, steps in compiled.lines.items() if steps[0].delay},
        locate=lambda site: compiled.origin(*site),
    )
    return GameCartridge(native.image, native.source, native.listing, compiled)
