"""`tigen list`."""

from __future__ import annotations

import click

from tigen.basic.dialect import Dialect
from tigen.cli.options import dialect_option
from tigen.cli.output import progress, report


@click.command("list")
@click.argument("file", type=click.Path(readable=False))
@dialect_option
def command(file: str, dialect: Dialect | None) -> None:
    """Print the listing of a program in any form, as LIST prints it.

    A byte that cannot be printed appears as \\xNN.

    \b
    Examples:
      tigen list GAME
      tigen list games.dsk:FACTORY
      tigen list side-a.wav:2
    """
    from tigen.api.programs import list_program

    with progress("Reading the tape") as advance:
        listed = list_program(file, dialect, advance)
    report(listed.notes)
    click.echo("\n".join(listed.lines))
