"""A machine as a player meets it: at the console's pace, with keys that arrive when they will."""

from __future__ import annotations

import time
from collections import deque
from math import ceil

from tigen.machine.console import Console, State
from tigen.machine.keyboard import CLEAR
from tigen.machine.video import Video
from tigen.machine.watch import Sound, Write

_BLINKS_A_SECOND = 1.5
_TAP_SECONDS = 0.12  # like a finger's, and long enough for a loop that also scans the joysticks
_JOYSTICK_MEMORY = 16  # scans; more than a game makes between two readings of the joystick
_TURBO = 100  # quick enough to feel instant, and it leaves the host idle while the program waits for a key
_LONGEST_STEP = 0.1  # after a stall of the host, go on from where we were


class LiveConsole:
    """The interpreter runs a block at a time, so it is usually ahead of the clock, at times by seconds.

    What it wrote and sounded meanwhile is held back, and given out at the moment the console would. For that
    the machine must log its writes.
    """

    def __init__(self, machine: Console) -> None:
        self.machine = machine
        self.now = 0.0
        self._state = State.TIMEOUT
        self._typed: deque[int] = deque()
        self._held: int | None = None
        self._last_scanned: int | None = None
        self._tap_ends = 0.0
        self._shown = bytearray(machine.video.cells)
        self._writes: deque[Write] = deque()
        self._sounds: deque[Sound] = deque()

    @property
    def ended(self) -> bool:
        return self._state is State.ENDED and not self._writes

    @property
    def status(self) -> str:
        """Why nothing is happening, if that needs saying."""
        if (left := self.machine.trace.prescan_seconds - self.now) > 0:
            return f"the console reads the program: {ceil(left)} s"
        return "ended" if self.ended else ""

    @property
    def reads_joystick(self) -> bool:
        """Whether the program is now steered by the first joystick, and not at a menu or a prompt."""
        keyboard = self.machine.keyboard
        if keyboard.joystick_read_at is None or self.machine.takes_reply:
            return False
        return keyboard.scans - keyboard.joystick_read_at <= _JOYSTICK_MEMORY

    def type(self, key: int) -> None:
        """A keystroke. It is kept until the program looks, so that a quick tap is never lost."""
        if key == CLEAR:
            self._typed.clear()
        self._typed.append(key)

    def hold(self, key: int | None) -> None:
        """Say which key is still down, if any."""
        self._held = key

    def advance(self, seconds: float) -> None:
        """Let `seconds` of console time pass."""
        self.now += seconds
        machine = self.machine
        while self._state is not State.ENDED and machine.seconds < self.now:
            scanning = self._state is State.WAITING
            breaking = bool(self._typed) and self._typed[0] == CLEAR
            machine.keyboard.held = self._next_key() if scanning or breaking else self._held
            machine.animates = not self._typed
            self._state = machine.run(until=self.now, polls=int(scanning))
        self._writes += machine.writes
        self._sounds += machine.sounds
        machine.writes.clear()
        machine.sounds.clear()
        while self._writes and self._writes[0].seconds <= self.now:
            write = self._writes.popleft()
            self._shown[write.start : write.start + len(write.codes)] = write.codes
        if not self._writes:
            self._shown[:] = machine.video.cells

    def _next_key(self) -> int | None:
        """The key that the coming scan sees. A key typed twice is let go in between."""
        if self.machine.seconds < self._tap_ends and not self.machine.takes_reply:
            return self._last_scanned
        if not self._typed:
            self._last_scanned = self._held
        elif self._typed[0] == self._last_scanned:
            self._last_scanned = None
        else:
            self._last_scanned = self._typed.popleft()
            self._tap_ends = self.machine.seconds + _TAP_SECONDS
        return self._last_scanned

    def video(self) -> Video:
        """The screen at this moment."""
        ending = self.machine.last_picture if self._writes else None
        video = (ending or self.machine.video).copy()
        video.cells[:] = self._shown
        if self._writes or self.now * _BLINKS_A_SECOND % 1 >= 0.5:
            video.cursor = None
        return video

    def new_sound(self) -> Sound | None:
        """The sound that has begun since the last call, cutting short any before it."""
        begun = None
        while self._sounds and self._sounds[0].start <= self.now:
            begun = self._sounds.popleft()
        return begun


class Pace:
    """Ties console time to the host's."""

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
