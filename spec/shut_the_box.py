"""Shut the Box: shut tiles that add up to each roll, and leave as little open as you can."""

from tigen import rules
from tigen.rules import At, Colour, Dice, Die, Ink, List, Note, Number, PerPlayer, Rules, move

INSTRUCTIONS = """
    ROLL THE DICE, THEN SHUT ANY TILES THAT ADD UP TO THE ROLL. FOR AN 8, SHUT THE 8, OR 5 AND 3, OR 1, 3 AND 4.

    WHEN THE OPEN TILES COME TO 6 OR LESS, YOU ROLL ONE DIE.

    IF NO TILES FIT, YOUR ROUND ENDS, AND YOU SCORE THOSE STILL OPEN. THE LOWEST SCORE WINS.

    SHUT ALL NINE TO WIN AT ONCE!
"""
CLACK = (Note(50, (-5, 880), 2),)
STUCK = (Note(180, 262), Note(360, 196))


class ShutTheBox(Rules):
    tiles = List(Number(0, 9), 9, start=range(1, 10))  # 0 when shut
    left = Number(0, 45, start=45)  # their sum
    dice = Dice(2)
    owed = Number(0, 12)  # the part of the roll that is still to be shut
    score = PerPlayer(Number(-1, 45, start=-1))

    @move("SPACE", "ROLL")
    def roll(self) -> None:
        self.require(self.owed == 0, "SHUT TILES")
        if self.left > 6:
            self.dice.roll()
        else:
            self.dice.roll(0)
            self.dice[1] = 0
        if self.tiles_make(sum(self.dice), 0):
            self.owed = sum(self.dice)
            return
        self.score[self.player] = self.left
        self.announce("NO FIT", STUCK, seconds=2)
        if self.player < self.players - 1:
            self.tiles.reset()
            self.left = 45
            self.end_turn()
        elif self.players > 1:
            self.win_lowest(self.score)
        else:
            self.end_game()

    @move("1-9", "SHUT")
    def shut(self, place: int) -> None:
        self.require(self.owed > 0, "ROLL FIRST")
        tile = self.tiles[place]
        self.require(tile == self.owed or (tile > 0 and self.tiles_make(self.owed - tile, tile)), "NO FIT")
        self.play_tune(CLACK)
        self.tiles[place], self.owed, self.left = 0, self.owed - tile, self.left - tile
        if self.left == 0:
            self.score[self.player] = 0
            self.announce("THE BOX IS SHUT!")
            self.win(self.player)

    def tiles_make(self, total: int, without: int) -> bool:
        """Whether open tiles add up to the total: take the largest that fits, and go back if that leads nowhere."""
        tile, taken = min(total, 9), 0  # the digits of `taken` are the tiles so far
        while total > 0 and (tile > 0 or taken > 0):
            if tile <= 0:
                total, tile, taken = total + taken % 10, taken % 10, taken // 10
            elif self.tiles[tile - 1] and tile != without:
                total, taken = total - tile, taken * 10 + tile
            tile = min(tile - 1, total)
        return total == 0


SPEC = rules.Game(
    name="shut-the-box",
    title="SHUT THE BOX",
    file="SHUTBOX",
    rules=ShutTheBox,
    players=(1, 4),
    subtitle="THE SAILORS' PUB GAME",
    instructions=INSTRUCTIONS,
    screen_colour=Colour.DARK_GREEN,
    screen=(
        rules.ShowDice(At(3, 3), ShutTheBox.tiles, die=Die(9, Ink(Colour.LIGHT_YELLOW, Colour.BLACK)), size=1),
        rules.Box(At(7, 7), 20, 7),
        rules.ShowDice(At(8, 14), ShutTheBox.dice),
        rules.Show(At(12, 12), ShutTheBox.owed, "TO SHUT", blank=0),
        rules.Scores(At(16, 10), ShutTheBox.score, blank=-1),
    ),
)
