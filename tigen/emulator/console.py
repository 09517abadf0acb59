"""The emulator as a `Console`: the hardware, with the keyboard, RND and the records that a cartridge's probes serve."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from struct import pack, unpack
from typing import Self

from tigen.basic.dialect import Dialect
from tigen.emulator import matrix, video_chip
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.hardware import SCRATCHPAD, SILENT, Fault, Hardware
from tigen.emulator.probes import MESSAGE_KINDS, Probe
from tigen.errors import TigenError
from tigen.machine import numbers
from tigen.machine.console import State
from tigen.machine.faults import Message
from tigen.machine.keyboard import Keyboard
from tigen.machine.memory import Memory
from tigen.machine.setup import Watch
from tigen.machine.video import CELLS, Video
from tigen.machine.watch import TONE_CLOCK, Site, Sound, Write
from tigen.tms9900.instructions import BANK_SIZE, BANK_START, CYCLES_PER_SECOND

_FOR_EVER = 1 << 62
_PROBE_CYCLES, _PROBE_SIZE = 14, 4
_LINE_REGISTER = 15
_FRAMES_BEFORE_A_CUT = 2
_NO_CURSOR = 0xFFFF
_FIRST_BLANK_CODE = 127


class CartridgeFault(TigenError):
    """The cartridge did something that a real console might not forgive, or that needs the console's ROM."""


class Chances:
    """RND takes its values from `forced` while there are any. If `log` is a list, every value is added to it."""

    __slots__ = ("forced", "log")

    def __init__(self) -> None:
        self.forced: deque[numbers.Value] = deque()
        self.log: list[numbers.Value] | None = None

    def copy(self) -> Chances:
        twin = Chances()
        twin.forced, twin.log = self.forced.copy(), None if self.log is None else self.log[:]
        return twin


