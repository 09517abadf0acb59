"""`tigen list`."""

from __future__ import annotations

import click

from tigen.basic.dialect import Dialect
from tigen.cli.options import HostPath, dialect_option, expand_wildcards
from tigen.cli.output import progress, report


@click.command("list")
@click.argument("files", nargs=-1, required=True, type=HostPath(), callback=expand_wildcards)
@dialect_option
def command(files: tuple[str, ...], dialect: Dialect | None) -> None:
    """Print the listing of a program in any form, as LIST prints it.

    For several files, a folder or a whole disk, it prints each program under its name. - is standard input.
    A byte that cannot be printed appears as \\xNN.

    \b
    Examples:
      tigen list GAME
      tigen list games.dsk:FACTORY
      tigen list side-a.wav:2
      tigen list games.dsk
    """
    from tigen.api.inputs import names_several
    from tigen.api.programs import Batch, list_all, list_program

    several = names_several(files)
    with progress("Reading the tape") as advance:
        if several:
            batch = list_all(files, dialect, advance)
        else:
            batch = Batch({files[0]: list_program(files[0], dialect, advance)}, ())
    for index, (source, listed) in enumerate(batch.results.items()):
        if several:
            click.echo("\n" * (index > 0) + f"==> {source} <==")
        report(listed.notes)
        click.echo("\n".join(listed.lines))
    report(batch.notes)
    raise SystemExit(0 if batch.complete else 2)
