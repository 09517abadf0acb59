"""Compiling to cartridges."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tigen.api.games import Source, Target, spec_or_source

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


def compile_cartridge(target: Target | Source, templates: Path | None = None, ram32k: bool = False) -> GameCartridge:
    """The very cartridge that `tigen build --cartridge` ships, for a spec or for structured BASIC."""
    from tigen.compiler.pipeline import compile_for_cartridge
    from tigen.native.cartridge import compile_program

    subject = target if isinstance(target, Source) else spec_or_source(target)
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
