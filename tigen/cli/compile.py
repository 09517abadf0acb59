"""`tigen compile`."""

from __future__ import annotations

from typing import Any

import click

from tigen.cli.options import HostPath, dialect_option, json_option, replace_option
from tigen.cli.output import echo_json, reading


@click.command("compile")
@click.argument("source", metavar="IN", type=HostPath())
@click.argument("target", metavar="OUT", type=HostPath())
@dialect_option
@click.option("--ram32k", is_flag=True, help="Use the 32K expansion: faster, with more room, but then it is needed.")
@click.option(
    "--pace",
    type=click.FloatRange(0.01, 1000),
    metavar="N",
    help="Hold the whole program to about N times its speed in BASIC, so that an action game stays playable.",
)
@replace_option
@json_option
def command(source: str, target: str, as_json: bool, **options: Any) -> None:
    """Turn any program into a cartridge, in machine code.

    IN is a BASIC program in any form. OUT is a .bin for Classic99, Js99er and the FinalGROM, whose name should end in
    8, or an .rpk for MAME. For a game or structured BASIC, use `tigen build --cartridge`.

    \b
    Examples:
      tigen compile maze.bas maze8.bin
      tigen compile games.dsk:INVADERS invaders.rpk --pace 2
      tigen compile primes.bas primes8.bin --ram32k --json
    """
    from tigen.api import programs

    result = reading(programs.compile, source, target, **options)
    if as_json:
        echo_json({name: value for name, value in vars(result).items() if name != "notes"})
    else:
        console = "It needs the 32K memory expansion" if result.ram32k else "It runs on a bare console"
        click.echo(f"{target}: a cartridge of {result.size // 1024} KB, from {result.dialect.full_name}. {console}.")
