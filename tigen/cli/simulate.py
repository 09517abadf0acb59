"""`tigen simulate`."""

from __future__ import annotations

from typing import Any

import click

from tigen.cli.options import HostPath, complete_game, jobs_option, json_option, seed_option
from tigen.cli.output import echo_json, progress


@click.command()
@click.argument("game", metavar="GAME|SPEC.py", type=HostPath(), shell_complete=complete_game)
@click.argument("other", required=False, metavar="[GAME|SPEC.py]", type=HostPath(), shell_complete=complete_game)
@click.option("--games", type=click.IntRange(1), metavar="N", help="Games for each player (1000, or fewer if long).")
@click.option("--players", type=click.IntRange(1), metavar="N", help="People at the table.")
@click.option(
    "--strategy", "strategies", multiple=True, metavar="NAME", help="A function in the spec's file, to play as well."
)
@seed_option
@jobs_option
@json_option
def command(game: str, other: str | None, seed: int, as_json: bool, **options: Any) -> None:
    """Play thousands of games by the rules, to see how they balance.

    One player moves at random, and another takes what is best one move ahead. A game of your own rules adds its
    computer. Two games are shown side by side.

    \b
    Examples:
      tigen simulate dice-factory
      tigen simulate dice-factory my_factory.py
      tigen simulate my_game.py --players 3 --strategy bold
      tigen simulate pig --games 10000 --json
    """
    from tigen.api.verification import simulate
    from tigen.verify.reports.balance import report

    specs = (game, other) if other else (game,)
    with progress("Playing") as advance:
        results = simulate(*specs, seed=seed, progress=advance, **options)
    if as_json:
        echo_json({"seed": seed, "results": [result.as_json() for result in results]})
    else:
        click.echo(report(results))
