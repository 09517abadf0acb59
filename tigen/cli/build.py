"""`tigen build`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tigen.cli.options import (
    HostPath,
    complete_game,
    dialect_option,
    expand_wildcards,
    jobs_option,
    templates_option,
)

if TYPE_CHECKING:
    from tigen.api.builds import BuildResult


@click.command()
@click.argument(
    "targets", nargs=-1, metavar="[GAME|SPEC.py|SOURCE]...", callback=expand_wildcards, shell_complete=complete_game
)
@dialect_option
@click.option(
    "--out",
    type=HostPath(file_okay=False, path_type=Path),
    default="build",
    show_default=True,
    help="Where to make a folder for each game.",
)
@click.option("-O", "level", type=click.Choice(["0", "1"]), default="1", help="-O0 leaves the optimiser out.")
@click.option("--ram32k", is_flag=True, help="Build for Extended BASIC only, and allow a program that needs 32K.")
@click.option("--cartridge", is_flag=True, help="Also make a cartridge in machine code: .bin, .rpk and its assembly.")
@click.option("--check", is_flag=True, help="Write nothing, and fail if the files there are out of date.")
@click.option(
    "--disk",
    type=HostPath(dir_okay=False, path_type=Path),
    metavar="ALL.dsk",
    help="Also put all the games on this disk image, behind a menu.",
)
@click.option("--title", help="The menu's title.")
@click.option(
    "--colours", "--colors", metavar='"INK on PAPER"', help='The menu\'s colours, such as "white on dark blue".'
)
@click.option(
    "--add",
    multiple=True,
    callback=expand_wildcards,
    metavar="FILE[=TITLE]",
    help="Put a finished program, or all of a disk or folder, in the menu as it is. May be repeated.",
)
@click.option("--replace", is_flag=True, help="Overwrite files that are in the way, and that no earlier build wrote.")
@templates_option
@jobs_option
def command(targets: tuple[str, ...], level: str, **options: Any) -> None:
    """Compile games or structured BASIC into listings, disks and tapes.

    With no arguments, it builds every bundled game.

    \b
    Examples:
      tigen build dice-factory
      tigen build my_game.py --dialect xb
      tigen build pig --cartridge
      tigen build maze.bas --out programs
      tigen build --disk ALL.dsk
      tigen build pig --disk CLUB.dsk --title "OUR CLUB" --add "maze.bas=THE MAZE"
    """
    from tigen.api.builds import build
    from tigen.cli.output import report

    result = build(*targets, optimise=level != "0", **options)
    check = options["check"]
    report(note for note in result.notes if not (check and note.severity == "note"))
    if not check:
        click.echo("\n".join(_summary(result, options["disk"])))
    elif result.stale:
        click.echo("\n".join(f"stale: {path}" for path in result.stale))
        click.echo("Run the same command without --check to bring them up to date.")
        raise SystemExit(1)
    else:
        click.echo(f"{options['out']} is up to date.")


def _summary(result: BuildResult, disk: Path | None) -> Iterator[str]:
    if result.programs:
        yield from _programs(result)
    for path in result.cartridges:
        yield f"Cartridge     {path}  (for MAME, {path.parent.name}.rpk beside it)"
    if disk is not None:
        yield f"With a menu   {disk}"


def _programs(result: BuildResult) -> Iterator[str]:
    width = max(len("game"), *(len(program.name) for program in result.programs))
    yield f"{'game':{width}}  {'dialect':14}  {'file':10}  {'bytes':>6}  {'free':>6}  cassette"
    for each in result.programs:
        minutes, seconds = divmod(round(each.cassette_seconds), 60)
        figures = f"{each.size:6,}  {each.free:6,}  {minutes:5}:{seconds:02}"
        yield f"{each.name:{width}}  {each.dialect.full_name:14}  {each.file:10}  {figures}"
    yield "Free memory is at the peak, on a 16K console with a disk controller.\n"
    first = result.programs[0]
    several = any(each.name != first.name for each in result.programs)
    name = "GAME" if several else first.name
    folder = first.folder.with_name(name)
    yield f"Js99er, MAME  {folder / f'{name}.dsk'}  (starts by itself in Extended BASIC)"
    yield f"Classic99     {folder / 'DSK1'}  (the folder for drive 1)"
    yield "Cassette      " + ", ".join(dict.fromkeys(str(folder / f"{each.dialect}.wav") for each in result.programs))
