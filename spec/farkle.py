"""Farkle: set aside the dice that score and roll the rest, until you bank your points or lose them."""

from tigen import rules
from tigen.rules import At, Colour, Cursor, Dice, Flag, List, Note, Number, PerPlayer, Rules, example, move

GOAL = 10_000
FIRST_BANK = 500
MOST = 99_950
SPOILT = -9000  # for dice that do not score, which no other dice can make up for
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
PICK = (Note(40, 1175, 6),)
BANK = (Note(250, (784, 1047)),)
FARKLE = (Note(150, 220), Note(150, 185), Note(400, (147, -7)))


def alike(face: int, count: int) -> int:
    """The points of so many dice of one face."""
    if count >= 3:
        return (1000 if face == 1 else 100 * face) * (1, 2, 4, 8)[count - 3]
    if face in (1, 5):
        return count * (100 if face == 1 else 50)
    return SPOILT if count else 0


class Farkle(Rules):
    score = PerPlayer(Number(0, MOST, capped=True))
    total = Number(0, MOST, capped=True)  # of this turn, with the dice that are picked now
    dice = Dice(6)  # those that are picked, or set aside from an earlier roll, are held
    rolls = Number(0, 6)  # since all six were last rolled
    picked_at = List(Number(0, 6), 6)  # the roll of which each held die was picked
    offered = List(Number(0, 6), 7)  # how many dice of the last roll show each face
    picked = List(Number(0, 6), 7)
    earlier = Number(0, MOST)  # the points of the earlier rolls
    points = Number(4 * SPOILT, 8000)  # of the picked dice, face by face
    all_six = Number(0, 1500)  # the points of the roll as three pairs, or as 1 to 6
    left = Number(0, 6)  # the dice that are not held
    may_roll = Flag()
    first_home = Number(-1, 3, start=-1)
    pointer = Cursor(6)

    def start_turn(self) -> None:
        if self.player == self.first_home:
            self.win_highest(self.score)
        self.dice.held.reset()
        self.total, self.rolls, self.left, self.may_roll = 0, 0, 6, True

    @move("R", "ROLL")
    def roll(self) -> None:
        self.require(self.may_roll, "PICK SCORERS")
        if self.left == 0:
            self.dice.held.reset()
            self.rolls, self.left = 0, 6
        self.dice.roll()
        self.rolls += 1
        self.earlier, self.may_roll = self.total, False
        self.points = self.all_six = 0
        for face in range(1, 7):
            self.offered[face] = self.picked[face] = 0
        for die in range(6):
            if not self.dice.held[die]:
                self.offered[self.dice[die]] += 1
        if self.left == 6:
            self.all_six = self.run_or_pairs()
        if not (self.offered[1] or self.offered[5] or self.all_six or max(self.offered) >= 3):
            self.announce("FARKLE!", FARKLE)
            self.pause(1.5)
            self.end_turn()

    @move(("1-6", pointer), "PICK")
    def pick(self, die: int) -> None:
        self.require(self.rolls > 0)
        face, held = self.dice[die], self.dice.held[die]
        self.require(not held or self.picked_at[die] == self.rolls)
        self.require(self.can_score(face), "NO SCORE")
        self.play_tune(PICK)
        self.dice.held[die], self.picked_at[die] = not held, self.rolls
        before = self.picked[face]
        self.picked[face] = after = before + 1 - 2 * held
        self.left += before - after
        self.points += alike(face, after) - alike(face, before)
        worth = self.all_six if self.all_six and self.left == 0 else max(self.points, 0)
        self.total, self.may_roll = self.earlier + worth, worth > 0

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

    def run_or_pairs(self) -> int:
        count = self.offered[self.dice[0]]
        if count > 2 or any(self.offered[face] != count for face in self.dice):
            return 0
        return 1500 if count == 1 else 750

    def can_score(self, face: int) -> bool:
        return face in (1, 5) or self.offered[face] >= 3 or self.all_six > 0

    def computer(self) -> None:
        if self.rolls == 0:
            self.roll()
        for die in range(6):
            if not self.dice.held[die] and self.can_score(self.dice[die]):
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
    screen_colour=Colour.BLACK,
    accent_colour=Colour.LIGHT_RED,
    screen=(
        rules.Box(At(3, 6), 22, 6),
        rules.Scores(At(4, 9), Farkle.score),
        rules.ShowDice(At(10, 8), Farkle.dice, held=True, keys="1-6", cursor=Farkle.pointer),
        rules.Show(At(18, 9), Farkle.total, "THIS TURN"),
    ),
)
