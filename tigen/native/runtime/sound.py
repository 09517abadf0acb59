"""CALL SOUND. A sound plays while the program goes on, and the next one waits for it or cuts it short."""

from tigen.emulator.hardware import SOUND
from tigen.machine.faults import Cause
from tigen.machine.watch import TONE_CLOCK
from tigen.native.language import (
    SMALLEST_WHOLE,
    Fast,
    Num,
    below,
    byte,
    data_area,
    data_word,
    inline,
    long_divide,
    shift_right,
)
from tigen.native.runtime import decimals, errors, keys, probes, system

_LONGEST, _LOWEST, _HIGHEST = 4250, 110, 44_733
_CLOCK_HIGH, _CLOCK_LOW = divmod(round(TONE_CLOCK), 0x10000)
_TONES, _NOISES = 3, 8
_SILENT = 15
_BEEP_FRAMES, _BEEP_HERTZ, _BEEP_VOLUME = 10, 1398, 4

_frames_left: Fast = 0

# The sound that is being put together. Its length is negative if it does not wait. A voice is its attenuation in the
# top four bits, and the divider of its tone or the kind of its noise below. No noise is -1.
_frames: int = 0
_count: int = 0
_noise: int = 0
_tones = data_area(2 * _TONES)


def duration(milliseconds: Num) -> None:
    size = decimals.nearest_size(milliseconds)
    if not 1 <= size <= _LONGEST:
        errors.fail(Cause.BAD_VALUE)
    frames = max(size * 6 // 100, 1)
    _begin(-frames if _is_negative(milliseconds) else frames)


def voice(pitch: Num, volume: int) -> None:
    global _noise
    size = decimals.nearest_size(pitch)
    if not _is_negative(pitch):
        if below(size, _LOWEST) or below(_HIGHEST, size):
            errors.fail(Cause.BAD_VALUE)
        _add_tone(size, volume)
    elif not 1 <= size <= _NOISES:
        errors.fail(Cause.BAD_VALUE)
    elif _noise != -1:
        errors.fail(Cause.TWO_NOISES)
    else:
        _noise = volume >> 1 << 12 | size - 1


def play() -> None:
    """As the console does, it scans the keyboard while it waits."""
    system.keep_time()
    while _frames_left and _frames > 0:
        probes.pause(1)
        probes.scan(0)
        keys.read(0)
        system.wait_frames(1)
        probes.pause(-1)
    _sound()


def beep() -> None:
    """The tone that invites a reply."""
    _begin(-_BEEP_FRAMES)
    _add_tone(_BEEP_HERTZ, _BEEP_VOLUME)
    _sound()


@inline
def count_frame() -> None:
    global _frames_left
    if _frames_left:
        _frames_left -= 1
        if not _frames_left:
            silence()


def silence() -> None:
    for channel in range(0, 0x80, 0x20):
        _attenuate(channel, _SILENT)


@inline
def _attenuate(channel: int, level: int) -> None:
    byte[SOUND] = 0x90 + channel + level


@inline
def _is_negative(value: Num) -> int:
    return value < 0 and (value >= SMALLEST_WHOLE or decimals.sign(value) < 0)


def _begin(frames: int) -> None:
    global _frames, _count, _noise
    _frames, _count, _noise = frames, 0, -1


def _add_tone(hertz: int, volume: int) -> None:
    global _count
    if _count == _TONES:
        errors.fail(Cause.FOUR_TONES)
    divider, rest = long_divide(_CLOCK_HIGH, _CLOCK_LOW, hertz)
    data_word[_tones + 2 * _count] = volume >> 1 << 12 | divider + below(hertz - rest, rest)
    _count += 1


def _sound() -> None:
    global _frames_left
    silence()
    for index in range(_count):
        tone, channel = data_word[_tones + 2 * index], index << 5
        byte[SOUND] = 0x80 + channel + (tone & 15)
        byte[SOUND] = tone >> 4 & 0x3F
        _attenuate(channel, shift_right(tone, 12))
    noise = _noise
    if noise != -1:
        byte[SOUND] = 0xE0 + (noise & 7)
        _attenuate(0x60, shift_right(noise, 12))
    _frames_left = abs(_frames)
    probes.sound(_frames_left)
