"""Knucklebones: two players fill a board of three rows, and knock out each other's dice."""

from tigen import rules
from tigen.rules import At, Colour, Cursor, Dice, Die, Grid, Note, Number, PerPlayer, Rules, example, move

SMASH = (Note(200, -6), Note(100, -7))

INSTRUCTIONS = """
    PUT THE DIE IN ONE OF YOUR THREE ROWS. TWO ALIKE IN A ROW COUNT DOUBLE, AND THREE COUNT TRIPLE.

    YOUR DIE KNOCKS OUT ALL ITS LIKE IN THE SAME ROW OF THE OTHER BOARD.

    WHEN A BOARD IS FULL, THE HIGHER SCORE WINS.
"""


def worth(row):
    return sum(face * row.count(face) for face in row)


class Knucklebones(Rules):
    board = PerPlayer(Grid(Number(0, 6), 3, 3))
    score = PerPlayer(Number(0, 162))
    die = Dice(1)
    pointer = Cursor(3, across=1)

    def start_turn(self):
        self.die.roll()

    @move(("1-3", pointer), "PLACE")
    def place(self, row):
        mine = self.board[self.player][row]
        self.require(0 in mine, "THAT ROW IS FULL")
        face = self.die[0]
        mine[mine.index(0)] = face
        theirs = self.board[1 - self.player][row]
        lost = theirs.count(face)
        if lost:
            kept = 0
            for slot in range(3):
                old = theirs[slot]
                theirs[slot] = 0
                if old != face:
                    theirs[kept] = old
                    kept += 1
        for player in range(2):
            self.score[player] = sum(worth(each) for each in self.board[player])
        if lost:
            self.announce(f"{self.name_of(self.player)} KNOCKS OUT {lost}", SMASH)
        if all(0 not in each for each in self.board[self.player]):
            self.win_highest(self.score)
        else:
            self.end_turn()

    def gain(self, row):
        """How much further ahead the player would be with the die in this row."""
        face = self.die[0]
        mine, theirs = self.board[self.player][row], self.board[1 - self.player][row]
        return face * (2 * mine.count(face) + 1 + theirs.count(face) ** 2) if 0 in mine else 0

    def computer(self):
        gains = [self.gain(row) for row in range(3)]
        self.place(gains.index(max(gains)))

    @example(dice=(4, 4, 2), players=2)
    def a_die_knocks_out_its_like(self):
        self.place(0)
        self.place(0)
        assert self.score[0] == 0
        assert self.score[1] == 4


SPEC = rules.Game(
    name="knucklebones",
    title="KNUCKLEBONES",
    instructions=INSTRUCTIONS,
    rules=Knucklebones,
    players=(2, 2),
    joystick=True,
    screen=(
        rules.Scores(At(3, 10), Knucklebones.score),
        rules.ShowDice(At(6, 15), Knucklebones.die),
        rules.Box(At(10, 3), 8, 8),
        rules.ShowGrid(At(11, 4), Knucklebones.board[0], die=Die(), size=2, gap=0),
        rules.ShowList(
            At(11, 13), Knucklebones.gain, ("1 +", "2 +", "3 +"), digits=2, cursor=Knucklebones.pointer, step=2
        ),
        rules.Box(At(10, 23), 8, 8),
        rules.ShowGrid(At(11, 24), Knucklebones.board[1], die=Die(), size=2, gap=0),
    ),
    screen_colour=Colour.DARK_RED,
)
