"""Writing to the screen's cells, and defining characters and colours."""

from __future__ import annotations

import re
from functools import lru_cache

from tigen.machine import font
from tigen.machine.faults import BasicError, Cause
from tigen.machine.runtime.state import MachineState
from tigen.machine.video import CELLS, COLUMNS, EDGE, MARGIN, PRINT_WIDTH, ROWS, SPACE, plain_colours
from tigen.machine.watch import Write, site_of

BLANK_ROW = bytes([EDGE] * MARGIN + [SPACE] * PRINT_WIDTH + [EDGE] * MARGIN)
BOTTOM_ROW = (ROWS - 1) * COLUMNS + MARGIN
"""The cell of the first print column on the last row."""

FIRST_CODE, LAST_TI_CODE, LAST_XB_CODE = 32, 159, 143
"""The characters that a program can define."""

_BLANK_SCREEN = bytes([SPACE]) * CELLS
_BYTES = [bytes([code]) for code in range(256)]
_HEXADECIMAL = re.compile("[0-9A-F]*")
_PATTERN_DIGITS = 16


def write(m: MachineState, start: int, codes: bytes) -> None:
    m.video.cells[start : start + len(codes)] = codes
    if m.logs_writes and codes:
        _log(m, start, codes)


def write_cell(m: MachineState, cell: int, code: int) -> None:
    """One cell, in a machine that logs its writes."""
    m.video.cells[cell] = code
    _log(m, cell, _BYTES[code])


def _log(m: MachineState, start: int, codes: bytes) -> None:
    # A NamedTuple's own constructor takes twice as long, and the verifier logs every write.
    m.writes.append(tuple.__new__(Write, (m.ticks / m.translation.rates.second, site_of(m.at), start, codes)))


def clear(m: MachineState) -> None:
    write(m, 0, _BLANK_SCREEN)
    m.column = 0


def scroll(m: MachineState) -> None:
    ticks = m.translation.rates.scroll
    m.ticks += ticks
    m.frozen += ticks * 4 // 7  # for this part of it, the interrupt that moves sprites is off
    cells = m.video.cells
    cells[:] = cells[COLUMNS:] + BLANK_ROW
    if m.logs_writes:
        _log(m, 0, bytes(cells))


def hchar(m: MachineState, cell: int, code: int, count: int) -> None:
    m.ticks += count * m.translation.rates.hchar_cell
    if cell + count > CELLS:
        write(m, 0, _BYTES[code] * (min(count, CELLS) + cell - CELLS))
        count = CELLS - cell
    write(m, cell, _BYTES[code] * count)


def vchar(m: MachineState, cell: int, code: int, count: int) -> None:
    m.ticks += count * m.translation.rates.vchar_cell
    row, column = divmod(cell, COLUMNS)
    count = min(count, CELLS)
    while count:
        length = min(count, ROWS - row)
        start, end = row * COLUMNS + column, (row + length) * COLUMNS
        m.video.cells[start:end:COLUMNS] = _BYTES[code] * length
        if m.logs_writes:
            for each in range(start, end, COLUMNS):
                _log(m, each, _BYTES[code])
        row, column, count = 0, (column + 1) % COLUMNS, count - length


def define(m: MachineState, code: int, digits: str) -> None:
    """CALL CHAR. Extended BASIC defines up to four characters from one string."""
    setup, rates = m.translation.setup, m.translation.rates
    most = min(4, LAST_XB_CODE + 1 - code) if setup.extended else 1
    digits = digits[: most * _PATTERN_DIGITS]
    if not setup.extended and code > m.last_own_code:
        # TI BASIC takes the patterns of the codes from 128 out of the stack's memory.
        m.claim(8 * (code - m.last_own_code))
        m.last_own_code = code
        m.ticks += rates.char_room
    m.ticks += len(digits) * rates.char_digit + sum(map(digits.count, "ABCDEF")) * rates.char_letter
    m.ticks += max(len(digits) - 1, 0) // _PATTERN_DIGITS * rates.char_pattern
    for offset, start in enumerate(range(0, len(digits) or 1, _PATTERN_DIGITS)):
        m.video.patterns[code + offset] = _pattern(digits[start : start + _PATTERN_DIGITS])


@lru_cache(maxsize=1024)
def _pattern(digits: str) -> bytes:
    if not _HEXADECIMAL.fullmatch(digits):
        raise BasicError(Cause.BAD_VALUE)
    return bytes.fromhex(digits.ljust(_PATTERN_DIGITS, "0"))


def pattern_digits(m: MachineState, code: int) -> str:
    return font.shape(m.video, code).hex().upper()


def restore_characters(m: MachineState, last: int) -> None:
    """Give the codes up to `last` their own shapes again, and every set its first colours."""
    video = m.video
    video.patterns = {code: pattern for code, pattern in video.patterns.items() if code > last}
    video.colours = plain_colours()
