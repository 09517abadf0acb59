"""CALL INIT, PEEK and LOAD, for the addresses that BASIC programs commonly use.

tigen keeps no image of the console's memory. Each address here is worked out from the machine's state, as measured on
the firmware, and any other is refused. Addresses are signed, as BASIC writes them.
"""

from __future__ import annotations

from collections.abc import Callable

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause, Unsupported
from tigen.machine.numbers.rnd import last_digit
from tigen.machine.runtime import sound, sprites
from tigen.machine.runtime.state import MachineState
from tigen.machine.watch import line_of

SPEECH_TEST = -28672
STRING_SPACE, SYMBOL_TABLE, VIDEO_TOP, EXPANSION_SPACE, SEED = -31974, -31936, -31888, -31866, -31808  # words
BASIC_FLAGS, RANDOM_DIGIT, TIMER, MOVING_SPRITES, VIDEO_STATUS = -31931, -31880, -31879, -31878, -31877
INTERRUPT_FLAGS, SOUND_TIMER, VIDEO_MODE, SCREEN_TIMEOUT = -31806, -31794, -31788, -31786

LOW_EXPANSION, HIGH_EXPANSION = range(0x2000, 0x4000), range(-0x6000, 0)
_LOWEST_FREE = 0xA03F  # EXPANSION_SPACE points here when the expansion is full
_VIDEO_RESERVED = 2391  # the video memory below BASIC's own

# CALL INIT fills the start of the expansion with machine code, after four words. The last is a signature, by
# which LOAD, and some programs, see that it has run.
_LOADED_BY_INIT = range(0x2000, 0x2600)
_SIGNATURE = 8198
_INIT_HEADER = dict(enumerate((32, 90, 36, 244, 64, 0, 170, 85), LOW_EXPANSION.start))

_ON_WARNING, _BREAK_NEXT, _TRACING, _PROTECTED = {"PRINT": 0, "NEXT": 2, "STOP": 4}, 64, 16, 128


def refusal(m: MachineState, what: str) -> Unsupported:
    message = f"line {line_of(m.at)}: CALL {what}, which tigen does not emulate"
    return Unsupported(message, None, "Run this program in an emulator such as Classic99.")


def initialise(m: MachineState) -> None:
    if not m.translation.setup.ram32k:
        raise BasicError(Cause.SYNTAX, absent="the memory expansion")
    m.poked = {address: byte for address, byte in m.poked.items() if address not in _LOADED_BY_INIT} | _INIT_HEADER


def _is_initialised(m: MachineState) -> bool:
    return (m.poked.get(_SIGNATURE), m.poked.get(_SIGNATURE + 1)) == (170, 85)


def check_initialised(m: MachineState) -> None:
    if not _is_initialised(m):
        raise BasicError(Cause.SYNTAX, absent="CALL INIT" if m.translation.setup.ram32k else "the memory expansion")


def _expansion_space(m: MachineState) -> int:
    """The highest byte of the expansion that the program and its numbers leave free."""
    return _LOWEST_FREE + m.translation.prescan.expansion_room if m.translation.setup.ram32k else 0


def _is_plain(m: MachineState, address: int) -> bool:
    """Whether the address is in the expansion, and BASIC keeps nothing there."""
    if address in HIGH_EXPANSION and m.translation.setup.ram32k:
        return address & 0xFFFF <= _expansion_space(m)
    return address in LOW_EXPANSION or address in HIGH_EXPANSION


def _basic_flags(m: MachineState) -> int:
    protected = m.poked.get(BASIC_FLAGS, _PROTECTED * m.translation.program.protected)
    return _ON_WARNING[m.on_warning] | _TRACING * m.tracing | _BREAK_NEXT * (m.on_break == "NEXT") | protected