class Emulator(Hardware):
    """A console on whose menu the cartridge has just been chosen. `seed` varies the rubbish in RAM, and the bank."""

    trace: Cartridge
    seed: int
    key: int  # of the block to go on from
    site: Site | None
    ended: bool
    quit: bool  # back to the console's title screen

    # When to pause.
    deadline: int
    polls_left: int
    counts_sound_scans: bool

    keyboard: Keyboard
    random: Chances
    animates: bool  # if not, a game's animations end at once
    cuts_animations: bool  # each ends after its first frames, as if a key had been pressed
    frames_animated: int

    # What the probes have said.
    dialect: Dialect | None  # known once the program has begun
    cursor: int | None
    data_size: int
    free: int
    free_now: int
    open_pauses: int
    waited_cycles: int  # less the time at which the open pause began, if there is one

    # Records.
    messages: list[Message]
    error: Message | None
    sounds: list[Sound]
    writes: list[Write]
    last_picture: Video | None
    defined: frozenset[int]
    writer: tuple[int, Site]  # when the present run of writes began, and in which statement
    profiled_until: int

    __slots__ = tuple(__annotations__)
    fields = Hardware.fields + __slots__

    def __init__(self, cartridge: Cartridge, ram32k: bool = False, seed: int = 0) -> None:
        super().__init__(cartridge.banks, ram32k, seed)
        self.trace, self.seed, self.key = cartridge, seed, cartridge.entry(self.bank) + self.context
        self.ended = self.quit = self.counts_sound_scans = False
        self.deadline = self.polls_left = self.open_pauses = self.waited_cycles = self.profiled_until = 0
        self.data_size = self.free = self.free_now = 0
        self.keyboard, self.random, self.animates = Keyboard(), Chances(), True
        self.cuts_animations, self.frames_animated = False, 0
        self.site = self.dialect = self.cursor = self.error = self.last_picture = None
        self.messages, self.sounds, self.writes = [], [], []
        self.defined, self.writer = frozenset(), (0, Site(0, 0))

    def copy(self) -> Self:
        twin = super().copy()
        twin.keyboard, twin.random = self.keyboard.copy(), self.random.copy()
        twin.messages, twin.sounds, twin.writes = self.messages[:], self.sounds[:], self.writes[:]
        return twin

    def restarted(self, *, disk: bool = False) -> Self:
        twin = type(self)(self.trace, self.expansion is not None, self.seed + 1)
        twin.animates, twin.cuts_animations = self.animates, self.cuts_animations
        return twin

    def run(self, until: float = 600.0, polls: int | None = 0, *, count_sound_scans: bool = False) -> State:
        """As `Console.run`. The scans that SOUND makes while it waits its turn count only on request."""
        if self.ended:
            return State.ENDED
        self.polls_left = _FOR_EVER if polls is None else polls
        self.counts_sound_scans = count_sound_scans
        self.deadline = int(min(max(until, 0), _FOR_EVER) * CYCLES_PER_SECOND) + 1
        if self.keyboard.held is not None or not self.keyboard.queue:
            self.keys_down = matrix.pressed(self.keyboard.held, self.keyboard.joysticks)
        blocks, scratchpad, key = self.trace, self.scratchpad, self.key
        try:
            while self.cycles < self.deadline:
                key = blocks[key](self, scratchpad)
        except Fault as fault:
            where = f"in bank {key >> 16 & 0x7F}, in the code from >{key & 0xFFFF:04X}"
            raise CartridgeFault(f"the cartridge {fault} ({where})") from None
        self.key = key
        if self.written_from is not None:
            self.note_writes()
        if self.site is not None and Watch.PROFILE in self.trace.watch:
            self.profile(self.site, 0, count=0)
        return State.ENDED if self.ended else State.WAITING if self.deadline < 0 else State.TIMEOUT

    # What translated code calls

    def execute(self, word: int, address: int) -> int:
        """X, which gives the address to go on from."""
        return self.trace.executing(word, address + self.context)(self, self.scratchpad) & 0xFFFF

    def switch_context(self, vector: int, back_to: int) -> int:
        if vector:
            return super().switch_context(vector, back_to)
        self.quit = True
        self._end()
        return back_to

    def profile(self, site: Site, ahead: int, count: int = 1) -> None:
        """Book the time since the last call to the statement named then, and start on `site`."""
        if self.site is not None:
            self.trace.ticks[self.site] += self.cycles + ahead - self.profiled_until
        self.trace.counts[site] += count
        self.site, self.profiled_until = site, self.cycles + ahead

    def begin_writes(self, ahead: int) -> None:
        self.writer = self.cycles + ahead, self.position

    def note_writes(self) -> None:
        start, end = self.written_from, self.video_address
        self.written_from = end
        if start is None or start == end or self.dialect is None:
            return
        if start < CELLS and Watch.WRITES in self.trace.watch:
            codes = bytes(self.video_ram[start : min(end, CELLS)].translate(video_chip.CODES))
            self.writes.append(Write(self.writer[0] / CYCLES_PER_SECOND, self.writer[1], start, codes))
        first, last = start // 8 - video_chip.OFFSET, min(end - 1, 0x7FF) // 8 - video_chip.OFFSET
        if last >= _FIRST_BLANK_CODE:
            self.defined |= set(range(max(first, _FIRST_BLANK_CODE), last + 1))

    def probe(self, number: int, address: int) -> int:
        """Answer a probe, and give the address to go on from: its own, if the machine must pause before it."""
        at = (self.workspace - SCRATCHPAD) // 2
        if _ANSWERS[number](self, *self.scratchpad[at + 1 : at + 4]):
            return address
        self.cycles += _PROBE_CYCLES
        return address + _PROBE_SIZE

    # The probes, as `Probe` explains them

    def _start(self, extended: int, data_size: int, _: int) -> None:
        self.dialect, self.data_size = Dialect.XB if extended else Dialect.TI, data_size
        self.free = self.free_now = data_size
        self.written_from = None if self.written_from is None else self.video_address

    def _end(self, *_: int) -> None:
        self.ended, self.deadline, self.cursor = True, -1, None

    def _picture(self, *_: int) -> None:
        self.last_picture = self.video

    def _message(self, kind: int, text: int, line: int) -> None:
        at = self.bank * BANK_SIZE + text - BANK_START
        image = self.trace.image
        name = MESSAGE_KINDS[kind]
        message = Message(name.split()[-1], image[at + 1 : at + 1 + image[at]].decode("latin-1"), line or None)
        self.messages.append(message)
        if name != "warning":
            self.error = message

    def _scan(self, asked: int, *_: int) -> bool:
        keyboard = self.keyboard
        if not keyboard.queue and (asked or self.counts_sound_scans):
            if not self.polls_left:
                self.deadline = -1
                return True
            self.polls_left -= 1
            # With no limit to the polls, the line editor would find the same keys for the rest of the frame.
            if self.takes_reply and self.polls_left > _FOR_EVER // 2 and self._wait():
                return True
        keyboard.scans += 1
        self.keys_down = matrix.pressed(
            keyboard.queue.popleft() if keyboard.queue else keyboard.held, keyboard.joysticks
        )
        return False

    def _cursor(self, cell: int, *_: int) -> None:
        self.cursor = None if cell == _NO_CURSOR else cell

    def _wait(self, *_: int) -> bool:
        self.cycles = max(min(self.next_frame, self.deadline), self.cycles)
        return self.cycles < self.next_frame

    def _pause(self, change: int, *_: int) -> None:
        self.waited_cycles += self.cycles * bool(self.open_pauses)
        self.open_pauses = max(self.open_pauses + (1 if change == 1 else -1), 0)
        self.waited_cycles -= self.cycles * bool(self.open_pauses)

    def _sound(self, frames: int, *_: int) -> None:
        settings, attenuations = self.sound_registers[::2], self.sound_registers[1::2]
        *tones, (noise, noise_attenuation) = zip(settings, attenuations, strict=True)
        heard = tuple((round(TONE_CLOCK / (divider or 1024)), 2 * level) for divider, level in tones if level != SILENT)
        rumble = None if noise_attenuation == SILENT else (-1 - (noise & 7), 2 * noise_attenuation)
        self.sounds.append(Sound(self.seconds, frames / 60, heard, rumble))

    def _random(self, address: int, *_: int) -> None:
        chances, words = self.random, slice((address - SCRATCHPAD) // 2, (address - SCRATCHPAD) // 2 + 4)
        if chances.forced:
            self.scratchpad[words] = unpack(">4H", numbers.to_bytes(chances.forced.popleft()))
        if chances.log is not None:
            chances.log.append(numbers.from_bytes(pack(">4H", *self.scratchpad[words])))

    def _room(self, size: int, *_: int) -> None:
        self.free, self.free_now = min(self.free, size), size

    def _animate(self, *_: int) -> None:
        # An animation asks once as it begins, which opens its pause, and then once for each frame.
        self.frames_animated = self.frames_animated + 1 if self.open_pauses > 1 else 0
        if not self.animates or (self.cuts_animations and self.frames_animated > _FRAMES_BEFORE_A_CUT):
            self.set_register(1, 0)

    # What its drivers read

    @property
    def video(self) -> Video:
        if self.dialect is None or self.quit:
            return Video()
        video = video_chip.shown(self.video_ram, self.video_registers, self.defined)
        video.cursor = self.cursor
        return video

    @property
    def seconds(self) -> float:
        return self.cycles / CYCLES_PER_SECOND

    @property
    def waited(self) -> float:
        """The part of `seconds` that was spent in deliberate waits: pauses, sounds and animations."""
        return (self.waited_cycles + self.cycles * bool(self.open_pauses)) / CYCLES_PER_SECOND

    @property
    def position(self) -> Site:
        return self.site or Site(self.register(_LINE_REGISTER) if self.dialect else 0, 0)

    @property
    def stack(self) -> tuple[Hashable, ...]:
        return ()

    @property
    def takes_reply(self) -> bool:
        return self.cursor is not None

    def fingerprint(self) -> Hashable:
        """All of memory; but the line editor counts frames as it waits, so then only what it shows."""
        if self.takes_reply:
            return self.cursor, tuple(self.video.rows())
        return self.key, tuple(self.scratchpad), hash(bytes(self.video_ram)), hash(bytes(self.expansion or b""))

    def memory(self) -> Memory:
        """The program is in ROM. Of data memory, the peak counts strings only as garbage collections found them."""
        return Memory(self.data_size, 0, 0, self.data_size - self.free, self.free, None)


_ANSWERS: dict[int, Callable[..., bool | None]] = {each: getattr(Emulator, f"_{each.name.lower()}") for each in Probe}
