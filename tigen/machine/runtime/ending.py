"""The ways in which a program stops: at its end, on an error, or at a breakpoint."""

from __future__ import annotations

from typing import Any, NoReturn

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause, Halt, Message
from tigen.machine.runtime import flow, messages, screen, sprites
from tigen.machine.runtime.printing import Printer
from tigen.machine.runtime.state import MachineState
from tigen.machine.video import CYAN
from tigen.machine.watch import RESUME, address_of, line_of, scope_of

_ERROR_SEVERITY, _OVERFLOW_SEVERITY = 9, 1


def finish(m: MachineState, values: list[Any]) -> NoReturn:
    """The block after the last line, where a program also starts if its pre-scan failed."""
    if (failure := m.translation.failure) is not None:
        _stop(m, failure, messages.with_line(m, f"* {failure.text}", failure.line))
    _keep_picture(m)
    rates = m.translation.rates
    done = m.ticks + rates.finish
    messages.show(m, ["* READY *" if m.translation.setup.extended else "** DONE **", ""])
    m.ticks = done
    raise Halt


def fail(m: MachineState, error: BasicError) -> int:
    """Go to the ON ERROR handler, or else stop with the error's message."""
    line = messages.current_line(m)
    text = f"{error.cause.text(m.translation.setup.dialect)} {error.detail}".rstrip()
    severity = _OVERFLOW_SEVERITY if error.cause is Cause.OVERFLOW else _ERROR_SEVERITY
    m.last_error = error.cause.code, error.file, severity, line
    if error.absent and error.absent not in m.absent:
        m.absent += (error.absent,)
    m.editor = m.video.cursor = None
    if m.handler is None:
        _stop(m, Message("error", text, line), messages.located(m, f"* {text}"))
    handler, m.handler = m.handler, None
    address = abandon_functions(m)
    m.ticks += m.translation.rates.frame
    try:
        m.claim(memory.ENTRY)
    except BasicError:
        return fail(m, BasicError(Cause.MEMORY_FULL))
    m.stack.append((flow.TRAP, address, m.translation.after(address), 0))
    return address_of(handler, 0, scope_of(address))


def abandon_functions(m: MachineState) -> int:
    """Leave any DEFs that are being evaluated, and give the address of the statement that called them."""
    if m.open_defs:
        m.at = m.open_defs[0][0]
        m.slack += sum(size for _, size in m.open_defs)
        m.open_defs = ()
    return m.at & ~RESUME


def interrupt(m: MachineState, address: int) -> None:
    """The CLEAR key, or a breakpoint set beforehand."""
    if m.on_break == "STOP":
        m.at = address
        break_here(m)


def break_here(m: MachineState) -> NoReturn:
    line, extended = line_of(m.at), m.translation.setup.extended
    _stop(m, Message("break", "BREAKPOINT", line), [f"* BREAKPOINT {'IN' if extended else 'AT'} {line}"], gap=extended)


def enter_line(m: MachineState, address: int) -> None:
    """What TRACE and BREAK ask for at the start of each line."""
    line = line_of(address)
    if line in m.breakpoints:
        m.breakpoints -= {line}
        interrupt(m, address)
    if m.tracing:
        printer = Printer(m)
        printer.text(f"<{line}>")
        printer.end(pending=True)


def set_breakpoints(m: MachineState, lines: tuple[int, ...], wanted: bool) -> None:
    if not lines:
        m.breakpoints = frozenset()
    for line in lines:
        if line not in m.translation.lines:
            messages.warn(m, Cause.NO_LINE)
            if m.translation.setup.extended:
                return
        m.breakpoints = m.breakpoints | {line} if wanted else m.breakpoints - {line}


def _stop(m: MachineState, message: Message, rows: list[str], gap: bool = True) -> NoReturn:
    _keep_picture(m)
    m.messages.append(message)
    m.error = message
    messages.show(m, rows + [""] * gap)
    raise Halt


def _keep_picture(m: MachineState) -> None:
    sprites.show(m)
    m.video.cursor = None
    m.last_picture = m.video.copy()


def return_to_prompt(m: MachineState) -> None:
    if m.last_picture is None:
        _keep_picture(m)
    m.ended = True
    m.editor = None
    m.files.close_all()
    screen.write(m, screen.BOTTOM_ROW - 1, b">")
    screen.restore_characters(m, ord("~"))
    m.sprites = {}
    m.video.sprites, m.video.magnification, m.video.screen_colour = {}, 1, CYAN
