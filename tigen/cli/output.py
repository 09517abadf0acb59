"""How commands speak: colour only on a terminal, diagnostics and progress on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from tigen.errors import Diagnostic

R = TypeVar("R", bound=Any)

_SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def coloured(text: str, colour: str) -> str:
    """`text` in a colour that `click.echo` keeps only on a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=colour, bold=True)


def report(diagnostics: Iterable[Diagnostic], *, err: bool = True) -> None:
    for diagnostic in diagnostics:
        label = f"{diagnostic.severity}:"
        styled = coloured(label, _SEVERITY_COLOURS[diagnostic.severity])
        click.echo(str(diagnostic).replace(label, styled, 1), err=err)


def echo_json(value: object, *, err: bool = False) -> None:
    import json

    click.echo(json.dumps(value, indent=2), err=err)


def reading(function: Callable[..., R], *arguments: Any, **options: Any) -> R:
    """Call a function of the API that reads programs, with a bar if one is on tape, and report its notes."""
    with progress("Reading the tape") as advance:
        result = function(*arguments, progress=advance, **options)
    report(result.notes)
    return result


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A function that takes the fraction done. On a terminal, a bar appears at its first call."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(escape(label), total=1.0)

    def advance(done: float) -> None:
        bar.start()
        bar.update(task, completed=done)

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
