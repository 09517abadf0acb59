"""Playing in a colour terminal."""

from __future__ import annotations

from rich.color import Color
from rich.console import Console
from rich.live import Live
from rich.style import Style
from rich.text import Text

from tigen.errors import TigenError
from tigen.player.characters import Patch, patches
from tigen.player.live import LiveConsole, Pace
from tigen.player.palette import PALETTE
from tigen.player.terminal_keys import key_codes, raw_keyboard

_COLUMNS, _ROWS = 64, 24
_COLOURS = [Color.from_rgb(*colour) for colour in PALETTE]


def play_in_terminal(console: LiveConsole, *, turbo: bool, alpha_lock: bool) -> None:
    """Play until Ctrl-C, or until the program ends, whose last screen then stays in view."""
    terminal = Console()
    if terminal.width < _COLUMNS or terminal.height < _ROWS:
        raise TigenError(
            f"the terminal is {terminal.width} by {terminal.height}, and the TI's screen needs {_COLUMNS} by {_ROWS}",
            hint="Make the terminal's window larger.",
        )
    pace = Pace(console, 30, turbo=turbo)
    drawn = None
    with raw_keyboard() as read, Live(console=terminal, screen=True, auto_refresh=False) as live:
        while not console.ended:
            for code in key_codes(read(), alpha_lock=alpha_lock):
                console.type(code)
            pace.next_frame()
            console.new_sound()  # a terminal has no way to play it
            screen = (patches(console.video()), console.status, terminal.size)
            if screen != drawn:
                drawn = screen
                live.update(_text(screen[0], terminal, [*console.status.split(), "", "Ctrl-C quits"]), refresh=True)
    terminal.print(_text(patches(console.video()), terminal, []))


def _text(screen: list[Patch], terminal: Console, margin: list[str]) -> Text:
    """The screen, with a row of `margin` to the right of each of its first rows."""
    rows = []
    for row in range(_ROWS):
        text = Text()
        for patch in screen[row * 32 : row * 32 + 32]:
            characters = patch.text.encode(terminal.encoding, "replace").decode(terminal.encoding)
            text.append(characters, Style(color=_COLOURS[patch.ink - 1], bgcolor=_COLOURS[patch.paper - 1]))
        if row < len(margin):
            text.append("  " + margin[row])
        rows.append(text)
    return Text("\n", no_wrap=True, overflow="crop").join(rows)
