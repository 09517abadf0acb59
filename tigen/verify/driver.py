"""Pressing keys on the machine, and knowing when its program is ready for the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from tigen.families.contract import Referee
from tigen.machine.console import Console, State

# Console seconds that any program is allowed. A game adds what its tunes and pauses need.
_LONGEST_START = 300.0
_LONGEST_MOVE = 120.0
_LONGEST_PAUSE = 2.5
_LONGEST_SHOW = 60.0  # of polling and drawing by turns


class Patience(NamedTuple):
    """Console seconds for which a program may go on, before it is taken to hang or to be waiting for a key."""

    move: float = _LONGEST_MOVE
    pause: float = _LONGEST_PAUSE
    show: float = _LONGEST_SHOW

    @classmethod
    def for_game(cls, referee: Referee[Any]) -> Patience:
        extra = referee.longest_move
        return cls(_LONGEST_MOVE + extra, _LONGEST_PAUSE + referee.longest_pause, _LONGEST_SHOW + extra)

    def at_start(self) -> Patience:
        return self._replace(move=self.move + _LONGEST_START - _LONGEST_MOVE)


def settle(machine: Console, patience: Patience, at_poll: Callable[[], object] | None = None) -> float | None:
    """Run until the program only waits for a key. The result is when it began to, or None if it stops or hangs.

    Not every keyboard poll is that moment, since a pause polls too. Mostly the program comes back to a poll with
    every variable as it was, which proves that it is waiting. One that counts while it waits is given time instead.
    The machine must be logging its writes. `at_poll` is called before each poll.
    """
    deadline = machine.seconds + patience.move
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
        if len(seen) == known or now - quiet_since > patience.pause or now - first_poll > patience.show:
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
