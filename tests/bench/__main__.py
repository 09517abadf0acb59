"""Measure every speed figure of the manual: `python -m tests.bench [--peer DIR] [AREA]...`."""

import importlib
import os
import platform
from pathlib import Path

import click

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--peer", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A checkout of xdt99.")
def main(areas, peer):
    """Run the benchmarks of some areas, or of all."""
    click.echo(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for area in areas or AREAS:
        click.echo(f"\n## {area}\n\n| what | figure |\n|---|---|")
        for what, figure in importlib.import_module(f"tests.bench.bench_{area}").measure(peer and peer.resolve()):
            click.echo(f"| {what} | {figure} |")


if __name__ == "__main__":
    main()
