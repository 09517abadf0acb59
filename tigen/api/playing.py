"""Playing a game or any program, in a window or the terminal."""

from __future__ import annotations

import os
import random
import sys
from collections.abc import Callable
from pathlib import Path

from tigen.api.compiling import compile_target
from tigen.api.opening import open_disk
from tigen.api.packaging import AUTOSTART
from tigen.api.running import runnable
from tigen.api.sources import names_a_game
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, TigenError
from tigen.machine.drives import mount
from tigen.machine.faults import Message
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.player.live import LiveConsole
from tigen.schema import Spec


def play(
    target: str | Path | Spec,
    dialect: Dialect | None = None,
    *,
    terminal: bool = False,
    turbo: bool = False,
    scale: int = 3,
    alpha_lock: bool = True,
    ram32k: bool = False,
    disk: bool = False,
    dsk1: str | Path | None = None,
    templates: Path | None = None,
    notify: Callable[[Diagnostic], None] = lambda note: None,
) -> Message | None:
    """Play until the player quits, and return the console's message if an error stopped the program.

    A game is compiled first, for Extended BASIC unless `dialect` says otherwise.
    """
    if isinstance(target, Spec) or names_a_game(target):
        dialect = Dialect(dialect or Dialect.XB)
        program = compile_target(target, dialect, templates=templates).program
    else:
        if _starts_by_itself(Path(target)):
            target, dialect, dsk1 = f"{target}:{AUTOSTART}", Dialect.XB, dsk1 or target
        loaded = runnable(target, dialect)
        program, dialect = loaded.program, loaded.dialect
        for note in loaded.notes:
            notify(note)
    translation = Translation(program, Setup(dialect, ram32k, disk or dsk1 is not None), watch=Watch.WRITES)
    # RANDOMIZE goes by the moment at which RUN was typed.
    moment = random.getrandbits(16)
    console = LiveConsole(Machine(translation, moment % 256, moment, None if dsk1 is None else mount(dsk1)))

    obstacle = None if terminal else _obstacle_to_a_window()
    if terminal or obstacle:
        _check_terminal(obstacle, notify)
        from tigen.player.terminal import play_in_terminal

        play_in_terminal(console, turbo=turbo, alpha_lock=alpha_lock)
    else:
        from tigen.player.window import play_in_window

        title = target.name if isinstance(target, Spec) else Path(target).name
        play_in_window(console, title, scale=scale, turbo=turbo, alpha_lock=alpha_lock)
    error = console.machine.error
    return error if error and error.kind == "error" else None


def _starts_by_itself(path: Path) -> bool:
    """Whether it is a disk that Extended BASIC would run."""
    try:
        return AUTOSTART in open_disk(path).names()
    except TigenError:
        return False


def _obstacle_to_a_window() -> str | None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        from tigen.player.window import has_display
    except ImportError:
        return "a window needs pygame-ce (python -m pip install pygame-ce)"
    return None if has_display() else "there is no display"


def _check_terminal(obstacle: str | None, notify: Callable[[Diagnostic], None]) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        problem = "there is no terminal to play in"
        hint = "`tigen run` runs a program with neither window nor terminal."
        raise TigenError(f"{obstacle}, and {problem}" if obstacle else problem, hint=hint)
    if obstacle:
        notify(Diagnostic(f"playing in the terminal: {obstacle}", severity="note"))
