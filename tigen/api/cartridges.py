"""`tigen compile`, and the cartridges of games: programs in machine code."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tigen.api.arguments import checked
from tigen.api.games import Source, Target, edition_for, names_a_game, spec_or_source
from tigen.api.inputs import STANDARD_STREAM, Progress, StrPath, load_leniently, note, open_source
from tigen.api.overwriting import write_outputs
from tigen.api.runs import autostarted
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, Place, TigenError
from tigen.media import cartridge
from tigen.tms9900.instructions import BANK_SIZE

if TYPE_CHECKING:
    from tigen.compiler.output import Compiled
    from tigen.emulator.cartridge import SourceMap
    from tigen.native.cartridge import Native


@dataclass(frozen=True)
class GameCartridge:
    """`compiled` is the BASIC that it was made from, whose lines the source map names."""

    native: Native
    compiled: Compiled

    @property
    def image(self) -> bytes:
        return self.native.image

    @property
    def source_map(self) -> SourceMap:
        return self.native.source

    def files(self, name: str) -> dict[str, bytes]:
        """What a build writes of it."""
        return {
            cartridge.file_name(name): self.image,
            f"{name}.rpk": cartridge.rpk_bytes(self.image, name),
            f"{name}.a99": self.native.listing.encode("ascii"),
        }


@dataclass(frozen=True)
class CompileResult:
    """`size` is the cartridge's bytes, in `banks` of 8 KB. With `ram32k`, it runs only with the memory expansion."""

    dialect: Dialect
    size: int
    banks: int
    ram32k: bool
    notes: tuple[Diagnostic, ...] = ()


@checked()
def compile(
    source: StrPath,
    target: StrPath,
    dialect: Dialect | None = None,
    *,
    ram32k: bool = False,
    pace: float | None = None,
    replace: bool = False,
    progress: Progress = None,
) -> CompileResult:
    """Compile the program in `source` to the cartridge `target`, which is a .bin or an .rpk.

    `ram32k` lets it use the memory expansion, and `pace` holds it to about so many times BASIC's speed.
    """
    from tigen.native.cartridge import compile_program

    path = Path(target)
    if (suffix := path.suffix.lower()) not in cartridge.SUFFIXES:
        hint = f"Call it {cartridge.file_name(path.stem)}, or for MAME {path.stem}.rpk."
        raise TigenError("a cartridge's name must end in .bin or .rpk", Place(str(target)), hint)
    if str(source) != STANDARD_STREAM and names_a_game(source):
        hint = f"For a game or a spec, use: tigen build {source} --cartridge"
        raise TigenError("there is no BASIC program of this name", Place(str(source)), hint)
    source, dialect = autostarted(source, dialect)
    loaded = load_leniently(open_source(source, progress), dialect)
    image = compile_program(
        loaded.program,
        loaded.dialect,
        title=loaded.name,
        ram32k=ram32k,
        pace=pace,
        locate=lambda site: loaded.place(*site),
    ).image
    data = image if suffix == ".bin" else cartridge.rpk_bytes(image, path.stem)
    write_outputs([(path, data)], [source], replace=replace)
    notes = loaded.notes
    if suffix == ".bin" and len(image) > BANK_SIZE and not path.stem.endswith("8"):
        hint = f"For Classic99, call it {cartridge.file_name(path.stem)}."
        notes += (note("some emulators know a cartridge of several banks by the 8 that ends its name", path, hint),)
    return CompileResult(loaded.dialect, len(image), len(image) // BANK_SIZE, ram32k, notes)


def cartridge_of_game(target: Target, dialect: Dialect | str | None, templates: StrPath | None) -> GameCartridge:
    """What the option --cartridge means for a command that plays a game."""
    if not names_a_game(target):
        hint = "Make a cartridge of a program with `tigen compile`, and give that file to `tigen run` or `tigen play`."
        raise TigenError("--cartridge is for a game or a spec", Place(str(target)), hint)
    if dialect == Dialect.TI:
        raise TigenError("a game has one cartridge, made from its xb templates", hint="Leave out --dialect ti.")
    return compile_cartridge(target, Path(templates) if templates else None)


def compile_cartridge(target: Target | Source, templates: Path | None = None, ram32k: bool = False) -> GameCartridge:
    """The very cartridge that `tigen build --cartridge` ships, for a spec or for structured BASIC."""
    from tigen.compiler.pipeline import compile_for_cartridge
    from tigen.native.cartridge import compile_program

    subject = target if isinstance(target, Source) else spec_or_source(target)
    if not isinstance(subject, Source):
        subject, _ = edition_for(subject, templates)
    source = (subject.text, str(subject.path)) if isinstance(subject, Source) else subject
    compiled = compile_for_cartridge(source, templates)
    native = compile_program(
        compiled.program,
        compiled.dialect,
        title=subject.title,
        ram32k=ram32k,
        game_delays={line for line, steps in compiled.lines.items() if steps[0].delay},
        locate=lambda site: compiled.origin(*site),
    )
    return GameCartridge(native, compiled)
