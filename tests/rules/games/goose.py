"""The Game of the Goose, with two dice drawn from a bag of four-, six- and eight-sided ones."""

from tigen import rules
from tigen.rules import At, Bag, Colour, Dice, Die, Flag, Ink, Note, Number, PerPlayer, Rules, example, move

HOME = 63
GEESE = (5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59)
JUMPS = {6: 12, 42: 30, 58: 0}
PLACES = {6: "THE BRIDGE", 42: "THE MAZE", 58: "DEATH"}
WAITS = {19: 1, 31: 2, 52: 3}
HONK = (Note(80, 440), Note(120, 330))


def bounce(square):
    return square if square <= HOME else 2 * HOME - square


class Goose(Rules):
    square = PerPlayer(Number(0, HOME))
    waits = PerPlayer(Number(0, 3))
    bag = Bag(4, 4, 2)
    dice = Dice(2, Die(4, Ink(Colour.LIGHT_GREEN)), Die(6, Ink(Colour.LIGHT_YELLOW)), Die(8, Ink(Colour.LIGHT_RED)))
    rolled = Flag()

    def start_turn(self):
        self.rolled = False
        self.dice.reset()
        if self.waits[self.player]:
            self.waits[self.player] -= 1
            self.announce(f"{self.name_of(self.player)} MISSES A TURN")
            self.pause()
            self.end_turn()

    @move("R", "ROLL")
    def roll(self):
        self.require(not self.rolled, "MOVE FIRST")
        if sum(self.bag) == 0:
            self.bag.reset()
        for n in range(len(self.dice)):
            self.dice.kind[n] = self.bag.draw()
        self.dice.roll()
        self.rolled = True

    @move("1-2", "ONE DIE")
    def one(self, die):
        self.require(self.rolled, "ROLL FIRST")
        self.walk(self.dice[die])

    @move("B", "BOTH")
    def both(self):
        self.require(self.rolled, "ROLL FIRST")
        self.walk(sum(self.dice))

    def walk(self, steps):
        me = self.player
        start = self.square[me]
        self.square[me] = bounce(start + steps)
        if self.square[me] in GEESE:
            self.announce("A GOOSE! FLY ON", HONK)
            self.pause()
            self.square[me] = bounce(self.square[me] + steps)
        here = self.square[me]
        if here in JUMPS:
            self.announce(f"{PLACES[here]}: GO TO {JUMPS[here]}")
            self.pause()
            here = self.square[me] = JUMPS[here]
        self.waits[me] = WAITS.get(here, 0)
        for other in range(self.players):
            if other != me and here > 0 and self.square[other] == here:
                self.square[other] = start
                self.announce("CHANGE PLACES!")
        if here == HOME:
            self.win(me)
        else:
            self.end_turn()

    def value(self, steps):
        there = bounce(self.square[self.player] + steps)
        if there in GEESE:
            there = bounce(there + steps)
        return JUMPS.get(there, there) - 7 * WAITS.get(there, 0)

    def computer(self):
        if not self.rolled:
            self.roll()
        a, b = self.dice
        values = [self.value(a), self.value(b), self.value(a + b)]
        choice = values.index(max(values))
        if choice == 2:
            self.both()
        else:
            self.one(choice)

    @example(dice=(1, 1, 2, 4), players=2)
    def the_bridge_leads_to_12(self):
        self.roll()
        self.both()
        assert self.square[0] == 12


SPEC = rules.Game(
    name="goose",
    title="GAME OF THE GOOSE",
    instructions="DRAW TWO DICE, AND MOVE BY ONE OR BOTH. LAND ON 63 EXACTLY TO WIN.",
    rules=Goose,
    players=(2, 4),
    score=Goose.square,
    screen=(
        rules.Scores(At(2, 3), Goose.square),
        rules.ShowList(At(2, 21), Goose.bag, labels=("D4", "D6", "D8")),
        rules.ShowDice(At(7, 13), Goose.dice, keys="1-2", size=1),
        rules.Track(At(12, 3), Goose.square, width=28, goal=HOME),
    ),
)
