"""Reading a terminal's keys as they are pressed."""

from __future__ import annotations

import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tigen.player import keys

_SEQUENCES = {"\r": "enter", "\n": "enter", "\x08": "backspace", "\x7f": "backspace", "\x1b": "escape"}
_SEQUENCES |= {"\x1b[2~": "insert", "\x1b[3~": "delete"}
_SEQUENCES |= {f"\x1b[{code}~": f"f{n}" for n, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20), 1)}
_SEQUENCES |= {
    f"\x1b{lead}{letter}": name
    for letter, name in zip("ABCDPQRS", ("up", "down", "right", "left", "f1", "f2", "f3", "f4"), strict=True)
    for lead in "[O"
}
# Windows sends a lead character and then the key's scan code.
_SCAN_CODES = {"H": "up", "P": "down", "M": "right", "K": "left", "R": "insert", "S": "delete"}
_SCAN_CODES |= {chr(58 + n): f"f{n}" for n in range(1, 10)}
_SEQUENCES |= {"\0" + code: name for code, name in _SCAN_CODES.items()}

_KEYSTROKE = re.compile(r"\x1b\[[0-9;]*[@-~]|\x1bO[A-Z]|\x1b[ -~]|\x00.|.", re.DOTALL)


def key_codes(typed: str, *, alpha_lock: bool) -> list[int]:
    """The TI's codes for what a terminal sent. Keys that the TI lacks are dropped."""
    codes = []
    for stroke in _KEYSTROKE.findall(typed):
        if stroke in _SEQUENCES:
            codes.append(keys.NAMED.get(_SEQUENCES[stroke]))
        elif stroke[0] == "\x1b":  # Alt and a key
            codes.append(keys.function_code(stroke[1:]))
        else:
            codes.append(keys.character_code(stroke, alpha_lock=alpha_lock))
    return [code for code in codes if code is not None]


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def raw_keyboard() -> Iterator[Callable[[], str]]:
        """A function that gives what has been typed, without waiting."""

        def read() -> str:
            typed = ""
            while msvcrt.kbhit():
                character = msvcrt.getwch()
                if character == "\x03":
                    raise KeyboardInterrupt
                typed += "\0" + msvcrt.getwch() if character in "\0\xe0" else character
            return typed

        yield read

else:
    import select
    import termios
    import tty

    _FATAL_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)

    @contextmanager
    def raw_keyboard() -> Iterator[Callable[[], str]]:
        """A function that gives what has been typed, without waiting. However we exit, the terminal is restored."""
        terminal = sys.stdin.fileno()

        def read() -> str:
            if not select.select([terminal], [], [], 0)[0]:
                return ""
            if typed := os.read(terminal, 4096):
                return typed.decode("latin-1")
            raise KeyboardInterrupt  # the terminal has gone

        settings = termios.tcgetattr(terminal)
        handlers = {fatal: signal.signal(fatal, lambda number, _: sys.exit(128 + number)) for fatal in _FATAL_SIGNALS}
        # Ctrl-Z would hand the shell a terminal with no echo.
        handlers[signal.SIGTSTP] = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
        try:
            tty.setcbreak(terminal, termios.TCSANOW)
            yield read
        finally:
            termios.tcsetattr(terminal, termios.TCSAFLUSH, settings)
            for number, handler in handlers.items():
                signal.signal(number, handler)
