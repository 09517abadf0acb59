"""The rules of Keith Bergman's Dice Factory in the rule language. Like the bundled game, it is not his program."""

from collections import Counter
from enum import Enum, auto

from tigen import rules
from tigen.rules import At, Best, Choice, Colour, Dice, Flag, Label, List, Number, Rules, move, tabulated

COLUMNS = 13
CELLS = 2 * COLUMNS
HANDS = ("YAHTZEE", "LARGE STRAIGHT", "SMALL STRAIGHT", "FULL HOUSE", "FOUR OF A KIND", "THREE OF A KIND", "2 PAIR")


class Phase(Enum):
    TURN = auto()
    SHIFT = auto()
    CHANCE = auto()


@tabulated
def judge(dice: tuple[int, ...]) -> int:
    """Ten times the points of the hand, plus its place; or 0."""
    counts = Counter(dice)
    shape = sorted(counts.values(), reverse=True)
    run = max(length for first in dice for length in range(1, 6) if set(range(first, first + length)) <= set(dice))
    alike = sum(face for face in dice if counts[face] > 1)
    hands = (
        (shape == [5], 50),
        (run == 5, 40),
        (run == 4, 30),
        (shape == [3, 2], 25),
        (shape == [4, 1], alike),
        (shape == [3, 1, 1], alike),
        (shape == [2, 2, 1], alike),
    )
    return next((10 * points + place for place, (fits, points) in enumerate(hands) if fits), 0)


class DiceFactory(Rules):
    top = List(Number(0, 6), COLUMNS)
    belt = List(Number(0, 6), COLUMNS)
    basket = Dice(1)
    boxes = List(Flag(), len(HANDS))
    meter = Number(0, 130)
    score = Number(0, 99_999, capped=True)
    best = Best(0, 99_999)
    double_time = Flag()
    has_chance = Flag(True)
    dot = Number(0, CELLS - 1)  # in scan order: 0 is the last top cell, and 1 the belt below it
    phase = Choice(Phase)

    def start_game(self) -> None:
        for _ in range(6):
            self.step_belt()

    def start_turn(self) -> None:
        for _ in range(1 + self.double_time):
            self.step_belt()
        self.basket.roll()
        self.heat(1)
        self.stop_if_too_hot()

    @move("A-M", "SHOOT", during=Phase.TURN)
    def shoot(self, column: int) -> None:
        replaced, self.top[column] = self.top[column], self.basket[0]
        self.finish(replaced)

    @move("SPACE", "SKIP", during=Phase.TURN)
    def skip(self) -> None:
        self.finish(self.basket[0])

    @move("N", "SHIFT", during=(Phase.TURN, Phase.SHIFT))
    def shift(self) -> None:
        self.phase = Phase.SHIFT if self.phase is Phase.TURN else Phase.TURN

    @move("X", "CHANCE", during=(Phase.TURN, Phase.CHANCE))
    def chance(self) -> None:
        self.require(self.has_chance)
        self.phase = Phase.CHANCE if self.phase is Phase.TURN else Phase.TURN
        self.dot = 0

    @move("S", "", during=(Phase.SHIFT, Phase.CHANCE))
    def left(self) -> None:
        if self.phase is Phase.CHANCE:
            self.dot = min(self.dot + 1, CELLS - 1)
            return
        for column in range(COLUMNS - 1):
            self.top[column], self.top[column + 1] = self.top[column + 1], self.top[column]
        self.finish(self.basket[0])

    @move("D", "", during=(Phase.SHIFT, Phase.CHANCE))
    def right(self) -> None:
        if self.phase is Phase.CHANCE:
            self.dot = max(self.dot - 1, 0)
            return
        for column in range(COLUMNS - 1, 0, -1):
            self.top[column], self.top[column - 1] = self.top[column - 1], self.top[column]
        self.finish(self.basket[0])

    @move("ENTER", "TAKE", during=Phase.CHANCE)
    def take(self) -> None:
        self.has_chance = False
        self.score += self.remove(self.dot)
        self.finish(self.basket[0])

    def step_belt(self) -> None:
        self.heat(self.belt[COLUMNS - 1])
        for column in range(COLUMNS - 1, 0, -1):
            self.belt[column] = self.belt[column - 1]
        self.belt[0] = self.random(1, 6)

    def heat(self, amount: int) -> None:
        self.meter += amount
        if self.meter > 50:
            self.double_time = True

    def stop_if_too_hot(self) -> None:
        if self.meter > 100:
            self.best = max(self.best, self.score)
            self.end_game()

    def finish(self, heat: int) -> None:
        self.phase = Phase.TURN
        self.heat(heat)
        self.scan()
        self.stop_if_too_hot()
        self.end_turn()

    def scan(self) -> None:
        """Every group has both cells of a middle column, and the cells on either side that touch it in scan order."""
        for middle in range(COLUMNS - 2, 0, -1):
            if self.top[middle] and self.belt[middle] and self.belt[middle + 1] and self.top[middle - 1]:
                first = CELLS - 4 - 2 * middle
                if self.top[middle + 1]:
                    self.try_group(first, middle, self.top[middle + 1])
                if self.top[middle] and self.belt[middle - 1]:
                    self.try_group(first + 1, middle, self.belt[middle - 1])

    def try_group(self, first: int, middle: int, fifth: int) -> None:
        hand = judge((self.belt[middle + 1], self.top[middle], self.belt[middle], self.top[middle - 1], fifth))
        if hand:
            self.remove(first)
            self.score += hand // 10
            self.boxes[hand % 10] = True
            if all(self.boxes):
                self.boxes.fill(False)
                self.meter, self.has_chance = 0, True
                self.announce("SHIFT CHANGE")

    def remove(self, first: int) -> int:
        total = 0
        for cell in range(first, min(first + 5, CELLS)):
            column = COLUMNS - 1 - cell // 2
            if cell % 2:
                total += self.belt[column]
                self.belt[column] = 0
            else:
                total += self.top[column]
                self.top[column] = 0
        return total


SPEC = rules.Game(
    name="factory-in-rules",
    title="FACTORY",
    rules=DiceFactory,
    screen_colour=Colour.BLACK,
    screen=(
        Label("A B C D E F G H I J K L M", 3, 5),
        rules.ShowDice(At(4, 5), DiceFactory.top, size=1, step=2),
        rules.ShowDice(At(6, 4), DiceFactory.belt, size=1, step=2),
        rules.Lamps(At(9, 3), DiceFactory.boxes, HANDS),
        rules.ShowDice(At(9, 25), DiceFactory.basket, size=1, step=1),
        rules.Show(At(11, 22), DiceFactory.dot, "DOT"),
        rules.Lamps(At(13, 22), DiceFactory.double_time, "2X TIME"),
        rules.Bar(At(16, 3), DiceFactory.meter, 10, "HEAT", high=100),
        rules.Show(At(16, 19), DiceFactory.meter),
        rules.Show(At(17, 3), DiceFactory.score, "SCORE"),
        rules.Show(At(17, 18), DiceFactory.best, "BEST"),
    ),
)
