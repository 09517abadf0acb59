"""Hazard, the old English game from which Craps comes. The house gives credit, so a purse can go below 0."""

from enum import Enum, auto

from tigen import rules
from tigen.rules import At, Best, Choice, Colour, Dice, Note, Number, Rules, Typed, example, move

ROUNDS = 8
CREDIT = 100
NICKS = {5: (5,), 6: (6, 12), 7: (7, 11), 8: (8, 12), 9: (9,)}
WON = (Note(100, 523), Note(200, 784))
LOST = (Note(150, 220), Note(300, 165))


class Phase(Enum):
    STAKE = auto()
    MAIN = auto()
    COME_OUT = auto()
    CHANCE = auto()


class Hazard(Rules):
    purse = Number(-CREDIT, 999)
    best = Best(-CREDIT, 999, saved=True)
    round = Number(0, ROUNDS)
    amount = Typed(50)
    stake = Number(0, 50)
    main = Number(0, 9)
    chance = Number(0, 10)
    dice = Dice(2)
    phase = Choice(Phase)

    def start_turn(self):
        self.round += 1
        self.stake = self.main = self.chance = 0
        self.phase = Phase.STAKE

    @move(amount, "STAKE", during=Phase.STAKE)
    def bet(self, amount):
        self.require(amount > 0, "TYPE YOUR STAKE")
        self.require(self.purse - amount >= -CREDIT, "NO MORE CREDIT")
        self.stake = amount
        self.dice.reset()
        self.phase = Phase.MAIN

    @move("5-9", "CALL A MAIN", during=Phase.MAIN)
    def call(self, place):
        self.main = place + 5
        self.phase = Phase.COME_OUT

    @move("SPACE", "THROW", during=(Phase.COME_OUT, Phase.CHANCE))
    def throw(self):
        self.dice.roll()
        total = sum(self.dice)
        if self.phase is Phase.COME_OUT:
            if total in NICKS[self.main]:
                self.settle(self.stake, "A NICK!")
            elif total in (2, 3, 11, 12):
                self.settle(-self.stake, "CRABS!")
            else:
                self.chance = total
                self.phase = Phase.CHANCE
                self.announce(f"THROW {total} BEFORE {self.main}")
        elif total == self.chance:
            self.settle(self.stake, "YOUR CHANCE!")
        elif total == self.main:
            self.settle(-self.stake, "THE MAIN!")

    def settle(self, gain, why):
        self.purse += gain
        self.announce(f"{why} YOU {'WIN' if gain > 0 else 'LOSE'} {abs(gain)}", WON if gain > 0 else LOST)
        self.pause(1.5)
        if self.round == ROUNDS or self.purse == -CREDIT:
            self.best = max(self.best, self.purse)
            if self.purse > 0:
                self.win(self.player)
            else:
                self.end_game()
        else:
            self.end_turn()

    @example(dice=(1, 1))
    def crabs_lose(self):
        self.bet(20)
        self.call(2)
        self.throw()
        assert self.purse == -20


SPEC = rules.Game(
    name="hazard",
    title="HAZARD",
    subtitle="As played at Crockford's",
    instructions="""
        Stake, then call a main from 5 to 9. Throw it at once and you win.

        2, 3, 11 and 12 lose, but 11 wins with a main of 7, and 12 with 6 or 8.

        Any other throw is your chance. Throw it again before the main.
    """,
    rules=Hazard,
    score=Hazard.purse,
    screen=(
        rules.Show(At(4, 3), Hazard.round, "ROUND"),
        rules.Show(At(4, 20), Hazard.best, "BEST"),
        rules.Box(At(6, 3), 28, 7),
        rules.ShowDice(At(8, 6), Hazard.dice),
        rules.Show(At(8, 18), Hazard.main, "MAIN", blank=0),
        rules.Show(At(10, 18), Hazard.chance, "CHANCE", blank=0),
        rules.Show(At(14, 3), Hazard.purse, "PURSE"),
        rules.Show(At(14, 18), Hazard.stake, "STAKE"),
        rules.ShowWord(At(17, 3), Hazard.phase),
        rules.Show(At(17, 18), Hazard.amount, "BET?"),
    ),
    screen_colour=Colour.DARK_GREEN,
)