_WORDS: dict[int, Callable[[MachineState], int]] = {
    STRING_SPACE: lambda m: _VIDEO_RESERVED + memory.SYMBOL_RESERVE + m.heap,
    SYMBOL_TABLE: lambda m: _VIDEO_RESERVED + m.translation.prescan.room,
    VIDEO_TOP: lambda m: _VIDEO_RESERVED + memory.capacity(m.translation.setup) - m.translation.setup.spare,
    EXPANSION_SPACE: _expansion_space,
    SEED: lambda m: m.random.generator.word,
}
_BYTES: dict[int, Callable[[MachineState], int]] = {
    SPEECH_TEST: lambda m: 0,  # it is 96 with a synthesiser
    BASIC_FLAGS: _basic_flags,
    RANDOM_DIGIT: lambda m: last_digit(m.random.generator.word),
    TIMER: lambda m: m.frame,
    MOVING_SPRITES: lambda m: m.last_moving,
    VIDEO_STATUS: lambda m: 159 + 32 * bool(sprites.any_touch(m)),
    INTERRUPT_FLAGS: lambda m: m.interrupt_flags,
    SOUND_TIMER: sound.frames_left,
    VIDEO_MODE: lambda m: 223 + m.video.magnification,
}


def peek(m: MachineState, address: int) -> int:
    if address in _BYTES:
        return _BYTES[address](m) & 0xFF
    if (word := address & ~1) in _WORDS:
        return _WORDS[word](m) >> 8 * (address == word) & 0xFF
    is_machine_code = _is_initialised(m) and address in _LOADED_BY_INIT and address not in m.poked
    if is_machine_code or not _is_plain(m, address):
        raise refusal(m, f"PEEK needs address {address}")
    return m.poked.get(address, 0)


def _set_seed(m: MachineState, byte: int, shift: int) -> None:
    generator = m.random.generator
    generator.word = generator.word & ~(0xFF << shift) | byte << shift


def _set_timer(m: MachineState, byte: int) -> None:
    m.first_frame += byte - m.frame


def _set_interrupt_flags(m: MachineState, byte: int) -> None:
    sprites.show(m)  # they have moved until now
    m.interrupt_flags = byte
    sound.follow_flags(m)


def _set_basic_flags(m: MachineState, byte: int) -> None:
    actions = [action for action, bit in _ON_WARNING.items() if byte & ~(_BREAK_NEXT | _PROTECTED) == bit]
    if not actions:
        raise refusal(m, f"LOAD needs the value {byte} at address {BASIC_FLAGS}")
    m.on_warning, m.on_break, m.tracing = actions[0], "NEXT" if byte & _BREAK_NEXT else "STOP", False
    m.poked = m.poked | {BASIC_FLAGS: byte & _PROTECTED}


_SETTERS: dict[int, Callable[[MachineState, int], None]] = {
    BASIC_FLAGS: _set_basic_flags,
    TIMER: _set_timer,
    MOVING_SPRITES: sprites.set_last_moving,
    SEED: lambda m, byte: _set_seed(m, byte, 8),
    SEED + 1: lambda m, byte: _set_seed(m, byte, 0),
    INTERRUPT_FLAGS: _set_interrupt_flags,
    # Programs put off the blanking of an idle screen with these. tigen's screen never blanks.
    SCREEN_TIMEOUT: lambda m, byte: None,
    SCREEN_TIMEOUT + 1: lambda m, byte: None,
}


def poke(m: MachineState, address: int, byte: int) -> None:
    if address in _SETTERS:
        _SETTERS[address](m, byte)
    elif _is_plain(m, address):
        m.poked = m.poked | {address: byte}
    else:
        raise refusal(m, f"LOAD needs address {address}")


def load_file(m: MachineState, name: str) -> None:
    """A string among LOAD's arguments names a file of machine code. An empty one only ends a run of bytes."""
    if name:
        raise refusal(m, f"LOAD needs the machine code in {name}")


def is_layout_free(address: int, *, writing: bool) -> bool:
    """Whether the address is modelled, and works the same however the program is stored."""
    if writing:
        return address in _SETTERS or address in LOW_EXPANSION
    return address in _BYTES or address & ~1 == SEED or address & ~1 == VIDEO_TOP or address in LOW_EXPANSION
