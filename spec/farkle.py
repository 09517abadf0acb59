"""Farkle: set aside the dice that score and roll the rest, until you bank your points or lose them."""

from tigen import rules
from tigen.rules import At, Colour, Cursor, Dice, Flag, List, Note, Number, PerPlayer, Rules, example, move

GOAL = 10_000
FIRST_BANK = 500
MOST = 99_950
SPOILT = -9000  # for dice that do not score, which no other dice can make up for
SINGLE = (0, 100, SPOILT, SPOILT, SPOILT, 50, SPOILT)  # the points of one die of each face
SCORES = 3  # so many alike always score
# With so many dice left to roll, the computer banks so many points. With none left it would roll all six.
BANKS_AT = (5000, 300, 250, 400, 1000, 2500, 0)

INSTRUCTIONS = f"""
    PICK DICE THAT SCORE. THEN BANK, OR ROLL THE REST. IF NONE SCORES, THE TURN IS LOST.

      EACH 1       100
      EACH 5       50
      THREE 1S     1000
      THREE ALIKE  100 X FACE
      EACH MORE    DOUBLE
      THREE PAIRS  750
      1 TO 6       1500

    PICK ALL SIX TO ROLL THEM AGAIN. A FIRST BANK NEEDS {FIRST_BANK}. AT {GOAL} THE OTHERS GET A LAST TURN.
"""
RATTLE = rules.Tunes().roll  # played once for a roll, whose dice are thrown and counted one by one
PICK = (Note(40, 1175, 6),)
BANK = (Note(250, (784, 1047)),)
FARKLE = (Note(150, 220), Note(150, 185), Note(400, (147, -7)))


def gain(face: int, before: int) -> int:
    """The points that a die adds to so many others of its face."""
    if before < 2:
        return SINGLE[face]
    three = 1000 if face == 1 else 100 * face
    if before == 2:
        return three - 2 * SINGLE[face]
    return 4 * three if before == 5 else (before - 2) * three  # as much again as the others have


class Farkle(Rules):
    score = PerPlayer(Number(0, MOST, capped=True))
    total = Number(0, MOST, capped=True)  # of this turn, with the dice that are picked now
    dice = Dice(6)  # those that are picked, or set aside from an earlier roll, are held
    left = Number(0, 6)  # the dice that are not held
    rolled = Flag()  # in this turn
    fresh = List(Number(0, 6), 6)  # the faces of the last roll, with 0 for a die that was set aside before it
    alike = List(Number(0, SCORES), 7)  # how many of them show each face; or SCORES, if that face scores
    picked = List(Number(0, 6), 7)  # how many of each face that scores
    earlier = Number(0, MOST)  # the points of the earlier rolls
    points = Number(6 * SPOILT, 8000)  # of the picked dice, face by face
    all_six = Number(0, 1500)  # the points of the last roll that was three pairs, or 1 to 6
    may_roll = Flag()
    first_home = Number(-1, 3, start=-1)
    looked_at = Number(0, 6)  # the dice of this roll that the computer has dealt with
    pointer = Cursor(6)

    def start_turn(self) -> None:
        if self.player == self.first_home:
            self.win_highest(self.score)
        self.dice.held.reset()
        self.total, self.left, self.rolled, self.may_roll = 0, 6, False, True

    @move("R", "ROLL")
    def roll(self) -> None:
        self.require(self.may_roll, "PICK SCORERS")
        if self.left == 0:
            self.dice.held.reset()
            self.left = 6
        self.play_tune(RATTLE)
        self.earlier, self.points, self.looked_at = self.total, 0, 0
        self.rolled, self.may_roll = True, False
        self.alike.reset()
        three_alike = False
        for die in range(6):
            if self.dice.held[die]:
                self.fresh[die] = 0
                continue
            self.dice.roll(die)
            self.fresh[die] = face = self.dice[die]
            if self.alike[face] >= SCORES - 1:
                self.alike[face], self.picked[face], three_alike = SCORES, 0, True
            else:
                self.alike[face] += 1
        if not three_alike and self.left == 6 and self.is_run_or_pairs():
            self.all_six = 1500 if self.alike[self.dice[0]] == 1 else 750
            for face in range(1, 7):
                self.alike[face], self.picked[face] = SCORES, 0
        elif three_alike or self.alike[1] or self.alike[5]:
            self.alike[1] = self.alike[5] = SCORES
            self.picked[1] = self.picked[5] = 0
        else:
            self.announce("FARKLE!", FARKLE, seconds=1.5)
            self.end_turn()

    @move(("1-6", pointer), "PICK")
    def pick(self, die: int) -> None:
        self.require(self.rolled)
        face = self.fresh[die]
        self.require(face > 0)
        self.require(self.alike[face] == SCORES, "NO SCORE")
        self.play_tune(PICK)
        before = self.picked[face]
        if self.dice.held[die]:
            self.dice.held[die], self.picked[face] = False, before - 1
            self.left += 1
            self.points -= gain(face, before - 1)
        else:
            self.dice.held[die], self.picked[face] = True, before + 1
            self.left -= 1
            self.points += gain(face, before)
        worth = self.points
        if worth <= 0:
            if self.left:
                self.total, self.may_roll = self.earlier, False
                return
            worth = self.all_six
        self.total, self.may_roll = self.earlier + worth, True

    @move("B", "BANK")
    def bank(self) -> None:
        self.require(self.may_roll and self.total > 0, "PICK SCORERS")
        self.require(self.total >= FIRST_BANK or self.score[self.player] > 0, f"{FIRST_BANK} TO OPEN")
        self.score[self.player] += self.total
        self.play_tune(BANK)
        if self.first_home < 0 and self.score[self.player] >= GOAL:
            self.first_home = self.player
            self.announce("LAST TURNS!")
            self.pause(1.5)
        self.end_turn()

    def is_run_or_pairs(self) -> bool:
        count = self.alike[self.dice[0]]
        return all(self.alike[face] == count for face in self.dice)

    def computer(self) -> None:
        if not self.rolled:
            self.roll()
        for die in range(self.looked_at, 6):
            if not self.dice.held[die] and self.alike[self.dice[die]] == SCORES:
                self.looked_at = die + 1
                self.pick(die)
        enough = BANKS_AT[self.left] if self.first_home < 0 else max(self.score) - self.score[self.player] + 1
        if self.total >= enough and self.can(self.bank):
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
    subtitle=f"THE RACE TO {GOAL}",
    instructions=INSTRUCTIONS,
    rules=Farkle,
    players=(2, 4),
    tunes=rules.Tunes(roll=()),
    screen_colour=Colour.BLACK,
    accent_colour=Colour.LIGHT_RED,
    screen=(
        rules.Box(At(3, 6), 22, 6),
        rules.Scores(At(4, 9), Farkle.score),
        rules.ShowDice(At(10, 8), Farkle.dice, held=True, keys="1-6", cursor=Farkle.pointer),
        rules.Show(At(18, 9), Farkle.total, "THIS TURN"),
    ),
)
