"""Random games in the rule language, each played in Python and in both BASICs.

For a long run: python -m tests.rules.random_rules FIRST_SEED COUNT
"""

import gc
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game
from tigen.errors import TigenError
from tigen.families.contract import Move, Throw
from tigen.rules.reference import Play
from tigen.rules.values import RuleError
from tigen.schema.loading import load_spec
from tigen.verify.harness.driver import rnd_values
from tigen.verify.harness.rules import MEMORY, STOPS
from tigen.verify.harness.session import Harness, Subject

KEYS = 40  # that are pressed in each game
OPTIMISED = 10  # a long run optimises one game in so many, as that takes twice as long as all the rest

HEAD = """\
from enum import IntEnum
from tigen.rules import *

class Mode(IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 2

TABLE = (3, -1, 0, 7, 12)
ROWS = ((1, 2, 3), (6, -5, 4))
PRIZES = {0: 5, 1: -2, 2: 9}
BEEP = (Note(20, 440),)
"""

# Each variable, and the widgets that may show it. Every game has the first two, and some of the others.
VARIABLES = {
    "a": ("Number(-999, 999, capped=True)", ["Show(At(2, 3), G.a)", "Show(At(2, 3), G.a, zeros=True)"]),
    "b": ("Number(0, 20, start=3, capped=True)", ["Show(At(3, 3), G.b, blank=0)", "Bar(At(3, 3), G.b, 20)"]),
    "tight": ("Number(-40, 40)", ["Show(At(4, 3), G.tight)"]),
    "flag": ("Flag()", ["Show(At(5, 3), G.flag)", "Lamps(At(5, 3), G.flag)"]),
    "mode": ("Choice(Mode)", ["ShowWord(At(6, 3), G.mode)"]),
    "row": ("List(Number(-9, 9, capped=True), 4, start=(1, -2, 0, 5))", ["ShowList(At(7, 3), G.row, across=3)"]),
    "grid": ("Grid(Number(0, 99, capped=True), 2, 3)", ["ShowGrid(At(8, 3), G.grid)"]),
    "score": (
        "PerPlayer(Number(0, 99, capped=True))",
        ["Scores(At(11, 3), G.score)", "Show(At(11, 3), G.score)", "Track(At(11, 3), G.score, 20, 30)"],
    ),
    "dice": ("Dice(3)", ["ShowDice(At(15, 3), G.dice, size=1, step=2, held=True)"]),
    "bag": ("Bag(2, 1, 3)", ["ShowList(At(17, 3), G.bag, across=2)"]),
}
LENGTHS = {"self.row": 4, "self.dice": 3, "self.bag": 3, "TABLE": 5}


