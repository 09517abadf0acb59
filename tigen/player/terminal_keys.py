"""Reading a terminal's keys as they are pressed."""

from __future__ import annotations

import os
import re
import signal
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from string import ascii_uppercase, digits

from tigen.player import keys

_SEQUENCES = {"\r": "enter", "\n": "enter", "\x08": "backspace", "\x7f": "backspace", "\x1b": "escape"}
_SEQUENCES |= {"\x1b[2~": "insert", "\x1b[3~": "delete"}
_SEQUENCES |= {f"\x1b[{code}~": f"f{n}" for n, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20), 1)}
_SEQUENCES |= {
    f"\x1b{lead}{letter}": name
    for letter, name in zip("ABCDPQRS", ("up", "down", "right", "left", "f1", "f2", "f3", "f4"), strict=True)
    for lead in "[O"
}

# Windows tells of a key in an event, with its virtual-key code, its character if it has one, and the modifiers.
_INPUT_RECORD = struct.Struct("<H2xi4HI")  # kind, down, repeats, key, scan code, character, modifiers
_KEY_EVENT = 1
_LEFT_ALT, _CTRL = 0x02, 0x0C
_VIRTUAL_KEYS = {0x25: "left", 0x26: "up", 0x27: "right", 0x28: "down", 0x2D: "insert", 0x2E: "delete"}
_VIRTUAL_KEYS |= {0x6F + n: f"f{n}" for n in range(1, 10)}
_SEQUENCE_OF = {name: sequence for sequence, name in _SEQUENCES.items()}

_KEYSTROKE = re.compile(r"\x1b\[[0-9;]*[@-~]|\x1bO[A-Z]|\x1b[ -~]|.", re.DOTALL)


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


def windows_keystroke(record: bytes) -> str:
    """What another system's terminal would send for an input event of the Windows console."""
    kind, down, _, key, _, character, modifiers = _INPUT_RECORD.unpack(record)
    if kind != _KEY_EVENT or not down:
        return ""
    if key in _VIRTUAL_KEYS:
        return _SEQUENCE_OF[_VIRTUAL_KEYS[key]]
    if modifiers & _LEFT_ALT and not modifiers & _CTRL:  # with Ctrl it is AltGr, which types characters
        return "\x1b" + chr(key) if chr(key) in ascii_uppercase + digits else ""
    return chr(character) if character else ""


if sys.platform == "win32":
    import ctypes
    import msvcrt

    @contextmanager
    def raw_keyboard() -> Iterator[Callable[[], str]]:
        """A function that gives what has been typed, without waiting.

        It reads the console's events, since `msvcrt.getwch` cannot see Alt, and takes the letter à for half an arrow.
        """
        kernel = ctypes.windll.kernel32
        terminal = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        record, count = ctypes.create_string_buffer(_INPUT_RECORD.size), ctypes.c_ulong()

        def read() -> str:
            typed = ""
            while kernel.GetNumberOfConsoleInputEvents(terminal, ctypes.byref(count)) and count.value:
                if not kernel.ReadConsoleInputW(terminal, record, 1, ctypes.byref(count)):
                    raise KeyboardInterrupt  # the terminal has gone
                typed += windows_keystroke(record.raw)
            if "\x03" in typed:
                raise KeyboardInterrupt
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
