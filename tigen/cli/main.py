"""The `tigen` command. It imports a subcommand's module only to run it, so that it starts quickly."""

from __future__ import annotations

import contextlib
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from tigen import __version__

# Each name is a module of this package with a `command`.
COMMANDS = {
    "build": "Compile games or structured BASIC into listings, disks and tapes.",
    "verify": "Check that a game's program follows its rules.",
    "play": "Play a game or any program, in a window or the terminal.",
    "new": "Write a spec to start a game of your own from.",
    "simulate": "Play thousands of games by the rules, to see how they balance.",
    "run": "Run any program without a window, and show its last screen.",
    "list": "Print the listing of a program in any form.",
    "convert": "Turn a program in any form into any other.",
    "disk": "List, make, change and check disk images.",
    "check": "Find the faults that the console would find only later.",
    "compile": "Turn any program into a cartridge, in machine code.",
    "optimise": "Make any program faster and smaller.",
    "profile": "Show where a program spends the console's time.",
}


class LazyGroup(click.Group):
    """Finds commands in COMMANDS, and turns bad input into a message and exit status 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"tigen.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], COMMANDS, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from tigen.cli.output import report
        from tigen.errors import TigenError

        try:
            return super().invoke(ctx)
        except TigenError as error:
            report(error.diagnostics)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tigen")
def cli() -> None:
    """Compile and verify dice games for the TI-99/4A.

    \b
    Examples:
      tigen build dice-factory
      tigen verify dice-factory
      tigen play dice-factory
    """


def main() -> None:
    # A Windows code page may lack a letter of a path; that must not end the command.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Collecting garbage during the imports and at exit would be a fifth of a short command's time.
    gc.set_threshold(50_000)
    try:
        cli(prog_name="tigen", windows_expand_args=False)  # see `options`
    except OSError as error:
        _fail_on(error)
    finally:
        gc.freeze()


def _fail_on(error: OSError) -> None:
    """An error of the host that no command put into words. Without a file's name, it is that of standard output."""
    where = error.filename or "standard output"
    with contextlib.suppress(OSError):
        click.echo(f"{where}: error: {'cannot write: ' * (not error.filename)}{error.strerror or error}", err=True)
    # What is left in their buffers would fail again when Python ends, with a message of its own.
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(2)
