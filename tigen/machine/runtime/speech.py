"""CALL SAY and SPGET with no synthesiser.

The console finds no word in the missing vocabulary, so it spells each one out, and spends a second looking for every
letter. Nothing is heard.
"""

from __future__ import annotations

import re

from tigen.machine.faults import BasicError, Cause
from tigen.machine.runtime.state import MachineState

_PAUSES = " +-.,;:"
# A sign before a digit is spoken, and so is a point that does not end a word.
_SPOKEN = re.compile(r"[^ #+\-.,;:]|[-+](?=\d)|(?<![A-Za-z.])\.")
_HEADER = "`"
_NO_SPEECH = _HEADER + "\0" + chr(81) + "\0" * 81  # what SPGET gives: a length, and so many bytes of silence


def say_words(m: MachineState, words: str) -> None:
    m.ticks += len(_SPOKEN.findall(words)) * m.translation.rates.speech_letter


def say_data(m: MachineState, data: str) -> None:
    """Every second argument of SAY is speech data, as SPGET gives it."""
    if data and (len(data) < 3 or not data.startswith(_HEADER)):
        raise BasicError(Cause.BAD_VALUE)


def data_of(m: MachineState, word: str) -> str:
    if not word.strip(_PAUSES):
        return ""
    m.ticks += m.translation.rates.spget_word
    return _NO_SPEECH
