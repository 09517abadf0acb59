"""`tigen play`."""

from __future__ import annotations

from typing import Any

import click

from tigen.cli.options import (
    HostPath,
    cartridge_option,
    complete_game,
    device_options,
    dialect_option,
    replace_option,
    templates_option,
)
from tigen.cli.output import report


@click.command("play")
@click.argument("target", metavar="GAME|FILE", type=HostPath(), shell_complete=complete_game)
@dialect_option
@cartridge_option
@click.option("--terminal", is_flag=True, help="Play in the terminal, as happens anyway with no display.")
@click.option("--turbo", is_flag=True, help="Do not keep to the console's pace.")
@click.option("--scale", type=click.IntRange(1, 8), default=3, show_default=True, help="The window's enlargement.")
@click.option("--alpha-lock/--no-alpha-lock", default=True, help="Type capitals without Shift, as is the default.")
@device_options
@replace_option
@templates_option
def command(target: str, **options: Any) -> None:
    """Play a game, any program, or a cartridge that tigen made, in a window or the terminal.

    A game runs in Extended BASIC unless you choose --dialect ti. Alt is FCTN, and F1 to F9 are FCTN with a digit,
    so F4 breaks. In the window, the arrows and Tab are also joystick 1. Close the window or press Ctrl-C to quit.

    \b
    Examples:
      tigen play dice-factory
      tigen play my-game.py --dialect ti --turbo
      tigen play games.dsk:INVADERS --terminal
    """
    from tigen.api.runs import play

    try:
        error = play(target, notify=lambda note: report([note]), **options)
    except KeyboardInterrupt:
        return
    if error:
        click.echo(f"The program stopped: {error}", err=True)
        raise SystemExit(1)
