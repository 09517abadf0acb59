"""`tigen disk`."""

from __future__ import annotations

import json
from typing import Any

import click

from tigen.cli.options import HostPath, dialect_option, expand_wildcards, geometry_option, json_option
from tigen.cli.output import reading, report

_disk_argument = click.argument("disk", type=HostPath())


@click.group("disk")
def command() -> None:
    """List, make, change and check disk images (.dsk or .hfe), and unpack Archiver files.

    \b
    Examples:
      tigen disk new games.dsk --geometry dssd
      tigen disk add games.dsk game.bas
      tigen disk ls games.dsk
    """


@command.command()
@_disk_argument
@json_option
def ls(disk: str, as_json: bool) -> None:
    """Show the files on a disk.

    \b
    Example:
      tigen disk ls games.dsk
    """
    from tigen.api.disks import list_disk

    found = list_disk(disk)
    if as_json:
        summary = {"name": found.name, "geometry": found.geometry, "sectors": found.sectors, "free": found.free}
        click.echo(json.dumps({**summary, "files": [file._asdict() for file in found.files]}))
    else:
        click.echo(
            f"{found.name}: {found.geometry}, {len(found.files)} file(s), {found.free} of {found.sectors} sectors free"
        )
        for file in found.files:
            size = f"{file.bytes} bytes" if file.bytes is not None else f"{file.records} records"
            size = "damaged" if file.bytes is None and file.records is None else size
            click.echo(f"{file.name:10} {file.sectors:4}  {file.type:11} {size:>13}{'  protected' * file.protected}")
    report(found.notes)
    if found.notes:
        raise click.exceptions.Exit(2)


@command.command()
@_disk_argument
@click.option("--name", help="The disk's name. By default it is made from the file's.")
@geometry_option(
    default="sssd", help="Sides, density and tracks. The default, sssd, holds 90 KB and every controller reads it."
)
@click.option("--replace", is_flag=True, help="Overwrite a file that exists.")
def new(disk: str, **options: Any) -> None:
    """Make an empty disk.

    \b
    Example:
      tigen disk new games.dsk --geometry dsdd --name GAMES
    """
    from tigen.api.disks import new_disk

    new_disk(disk, **options)
    click.echo(f"{disk}: an empty {options['geometry'].upper()} disk")


@command.command()
@_disk_argument
@click.argument("files", nargs=-1, required=True, type=HostPath(), callback=expand_wildcards)
@click.option("--name", help="The file's name on the disk.")
@click.option("--raw", metavar="TYPE", help="Take FILES as the plain contents of this type: PROGRAM, DV80, IF128, ...")
@dialect_option
@click.option("--replace", is_flag=True, help="Replace files of the same names.")
def add(disk: str, files: tuple[str, ...], **options: Any) -> None:
    """Add files of any form and type. Listings are tokenised.

    \b
    Examples:
      tigen disk add games.dsk game.bas other.dsk:SCORES
      tigen disk add games.dsk menu.bas --name LOAD --replace
      tigen disk add games.dsk readme.txt --raw DV80
    """
    from tigen.api.disks import add_to_disk

    done = reading(add_to_disk, disk, files, **options)
    for contents in done.contents:
        click.echo(f"{disk}: added {contents}")


@command.command()
@_disk_argument
@click.argument("names", nargs=-1)
@click.option("--out", "folder", default=".", type=HostPath(file_okay=False), help="The folder to write into.")
@click.option(
    "--to",
    type=click.Choice(["tifiles", "v9t9", "raw"], case_sensitive=False),
    default="tifiles",
    help="With a TIFILES header (the default), with a V9T9 header, or the plain contents.",
)
@click.option("--replace", is_flag=True, help="Overwrite host files that exist.")
def get(disk: str, names: tuple[str, ...], **options: Any) -> None:
    """Copy the files named, or all, off a disk.

    \b
    Examples:
      tigen disk get games.dsk --out DSK1
      tigen disk get games.dsk README --to raw
    """
    from tigen.api.disks import get_from_disk

    written, notes = get_from_disk(disk, names, **options)
    report(notes)
    for path in written:
        click.echo(path)


@command.command()
@_disk_argument
@click.argument("names", nargs=-1)
@click.option("--force", is_flag=True, help="Remove write-protected files too.")
def rm(disk: str, names: tuple[str, ...], force: bool) -> None:
    """Remove files from a disk.

    \b
    Example:
      tigen disk rm games.dsk OLDGAME
    """
    from tigen.api.disks import remove_from_disk

    for name in remove_from_disk(disk, names, force=force):
        click.echo(f"{disk}: removed {name}")


@command.command()
@_disk_argument
def check(disk: str) -> None:
    """Find cross-linked and lost sectors, and other damage.

    The exit status is 1 if there is any. The disk is not changed.

    \b
    Example:
      tigen disk check games.dsk
    """
    from tigen.api.disks import check_disk

    if faults := check_disk(disk):
        report(faults, err=False)
        raise click.exceptions.Exit(1)
    click.echo(f"{disk}: no faults")
