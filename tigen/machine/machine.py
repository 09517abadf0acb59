"""The console while it runs a BASIC program."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace

from tigen.machine.console import State as State
from tigen.machine.faults import BasicError, Cause, Halt
from tigen.machine.files.drives import Drive
from tigen.machine.files.statements import Files
from tigen.machine.keyboard import CLEAR, Keyboard
from tigen.machine.memory import Memory, capacity
from tigen.machine.numbers import BadArgument, BadPower, rnd
from tigen.machine.numbers.rnd import Randomness
from tigen.machine.runtime import ending, messages, sprites, starting
from tigen.machine.runtime.functions import Overtime
from tigen.machine.runtime.state import MachineState
from tigen.machine.setup import Watch
from tigen.machine.translate.writer import Block
from tigen.machine.translation import Translation
from tigen.machine.watch import Site, site_of

_FOR_EVER = 1 << 62
# A block may hold seconds of drawing. So near its time limit the machine runs one statement at a time.
_STEPPED_SECONDS = 5


class Machine(MachineState):
    """A console at which RUN has just been typed, on a clear screen.

    `frame` is the 60 Hz counter then, and `seed` the state of the console's 16-bit generator: RANDOMIZE reads the
    first in TI BASIC, and the second in Extended BASIC.
    """

    translation: Translation

    __slots__ = ()

    def __init__(
        self, translation: Translation, frame: int = 0, seed: int = rnd.POWER_ON_SEED, drive: Drive | None = None
    ) -> None:
        self.ticks = self.deadline = self.polls_left = self.at = self.moved_until = self.frozen = self.sound_ends = 0
        self.first_frame, self.last_moving, self.interrupt_flags, self.waited_ticks = frame, 0, 0, 0
        self.poked, self.absent = {}, ()
        self.animates = self.cuts_animations = False
        self.ended = self.counts_sound_scans = self.tracing = self.sound_stuck = False
        self.video = starting.first_screen(translation.setup)
        self.sprites = {}
        self.keyboard = Keyboard()
        self.random = Randomness(rnd.generator(translation.setup.dialect, seed))
        self.files = Files(translation.setup.dialect, drive or (Drive() if translation.setup.disk else None))
        self.editor = self.next_sound = self.error = self.last_picture = self.profiled = None
        self.messages, self.sounds, self.writes = [], [], []
        self.logs_writes = Watch.WRITES in translation.watch
        self.address = starting.start(self, translation)

    def copy(self) -> Machine:
        """A machine that goes on from here by itself. It shares the translation, with its coverage and profile."""
        twin = object.__new__(Machine)
        for name in MachineState.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.values, twin.stack, twin.sprites = self.values[:], self.stack[:], self.sprites.copy()
        twin.video, twin.keyboard, twin.random = self.video.copy(), self.keyboard.copy(), self.random.copy()
        twin.messages, twin.sounds, twin.writes = self.messages[:], self.sounds[:], self.writes[:]
        twin.editor = self.editor and replace(self.editor)
        twin.files = self.files.copy()
        return twin

    def restarted(self, *, disk: bool) -> Machine:
        machine = Machine(self.translation)
        machine.files.drives = self.files.copy().drives if disk else {}
        return machine

    def run(self, until: float = 600.0, polls: int | None = 0, *, count_sound_scans: bool = False) -> State:
        """Run until the program ends, or the clock reaches `until`, or the program waits for keys.

        It waits when it is about to scan the keyboard with no keys queued, and has made `polls` such scans in this
        call; with None it never does. The scans that SOUND makes while it waits its turn count only on request.
        """
        self.polls_left = _FOR_EVER if polls is None else polls
        self.counts_sound_scans = count_sound_scans
        rates = self.translation.rates
        limit = rates.of_seconds(min(max(until, 0), _FOR_EVER))
        self._run_until(max(limit - _STEPPED_SECONDS * rates.second, 0), stepping=False)
        if self.deadline >= 0:
            self._run_until(limit, stepping=True)
        if self.sprites:
            sprites.show(self)
        if self.profiled is not None:
            self.profile(self.profiled[0], count=0)
        return State.ENDED if self.ended else State.WAITING if self.deadline < 0 else State.TIMEOUT

    def _run_until(self, deadline: int, stepping: bool) -> None:
        self.deadline = deadline
        while not self.ended and self.ticks < self.deadline:
            try:
                self._run_guarded(stepping)
            except Halt:
                ending.return_to_prompt(self)

    def _run_guarded(self, stepping: bool) -> None:
        try:
            if self.keyboard.held == CLEAR and self.address > 0:
                ending.interrupt(self, self.address)
            self._run_blocks(self.translation.single_steps if stepping else self.translation.blocks)
        except BasicError as error:
            self.address = ending.fail(self, error)
        except BadArgument as error:
            cause = Cause.BAD_POWER if isinstance(error, BadPower) else Cause.BAD_ARGUMENT
            self.address = ending.fail(self, BasicError(cause))
        except starting.Restart as restart:
            self.address = starting.start(self, restart.translation, restart.line)
        except Overtime:
            self.address = ending.abandon_functions(self)

    def _run_blocks(self, blocks: Mapping[int, Block]) -> None:
        values, address = self.values, self.address
        while self.ticks < self.deadline:
            address = blocks[address](self, values)
        self.address = address

    def overflow(self) -> None:
        messages.warn(self, Cause.OVERFLOW)

    @property
    def seconds(self) -> float:
        """Console time since RUN."""
        return self.ticks / self.translation.rates.second

    @property
    def position(self) -> Site:
        """The statement that runs next, or that ran last if the program has ended."""
        return site_of(self.at if self.ended or self.address < 0 else self.address)

    @property
    def trace(self) -> Translation:
        return self.translation

    @property
    def free_now(self) -> int:
        return self.free + self.slack

    @property
    def takes_reply(self) -> bool:
        return self.editor is not None

    @property
    def waited(self) -> float:
        return self.waited_ticks / self.translation.rates.second

    def fingerprint(self) -> Hashable:
        """Equal at two polls if the program has only gone round a waiting loop between them."""
        reply = self.editor and self.editor.text(self.video)
        return self.address, self.data_index, reply, tuple(self.stack), tuple(self.values), *self.poked.items()

    def memory(self) -> Memory:
        translation = self.translation
        total, prescan = capacity(translation.setup), translation.prescan
        expansion = prescan.expansion_room if translation.setup.expanded else None
        return Memory(total, translation.size, prescan.symbol_bytes, total - self.free, self.free, expansion)
