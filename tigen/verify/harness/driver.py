"""All that the verifier controls, the keys and RND; and knowing when a program is ready for the next key."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from tigen.families.contract import Referee, Throw, Touch
from tigen.machine.console import Console, State
from tigen.schema.play import FIRE, RESTART, RESTART_WITHOUT_DISK, STICK_DOWN, STICK_LEFT, STICK_RIGHT, STICK_UP

# CLEAR (2) breaks any program and QUIT (5) resets the console. The keyboard's upper-case mode lacks ` { | } ~.
KEYS = "".join(map(chr, (1, 3, 4, *range(6, 16), *range(32, 96), *range(97, 123))))
# What CALL JOYST gives across and up, and whether the button is down.
JOYSTICK = {
    STICK_UP: (0, 4, False),
    STICK_DOWN: (0, -4, False),
    STICK_LEFT: (-4, 0, False),
    STICK_RIGHT: (4, 0, False),
    FIRE: (0, 0, True),
}
BRISK_TOUCHES = (Touch.TAP, Touch.HELD, Touch.HASTY)
ANIMATED_TOUCHES = (Touch.WATCHING, Touch.INTERRUPTING)
RESTARTS = RESTART + RESTART_WITHOUT_DISK

_SCALE = 10**14  # RND has fourteen digits
_MARGIN = 1000  # in the last digit: a product this near a whole number could be rounded up to it

# Console seconds that any program is allowed. A game adds what its tunes and pauses need.
_LONGEST_START = 300.0
_LONGEST_MOVE = 120.0
_LONGEST_PAUSE = 2.5
_LONGEST_SHOW = 60.0  # of polling and drawing by turns

# A long wait, in keyboard scans. BASIC makes about 1,200 a minute. The longer one overflows a 16-bit counter too.
_WAIT_IN_A_LOOP, _WAIT_WHILE_COUNTING = 600, 66_000
_LONGEST_LOOP = 200
_MOST_FLASHES = 8


def keys_of(referee: Referee[Any]) -> str:
    """All that a player of this game may press."""
    return KEYS + "".join(JOYSTICK) * referee.joystick


class Patience(NamedTuple):
    """How many console seconds a program may go on for, before it is taken to hang or to be waiting for a key."""

    move: float = _LONGEST_MOVE
    pause: float = _LONGEST_PAUSE
    show: float = _LONGEST_SHOW
    flashes: float = inf  # or how often it may draw the same screen again between polls
    long_wait: int = _WAIT_WHILE_COUNTING  # in scans

    @classmethod
    def for_game(cls, referee: Referee[Any]) -> Patience:
        extra = referee.longest_move
        return cls(_LONGEST_MOVE + extra, _LONGEST_PAUSE + referee.longest_pause, _LONGEST_SHOW + extra)

    def for_cartridge(self) -> Patience:
        """Its memory holds a clock, so that it never comes back to the same state while something flashes."""
        return self._replace(flashes=_MOST_FLASHES, long_wait=2 * _WAIT_IN_A_LOOP)

    def at_start(self) -> Patience:
        return self._replace(move=self.move + _LONGEST_START - _LONGEST_MOVE)


def scans_a_look(referee: Referee[Any]) -> int:
    """For how many scans a key must be down to be seen. Reading the stick and its button takes two more."""
    return 3 if referee.joystick else 1


def hold(machine: Console, key: str) -> None:
    """Put a key down, or push the joystick, until `release`."""
    if key in JOYSTICK:
        machine.keyboard.joysticks[0] = JOYSTICK[key]
    else:
        machine.keyboard.held = ord(key)
        machine.keyboard.press(ord(key), up=0)


def release(machine: Console) -> None:
    machine.keyboard.held, machine.keyboard.joysticks[0] = None, (0, 0, False)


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
    drawn: list[bytes] = []  # the screen at each poll before which something was written
    first_visits: dict[Hashable, float] = {}
    while True:
        now, known = machine.seconds, len(seen)
        if at_poll:
            at_poll()
        if len(machine.writes) != written:
            written, quiet_since = len(machine.writes), now
            drawn.append(bytes(machine.video.cells))
        since = first_visits.setdefault((machine.position, len(machine.stack), written), now)
        seen.add(machine.fingerprint())
        shown_enough = now - first_poll > patience.show or (drawn and drawn.count(drawn[-1]) > patience.flashes)
        if len(seen) == known or now - quiet_since > patience.pause or shown_enough:
            return since
        if machine.run(deadline, 1) is not State.WAITING:
            return None


def wait_long(machine: Console, patience: Patience) -> None:
    """Press nothing. A program that comes back to a poll with every variable as it was needs only a short trial."""
    seen, scans = set(), patience.long_wait
    for _ in range(_LONGEST_LOOP):
        if machine.run(machine.seconds + patience.move, 1) is not State.WAITING:
            return
        if (state := machine.fingerprint()) in seen:
            scans = _WAIT_IN_A_LOOP
            break
        seen.add(state)
    machine.run(machine.seconds + patience.move + scans, scans)


def stoppage(machine: Console) -> str:
    """Why `settle` gave None."""
    if error := machine.error:
        return f"stops with {error.text}" + (f" in line {error.line}" if error.line else "")
    if machine.ended:
        return "ends"
    return f"never asks for a key again; it is still running at line {machine.position.line}"


def rnd_values(throws: Iterable[Throw], dice_per_rnd: int, salt: int) -> list[float]:
    """The values that RND must have for a program to make these throws."""
    return [
        _value(dice[start : start + dice_per_rnd], sides, salt)
        for dice, sides in throws
        for start in range(0, len(dice), dice_per_rnd)
    ]


@lru_cache(maxsize=1 << 16)
def _value(dice: tuple[int, ...], sides: int, salt: int) -> float:
    """The low end, the middle or the high end of the dice's interval, so that a wrong scale cannot hide."""
    index = 0
    for die in dice:
        index = sides * index + die - 1
    count: int = sides ** len(dice)
    low, high = index * _SCALE // count + _MARGIN, (index + 1) * _SCALE // count - _MARGIN
    return (low, (low + high) // 2, high)[(index + salt) % 3] / _SCALE


def dice_from(values: Iterator[float], count: int, sides: int, dice_per_rnd: int) -> list[int]:
    """The throw of `count` dice that the next values of RND stand for. It is short if they run out."""
    dice: list[int] = []
    while len(dice) < count and (value := next(values, None)) is not None:
        exact = Fraction(repr(value))
        dice.extend(int(exact * sides**place) % sides + 1 for place in range(1, dice_per_rnd + 1))
    return dice[:count]
