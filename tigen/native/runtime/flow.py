"""The stack that GOSUB, CALL and trapped errors share.

An entry is two words: the address that selects a bank, marked with the entry's kind, and an address in that bank.
Under a CALL's entry is another, of the SUB's name and the calling line. Only a program that traps errors keeps its
loops here, each as the serial numbers of its variable and of its FOR.
"""

from typing import NoReturn

from tigen.machine.faults import Cause
from tigen.native.language import (
    Fast,
    Str,
    asm,
    below,
    byte_table,
    current_line,
    data_word,
    inline,
    program,
    resident,
    video_write,
    video_write_to,
)
from tigen.native.runtime import errors, memory, printing, rnd
from tigen.tms9900.instructions import BANK_START

TRAP, CALL = 0x0001, 0x8000
ENTRY = 4
RETRY, NEXT, HANDLE = 0, 2, 4
CODES = byte_table(cause.code for cause in Cause)

depth: Fast = 0
defs: Fast = 0  # the address of a count of open DEFs, which the lines that called them follow; or 0

# With ON ERROR. The running statement has a table at `statement`, of where to go on for each of those three.
statement_bank: Fast = 0
statement: Fast = 0
handler: int = 0
has_failed: int = 0
error_code: int = 0
error_line: int = 0


@resident
def _go(bank: int, address: int) -> NoReturn:  # type: ignore[misc]
    asm("""
       MOV  R1,R0
       MOV  R2,R11
       B    @far_go
""")


@resident
def _go_through(bank: int, entry: int) -> NoReturn:  # type: ignore[misc]
    asm("""
       MOV  R1,R0
       MOV  R2,R11
       B    @far_through
""")


@resident
def push(first: int, second: int) -> None:
    global depth
    top = program.stack + depth
    if not below(top, program.stack_end):
        errors.fail(Cause.MEMORY_FULL)
    depth += ENTRY
    if program.ram32k:
        data_word[top] = first
        data_word[top + 2] = second
    else:
        video_write_to(top)
        video_write(first >> 8)
        video_write(first)
        video_write(second >> 8)
        video_write(second)


@inline
def _top() -> tuple[int, int]:
    """The last entry, once any loops above it are dropped."""
    if program.traps:
        _drop_loops(0)
    if depth == 0:
        errors.fail(Cause.NO_GOSUB)
    return data_word[program.stack - ENTRY + depth], data_word[program.stack - ENTRY + 2 + depth]


@resident
def go_back() -> NoReturn:
    """RETURN. After an error it goes back to try the statement again."""
    global depth
    bank, address = _top()
    if program.has_subs and bank < 0:
        errors.fail(Cause.NO_GOSUB)
    depth -= ENTRY
    if program.traps and bank & TRAP:
        _go_through(bank, address + RETRY)
    _go(bank, address)


# Loops


def _drop_loops(variable: int) -> int:
    """Drop loops until that of this variable is on top, and tell whether it is."""
    global depth
    while depth:
        first = data_word[program.stack - ENTRY + depth]
        if first == variable or not below(first, BANK_START):
            return first == variable
        depth -= ENTRY
    return 0


def find_loop(variable: int) -> int:
    """NEXT drops the loops above its own, but cannot see past a GOSUB."""
    if not _drop_loops(variable):
        errors.fail(Cause.NO_LOOP)
    return data_word[program.stack - ENTRY + 2 + depth]


@resident
def drop() -> None:
    global depth
    depth -= ENTRY


def forget_loop(variable: int) -> None:
    """FOR first removes any open loop on its variable, wherever that is."""
    global depth
    at = depth
    while at:
        at -= ENTRY
        first = data_word[program.stack + at]
        if first == variable:
            depth -= ENTRY
            memory.copy(program.stack + at + ENTRY, program.stack + at, depth - at)
            return
        if first < 0:
            at -= ENTRY


# SUBs


def push_call(bank: int, address: int, name: Str) -> None:
    if not below(program.stack + ENTRY + depth, program.stack_end):
        errors.fail(Cause.MEMORY_FULL)
    push(name, current_line())
    push(bank + CALL, address)


def leave_sub() -> NoReturn:
    global depth
    while True:
        bank, address = _top()
        depth -= ENTRY
        if bank < 0:
            depth -= ENTRY
            _go(bank - CALL, address)


def _call_entry(index: int) -> int:
    """The address of the name and line of a running SUB, counting from the innermost, or else 0."""
    at = depth
    while at:
        at -= ENTRY
        if data_word[program.stack + at] < 0:
            at -= ENTRY
            if index == 0:
                return program.stack + at
            index -= 1
    return 0


def open_calls() -> int:
    count = 0
    if program.has_subs:
        while _call_entry(count):
            count += 1
    return count


def call_name(index: int) -> Str:
    return data_word[_call_entry(index)]


def call_line(index: int) -> int:
    return data_word[_call_entry(index) + 2]


def open_defs() -> int:
    if program.has_defs and defs:
        return data_word[defs]
    return 0


def def_line(index: int) -> int:
    """The line that called an open DEF, counting from the innermost."""
    return data_word[defs + 2 + 2 * index]


# ON ERROR


@resident
def note_statement(bank: int, address: int) -> None:
    global statement_bank, statement
    statement_bank = bank
    statement = address


def trap(cause: Cause) -> None:
    """Go to the handler, if there is one."""
    global has_failed, error_code, error_line
    if handler == 0 or not below(program.stack + depth, program.stack_end):
        return
    has_failed = 1
    error_code = CODES[cause]
    error_line = def_line(open_defs() - 1) if open_defs() else current_line()
    push(statement_bank + TRAP, statement)
    _go_through(statement_bank, statement + HANDLE)


def leave_handler() -> tuple[int, int]:
    global depth
    bank, address = _top()
    if not bank & TRAP:
        errors.fail(Cause.NO_GOSUB)
    depth -= ENTRY
    return bank, address


def resume_next() -> NoReturn:
    bank, address = leave_handler()
    _go_through(bank, address + NEXT)


def restart() -> None:
    """RUN, apart from the program's own variables."""
    global depth, handler, has_failed, error_code, error_line
    depth = handler = has_failed = error_code = error_line = 0
    errors.on_warning = errors.on_break = printing.column = 0
    rnd.restart()
