"""`tigen new`."""

import click

from tigen.cli.options import complete_game


@click.command()
@click.argument("name")
@click.option(
    "--like",
    metavar="GAME",
    default="dice-factory",
    show_default=True,
    shell_complete=complete_game,
    help="The bundled game to start from.",
)
@click.option("--rules", is_flag=True, help="Write a small whole game, whose rules you can change into any others.")
def command(name: str, like: str, rules: bool) -> None:
    """Write NAME.py, a short spec to start a game of your own from.

    \b
    Examples:
      tigen new my-game --rules
      tigen new my-factory
      tigen new family-dice --like five-dice
    """
    from tigen.api.games import new_spec, shell_argument

    argument = shell_argument(str(new_spec(name, like, rules=rules)))
    click.echo(f"Wrote {argument}. Change it in any editor, then:")
    for step in ("build", "verify", "play"):
        click.echo(f"  tigen {step} {argument}")
