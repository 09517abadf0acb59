"""The dice as a player gets them, from the console's own RND."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random

from tigen.families.contract import Move
from tigen.verify.dice import dice_from
from tigen.verify.driver import LONGEST_MOVE
from tigen.verify.faults import FAIR_DICE, FRESH_DICE, Failure, Fault
from tigen.verify.session import Session
from tigen.verify.tally import Tally

_DICE = 900
_KEYS = 3000  # at most, to get so many dice
# Fair dice pass these but once in a million trials: chi-square for faces (5 degrees of freedom) and pairs (35).
_FACES_LIMIT, _PAIRS_LIMIT = 35.9, 89.9
_STARTS, _STARTS_DIFFERENT, _DICE_A_START = 8, 6, 10


class _Player:
    """Plays at a human's uneven pace, and learns the dice from the values that RND took."""

    def __init__(self, start: Session, tally: Tally, keys: Random, pace: Random) -> None:
        self.session, self.tally, self.keys, self.pace = start.copy(), tally, keys, pace
        self.moves: list[Move] = []
        self.dice: list[int] = []

    def roll(self, count: int) -> list[int]:
        """Play on until so many dice have been rolled, or something is wrong."""
        session = self.session
        while len(self.dice) < count and len(self.moves) < _KEYS:
            for key in session.bench.referee.random_keys(session.game, self.keys):
                self._press(key)
                if session.broken:
                    return self.dice
        return self.dice

    def _press(self, key: str) -> None:
        session, machine = self.session, self.session.machine
        machine.run(machine.seconds + LONGEST_MOVE, self.pace.randrange(24 if self.dice else 200))
        session.screen = bytes(machine.video.cells)
        log = machine.random.log = []
        session.press(Move(key))
        values, rolled = iter(log), len(self.dice)

        def roll(count: int) -> list[int]:
            throw = dice_from(values, count, session.bench.referee.dice_per_rnd)
            self.dice += throw
            return throw + [1] * (count - len(throw))

        session.game.press(key.upper(), roll)
        session.compare()
        self.moves.append(Move(key, tuple(self.dice[rolled:])))
        self.tally.record(session, self.moves)


def check_fair_dice(start: Session, seed: str) -> Tally:
    """Faces, and pairs of faces in a row, must come up evenly."""
    tally = Tally()
    dice = _Player(start, tally, Random(seed), Random(seed + " pace")).roll(_DICE)
    if len(dice) >= _DICE:
        pairs = [6 * first + second for first, second in zip(dice[::2], dice[1::2], strict=False)]
        if chi_square(dice, 6) > _FACES_LIMIT:
            counts = ", ".join(str(dice.count(face)) for face in range(1, 7))
            _fail(tally, FAIR_DICE, f"in {len(dice)} dice from the real RND, the faces 1 to 6 came up {counts} times")
        elif chi_square(pairs, 36) > _PAIRS_LIMIT:
            _fail(tally, FAIR_DICE, f"in {len(dice)} dice from the real RND, a die depends on the one before it")
    return tally


def check_games_differ(start: Session, seed: str) -> Tally:
    """An autostart is the same every time, so only the player's timing can make the dice differ."""
    tally = Tally()
    games = [
        tuple(_Player(start, tally, Random(seed), Random(f"{seed} pace {each}")).roll(_DICE_A_START)[:_DICE_A_START])
        for each in range(_STARTS)
    ]
    if all(len(dice) == _DICE_A_START for dice in games) and (different := len(set(games))) < _STARTS_DIFFERENT:
        _fail(
            tally,
            FRESH_DICE,
            f"{_STARTS} starts that differ only in the player's timing gave {different} different sequence"
            f"{'s' * (different > 1)} of dice; RANDOMIZE belongs inside the loop that waits for a key",
        )
    return tally


def chi_square(outcomes: Sequence[int], kinds: int) -> float:
    """How far `outcomes` are from showing each of so many kinds equally often."""
    return sum(count**2 for count in Counter(outcomes).values()) * kinds / len(outcomes) - len(outcomes)


def _fail(tally: Tally, rule: str, message: str) -> None:
    tally.occurrences[rule] += 1
    tally.keep(Failure(Fault(rule, message), None))
