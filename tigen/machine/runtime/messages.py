"""How the console lays out its errors and warnings."""

from __future__ import annotations

from collections.abc import Iterable

from tigen.machine.faults import Cause, Halt, Message
from tigen.machine.runtime import flow, screen
from tigen.machine.runtime.state import MachineState
from tigen.machine.video import MARGIN, PRINT_WIDTH
from tigen.machine.watch import line_of

_LONGEST_WITH_LINE = 19


def show(m: MachineState, rows: Iterable[str]) -> None:
    """End the current row, whatever is on it, and print these."""
    screen.scroll(m)
    for row in rows:
        screen.write(m, screen.BOTTOM_ROW, row[: PRINT_WIDTH + MARGIN].encode("latin-1"))
        screen.scroll(m)
    m.column = 0


def current_line(m: MachineState) -> int:
    """The line of the running statement, even while that evaluates a DEF."""
    return line_of(m.open_defs[0][0] if m.open_defs else m.at)


def with_line(m: MachineState, text: str, line: int | None) -> list[str]:
    if line is None:
        return [text]
    if len(text) <= _LONGEST_WITH_LINE or (not m.translation.setup.extended and text.startswith("  ")):
        return [f"{text} IN {line}"]
    return [text, f"{'  ' if m.translation.setup.extended else '   '}IN {line}"]


def located(m: MachineState, text: str) -> list[str]:
    """A message with its line and, in Extended BASIC, the DEFs and SUBs that led there."""
    if not m.translation.setup.extended:
        return with_line(m, text, current_line(m))
    rows = [text, f"  IN {line_of(m.at)}"] if m.open_defs else with_line(m, text, line_of(m.at))
    if calls := flow.open_calls(m):
        (innermost, _), *outer = calls
        names = [f"  CALLED FROM  {name}" for name, _ in outer]
        return [*rows, f"  IN  {innermost}", *names, f"  CALLED FROM  {calls[-1][1]}"]
    for address, _ in reversed(m.open_defs):
        rows.append("  UDF REFS ITSELF" if address == m.at else f"  CALLED FROM {line_of(address)}")
    return rows


def warn(m: MachineState, cause: Cause) -> None:
    if m.on_warning == "NEXT":
        return
    setup = m.translation.setup
    message = Message("warning", cause.text(setup.dialect), current_line(m))
    m.messages.append(message)
    show(m, ["* WARNING" if setup.extended else "* WARNING:", *located(m, "  " + message.text)])
    if m.on_warning == "STOP":
        m.error = message
        screen.scroll(m)
        raise Halt
