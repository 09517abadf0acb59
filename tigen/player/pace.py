"""Tying console time to the host's."""

from __future__ import annotations

import time

from tigen.player.live import LiveConsole

_TURBO = 100  # quick enough to feel instant, and it leaves the host idle while the program waits for a key
_LONGEST_STEP = 0.1  # after a stall of the host, go on from where we were


class Pace:
    def __init__(self, console: LiveConsole, frames_a_second: int, *, turbo: bool = False) -> None:
        self._console = console
        self._frame = 1 / frames_a_second
        self._speed = _TURBO if turbo else 1
        self._last = time.perf_counter()

    def next_frame(self) -> None:
        """Wait until a frame is due, and run the console up to it."""
        time.sleep(max(0.0, self._last + self._frame - time.perf_counter()))
        previous, self._last = self._last, time.perf_counter()
        self._console.advance(min(self._last - previous, _LONGEST_STEP) * self._speed)
