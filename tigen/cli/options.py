"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tigen.basic.dialect import Dialect

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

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
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of templates that replace the bundled ones of the same name.",
)
ram32k_option = click.option("--ram32k", is_flag=True, help="Attach the 32K memory expansion.")
disk_option = click.option("--disk", is_flag=True, help="Attach a disk controller, with an empty DSK1 held in memory.")
dsk1_option = click.option(
    "--dsk1", type=click.Path(), metavar="PATH", help="Use this folder of TIFILES or disk image as DSK1."
)


def complete_game(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    """For the shell: the bundled games that start so, or else the names of files."""
    from click.shell_completion import CompletionItem

    from tigen.schema.loading import bundled_games

    games = [CompletionItem(game) for game in bundled_games() if game.startswith(incomplete)]
    return games or [CompletionItem(incomplete, type="file")]
