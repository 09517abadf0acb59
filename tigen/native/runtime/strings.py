"""Strings and their heap, which fills upward. In it, a string has a word before it that only the collector uses."""

from tigen.basic.tokens import LONGEST_STRING
from tigen.machine.faults import Cause
from tigen.native.language import (
    Fast,
    Str,
    below,
    cold,
    data_area,
    data_byte,
    data_word,
    inline,
    program,
    video_write,
    video_write_to,
)
from tigen.native.runtime import errors, memory, probes, system

OVERHEAD = 4
"""The most bytes that a string takes besides its characters: the collector's word, the length, and one to be even."""

room: Fast = 0

line = data_area(LONGEST_STRING + 1)
"""For the text that a statement works on: a reply, or a row of PRINT USING."""


CHARACTERS = data_area(bytes(each for code in range(256) for each in (1, code)))
"""Every string of one character, so that making one takes no time and no room."""


def start() -> None:
    global room
    room = program.heap_end - program.heap
    probes.room(room)


@inline
def reserve(size: int) -> None:
    """Make room for the strings of a statement. `size` is the most that they take, with the `OVERHEAD` of each."""
    if room < size:
        collect()


@inline
def length(string: Str) -> int:
    return data_byte[string] if string else 0


@inline
def _size(count: int) -> int:
    return count + OVERHEAD & -2


@inline
def allocate(count: int) -> Str:
    """A string of 1 to 255 characters, which the caller fills."""
    global room
    size = _size(count)
    if room < size:
        errors.fail(Cause.MEMORY_FULL)
    start = program.heap_end - room
    room -= size
    if program.ram32k:
        data_word[start] = 0
        data_byte[start + 2] = count
    else:
        video_write_to(start)
        video_write(0)
        video_write(0)
        video_write(count)
    return start + 2


@cold
def collect() -> None:
    """Slide the strings that are in use to the bottom of the heap.

    Several variables may share a string. So they are first chained together from the word before it, and when the
    string's new place is known, the chain is followed to tell each of them.
    """
    global room
    slot = program.strings
    while slot != program.strings_end:
        string = data_word[slot]
        if not below(string, program.heap):
            data_word[slot] = data_word[string - 2]
            data_word[string - 2] = slot
        slot += 2
        system.keep_time()
    source = target = program.heap
    top = program.heap_end - room
    while source != top:
        slot, size = data_word[source], _size(data_byte[source + 2])
        if slot:
            data_word[source] = 0
            _point(slot, target + 2)
            if source != target:
                memory.copy(source, target, size)
            target += size
        source += size
        system.keep_time()
    room = program.heap_end - target
    probes.room(room)


def _point(slot: int, string: Str) -> None:
    while slot:
        following = data_word[slot]
        data_word[slot] = string
        slot = following


def made_of(address: int, count: int) -> Str:
    """A new string of characters that are in data memory."""
    if not count:
        return 0
    string = allocate(count)
    memory.copy(address, string + 1, count)
    return string


def join(left: Str, right: Str) -> Str:
    if not left:
        return right
    if not right:
        return left
    first = data_byte[left]
    total = first + data_byte[right]
    if total > LONGEST_STRING:
        total = _truncated()
    string = allocate(total)
    if program.ram32k:
        memory.move_words(left, string, first + 2)  # which is much quicker, but spoils the length
        data_byte[string] = total
    elif first == 1:
        data_byte[string + 1] = data_byte[left + 1]
    else:
        memory.copy(left + 1, string + 1, first)
    if total - first == 1:
        data_byte[string + total] = data_byte[right + 1]
    else:
        memory.copy(right + 1, string + 1 + first, total - first)
    return string


@inline
def _truncated() -> int:
    if program.extended:
        errors.warn(Cause.TRUNCATED)
    return LONGEST_STRING


def segment(string: Str, first: int, count: int) -> Str:
    """SEG$, whose positions count from 1."""
    count = min(count, length(string) + 1 - first)
    if count == 1:
        return CHARACTERS + 2 * data_byte[string + first]
    return made_of(string + first, count) if count > 0 else 0


def repeat(string: Str, times: int) -> Str:
    """RPT$. Each copy doubles what has been made."""
    if not string or not times:
        return 0
    done = data_byte[string]
    total = done * min(times, LONGEST_STRING + 1)
    if below(LONGEST_STRING, total):
        total = _truncated()
    result = allocate(total)
    memory.copy(string + 1, result + 1, done)
    while done < total:
        memory.copy(result + 1, result + 1 + done, min(done, total - done))
        done += done
    return result


def first_code(string: Str) -> int:
    """ASC."""
    if not length(string):
        errors.fail(Cause.BAD_ARGUMENT)
    return data_byte[string + 1]


def position(string: Str, wanted: Str, first: int) -> int:
    """POS."""
    if program.extended and first > LONGEST_STRING + 1:
        return first - 1 & ~0xFF  # it clears only the low byte of its result
    size, count = length(string), length(wanted)
    if first > size:
        return 0
    if not count:
        return first
    initial = data_byte[wanted + 1]
    for at in range(first, size - count + 2):
        if data_byte[string + at] == initial and not _difference(string + at + 1, wanted + 2, count - 1):
            return at
    return 0


def equal(left: Str, right: Str) -> int:
    count = length(left)
    return count == length(right) and not _difference(left + 1, right + 1, count)


def compare(left: Str, right: Str) -> int:
    """-1, 0 or 1. A string comes before those that it begins."""
    first, second = length(left), length(right)
    difference = _difference(left + 1, right + 1, min(first, second))
    if not difference:
        difference = first - second
    return 1 if difference > 0 else -1 if difference else 0


def _difference(left: int, right: int, count: int) -> int:
    """Of the first bytes that differ, or 0. The console takes them as signed, so the codes from 128 come first."""
    for _ in range(count):
        first, second = data_byte[left], data_byte[right]
        if first != second:
            return (first ^ 0x80) - (second ^ 0x80)
        left, right = left + 1, right + 1
    return 0