class Author:
    """Writes one game. Its numbers stay small and its loops end, and only a store in `tight` can go wrong."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.has = {"a", "b", *random.sample(sorted(VARIABLES), random.randint(1, 4))}
        self.players = random.choice((1, 2)) if "score" in self.has else 1
        self.helpers = {}  # by name: whether it changes the game
        self.locals, self.lists, self.counters = [], {}, set()
        self.may_change = self.in_loop = self.returns = False
        self.names = 0

    def pick(self, *forms):
        """One of the forms, with each «part» written out. One that starts "row? " needs that variable."""
        usable = [form for form in forms if self.usable(form)]
        form = self.random.choice(usable).split("? ")[-1]
        first, *rest = form.split("«")
        return first + "".join(self.part(*piece.split("»")) for piece in rest)

    def usable(self, form):
        needs = form.split("? ")[0].split() if "? " in form else []
        return all(self.may_change if need == "changes" else need in self.has for need in needs)

    def part(self, name, after):
        return str(getattr(self, name)()) + after

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    # Expressions

    depth = 0

    def nested(self, simple, compound):
        self.depth += 1
        try:
            return self.pick(*(simple if self.random.random() < 0.15 + 0.27 * self.depth else compound))
        finally:
            self.depth -= 1

    def small(self):
        return self.random.randint(-3, 9)

    def positive(self):
        return self.random.randint(1, 5)

    def divisor(self):
        return self.pick("«positive»", "-«positive»", "(self.b + 1)", "(abs(«number») + 1)", "(«number» or 2)")

    def number(self):
        simple = ["«small»", "self.a", "self.b", "tight? self.tight", "flag? self.flag", "mode? self.mode"]
        simple += ["score? self.player", "score? self.score[self.player]", "row? self.row[1]", *self.locals * 3]
        compound = [
            *["(«number» + «number»)", "(«number» - «number»)", "«item»"] * 2,
            "(«number» * «small»)",
            "(«number» % 10 * («number» % 10))",
            "(«number» // «divisor»)",
            "(«number» % «divisor»)",
            "(-«number»)",
            "abs(«number»)",
            "((«number» % 7 - 3) ** 2)",
            "2 ** («number» % 4)",
            "min(«number», «number»)",
            "max(«number», «number», «small»)",
            "(«number» if «condition» else «number»)",
            "(«number» and «number»)",
            "(«number» or «number»)",
            "«condition»",
            "sum(«items»)",
            "min(«items»)",
            "max(«items»)",
            "len(set(«items»))",
            "sorted(«items»)[1]",
            "«counted».count(«number»)",
            "sum(«generator»)",
            "max((«generator»), default=«small»)",
            "PRIZES[«number» % 3]",
            "changes? self.random(«small», 9)",
            *(f"{'changes? ' * changes}self.{name}(«number»)" for name, changes in list(self.helpers.items()) * 3),
        ]
        return self.nested(simple, compound)

    def item(self):
        lists = {name: n for name, n in LENGTHS.items() if name.removeprefix("self.") in {*self.has, "TABLE"}}
        forms = [f"{name}[«number» % {length}]" for name, length in (lists | self.lists).items()]
        return self.pick(*forms, "ROWS[«number» % 2][«number» % 3 - 3]", "grid? self.grid[«number» % 2][«number» % 3]")

    def counted(self):
        return self.pick("TABLE", "row? self.row", "dice? self.dice", "grid? self.grid[«number» % 2]", *self.lists)

    def items(self):
        return self.pick("«counted»", "«counted»", "(«number», «number», «small»)")

    def series(self, name):
        """What follows "for", with the names that it sets."""
        other = self.fresh()
        pairs = ("enumerate(«items»)", "zip(«items», «items»)")
        if self.random.random() < 0.25:
            return f"{name}, {other} in {self.pick(*pairs)}", [name, other]
        ranges = ("range(«positive»)", "range(«number» % 4)", "range(«number» % 3, 5, 2)", "range(3, «number» % 5, -1)")
        return f"{name} in {self.pick(*ranges, '«items»', 'reversed(«counted»)', 'score? self.score')}", [name]

    def generator(self, of="«number»"):
        before = list(self.locals)
        series, names = self.series(self.fresh())
        self.locals += names
        text = self.pick(f"{of} for {series}", f"{of} for {series} if «condition»")
        self.locals = before
        return text

    def tests(self):
        return self.generator("«condition»")

    def sign(self):
        return self.random.choice(("<", "<=", "==", "!=", ">=", ">"))

    def condition(self):
        simple = ["(«number» «sign» «small»)", "flag? self.flag", "mode? (self.mode == Mode.HIGH)"]
        compound = [
            *["(«number» «sign» «number»)"] * 3,
            "(«small» «sign» «number» «sign» «number»)",
            "(«condition» and «condition»)",
            "(«condition» or «condition»)",
            "(not «number»)",
            "(«number» in «items»)",
            "(«number» not in (1, 2, 5))",
            "(«number» in range(1, 4))",
            "any(«tests»)",
            "all(«tests»)",
            "dice? any(self.dice.held)",
        ]
        return self.nested(simple, compound)

    # Statements

    def block(self, depth, count=None):
        """Names that are first set in a block are forgotten after it, so each has a value wherever it is used."""
        before = list(self.locals), dict(self.lists)
        rows = [row for _ in range(count or self.random.randint(1, 2)) for row in self.statement(depth)]
        if self.returns and depth == 0:
            rows.append(self.pick("return «number» % 100 - «positive»"))
        self.locals, self.lists = before
        return ["    " + row for row in rows]

    def statement(self, depth):
        kinds = [self.store] * 5 * self.may_change + [self.local] * 2
        kinds += [self.branch, self.branch, self.for_loop, self.while_loop] * (depth < 2)
        return self.random.choice(kinds)(depth)

    def store(self, _depth):
        return [
            self.pick(
                *["self.a = «number»", "self.a += «number»", "self.b = «number»"] * 2,
                "self.b -= «number»",
                "self.a //= «divisor»",
                "self.a, self.b = self.b, «number»",
                "self.a, self.b = divmod(«number», «divisor»)",
                "self.a = self.b = «number»",
                "tight? self.tight = «number» % 45",
                "tight? self.tight -= «positive»",
                "flag? self.flag = «condition»",
                "flag? self.flag = not self.flag",
                "mode? self.mode = Mode(«number» % 3)",
                "row? self.row[«number» % 4] = «number»",
                "row? self.row[«number» % 4] += «number»",
                "row? self.row[0], self.row[self.b % 4] = self.row[self.b % 4], self.row[0]",
                "row? self.row.fill(«number»)",
                "row? self.row.reset()",
                "grid? self.grid[«number» % 2][«number» % 3] = «number»",
                "grid? self.grid[self.b % 2][«number» % 3] += «number»",
                "grid? self.grid[«number» % 2].fill(«number»)",
                "score? self.score[self.player] += «number»",
                "score? self.score[«number» % self.players] = «number»",
                *["dice? self.dice.roll()"] * 2,
                "dice? self.dice.roll(«number» % 3)",
                "dice? self.dice[«number» % 3] = «number» % 7",
                "dice? self.dice.held[«number» % 3] = «condition»",
                "dice? self.dice.reset()",
                "bag? self.b = self.bag.draw() if sum(self.bag) else 9",
                "bag? self.bag.reset()",
                'self.announce(f"N {«number» + 0}", BEEP)',
                'self.announce("GONE", seconds=0.1)',
                "self.pause(0.1)",
                "self.end_turn()",
            )
        ]

    def local(self, _depth):
        settable = [name for name in self.locals if name not in self.counters]
        forms = [f"{name} = «number» % 50" for name in settable] + [f"{name} -= «small»" for name in settable]
        forms += [f"{name}[«number» % 3] = «number» % 50" for name in self.lists]
        if forms and self.random.random() < 0.6:
            return [self.pick(*forms)]
        name = self.fresh()
        if self.random.random() < 0.25:
            row = self.pick(f"{name} = [«small»] * 3", f"{name} = [«number», «small», «number»]")
            self.lists[name] = 3
        else:
            row = self.pick(f"{name} = «number»")
            self.locals.append(name)
        return [row]

    def branch(self, depth):
        rows = [self.pick("if «condition»:", "if «number»:"), *self.block(depth + 1)]
        ways_out = ["break", "continue"] * 2 * self.in_loop + ["return «small»"] * self.returns
        ways_out += ["self.end_game()", "self.win(self.player)", "score? self.win_lowest(self.score)"] * (
            self.may_change and self.random.random() < 0.1
        )
        if ways_out and self.random.random() < 0.6:
            rows.append("    " + self.pick(*ways_out))
        if self.random.random() < 0.2:
            rows += [self.pick("elif «condition»:"), *self.block(depth + 1, 1)]
        return rows + (["else:", *self.block(depth + 1, 1)] if self.random.random() < 0.4 else [])

    def loop(self, depth, names):
        before = list(self.locals), self.in_loop
        self.locals, self.in_loop = self.locals + names, True
        rows = self.block(depth + 1)
        self.locals, self.in_loop = before
        return rows

    def for_loop(self, depth):
        series, names = self.series(self.fresh())
        return [f"for {series}:", *self.loop(depth, names)]

    def while_loop(self, depth):
        name = self.fresh()
        self.counters.add(name)
        head = [self.pick(f"{name} = «number» % 4"), self.pick(f"while {name} > 0:", f"while {name} and «condition»:")]
        return [*head, f"    {name} -= 1", *self.loop(depth, [name])]

    def method(self, head, parameters, may_change, returns=False, first=()):
        self.locals, self.may_change, self.returns = list(parameters), False, returns
        rows = ["    " + self.pick(form) for form in first]
        self.may_change = may_change
        return ["", *head, *rows, *self.block(0, self.random.randint(1, 3))]

    def game(self):
        random = self.random
        rows = [f"{name} = {declaration}" for name, (declaration, _) in VARIABLES.items() if name in self.has]
        screen = [random.choice(widgets) for name, (_, widgets) in VARIABLES.items() if name in self.has]
        for name in ("first", "second")[: random.randint(0, 2)]:
            changes = random.random() < 0.4
            rows += self.method([f"def {name}(self, n):"], ["n"], changes, returns=True)
            self.helpers[name] = changes
        if random.random() < 0.3:
            rows += self.method(["def shown(self):"], [], False, returns=True)
            screen.append("Show(At(18, 3), G.shown)")
        guard = ['self.require(«condition» or n == 1, "NO")'] * (random.random() < 0.5)
        rows += self.method(['@move("A", "")', "def one(self):"], [], True)
        rows += self.method([f'@move("1-3", "{"TWO" * bool(guard)}")', "def two(self, n):"], ["n"], True, first=guard)
        return (
            HEAD
            + "\nclass G(Rules):\n"
            + "".join(f"    {row}\n" for row in rows)
            + f'\nSPEC = Game(name="g", title="G", rules=G, title_page=Page(), players={(self.players,) * 2},\n'
            + f"    tunes=Tunes(title=(), win=(), game_over=()), screen=[{', '.join(screen)}])\n"
        )


class Refused(Exception):
    """The compiler does not take this game, and says why."""


def check(seed, folder, optimise):
    """Raise AssertionError if a program differs from Python. Give the number of keys that were compared."""
    path = Path(folder) / f"game_{seed}.py"
    path.write_text(Author(seed).game())
    spec, random = load_spec(path), Random(seed)
    moves = [Move(random.choice("AA123 "), tuple(random.choices(range(1, 61), k=200))) for _ in range(KEYS)]
    compared = 0
    for dialect in Dialect:
        try:
            program = compile_game(spec, dialect, optimise=optimise).program
        except TigenError as error:
            raise Refused(str(error)) from None
        compared += compare(Subject(spec.name, spec, dialect, dialect, program), [Move(" "), *moves])
    return compared


def compare(subject, moves):
    session, rules = Harness(subject).start(), Play(subject.spec)
    for number, move in enumerate(moves, 1):
        where = f"{subject}, after {''.join(move.key for move in moves[:number])!r}"
        throws = []
        try:
            rules.press(move.key, recording(move.dice, throws))
        except RuleError as error:
            assert "its range is" in str(error), f"{where}: {error}"
            session.machine.random.forced.extend(rnd_values(throws, 1, 0))
            session.press(move)
            assert [each.rule for each in session.violations] == [STOPS], f"{where}: only Python stops: {error}"
            return number
        wrong = [each.message for each in session.play(move) if each.rule != MEMORY]
        assert not wrong, f"{where}: {wrong[0]}"
    return len(moves)


def recording(dice, throws):
    """Dice as `play` gives them, which are still known when the rules stop."""

    def roll(_count, sides):
        throws.append(Throw(((dice[len(throws)] - 1) % sides + 1,), sides))
        return throws[-1].dice

    return roll


def main(first, count):
    gc.set_threshold(200_000)
    outcomes, keys = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            try:
                keys += check(seed, folder, optimise=seed % OPTIMISED == 0)
                outcomes["the same"] += 1
            except Exception as error:  # a long run goes on, whatever it finds
                outcomes[type(error).__name__] += 1
                print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
            if outcomes.total() % 50 == 0 or outcomes.total() == count:
                print(dict(outcomes), f"in {keys:,} keys", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
