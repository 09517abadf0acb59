"""The dice as a player gets them, from the console's own RND."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from random import Random

from tigen.families.contract import Move
from tigen.schema.play import CUBE
from tigen.verify.checks.trees import Tally
from tigen.verify.harness.driver import dice_from
from tigen.verify.harness.rules import FAIR_DICE, FRESH_DICE
from tigen.verify.harness.session import Session

_DICE = 900
_KEYS, _KEYS_OF_A_CARTRIDGE = 3000, 700  # at most, to get so many dice
_KEYS_TO_THE_FIRST_DIE = 200  # at most, as a game need not roll any
_ONE_IN_A_MILLION = 4.753  # standard deviations
_LEAST_EXPECTED = 5  # of each outcome, for the chi-square test to hold
_STARTS, _STARTS_DIFFERENT, _DICE_A_START = 8, 6, 10


class _Player:
    """Plays at a human's uneven pace, and learns the dice from the values that RND took."""

    def __init__(self, start: Session, tally: Tally, keys: Random, pace: Random) -> None:
        self.session, self.tally, self.keys, self.pace = start.copy(), tally, keys, pace
        self.moves: list[Move] = []
        self.dice: list[int] = []
        self.by_sides: dict[int, list[int]] = defaultdict(list)

    def roll(self, count: int) -> list[int]:
        """Play on until so many dice have been rolled, or something is wrong."""
        session = self.session
        most_keys = _KEYS_OF_A_CARTRIDGE if session.harness.subject.cartridge else _KEYS
        while len(self.dice) < count and len(self.moves) < (most_keys if self.dice else _KEYS_TO_THE_FIRST_DIE):
            for key in session.harness.referee.random_keys(session.game, self.keys):
                self._press(key)
                if session.broken:
                    return self.dice
        return self.dice

    def _press(self, key: str) -> None:
        session, machine = self.session, self.session.machine
        machine.run(machine.seconds + session.harness.patience.move, self.pace.randrange(24 if self.dice else 200))
        session.screen = bytes(machine.video.cells)
        log = machine.random.log = []
        session.press(Move(key))
        values, rolled = iter(log), len(self.dice)

        def roll(count: int, sides: int = CUBE) -> list[int]:
            throw = dice_from(values, count, sides, session.harness.referee.dice_per_rnd)
            self.dice += throw
            self.by_sides[sides] += throw
            return throw + [1] * (count - len(throw))

        session.game.press(key.upper(), roll)
        session.compare()
        self.moves.append(Move(key, tuple(self.dice[rolled:])))
        self.tally.record(session, self.moves)


def check_fair_dice(start: Session, seed: str) -> Tally:
    """Faces, and pairs of faces in a row, must come up evenly."""
    tally = Tally()
    player = _Player(start, tally, Random(seed), Random(seed + " pace"))
    player.roll(_DICE)
    for sides, dice in player.by_sides.items():
        pairs = [sides * first + second for first, second in zip(dice[::2], dice[1::2], strict=False)]
        among = f"in {len(dice)} dice from the real RND"
        if _uneven(dice, sides):
            counts = ", ".join(str(dice.count(face)) for face in range(1, sides + 1))
            tally.fail(FAIR_DICE, f"{among}, the faces 1 to {sides} came up {counts} times")
        elif _uneven(pairs, sides**2):
            tally.fail(FAIR_DICE, f"{among}, a die depends on the one before it")
    return tally


def check_games_differ(start: Session, seed: str) -> Tally:
    """An autostart is the same every time, so only the player's timing can make the dice differ."""
    tally = Tally()
    games = set()
    for each in range(_STARTS):
        dice = _Player(start, tally, Random(seed), Random(f"{seed} pace {each}")).roll(_DICE_A_START)
        if len(dice) < _DICE_A_START:
            return tally
        games.add(tuple(dice[:_DICE_A_START]))
    if (different := len(games)) < _STARTS_DIFFERENT:
        tally.fail(
            FRESH_DICE,
            f"{_STARTS} starts that differ only in the player's timing gave {different} different sequence"
            f"{'s' * (different > 1)} of dice; RANDOMIZE belongs inside the loop that waits for a key",
        )
    return tally


def _uneven(outcomes: Sequence[int], kinds: int) -> bool:
    """Whether fair dice would be so uneven but once in a million trials, by Wilson and Hilferty's formula."""
    if kinds < 2 or len(outcomes) < _LEAST_EXPECTED * kinds:
        return False
    freedom = kinds - 1
    variance = 2 / (9 * freedom)
    return chi_square(outcomes, kinds) > freedom * (1 - variance + _ONE_IN_A_MILLION * sqrt(variance)) ** 3


def chi_square(outcomes: Sequence[int], kinds: int) -> float:
    """How far `outcomes` are from showing each of so many kinds equally often."""
    return sum(count**2 for count in Counter(outcomes).values()) * kinds / len(outcomes) - len(outcomes)
