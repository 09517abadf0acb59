"""All that changes while a program runs. It is plain data, so a machine can pause, be copied, and go on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause, Message
from tigen.machine.files.statements import Files
from tigen.machine.keyboard import Keyboard
from tigen.machine.numbers.rnd import Randomness
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.runtime.motion import Motion
from tigen.machine.video import COLUMNS, MARGIN, PRINT_WIDTH, Video
from tigen.machine.watch import Site, Sound, Write

Frame = tuple[int, int, Any, Any]
"""What it is, the address to go back to, and two more.

A loop is known by its variable's slot, and adds its limit and step. A CALL adds the SUB's name and the calling line,
and a TRAP the address for RETURN NEXT.
"""


@dataclass(slots=True)
class ReplyField:
    """Where a reply is typed: `capacity` cells, of which `length` are in use.

    `start` counts print columns from the top left. `valid` is the characters that may be typed, if not all. `target`
    is the slot that ACCEPT will assign, and `next_column` where printing goes on after a field in the bottom row.
    """

    start: int
    capacity: int
    length: int = 0
    scrolls: bool = True
    keeps_text: bool = False
    valid: str | None = None
    target: int = 0
    next_column: int | None = None
    cursor: int = 0
    inserting: bool = False
    held_for: int = 0

    def cell(self, index: int) -> int:
        row, column = divmod(self.start + index, PRINT_WIDTH)
        return row * COLUMNS + MARGIN + column

    def text(self, video: Video) -> str:
        return bytes(video.cells[self.cell(index)] for index in range(self.length)).decode("latin-1")


class MachineState(ABC):
    # The program, and where it has got to. `at` is the statement that is running, `address` the one to go on from.
    translation: LoadedProgram
    values: list[Any]
    stack: list[Frame]
    address: int
    at: int
    data_index: int
    open_defs: tuple[tuple[int, int], ...]
    ended: bool
    animates: bool  # as `Console` has it; no BASIC program has animations that could be skipped
    cuts_animations: bool

    # The clock, and when to pause.
    ticks: int
    deadline: int
    first_frame: int
    polls_left: int
    counts_sound_scans: bool

    # Memory, as `memory` explains it.
    free: int
    slack: int
    heap: int  # what new strings can take before garbage is collected
    last_own_code: int

    # Devices.
    video: Video
    column: int
    sprites: dict[int, Motion]
    moved_until: int
    frozen: int  # ticks during which sprites stood still
    last_moving: int  # the highest number of a sprite that the console moves
    keyboard: Keyboard
    editor: ReplyField | None
    sound_ends: int
    waited_ticks: int  # that SOUND has spent waiting its turn
    sound_stuck: bool
    next_sound: Sound | None
    random: Randomness
    files: Files

    # What CALL INIT and LOAD leave behind. `poked` is replaced and never changed, so copies can share it.
    interrupt_flags: int
    poked: dict[int, int]

    # ON ERROR, WARNING and BREAK; TRACE and BREAK.
    handler: int | None
    on_warning: str
    on_break: str
    last_error: tuple[int, int, int, int]
    tracing: bool
    breakpoints: frozenset[int]

    # Records.
    messages: list[Message]
    error: Message | None
    absent: tuple[str, ...]  # the missing devices and subprograms that have caused errors, trapped or not
    sounds: list[Sound]
    writes: list[Write]
    logs_writes: bool
    last_picture: Video | None
    profiled: tuple[Site, int] | None

    __slots__ = tuple(__annotations__)

    @abstractmethod
    def overflow(self) -> None:
        """Warn that a number is too big."""

    def demand(self, needed: int) -> None:
        """Make sure of `needed` bytes of room, noting a new peak."""
        short = needed - self.slack
        if short > 0:
            if short > self.free:
                raise BasicError(Cause.MEMORY_FULL)
            self.free -= short
            self.slack = needed

    def claim(self, size: int, reserve: int = memory.STACK_RESERVE) -> None:
        """Take `size` bytes until someone adds them to `slack` again."""
        if size + reserve > self.slack:
            self.demand(size + reserve)
        self.slack -= size

    def pauses(self) -> bool:
        """Count a scan that would find the queue empty, or pause the machine before it."""
        if self.polls_left:
            self.polls_left -= 1
            return False
        self.deadline = -1
        return True

    def profile(self, site: Site, count: int = 1) -> None:
        """Book the time since the last call to the statement named then, and start on `site`."""
        translation = self.translation
        if self.profiled is not None:
            translation.ticks[self.profiled[0]] += self.ticks - self.profiled[1]
        translation.counts[site] += count
        self.profiled = site, self.ticks

    @property
    def frame(self) -> int:
        return self.first_frame + self.ticks // self.translation.rates.frame
