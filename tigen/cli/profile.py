"""`tigen profile`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from tigen.cli.options import (
    HostPath,
    cartridge_option,
    complete_game,
    dialect_option,
    disk_option,
    json_option,
    limit_option,
    polls_option,
    ram32k_option,
    templates_option,
)
from tigen.cli.output import echo_json, reading

if TYPE_CHECKING:
    from tigen.api.performance import GameProfile, ProgramProfile

_WIDTH = 119
_ENDINGS = {"ended": "to the end", "waiting": "until it waited for a key", "timeout": "until the limit"}


@click.command("profile")
@click.argument("target", metavar="GAME|FILE", type=HostPath(), shell_complete=complete_game)
@dialect_option
@cartridge_option
@click.option("--top", type=click.IntRange(min=0), default=20, show_default=True, help="Lines to show; 0 for all.")
@click.option("-O", "level", type=click.IntRange(0, 1), default=1, help="For a game: -O0 leaves the passes out.")
@templates_option
@click.option("--turns", type=click.IntRange(min=1), default=200, show_default=True, help="For a game: turns to play.")
@click.option("--seed", type=int, default=0, help="For a game: the seed of the dice and the player.")
@click.option("--keys", default="", help="For a file: keys to press, written as for `tigen run`.")
@polls_option(help="For a file: as for `tigen run`.")
@limit_option(help="For a file: stop after this much console time.")
@ram32k_option
@disk_option
@json_option
def command(target: str, top: int, level: int, as_json: bool, **options: Any) -> None:
    """Show where the console's time goes, the slowest lines first.

    A GAME, or a spec's file, is built and played with seeded dice, and its time is also given by template line. Any
    other FILE is a program, which is run once.

    \b
    Examples:
      tigen profile dice-factory --dialect xb
      tigen profile dice-factory -O0 --json
      tigen profile maze.bas --keys "3\\n" --top 5
    """
    from tigen.api.performance import GameProfile, profile

    result = reading(profile, target, optimise=bool(level), **options)
    if as_json:
        fields = {name: _as_json(value) for name, value in vars(result).items() if name != "notes"}
        echo_json(fields)
    else:
        rows = _game(result, top or None) if isinstance(result, GameProfile) else _program(result, top or None)
        click.echo("\n".join(row if len(row) <= _WIDTH else row[: _WIDTH - 3] + "..." for row in rows))


def _as_json(value: Any) -> object:
    if isinstance(value, tuple):
        return [{name: _as_json(part) for name, part in row._asdict().items()} for row in value]
    return round(value, 6) if isinstance(value, float) else value


def _game(result: GameProfile, top: int | None) -> Iterator[str]:
    program = "The cartridge" if result.cartridge else result.dialect.full_name
    yield f"{program}, in console seconds over {result.turns} turns:"
    yield f"{result.title_seconds:8.2f}  from RUN to the title screen"
    yield f"{result.ready_seconds:8.2f}  from RUN to the first move"
    yield f"{result.turn_mean:8.2f}  the mean turn"
    yield f"{result.work_mean:8.2f}  of which work, and not a deliberate wait for a pause, a sound or an animation"
    if result.move_mean is None:
        yield f"{result.scan_mean:8.2f}  of which finding and classifying hands"
    else:
        yield f"{result.move_mean:8.2f}  the work for one key, or for one move of the computer"
    yield "\n ms/turn  share  runs/turn  line"
    for line, runs, seconds, text in result.lines[:top]:
        yield f"{seconds * 1000:8.1f}{seconds / result.turn_mean:7.1%}{runs:11.2f}  {line} {text}"
    yield "\n ms/turn  share  template line"
    for template, line, seconds, text in result.template_lines[:top]:
        yield f"{seconds * 1000:8.1f}{seconds / result.turn_mean:7.1%}  {template}:{line}  {text}"


def _program(result: ProgramProfile, top: int | None) -> Iterator[str]:
    yield f"{result.dialect.full_name}, in console seconds:"
    yield f"{result.seconds:8.2f}  from RUN {_ENDINGS[result.state]}"
    yield f"{result.prescan_seconds:8.2f}  of which before the first statement"
    yield "\n seconds  share       runs  line"
    for line, runs, seconds, text in result.lines[:top]:
        yield f"{seconds:8.3f}{seconds / result.seconds:7.1%}{runs:11,.0f}  {line} {text}"
