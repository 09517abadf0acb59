"""Pig in the rule language, with the rules, the tunes and the kind of screen that the bundled Pig has."""

from tigen.rules import At, Colour, Dice, Game, Note, Number, PerPlayer, Rules, Scores, Show, ShowDice, Track, move

GOAL = 100
OINK = (Note(90, 165), Note(250, 117))
BANKED = (Note(70, 784), Note(140, 1047))


class Pig(Rules):
    score = PerPlayer(Number(0, 999))
    total = Number(0, 899, capped=True)
    die = Dice(1)

    @move("R", "ROLL")
    def roll(self) -> None:
        self.die.roll()
        if self.die[0] == 1:
            self.total = 0
            self.announce("OINK!", OINK)
            self.end_turn()
        else:
            self.total += self.die[0]

    @move("H", "HOLD")
    def hold(self) -> None:
        self.require(self.total > 0)
        self.play_tune(BANKED)
        self.score[self.player] += self.total
        self.total = 0
        if self.score[self.player] >= GOAL:
            self.win(self.player)
        else:
            self.end_turn()

    def computer(self) -> None:
        if self.total >= 20 or self.score[self.player] + self.total >= GOAL:
            self.hold()
        else:
            self.roll()


SPEC = Game(
    name="pig-in-rules",
    title="PIG!",
    rules=Pig,
    players=(2, 4),
    screen_colour=Colour.BLACK,
    screen=(
        Scores(At(2, 4), Pig.score, step=4),
        Track(At(3, 4), Pig.score, 26, GOAL, step=4),
        ShowDice(At(18, 8), Pig.die, size=2),
        Show(At(19, 12), Pig.total, "THIS TURN"),
    ),
)
