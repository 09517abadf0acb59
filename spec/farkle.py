"""Farkle: set aside the dice that score and roll the rest, until you bank your points or lose them."""

from tigen import rules
from tigen.rules import At, Colour, Cursor, Dice, Flag, List, Note, Number, Numbers, PerPlayer, Rules, example, move

GOAL = 10_000
FIRST_BANK = 500
MOST = 99_950
# With so many dice left to roll, the computer banks so many points. With none left it would roll all six.
BANKS_AT = (5000, 300, 250, 400, 1000, 2500)

INSTRUCTIONS = f"""
    ROLL SIX DICE, AND PICK ONE OR MORE THAT SCORE. THEN BANK THE POINTS, OR RISK THEM AND ROLL THE REST.

    A ROLL WITH NOTHING TO SCORE IS A FARKLE: THE POINTS OF THE TURN ARE LOST.

    YOUR FIRST BANK MUST BE {FIRST_BANK} OR MORE. WHEN ONE PLAYER HAS {GOAL}, THE OTHERS GET A LAST TURN.

      EACH 1                  100
      EACH 5                   50
      THREE 1S               1000
      THREE ALIKE      100 X FACE
      EACH MORE ALIKE      DOUBLE
      THREE PAIRS             750
      1-2-3-4-5-6            1500

    SCORE WITH ALL SIX, AND YOU MAY ROLL THEM ALL AGAIN.
"""
PICK = (Note(40, 1175, 6),)
BANK = (Note(150, 784), Note(160, 1047))
FARKLE = (Note(150, 220), Note(150, 185), Note(400, (147, -7)))


def worth(tally: Numbers) -> int:
    """The points of so many dice of each face, or 0 unless every one of them scores."""
    points = kinds = pairs = 0
    spare = False
    for face in range(1, 7):
        count = tally[face]
        if count:
            kinds += 1
            pairs += count == 2
            if count >= 3:
                points += (1000 if face == 1 else 100 * face) * (1, 2, 4, 8)[count - 3]
            elif face in (1, 5):
                points += count * (100 if face == 1 else 50)
            else:
                spare = True
    if kinds == 6:
        return 1500
    if pairs == 3:
        return 750
    return 0 if spare else points


class Farkle(Rules):
    score = PerPlayer(Number(0, MOST, capped=True))
    total = Number(0, MOST, capped=True)  # of this turn's earlier rolls
    points = Number(0, 8000)  # of the dice that are picked now
    dice = Dice(6)  # one that is set aside stays held, and shows no face
    picked = List(Number(0, 6), 7)  # how many of each face
    left = Number(0, 6, start=6)  # the dice that are not held
    all_score = Flag()  # the roll is three pairs, or 1 to 6
    rolled = Flag()
    first_home = Number(-1, 3, start=-1)
    pointer = Cursor(6)

    def start_turn(self) -> None:
        if self.player == self.first_home:
            self.win_highest(self.score)
        self.dice.reset()
        self.total = self.points = 0
        self.left, self.rolled = 6, False

    @move("R", "ROLL")
    def roll(self) -> None:
        self.require(self.points > 0 or not self.rolled, "PICK SCORERS")
        self.total += self.points
        self.points, self.rolled = 0, True
        self.picked.fill(0)
        if self.left == 0:
            self.dice.reset()
            self.left = 6
        for die in range(6):
            if self.dice.held[die]:
                self.dice[die] = 0
        self.dice.roll()
        self.all_score = self.left == 6 and self.is_run_or_pairs()
        if not any(self.scores_with(face) for face in (1, 5, 2, 3, 4, 6)):
            self.announce("FARKLE!", FARKLE)
            self.pause(1.5)
            self.end_turn()

    @move(("1-6", pointer), "PICK")
    def pick(self, die: int) -> None:
        face = self.dice[die]
        self.require(face > 0)
        self.require(self.scores_with(face), "NO SCORE")
        self.play_tune(PICK)
        change = -1 if self.dice.held[die] else 1
        self.dice.held[die] = change > 0
        self.picked[face] += change
        self.left -= change
        self.points = worth(self.picked)

    @move("B", "BANK")
    def bank(self) -> None:
        self.require(self.points > 0, "PICK SCORERS")
        self.require(self.score[self.player] > 0 or self.total + self.points >= FIRST_BANK, f"{FIRST_BANK} TO OPEN")
        self.score[self.player] += self.total + self.points
        self.play_tune(BANK)
        if self.first_home < 0 and self.score[self.player] >= GOAL:
            self.first_home = self.player
            self.announce("LAST TURNS!")
            self.pause()
        self.end_turn()

    def is_run_or_pairs(self) -> bool:
        alike = self.dice.count(self.dice[0])
        return alike < 3 and all(self.dice.count(face) == alike for face in self.dice)

    def scores_with(self, face: int) -> bool:
        """Whether the roll has dice of this face that can score."""
        return self.dice.count(face) >= (1 if face in (1, 5) else 3) or self.all_score

    def computer(self) -> None:
        for die, face in enumerate(self.dice):
            if face and not self.dice.held[die] and self.scores_with(face):
                self.pick(die)
        at_stake = self.total + self.points
        if self.first_home >= 0:
            if self.score[self.player] + at_stake > max(self.score) and self.can(self.bank):
                self.bank()
        elif self.rolled and at_stake >= BANKS_AT[self.left] and self.can(self.bank):
            self.bank()
        self.roll()

    @example(dice=(1, 1, 1, 1, 2, 3))
    def four_ones_are_2000(self) -> None:
        self.roll()
        for die in range(4):
            self.pick(die)
        self.bank()
        assert self.score[0] == 2000


SPEC = rules.Game(
    name="farkle",
    title="FARKLE",
    subtitle="ROLL AGAIN IF YOU DARE",
    instructions=INSTRUCTIONS,
    rules=Farkle,
    players=(2, 4),
    screen_colour=Colour.BLACK,
    accent_colour=Colour.LIGHT_RED,
    screen=(
        rules.Box(At(3, 6), 22, 6, f" FIRST TO {GOAL} "),
        rules.Scores(At(4, 9), Farkle.score),
        rules.ShowDice(At(10, 8), Farkle.dice, held=True, keys="1-6", cursor=Farkle.pointer),
        rules.Show(At(17, 9), Farkle.points, "PICKED   ", digits=5),
        rules.Show(At(19, 9), Farkle.total, "SET ASIDE"),
    ),
)
