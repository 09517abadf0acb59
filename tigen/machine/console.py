"""A console as the verifier, the player and the profiler see it, whether it runs BASIC or a cartridge.

They work its keyboard and RND, let time pass, and read what it showed and sounded. They never touch a variable.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol, Self

if TYPE_CHECKING:
    from tigen.basic.syntax import Statement
    from tigen.machine.faults import Message
    from tigen.machine.keyboard import Keyboard
    from tigen.machine.memory import Memory
    from tigen.machine.numbers import Value
    from tigen.machine.video import Video
    from tigen.machine.watch import Site, Sound, Write


class State(StrEnum):
    """Why `Console.run` came back."""

    ENDED = "ended"
    WAITING = "waiting"
    TIMEOUT = "timeout"


class RandomNumbers(Protocol):
    """RND takes its values from `forced` while there are any. If `log` is a list, every value is added to it."""

    forced: deque[Value]
    log: list[Value] | None


class Trace(Protocol):
    """The coverage and the profile of a program, which all copies of a console add to. Their reader may clear them."""

    reached: set[Site]
    taken: set[tuple[Site, int]]
    counts: Counter[Site]  # how often each statement ran
    ticks: Counter[Site]  # and for how long, in the console's own unit

    @property
    def statements(self) -> Mapping[Site, Statement]:
        """All that can be reached."""

    @property
    def branches(self) -> Sequence[tuple[Site, int]]:
        """All that can be taken: an IF with 1 for true and 0 for false, and an ON with the number of each target."""

    @property
    def times(self) -> Mapping[Site, float]:
        """`ticks` in seconds."""

    @property
    def prescan_seconds(self) -> float:
        """How long the console reads the program before it starts on it."""


class Console(Protocol):
    """A console whose program has just been started. It only appends to `writes` and `sounds`; their reader clears."""

    keyboard: Keyboard
    writes: list[Write]  # to the cells of the screen
    sounds: list[Sound]
    messages: list[Message]  # BASIC's warnings and errors
    error: Message | None  # the one that stopped the program
    ended: bool
    animates: bool  # if not, a game's animations end at once; only cartridges have any
    cuts_animations: bool  # each ends after its first frames, as if a key had been pressed
    last_picture: Video | None  # the screen as the program left it, if its end has changed that

    def run(self, until: float = ..., polls: int | None = ...) -> State:
        """Run until the program ends, or `seconds` reaches `until`, or the program waits for keys.

        It waits when it is about to scan the keyboard with no keys queued, and has made `polls` such scans in this
        call; with None it never does.
        """

    def copy(self) -> Self:
        """A console that goes on from here by itself. The verifier makes one at every fork, so keep it quick."""

    def fingerprint(self) -> Hashable:
        """Equal at two polls if the program has only gone round a waiting loop between them."""

    def restarted(self, *, disk: bool) -> Self:
        """The console after it is switched off and on, with its program started anew. Without `disk`, it has none."""

    def memory(self) -> Memory: ...

    @property
    def video(self) -> Video: ...

    @property
    def random(self) -> RandomNumbers: ...

    @property
    def trace(self) -> Trace: ...

    @property
    def seconds(self) -> float:
        """Console time since the start."""

    @property
    def waited(self) -> float:
        """The part of `seconds` that the console knows for deliberate waiting, as for a sound to end."""

    @property
    def position(self) -> Site:
        """The statement that runs next, or that ran last if the program has ended."""

    @property
    def stack(self) -> Sequence[Hashable]:
        """The open calls and loops. Two are equal if the same statement made them."""

    @property
    def free(self) -> int:
        """The fewest bytes that the program has had to spare."""

    @property
    def free_now(self) -> int:
        """The bytes that it has to spare now, with garbage counted as free."""

    @property
    def takes_reply(self) -> bool:
        """Whether INPUT or ACCEPT is reading the keyboard."""
