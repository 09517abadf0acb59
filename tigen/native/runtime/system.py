"""Starting and stopping, and the work that the console's interrupt routine would do sixty times a second."""

from typing import NoReturn

from tigen.emulator import matrix
from tigen.emulator.hardware import EXPANSION_TEST, VIDEO_STATUS
from tigen.emulator.video_chip import VIDEO_RAM
from tigen.native.language import (
    DATA_START,
    Fast,
    asm,
    byte,
    byte_table,
    frame_due,
    inline,
    program,
    resident,
    word,
)
from tigen.native.runtime import errors, keys, probes, screen, sound, sprites, strings

frames: Fast = 0
"""Counts frames, from a start that varies."""
status: Fast = 0
"""The video chip's status after the last frame."""

_EXPANSION_SIZE = 0x6000
_NO_EXPANSION = byte_table(b"THIS PROGRAM NEEDS THE".center(32) + b" " * 32 + b"32K MEMORY EXPANSION".center(32))
_QUIT_KEYS = matrix.FCTN | 1 << matrix.KEYS.index("=")
_CLEAR_COLUMN, _CLEAR_ROW = divmod(matrix.KEYS.index("4"), 8)


def start(entropy: int = 0) -> None:
    """`entropy` is a word that varies with how long the user stayed on the console's menu. RANDOMIZE draws on it."""
    global frames
    frames = entropy
    sound.silence()
    screen.start()
    probes.start(program.extended, _EXPANSION_SIZE if program.ram32k else VIDEO_RAM - DATA_START)
    strings.start()


def demand_expansion() -> None:
    """Without the expansion, say so and stop. Data memory cannot be used yet."""
    if not _has_expansion():
        sound.silence()
        screen.start()
        probes.start(program.extended, 0)
        for index in range(96):
            screen.put(10 * 32 + index, _NO_EXPANSION[index])
        probes.end()
        while True:
            _obey_quit()


def _has_expansion() -> int:
    """Where there is no memory, a read may echo the last word on the bus. So two words are written first."""
    word[EXPANSION_TEST] = 0x55AA
    word[EXPANSION_TEST + 2] = 0xAA55
    return word[EXPANSION_TEST] == 0x55AA and word[EXPANSION_TEST + 2] == 0xAA55


def finish() -> NoReturn:
    probes.picture()
    errors.say_done()
    return_to_prompt()


def return_to_prompt() -> NoReturn:
    screen.restore()
    halt()


def halt() -> NoReturn:
    """Leave the screen as it is, and let the last sound end. Only QUIT works from here on."""
    probes.end()
    while True:
        if frame_due():
            _next_frame()
            _obey_quit()


def tick() -> None:
    """Do a frame's work. It moves the video address, but leaves `memory.buffer` alone."""
    _next_frame()
    if program.has_motion:
        sprites.move()
    if keys.column(0) & matrix.FCTN:
        _obey_quit()
        if keys.column(_CLEAR_COLUMN) & 1 << _CLEAR_ROW:
            errors.interrupt()


@inline
def _next_frame() -> None:
    global frames, status
    status = byte[VIDEO_STATUS]
    frames += 1
    sound.count_frame()


@inline
def keep_time() -> None:
    """For routines that can take a frame or more."""
    if frame_due():
        tick()


def wait_frames(count: int) -> None:
    probes.pause(1)
    for _ in range(count):
        while not frame_due():
            probes.wait()
        tick()
    probes.pause(-1)


def _obey_quit() -> None:
    if keys.column(0) & _QUIT_KEYS == _QUIT_KEYS:
        sound.silence()
        _reset()


@resident
def _reset() -> NoReturn:  # type: ignore[misc]
    asm(" BLWP @0")
