"""`tigen optimise`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from tigen.cli.options import HostPath, dialect_option, json_option, replace_option, to_option
from tigen.cli.output import echo_json, reading

if TYPE_CHECKING:
    from tigen.api.performance import OptimiseResult

_TRIALS = {"ended": "seconds to the end", "waiting": "seconds until it waits"}
_UNTIMED = {
    "timeout": "It was not timed: it neither ends nor waits for a key within ten minutes.",
    "unsupported": "It was not timed: it needs machine code or speech, which tigen cannot run.",
}


@click.command("optimise")
@click.argument("source", metavar="IN", type=HostPath())
@click.argument("target", metavar="OUT", type=HostPath())
@dialect_option
@to_option(help="The form to write. By default that of OUT's extension, as for `tigen convert`.")
@click.option("--name", help="The file's name on the TI.")
@replace_option
@click.option("--keys", default="", help="Keys to press in the trial runs, written as for `tigen run`.")
@json_option
def command(source: str, target: str, as_json: bool, **options: Any) -> None:
    """Write a faster and smaller version of any program, and tell what it gained.

    IN is a program in any form. Keep it: OUT has no remarks, and its names and the order of its lines are new.

    \b
    Examples:
      tigen optimise game.bas fast.bas
      tigen optimise games.dsk:MAZE DSK1/MAZE --dialect xb
      tigen optimise quiz.bas quiz.dsk --keys "ANN\\n42\\n" --json
    """
    from tigen.api.performance import optimise

    result = reading(optimise, source, target, **options)
    if as_json:
        measures = {"before": result.before._asdict(), "after": result.after._asdict()}
        echo_json({"dialect": result.dialect, "state": result.state, **measures}, err=target == "-")
    else:
        click.echo("\n".join(_summary(target, result)), err=target == "-")


def _summary(target: str, result: OptimiseResult) -> Iterator[str]:
    def row(what: str, before: float, after: float, style: str) -> str:
        change = f"{after / before - 1:+.0%}" if before else ""
        return f"  {what:24}{before:>9{style}}{after:>9{style}}{change:>8}"

    old, new = result.before, result.after
    yield f"{target}: {result.dialect.full_name}"
    yield f"  {'':24}{'before':>9}{'after':>9}"
    yield row("bytes of program", old.size, new.size, ",")
    yield row("bytes with variables", old.peak, new.peak, ",")
    yield row("lines", old.lines, new.lines, ",")
    yield row("seconds of pre-scan", old.prescan_seconds, new.prescan_seconds, ".2f")
    if old.seconds is None or new.seconds is None:
        yield _UNTIMED[result.state]
    else:
        yield row(_TRIALS[result.state], old.seconds, new.seconds, ".2f")
