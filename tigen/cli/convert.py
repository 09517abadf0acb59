"""`tigen convert`."""

from __future__ import annotations

from typing import Any

import click

from tigen.cli.options import (
    HostPath,
    dialect_option,
    expand_wildcards,
    geometry_option,
    jobs_option,
    replace_option,
    to_option,
)
from tigen.cli.output import reading
from tigen.media.forms import LAYOUTS


@click.command("convert")
@click.argument("sources", nargs=-1, required=True, metavar="IN...", type=HostPath(), callback=expand_wildcards)
@click.argument("target", metavar="OUT", type=HostPath())
@to_option(
    help="The form to write. By default, OUT's extension (.bas .prg .v9t9 .mrg .dsk .hfe .wav) says; else tifiles."
)
@dialect_option
@click.option("--name", help="The file's name on the TI.")
@click.option(
    "--type",
    "layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    help="The type of the TI file: a PROGRAM image, Extended BASIC's long or MERGE format, or a DIS/VAR 80 listing.",
)
@click.option("--protect/--unprotect", default=None, help="Set or lift Extended BASIC's protection against LIST.")
@geometry_option(help="The size of a new disk image (sssd).")
@replace_option
@click.option("--lenient", is_flag=True, help="Keep statements that do not parse, and what is left of a damaged tape.")
@jobs_option
def command(sources: tuple[str, ...], target: str, **options: Any) -> None:
    """Turn a program in any form into any other.

    IN is told by its content, and may be several files, a folder or a whole disk. OUT may be a folder, and a disk
    image that exists is added to. - is standard input or output.

    \b
    Examples:
      tigen convert game.bas DSK1/GAME
      tigen convert game.bas games.dsk
      tigen convert games.dsk:GAME game.wav
      tigen convert side-a.wav:2 game.bas
      tigen convert games.dsk listings/ --to text
      tigen convert games.dsk gotek.hfe
      tigen convert *.bas DSK1/
    """
    from tigen.api.programs import convert

    done = reading(convert, sources, target, **options)
    for contents in done.contents:
        click.echo(f"{done.path} ({done.form}): {contents}", err=target == "-")
