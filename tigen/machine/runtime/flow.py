"""The stack that FOR, GOSUB, CALL and trapped errors share."""

from __future__ import annotations

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause
from tigen.machine.numbers import Value
from tigen.machine.runtime.state import Frame, MachineState

GOSUB, CALL, TRAP = -1, -2, -3
BOTTOM: Frame = (-4, 0, 0, 0)


def _size(m: MachineState, frame: Frame) -> int:
    if frame[0] >= 0:
        return memory.loop_frame(m.translation.setup)
    return memory.SUB_FRAME if frame[0] == CALL else memory.ENTRY


def _drop(m: MachineState) -> Frame:
    frame = m.stack.pop()
    m.slack += _size(m, frame)
    return frame


def forget_loop(m: MachineState, slot: int, size: int) -> None:
    """FOR first removes any open loop on its variable, wherever that is on the stack."""
    for frame in m.stack:
        if frame[0] == slot:
            m.stack.remove(frame)
            m.slack += size
            return


def enters_loop(start: Value, limit: Value, step: Value) -> bool:
    if not step:
        raise BasicError(Cause.BAD_VALUE)
    return start <= limit if step > 0 else start >= limit


def skip_loop(m: MachineState, counter: str) -> int:
    """Go past the NEXT of a loop that runs no times. Only then does the console look at its variable."""
    found = m.translation.matching_next(m.at)
    if found is None:
        raise BasicError(Cause.OPEN_LOOP)
    m.ticks += found.ticks
    if found.counter != counter:
        m.at = found.address
        mismatch = Cause.OPEN_LOOP if m.translation.setup.extended else Cause.NO_LOOP
        raise BasicError(mismatch if found.counter else Cause.SYNTAX)
    return found.after


def find_loop(m: MachineState, slot: int) -> Frame:
    """NEXT drops the loops above its own, but cannot see past a GOSUB."""
    while (frame := m.stack[-1])[0] != slot:
        if frame[0] < 0:
            raise BasicError(Cause.NO_LOOP)
        _drop(m)
    return frame


def _leave_subroutine(m: MachineState, kinds: tuple[int, ...]) -> Frame:
    while m.stack[-1][0] >= 0:
        _drop(m)
    if m.stack[-1][0] not in kinds:
        raise BasicError(Cause.NO_GOSUB)
    return _drop(m)


def return_address(m: MachineState) -> int:
    """Plain RETURN. After an error it goes back to try the statement again."""
    return _leave_subroutine(m, (GOSUB, TRAP))[1]


def leave_handler(m: MachineState) -> int:
    """RETURN NEXT or RETURN with a line; gives the address for the first."""
    address: int = _leave_subroutine(m, (TRAP,))[2]
    return address


def open_calls(m: MachineState) -> list[tuple[str, int]]:
    """The name of each running SUB and the line that called it, innermost first."""
    return [(frame[2], frame[3]) for frame in reversed(m.stack) if frame[0] == CALL]


def check_not_running(m: MachineState, name: str) -> None:
    for frame in m.stack:
        if frame[0] == CALL and frame[2] == name:
            raise BasicError(Cause.RECURSION)


def leave_sub(m: MachineState) -> int:
    if m.stack[-1][0] != CALL and not open_calls(m):
        raise BasicError(Cause.OUTSIDE_SUB)
    while (frame := _drop(m))[0] != CALL:
        pass
    return frame[1]
