"""BASIC's errors, warnings and closing messages, laid out as the console does."""

from itertools import accumulate
from typing import NoReturn

from tigen.basic.dialect import Dialect
from tigen.emulator.probes import MESSAGE_KINDS
from tigen.machine.faults import Cause
from tigen.machine.video import MARGIN, PRINT_WIDTH, SPACE
from tigen.native.language import byte, byte_table, cold, current_line, data_byte, inline, program, word_table
from tigen.native.runtime import flow, printing, probes, screen, strings, system

PRINT, STOP, NEXT = range(3)

on_warning: int = PRINT
on_break: int = 0
"""1 after ON BREAK NEXT."""
_column: int = 0

# What the two dialects say. The causes come first, so that each has its own number.
_PHRASES = {
    **{cause.name: (cause.text(Dialect.TI), cause.text(Dialect.XB)) for cause in Cause},
    "break": ("BREAKPOINT", "BREAKPOINT"),
    "done": ("** DONE **", "* READY *"),
    "warning": ("* WARNING:", "* WARNING"),
    "star": ("* ", "* "),
    "indent": ("  ", "  "),
    "in": (" IN ", " IN "),
    "at": (" AT ", " IN "),
    "in below": ("   IN ", "  IN "),
    "called from": ("", "  CALLED FROM "),
    "itself": ("", "  UDF REFS ITSELF"),
}
_BREAK, _DONE, _WARNING, _STAR, _INDENT, _IN, _AT, _IN_BELOW, _CALLED_FROM, _ITSELF = range(len(Cause), len(_PHRASES))
_TI, _XB = ([bytes([len(text)]) + text.encode() for text in each] for each in zip(*_PHRASES.values(), strict=True))
_TI_TEXT = byte_table(b"".join(_TI))
_XB_TEXT = byte_table(b"".join(_XB))
_TI_STARTS = word_table(accumulate(map(len, _TI), initial=0))
_XB_STARTS = word_table(accumulate(map(len, _XB), initial=0))
_TENS = word_table(10**power for power in range(5))
_LONGEST_WITH_LINE = 19


def fail(cause: Cause) -> NoReturn:
    """Go to the ON ERROR handler, or else stop with the error's message. Line 0 is no line."""
    if program.traps:
        flow.trap(cause)
    probes.picture()
    _record(MESSAGE_KINDS.index("error"), cause, _calling_line())
    _new_row()
    _say(_STAR)
    _say(cause)
    _say_where(_column <= _LONGEST_WITH_LINE)
    _new_row()
    system.return_to_prompt()


@cold
def warn(cause: Cause) -> None:
    if on_warning == NEXT:
        return
    _new_row()
    _say(_WARNING)
    _new_row()
    _say(_INDENT)
    _say(cause)
    _say_where(not program.extended or _column <= _LONGEST_WITH_LINE)
    if on_warning == STOP:
        _record(MESSAGE_KINDS.index("stopping warning"), cause, _calling_line())
        _new_row()
        probes.picture()
        system.return_to_prompt()
    _record(MESSAGE_KINDS.index("warning"), cause, _calling_line())


@inline
def interrupt() -> None:
    """The CLEAR key."""
    if not on_break:
        break_here()


def break_here() -> NoReturn:
    screen.hide_cursor()
    probes.picture()
    _record(MESSAGE_KINDS.index("break"), _BREAK, current_line())
    _new_row()
    _say(_STAR)
    _say(_BREAK)
    _say(_AT)
    _end_with(current_line())
    if program.extended:
        _new_row()
    system.return_to_prompt()


@cold
def say_done() -> None:
    _new_row()
    _say(_DONE)
    _new_row()
    _new_row()


@cold
def _calling_line() -> int:
    """The line of the running statement, even while that evaluates a DEF."""
    if program.has_defs and flow.open_defs():
        return flow.def_line(flow.open_defs() - 1)
    return current_line()


@cold
def _say_where(on_this_row: int) -> None:
    """End a message with its line and, in Extended BASIC, the DEFs and SUBs that led there."""
    line = current_line() if program.extended else _calling_line()
    defs = flow.open_defs() if program.extended and program.has_defs else 0
    if not line:
        _new_row()
        return
    if defs or not on_this_row:
        _new_row()
        _say(_IN_BELOW)
    else:
        _say(_IN)
    _end_with(line)
    if program.has_subs and flow.open_calls():
        _say_calls()
    elif program.extended and program.has_defs:
        for index in range(defs):
            if flow.def_line(index) == line:
                _say(_ITSELF)
                _new_row()
            else:
                _say(_CALLED_FROM)
                _end_with(flow.def_line(index))


@cold
def _say_calls() -> None:
    for index in range(flow.open_calls()):
        _say(_CALLED_FROM if index else _IN_BELOW)
        _put(SPACE)
        name = flow.call_name(index)
        for at in range(name + 1, name + 1 + strings.length(name)):
            _put(data_byte[at])
        _new_row()
    _say(_CALLED_FROM)
    _put(SPACE)
    _end_with(flow.call_line(flow.open_calls() - 1))


@inline
def _text_of(phrase: int | Cause) -> int:
    return _XB_TEXT + _XB_STARTS[phrase] if program.extended else _TI_TEXT + _TI_STARTS[phrase]


@cold
def _record(kind: int, phrase: int | Cause, line: int) -> None:
    probes.message(kind, _text_of(phrase), line)


@cold
def _say(phrase: int | Cause) -> None:
    text = _text_of(phrase)
    for _ in range(byte[text]):
        text += 1
        _put(byte[text])


@cold
def _end_with(line: int) -> None:
    for power in range(4, -1, -1):
        if line >= _TENS[power]:
            _put(ord("0") + line // _TENS[power] % 10)
    _new_row()


@cold
def _put(code: int) -> None:
    global _column
    if _column < PRINT_WIDTH + MARGIN:
        screen.put(screen.BOTTOM_ROW + _column, code)
        _column += 1


@cold
def _new_row() -> None:
    global _column
    screen.scroll()
    _column = printing.column = 0
