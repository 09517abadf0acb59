"""Pressing keys on the machine, and knowing when its program is ready for the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from tigen.machine.console import Console, State

# All in console seconds.
LONGEST_START = 300.0
LONGEST_MOVE = 120.0
LONGEST_PAUSE = 2.5
LONGEST_SHOW = 60.0  # of polling and drawing by turns


def settle(machine: Console, limit: float = LONGEST_MOVE, at_poll: Callable[[], object] | None = None) -> float | None:
    """Run until the program only waits for a key. The result is when it began to, or None if it stops or hangs.

    Not every keyboard poll is that moment, since a pause polls too. Mostly the program comes back to a poll with
    every variable as it was, which proves that it is waiting. One that counts while it waits is given time instead.
    The machine must be logging its writes. `at_poll` is called before each poll.
    """
    deadline = machine.seconds + limit
    if machine.run(deadline, 0) is not State.WAITING:
        return None
    first_poll = quiet_since = machine.seconds
    written = len(machine.writes)
    seen: set[Hashable] = set()
    first_visits: dict[Hashable, float] = {}
    while True:
        now, known = machine.seconds, len(seen)
        if at_poll:
            at_poll()
        if len(machine.writes) != written:
            written, quiet_since = len(machine.writes), now
        since = first_visits.setdefault((machine.position, len(machine.stack), written), now)
        seen.add(machine.fingerprint())
        if len(seen) == known or now - quiet_since > LONGEST_PAUSE or now - first_poll > LONGEST_SHOW:
            return since
        if machine.run(deadline, 1) is not State.WAITING:
            return None


def stoppage(machine: Console) -> str:
    """Why `settle` gave None."""
    if error := machine.error:
        return f"stops with {error.text}" + (f" in line {error.line}" if error.line else "")
    if machine.ended:
        return "ends"
    return f"never asks for a key again; it is still running at line {machine.position.line}"
