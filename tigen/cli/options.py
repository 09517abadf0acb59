"""Options that several commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tigen.basic.dialect import Dialect
from tigen.media.forms import FORMS, GEOMETRIES

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])


def _expanded(argument: str) -> list[str]:
    """The paths that an argument stands for.

    The shells of Windows leave `*`, `?` and `~` to the program. click would expand them in every argument, also in
    keys and TI names, so `main` turns that off, and it is done here for paths alone.
    """
    if sys.platform != "win32" or os.path.lexists(argument):
        return [argument]
    import glob

    path = os.path.expanduser(argument)  # noqa: PTH111 (a Path would lose the / that marks a folder)
    path = os.path.expandvars(path) if path.startswith(("%", "$")) else path
    return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207


class HostPath(click.Path):
    """A path. Whether it can be read or written is for the API to say."""

    def __init__(self, **rules: Any) -> None:
        super().__init__(readable=False, allow_dash=True, **rules)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        paths = _expanded(value) if isinstance(value, str) else []
        return super().convert(paths[0] if len(paths) == 1 else value, param, ctx)


def expand_wildcards(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """The callback of an argument that takes any number of paths."""
    return tuple(path for value in values for path in _expanded(value))


dialect_option = click.option(
    "--dialect",
    type=click.Choice([dialect.value for dialect in Dialect], case_sensitive=False),
    callback=lambda ctx, param, value: None if value is None else Dialect(value),
    help="ti for TI BASIC, xb for Extended BASIC.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
seed_option = click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same result (0).")
jobs_option = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use (one for each core).")
templates_option = click.option(
    "--templates",
    type=HostPath(exists=True, file_okay=False, path_type=Path),
    help="A folder of templates that replace the bundled ones of the same name.",
)
replace_option = click.option(
    "--replace", is_flag=True, help="Let an output overwrite an input, a file of another kind, or one on a disk."
)
cartridge_option = click.option("--cartridge", is_flag=True, help="Use the game's cartridge, and not a BASIC program.")
ram32k_option = click.option("--ram32k", is_flag=True, help="Attach the 32K memory expansion.")
disk_option = click.option("--disk", is_flag=True, help="Attach a disk controller, with an empty DSK1 held in memory.")

# Each command that has one of these gives it its own help.
to_option = partial(click.option, "--to", type=click.Choice(FORMS, case_sensitive=False))
geometry_option = partial(click.option, "--geometry", type=click.Choice(list(GEOMETRIES), case_sensitive=False))
polls_option = partial(click.option, "--polls", type=click.IntRange(0), default=40)
limit_option = partial(click.option, "--limit", type=click.FloatRange(0, min_open=True), default=600, metavar="SECONDS")


def device_options(command: F) -> F:
    """--ram32k, --disk, --dsk1 to --dsk3, and --printer."""
    text = "Attach a printer as PIO and RS232, and save what it prints in this file."
    command = click.option("--printer", type=HostPath(), metavar="FILE", help=text)(command)
    for number in 3, 2, 1:
        text = f"Use this folder of TIFILES or disk image as DSK{number}. The program can change it."
        command = click.option(f"--dsk{number}", type=HostPath(), metavar="PATH", help=text)(command)
    return ram32k_option(disk_option(command))


def complete_game(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    """For the shell: the bundled games that start so, or else the names of files."""
    from click.shell_completion import CompletionItem

    from tigen.schema.loading import bundled_games

    games = [CompletionItem(game) for game in bundled_games() if game.startswith(incomplete)]
    return games or [CompletionItem(incomplete, type="file")]
