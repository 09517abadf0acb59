"""The rules of a pig game, written plainly. The verifier holds the program to these."""

from __future__ import annotations

from enum import Enum
from typing import Self

from tigen.families.pig.schema import PigGame
from tigen.schema.play import GAME_OVER, TURN, Roll, pressed

HOLD = "hold"
LOSS = "lost turn"
COMPUTER_TURN = "computer's turn"
ANOTHER_GAME = "another game"


class Phase(Enum):
    TITLE = "the title screen"
    HELP = "the instructions"
    PLAYING = "a turn"
    OVER = "game over"


class Game:
    """Every attribute is immutable, so that a shallow copy is a whole one."""

    def __init__(self, spec: PigGame) -> None:
        self.spec = spec
        self.phase = Phase.TITLE
        self.events: tuple[str, ...] = ()
        self.rolls: tuple[int, ...] = ()  # since the last key
        self.scores: tuple[int, ...] = ()
        self.alone = False
        self.player = 0
        self.turn_total = 0
        self.die: int | None = None
        self.losers: tuple[int, ...] = ()  # who has lost a turn since the last key
        self.loser = 0  # who last did

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    @property
    def holding_wins(self) -> bool:
        return self.scores[self.player] + self.turn_total >= self.spec.goal

    def press(self, key: str, roll: Roll) -> None:
        keys = self.spec.keys
        self.events = self.rolls = self.losers = ()
        if self.phase is Phase.TITLE:
            if key == pressed(keys.help):
                self.phase = Phase.HELP
            elif key.isdigit() and 1 <= int(key) <= len(self.spec.players):
                self._start(int(key))
        elif self.phase is Phase.HELP:
            self.phase = Phase.TITLE
        elif self.phase is Phase.OVER:
            if key == pressed(keys.again):
                self.phase, self.events = Phase.TITLE, (ANOTHER_GAME,)
        else:
            if key == pressed(keys.roll):
                self._roll(roll)
            elif key == pressed(keys.hold) and (self.turn_total or not self.spec.must_roll):
                self._hold()
            self._let_the_computer_play(roll)

    def _start(self, people: int) -> None:
        self.phase, self.alone = Phase.PLAYING, people == 1
        self.scores = (0,) * max(people, 2)
        self.player, self.loser, self.die = 0, 0, None

    def _roll(self, roll: Roll) -> None:
        (self.die,) = roll(1)
        self.rolls += (self.die,)
        if self.die in self.spec.losing_faces:
            self.loser = self.player
            self.losers += (self.player,)
            if self.alone and self.player == 1 and self.spec.computer.shows_loss_for:
                self.die = None
            self._end_turn(LOSS)
        else:
            self.turn_total += self.die

    def _hold(self) -> None:
        self.scores = tuple(score + self.turn_total * (n == self.player) for n, score in enumerate(self.scores))
        self._end_turn(HOLD)

    def _end_turn(self, event: str) -> None:
        self.events += (event, TURN)
        self.turn_total = 0
        if self.scores[self.player] >= self.spec.goal:
            self.phase = Phase.OVER
            self.events += (GAME_OVER,)
        else:
            self.player = (self.player + 1) % len(self.scores)

    def _let_the_computer_play(self, roll: Roll) -> None:
        computer = self.spec.computer
        if self.alone and self.player == 1:
            self.events += (COMPUTER_TURN,)
        while self.alone and self.player == 1 and self.phase is Phase.PLAYING:
            if self.turn_total >= computer.holds_at or (computer.holds_to_win and self.holding_wins):
                self._hold()
            else:
                self._roll(roll)
