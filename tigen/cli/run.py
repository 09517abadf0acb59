"""`tigen run`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from tigen.cli.options import (
    HostPath,
    device_options,
    dialect_option,
    json_option,
    limit_option,
    polls_option,
    replace_option,
)
from tigen.cli.output import reading

if TYPE_CHECKING:
    from tigen.api.runs import RunResult

_STATES = {"ended": "Ended", "waiting": "Waiting for a key", "timeout": "Still running"}


@click.command("run")
@click.argument("file", type=HostPath())
@dialect_option
@device_options
@click.option("--typed", is_flag=True, help="Take a listing exactly as the console's editor would, with no repairs.")
@click.option("--keys", default="", help=r"Keys to press. \n is ENTER, \xNN a key by its code, \x00 no key, \\ is \.")
@polls_option(show_default=True, help="Stop as waiting after this many keyboard scans with no keys left; 0 for never.")
@limit_option(show_default=True, help="Stop after this much console time.")
@json_option
@click.option("--screenshot", type=HostPath(), metavar="PNG", help="Save the last screen as a picture.")
@click.option("--gif", type=HostPath(), metavar="GIF", help="Save the whole run as an animation.")
@click.option("--scale", type=click.IntRange(1, 8), default=1, help="Enlarge the pictures, which are 256x192.")
@replace_option
def command(
    file: str, as_json: bool, replace: bool, screenshot: str | None, gif: str | None, scale: int, **options: Any
) -> None:
    """Run any program without a window, and show its last screen.

    FILE may be a whole disk with a LOAD, a cartridge that tigen made, or - for standard input. A program from a disk
    has a copy of that disk as DSK1.

    The exit status is 1 if the program stops on an error, or if the editor refuses a line of it.

    \b
    Examples:
      tigen run hello.bas
      tigen run quiz.bas --keys "ANN\\n42\\n"
      tigen run games.dsk:FACTORY --keys " " --screenshot title.png --scale 3
      tigen run scores.bas --dialect xb --dsk1 my-disk-folder --json
    """
    from tigen.api.runs import run

    result = reading(run, file, replace=replace, film=gif is not None, **options)
    if (screenshot or gif) and not result.rejected:
        result.save_pictures(screenshot=screenshot, gif=gif, scale=scale, replace=replace)
    if as_json:
        click.echo(json.dumps(result.as_json()))
    else:
        _show(result)
    raise SystemExit(0 if result.ok else 1)


def _show(result: RunResult) -> None:
    for line, message in result.rejected:
        click.echo(f"{_printable(line)}\n  {message}")
    if result.memory is None:
        return
    click.echo("\n".join(map(_printable, result.screen)).strip("\n"))
    state = _STATES[result.state] if result.error is None else f"Stopped ({result.error})"
    memory = result.memory
    spare = f"{memory.free:,} free" if memory.free >= 0 else "which is too many"
    if memory.expansion_free is not None:
        spare += f", and {memory.expansion_free:,} free in the expansion"
    how = "as a cartridge" if result.cartridge else f"in {result.dialect.full_name}"
    summary = f"{state} after {result.seconds:.1f} console seconds {how}."
    click.echo(f"\n{summary}\nMemory: {memory.peak:,} of {memory.capacity:,} bytes at the peak, {spare}.", err=True)


def _printable(text: str) -> str:
    """The program's own characters have no letter, and control codes must not reach the terminal."""
    return "".join(character if " " <= character <= "~" else "#" for character in text)
