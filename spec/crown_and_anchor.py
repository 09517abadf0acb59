"""Crown and Anchor: stake on six signs, and be paid for each of three dice that shows yours."""

from tigen import rules
from tigen.rules import At, Best, Colour, Dice, Die, Icon, Ink, List, Note, Number, Rules, Typed, example, move

PURSE = 100
FORTUNE = 1000
MOST = 4 * (FORTUNE - 1)

INSTRUCTIONS = f"""
    YOU HAVE A PURSE OF {PURSE}. CHOOSE A SIGN BY ITS LETTER, TYPE A STAKE AND PRESS ENTER. BACK AS MANY SIGNS AS
    YOU LIKE, THEN ROLL.

    A SIGN THAT SHOWS PAYS ITS STAKE ONCE FOR EACH DIE, AND THE STAKE COMES BACK. THE OTHER STAKES ARE LOST.

    REACH {FORTUNE} TO BREAK THE BANK, OR LEAVE WHILE YOU ARE AHEAD.
"""
ART = """
    ................ ................ ................ ................ ................ ................
    ................ ................ ................ ................ ................ ................
    ................ ......###....... ................ .......#........ ......###....... .......#........
    .......#........ ......#.#....... ...###...###.... ......###....... .....#####...... ......###.......
    ......###....... ......###....... ..#####.#####... .....#####...... .....#####...... .....#####......
    .#.....#.....#.. ....#######..... .#############.. ....#######..... .....#####...... ....#######.....
    .##...###...##.. .......#........ .#############.. ...#########.... ...##.###.##.... ...#########....
    .###..###..###.. .......#........ .#############.. ..###########... ..###########... ..###########...
    .#############.. .......#........ ..###########... .#############.. .#############.. .#############..
    ..###########... ..#....#....#... ...#########.... ..###########... .#############.. .#############..
    ..##.##.##.##... .###...#...###.. ....#######..... ...#########.... ..####.#.####... .#############..
    ..###########... ..##...#...##... .....#####...... ....#######..... ...##..#..##.... ..####.#.####...
    ................ ...##..#..##.... ......###....... .....#####...... ......###....... ......###.......
    ..###########... ....#######..... .......#........ ......###....... ....#######..... ....#######.....
    ................ ......###....... ................ .......#........ ................ ................
    ................ ................ ................ ................ ................ ................
"""
COIN = (Note(60, 1568, 6),)
WON = (Note(110, 784), Note(110, 988), Note(220, 1319))
LOST = (Note(140, 220), Note(260, 165))

RED, BLACK = Ink(Colour.MEDIUM_RED, Colour.WHITE), Ink(Colour.BLACK, Colour.WHITE)
# The crown, the anchor, the heart, the diamond, the club and the spade.
INKS = (RED, BLACK, RED, RED, BLACK, BLACK)
SIGNS = Die(art=tuple(Icon(" ".join(ART.split()[place::6]), ink) for place, ink in enumerate(INKS)))


class CrownAndAnchor(Rules):
    purse = Number(0, MOST, start=PURSE)  # without what is staked
    best = Best(0, MOST, saved=True)
    stakes = List(Number(0, FORTUNE - 1), 6)
    staked = Number(0, FORTUNE - 1)
    sign = Number(0, 5)
    amount = Typed(FORTUNE - 1)
    dice = Dice(3, SIGNS)

    @move("A-F", "SIGN")
    def choose(self, sign: int) -> None:
        self.sign = sign

    @move(amount, "STAKE")
    def stake(self, amount: int) -> None:
        more = amount - self.stakes[self.sign]
        self.require(more <= self.purse, "TOO MUCH")
        self.play_tune(COIN)
        self.stakes[self.sign] = amount
        self.staked += more
        self.purse -= more

    @move("SPACE", "ROLL")
    def roll(self) -> None:
        self.require(self.staked > 0, "STAKE FIRST")
        self.dice.roll()
        paid = 0
        for sign, stake in enumerate(self.stakes):
            if stake and self.dice.count(sign + 1):
                paid += stake * (self.dice.count(sign + 1) + 1)
        self.purse += paid
        if paid >= self.staked:
            self.announce(f"WON {paid - self.staked}", WON)
        else:
            self.announce(f"LOST {self.staked - paid}", LOST)
        self.pause()
        self.stakes.fill(0)
        self.staked = 0
        if self.purse == 0 or self.purse >= FORTUNE:
            self.settle()
        self.end_turn()

    @move("L", "LEAVE")
    def leave(self) -> None:
        self.require(self.staked == 0, "ROLL FIRST")
        self.settle()

    def settle(self) -> None:
        self.best = max(self.best, self.purse)
        if self.purse > PURSE:
            self.win(0)
        else:
            self.end_game()

    def face(self, sign: int) -> int:
        return sign + 1

    @example(dice=(1, 1, 4))
    def two_crowns_pay_twice(self) -> None:
        self.stake(10)
        self.roll()
        assert self.purse == PURSE + 20


SPEC = rules.Game(
    name="crown-and-anchor",
    title="CROWN AND ANCHOR",
    file="CROWN",
    subtitle="THE GAME OF THE LOWER DECK",
    instructions=INSTRUCTIONS,
    rules=CrownAndAnchor,
    score=CrownAndAnchor.purse,
    screen_colour=Colour.DARK_BLUE,
    screen=(
        rules.ShowDice(At(2, 12), CrownAndAnchor.dice, step=4),
        rules.Box(At(7, 3), 28, 8, " PLACE YOUR STAKES "),
        rules.ShowDice(
            At(8, 6), CrownAndAnchor.face, die=SIGNS, count=6, step=4, keys="A-F", cursor=CrownAndAnchor.sign
        ),
        rules.ShowList(At(13, 5), CrownAndAnchor.stakes, across=4, blank=0),
        rules.Show(At(16, 12), CrownAndAnchor.amount, "STAKE?", blank=0),
        rules.Show(At(18, 4), CrownAndAnchor.purse, "PURSE"),
        rules.Show(At(18, 21), CrownAndAnchor.best, "BEST"),
    ),
)
