"""Small programs on a live console."""

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.player.live import LiveConsole


def live(*statements, dialect=Dialect.XB):
    """The statements are lines 1, 2, 3 and so on."""
    program, rejected = type_in([f"{number} {text}" for number, text in enumerate(statements, 1)], dialect)
    assert not rejected
    return LiveConsole(Machine(Translation(program, Setup(dialect), watch=Watch.WRITES)))


def pass_time(console, seconds):
    for _ in range(round(seconds * 60)):
        console.advance(1 / 60)


def screen_of(*statements):
    """The video once the statements have run."""
    console = live(*statements, f"GOTO {len(statements) + 1}")
    console.advance(20)
    return console.video()
