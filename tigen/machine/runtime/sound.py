"""CALL SOUND, and SAY and SPGET with no synthesiser.

A sound plays while the program goes on, and the next one waits for it or cuts it short. Speech is never heard: the
console finds no word in the missing vocabulary, so it spells each one out, and spends a second on every letter.
"""

from __future__ import annotations

import re

from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value, nearest
from tigen.machine.runtime.state import MachineState
from tigen.machine.watch import Sound, Voice

LONGEST, QUIETEST = 4250, 30
_SOUND_OFF = 128 | 32  # the interrupt flags that stop sounds from starting and ending

_PAUSES = " +-.,;:"
# A sign before a digit is spoken, and so is a point that does not end a word.
_SPOKEN = re.compile(r"[^ #+\-.,;:]|[-+](?=\d)|(?<![A-Za-z.])\.")
_HEADER = "`"
_NO_SPEECH = _HEADER + "\0" + chr(81) + "\0" * 81  # what SPGET gives: a length, and so many bytes of silence


def duration(milliseconds: Value) -> int:
    whole = nearest(abs(milliseconds))
    if not 1 <= whole <= LONGEST:
        raise BasicError(Cause.BAD_VALUE)
    return whole if milliseconds > 0 else -whole


def pitch(hertz: Value) -> int:
    whole = nearest(abs(hertz))
    if not (110 <= whole <= 44_733 if hertz > 0 else 1 <= whole <= 8):
        raise BasicError(Cause.BAD_VALUE)
    return whole if hertz > 0 else -whole


def check_voices(*pitches: int) -> None:
    """The chip has three tones and one noise."""
    noises = sum(each < 0 for each in pitches)
    if noises > 1:
        raise BasicError(Cause.TWO_NOISES)
    if len(pitches) - noises > 3:
        raise BasicError(Cause.FOUR_TONES)


def play(m: MachineState, milliseconds: int, *voices: Voice) -> bool:
    """Whether the sound has started. If not, the machine is pausing and `wait` must be called until it has."""
    tones, noise = voices, None
    for index, voice in enumerate(voices):
        if voice[0] < 0:
            tones, noise = voices[:index] + voices[index + 1 :], voice
    # The console counts a duration in whole frames.
    seconds = max(abs(milliseconds) * 6 // 100, 1) / 60
    if not m.sound_stuck and (milliseconds < 0 or m.ticks >= m.sound_ends):
        _start(m, seconds, tones, noise)
        return True
    m.next_sound = Sound(0, seconds, tones, noise)
    return wait(m)


def wait(m: MachineState) -> bool:
    """Scan the keyboard until the last sound is over, as the console does, and start the next."""
    if m.sound_stuck:
        m.sound_ends = max(m.ticks, m.deadline) + 1
    rates, keyboard, until = m.translation.rates, m.keyboard, min(m.sound_ends, m.deadline)
    began = m.ticks
    while keyboard.queue and m.ticks < until:
        m.ticks += rates.sound_poll + (keyboard.scan()[1] == 1) * rates.key_down
    scans = max(-((m.ticks - until) // rates.sound_poll), 0)
    if m.counts_sound_scans:
        if scans > m.polls_left:
            scans, m.deadline = m.polls_left, -1
        m.polls_left -= scans
    keyboard.ignore(scans)
    m.ticks = min(m.ticks + scans * rates.sound_poll, max(m.ticks, m.sound_ends))
    m.waited_ticks += m.ticks - began
    if m.ticks < m.sound_ends or m.sound_stuck:
        return False
    assert m.next_sound is not None
    _start(m, *m.next_sound[1:])
    m.next_sound = None
    return True


def _start(m: MachineState, seconds: float, tones: tuple[Voice, ...], noise: Voice | None) -> None:
    rates = m.translation.rates
    if m.interrupt_flags & _SOUND_OFF:
        m.sound_stuck = True
        return
    m.sounds.append(Sound(m.ticks / rates.second, seconds, tones, noise))
    m.sound_ends = m.ticks + round(seconds * 60) * rates.frame + rates.sound_gap


def follow_flags(m: MachineState) -> None:
    """While the interrupt flags switch sound off, a sound never ends, and the next one waits for ever."""
    m.sound_stuck = bool(m.interrupt_flags & _SOUND_OFF) and (m.sound_stuck or m.ticks < m.sound_ends)


def frames_left(m: MachineState) -> int:
    rates = m.translation.rates
    return max(-((m.ticks + rates.sound_gap - m.sound_ends) // rates.frame), 0)


def beep(m: MachineState) -> None:
    """The tone that invites a reply."""
    _start(m, 10 / 60, ((1398, 4),), None)


def say_words(m: MachineState, words: str) -> None:
    m.ticks += len(_SPOKEN.findall(words)) * m.translation.rates.speech_letter


def say_data(m: MachineState, data: str) -> None:
    """Every second argument of SAY is speech data, as SPGET gives it."""
    if data and (len(data) < 3 or not data.startswith(_HEADER)):
        raise BasicError(Cause.BAD_VALUE)


def speech_data(m: MachineState, word: str) -> str:
    if not word.strip(_PAUSES):
        return ""
    m.ticks += m.translation.rates.spget_word
    return _NO_SPEECH
