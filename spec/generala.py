"""Generala: three throws of five dice a turn, to fill eleven boxes. Five alike on the first throw wins at once."""

from enum import IntEnum

from tigen import rules
from tigen.rules import At, Colour, Dice, List, Note, Number, Numbers, PerPlayer, Rules, example, move

INSTRUCTIONS = """
    THROW UP TO THREE TIMES, HOLDING ANY DICE. THEN FILL A BOX.

      ONES TO SIXES     THEIR SUM
      STRAIGHT 1-5 OR 2-6      20
      FULL HOUSE               30
      POKER: FOUR ALIKE        40
      GENERALA: FIVE ALIKE     50
      DOUBLE: ANOTHER ONE     100

    ON THE FIRST THROW A HAND GETS 5 MORE, AND A GENERALA WINS THE GAME!
"""
BOXES = ("ONES", "TWOS", "THREES", "FOURS", "FIVES", "SIXES", "STRAIGHT", "FULL", "POKER", "GENERALA", "DOUBLE")
CLICK = (Note(40, 1175, 6),)
SCORED = (Note(250, (659, 988)),)
NOTHING = (Note(220, 165),)
FANFARE = (Note(150, 523), Note(500, (784, 1047)))

OPEN = -1
THROWS = 3
POINTS = (20, 30, 40, 50, 100)  # of the boxes from STRAIGHT on


class Hand(IntEnum):
    """Each is also the place of its box."""

    NONE = 5
    STRAIGHT = 6
    FULL_HOUSE = 7
    FOUR_ALIKE = 8
    GENERALA = 9


DOUBLE = 10


def hand_of(dice: Numbers) -> Hand:
    """Each die is alike with itself and some others. In a full house that makes 3 + 3 + 3 + 2 + 2."""
    alike = sum(dice.count(face) for face in dice)
    if alike >= 17:
        return Hand.GENERALA if alike == 25 else Hand.FOUR_ALIKE
    if alike == 13:
        return Hand.FULL_HOUSE
    return Hand.STRAIGHT if alike == 5 and dice.count(1) != dice.count(6) else Hand.NONE


class Generala(Rules):
    card = PerPlayer(List(Number(OPEN, 100, start=OPEN), len(BOXES)))
    score = PerPlayer(Number(0, 360))
    dice = Dice(5)
    hand = rules.Choice(Hand)
    throws = Number(0, THROWS)
    turns = Number(0, 4 * len(BOXES))
    aim = Number(0, 6)  # the face that the computer collects, once it has looked at a throw

    def start_turn(self) -> None:
        self.dice.held.reset()
        self.throws = 0

    @move(("T", "SPACE"), "THROW")
    def throw(self) -> None:
        self.require(self.throws < THROWS, "FILL A BOX")
        self.require(not all(self.dice.held), "ALL HELD")
        self.dice.roll()
        self.throws += 1
        self.hand, self.aim = hand_of(self.dice), 0
        if self.hand == Hand.GENERALA:
            self.announce("GENERALA!", FANFARE)
            if self.throws == 1:
                self.win(self.player)

    @move("1-5", "HOLD")
    def hold(self, die: int) -> None:
        self.require(0 < self.throws < THROWS)
        self.play_tune(CLICK)
        self.dice.held[die] = not self.dice.held[die]

    @move("A-K", "FILL")
    def fill(self, box: int) -> None:
        self.require(self.throws > 0, "THROW FIRST")
        self.require(self.card[self.player][box] == OPEN, "FILLED")
        points = self.points(box)
        self.card[self.player][box] = points
        self.score[self.player] += points
        self.play_tune(SCORED if points else NOTHING)
        self.turns += 1
        if self.turns == self.players * len(BOXES):
            self.win_highest(self.score)
        self.end_turn()

    def points(self, box: int) -> int:
        if box < Hand.STRAIGHT:
            return (box + 1) * self.dice.count(box + 1)
        if self.hand == Hand.GENERALA:
            fits = box >= Hand.FOUR_ALIKE and (box != DOUBLE or self.card[self.player][Hand.GENERALA] == 50)
        else:
            fits = box == self.hand
        return POINTS[box - Hand.STRAIGHT] + 5 * (self.throws == 1) if fits else 0

    def computer(self) -> None:
        if self.throws == 0:
            self.throw()
        made = self.hand != Hand.NONE and self.card[self.player][self.hand] == OPEN
        if made and (self.hand != Hand.FOUR_ALIKE or self.throws == THROWS):
            self.fill(self.hand)
        if self.throws == THROWS or self.hand == Hand.GENERALA:
            self.fill(self.best_box())
        if self.aim == 0:
            self.aim = self.commonest_face()
        for die in range(5):
            if self.dice.held[die] != (self.dice[die] == self.aim):
                self.hold(die)
        self.throw()

    def commonest_face(self) -> int:
        """Of faces that are equally common, one whose box is open, and then the highest."""
        best = most = 0
        for face in range(1, 7):
            merit = 2 * self.dice.count(face) + (self.card[self.player][face - 1] == OPEN)
            if merit >= most:
                best, most = face, merit
        return best

    def best_box(self) -> int:
        """The open box that gains most over what it usually gets."""
        best, most = 0, -99
        for box in range(len(BOXES)):
            if self.card[self.player][box] == OPEN:
                gain = self.points(box) - (2, 4, 6, 8, 10, 12, 7, 12, 16, 5, 1)[box]
                if gain > most:
                    best, most = box, gain
        return best

    @example(dice=(2, 2, 3, 3, 3))
    def a_served_full_house_is_35(self) -> None:
        self.throw()
        self.fill(Hand.FULL_HOUSE)
        assert self.score[0] == 35

    @rules.invariant
    def scores_are_the_sums_of_the_cards(self) -> bool:
        return list(self.score) == [sum(points for points in card if points != OPEN) for card in self.card]


SPEC = rules.Game(
    name="generala",
    title="GENERALA",
    subtitle="THE GAME OF THE PAMPAS",
    instructions=INSTRUCTIONS,
    rules=Generala,
    players=(1, 4),
    accent_colour=Colour.CYAN,
    screen=(
        rules.ScoreCard(
            At(2, 3),
            Generala.card,
            tuple(f"{letter} {name}" for letter, name in zip("ABCDEFGHIJK", BOXES, strict=True)),
            total=Generala.score,
            total_label="  TOTAL",
        ),
        rules.Box(At(15, 3), 28),
        rules.ShowDice(At(16, 4), Generala.dice, held=True, keys="1-5"),
        rules.Show(At(17, 22), Generala.throws, "THROWS"),
    ),
)
