"""`tigen verify`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from tigen.cli.options import (
    HostPath,
    cartridge_option,
    complete_game,
    dialect_option,
    expand_wildcards,
    jobs_option,
    json_option,
    replace_option,
    seed_option,
    templates_option,
)

_FAILURES = Path(".tigen", "failures")
_OUTPUT = HostPath(dir_okay=False, path_type=Path)


@click.command()
@click.argument("games", nargs=-1, metavar="[GAME|SPEC.py]...", callback=expand_wildcards, shell_complete=complete_game)
@dialect_option
@cartridge_option
@click.option("--ram32k", is_flag=True, help="Verify what `build --ram32k` makes, with the 32K expansion attached.")
@click.option(
    "--program", type=HostPath(), metavar="FILE", help="Judge this program, in any form, and not a fresh build."
)
@click.option(
    "--against", type=HostPath(), metavar="GAME", help="Hold the program to the rules of another game or spec."
)
@templates_option
@seed_option
@click.option("--thorough", is_flag=True, help="Try every order of the dice, search longer, and play more games.")
@click.option(
    "--turns", type=click.IntRange(0), metavar="N", help="Play so many more turns of whole games in each run."
)
@click.option("--replay", type=HostPath(path_type=Path), metavar="FILE", help="Play only this saved failure.")
@click.option("--mutate", is_flag=True, help="Measure the verifier: change the program and see whether it notices.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Mutate, with N mutants of each program.")
@jobs_option
@json_option
@click.option("--junit", type=_OUTPUT, help="Write the results as JUnit XML.")
@click.option("--html", type=_OUTPUT, help="Write one page with results, screenshots, coverage and time by line.")
@click.option("--screenshot", type=_OUTPUT, metavar="PNG", help="Save the screen of the first failure.")
@click.option("--gif", type=_OUTPUT, metavar="GIF", help="Save the moves of the first failure.")
@replace_option
def command(games: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Check that a game's program follows its rules.

    The program and a model of the rules get the same keys and dice, and the screen is compared after every key. With
    no GAME, all bundled games are verified. Failures are saved in .tigen/failures, and tried first the next time.

    \b
    Examples:
      tigen verify dice-factory
      tigen verify pig --cartridge
      tigen verify my_game.py --dialect xb --html report.html
      tigen verify dice-factory --program edited.bas
      tigen verify yachtzee-classic --against yachtzee
      tigen verify pig --mutate --sample 100
    """
    from tigen.api.verification import verify_game, write_reports
    from tigen.cli.output import coloured, echo_json, progress, report
    from tigen.errors import Diagnostic
    from tigen.verify.reports import data, text

    files = {name: options.pop(name) for name in ("junit", "html", "screenshot", "gif", "replace")}
    with progress("Verifying") as advance:
        result = verify_game(
            *games, **options, failures=_FAILURES, progress=advance, notify=lambda note: report([note])
        )
    if as_json:
        echo_json(data.as_json(result))
    else:
        click.echo(text.report(result, coloured))
    write_reports(result, **files)
    if (files["screenshot"] or files["gif"]) and not any(mismatch.frames for mismatch in result.mismatches):
        report([Diagnostic("no play failed, so there is no picture to save", severity="note")])
    raise SystemExit(0 if result.ok else 1)
