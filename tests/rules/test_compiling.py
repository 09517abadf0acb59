"""The compiler of rules: what it refuses and how it says so, what it proves, and corners that random rules miss."""

import textwrap
from random import Random

import pytest

import tigen
from tests.rules.random_rules import compare
from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game
from tigen.errors import TigenError
from tigen.families.contract import Move
from tigen.families.rules.tables import tables
from tigen.schema.loading import load_spec
from tigen.verify.harness.session import Subject

GAME = """\
import random
from enum import Enum, IntEnum
from tigen.rules import *

Mode = Enum("Mode", "SLOW FAST")
Sign = IntEnum("Sign", "SUN MOON STAR")
{outside}
class G(Rules):
    total = Number(0, 99)
    mode = Choice(Mode)
    row = List(Number(0, 9), 4)
    dice = Dice(3)
{inside}
    @move("A", "GO")
    def go(self):
{body}

SPEC = Game(name="g", title="G", rules=G, players=(1, 2), screen=({screen}))
"""


@pytest.fixture
def written(tmp_path):
    def write(body="pass", outside="", inside="", screen="Show(At(2, 3), G.total),"):
        parts = {"body": (body, 8), "outside": (outside, 0), "inside": (inside, 4)}
        indented = {name: textwrap.indent(textwrap.dedent(text), " " * depth) for name, (text, depth) in parts.items()}
        path = tmp_path / "g.py"
        path.write_text(GAME.format(screen=screen, **indented))
        return path

    return write


def mistake_in(path):
    with pytest.raises(TigenError) as caught:
        tables(load_spec(path), Dialect.TI)
    found = caught.value.diagnostics[0]
    assert found.place.file == str(path)
    return path.read_text().split("\n")[found.place.line - 1].strip(), f"{found.message} {found.hint}"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("self.total = self.total / 2", "Write //"),
        ("self.totl = 3", "Did you mean 'total'?"),
        ("total += 1", "total has no value yet"),
        ("self.total = dice[0]", "Write self.dice."),
        ("self.total = G.total", "Write self.total."),
        ("self.total = 100", "outside this variable's range, 0 to 99"),
        ("self.total = self.dice", "a list cannot be"),
        ("self.total = self.row[4]", "the items are 0 to 3"),
        ("self.total = self.row[-1]", "not counted from the end"),
        ("self.total = self.mode + 1", "a Mode is not a number"),
        ("self.mode = 1", "this holds a Mode"),
        ("self.player = 1", "end_turn(next_player)"),
        ("self.row.append(1)", "no method append"),
        ("self.dice.roll", "Add its brackets"),
        ("self.end_turn", "Add () to call it."),
        ("self.end_turn(1, 2)", "does not fit end_turn(next_player)"),
        ("self.total = random.randint(1, 6)", "self.random(low, high)"),
        ("self.total = max(self.row, key=abs)", "with key="),
        ("print(self.total)", "self.announce"),
        ("self.announce(self.total)", 'Write f"{value}".'),
        ('self.announce("CAF\u00c9")', "LATIN CAPITAL LETTER E WITH ACUTE"),
        ('self.announce("X" "123456789" "123456789" "1234567890")', "29 characters"),
        ('self.announce("HI", Note(100, 440))', "a constant tuple of notes"),
        ("self.play_tune((Note(100, 50),))", "note 1 of this tune"),
        ("self.go()", "only computer() itself may call the move go"),
        ("self.total = 1; self.require(self.total)", "Put every require() first"),
        ("assert self.total", "self.require"),
        ("if self.row: pass", "any(...)"),
        ("for n in 5: pass", "Write range(n)"),
    ],
)
def test_a_line_that_cannot_be_compiled_is_named_with_a_remedy(written, line, words):
    shown, said = mistake_in(written(line))
    assert shown == line
    assert words in said


@pytest.mark.parametrize(
    ("inside", "line", "words"),
    [
        ("def f(self):\n    return self.f()", "return self.f()", "calls itself"),
        ("def f(self):\n    if self.total:\n        return 1", "def f(self):", "without returning a number"),
        ("def f(self):\n    return 1, 2", "return 1, 2", "cannot return a list"),
        ("x = Number(9, 0)", "x = Number(9, 0)", "lower end first"),
        ("x = Number(9)", "x = Number(9)", "Number(low, high"),
        ("x = List(0, 3)", "x = List(0, 3)", "Write List(Number(0, 9), 5)."),
        ("x = Dice(11)", "x = Dice(11)", "from 1 to 10"),
        ("x = Dice(2, 8)", "x = Dice(2, 8)", "Die(8)"),
        ('@move("1-3", "X")\ndef f(self): pass', '@move("1-3", "X")', "def f(self, place: int)"),
        ("@move\ndef f(self): pass", "@move", "move(keys, label"),
    ],
)
def test_a_mistake_in_the_class_is_named_with_a_remedy(written, inside, line, words):
    shown, said = mistake_in(written("self.total = self.f()", inside=inside))
    assert shown == line
    assert words in said
    assert "TypeError" not in said


@pytest.mark.parametrize(
    ("body", "checks"),
    [
        ("self.total += 1", 1),
        ("if self.total < 99:\n    self.total += 1", 0),
        ("self.require(self.total > 5)\nself.total -= 6", 0),
        ("self.require(self.total > 5)\nself.total -= 7", 1),
        ("self.total = sum(self.row) + max(self.dice) * 10", 0),
        ("self.total = (self.total * 7 - 50) % 100", 0),
        ("self.total = 60 // self.row[0]", 1),
        ("for n in range(4):\n    self.row[n] = 2 * n + 3", 0),
        ("for n in range(4):\n    self.row[n] = 2 * n + 4", 1),
    ],
)
def test_only_what_is_not_proved_is_checked(written, body, checks):
    routines = tables(load_spec(written(body)), Dialect.TI)["program"].routines.values()
    assert sum(line.text.startswith("ASSERT") for routine in routines for line in routine.block.lines) == checks


def agrees(path, keys):
    spec, random = load_spec(path), Random(0)
    moves = [Move(key, tuple(random.choices(range(1, 61), k=40))) for key in "2" + keys]
    programs = {dialect: compile_game(spec, dialect, optimise=False).program for dialect in Dialect}
    return all(compare(Subject("g", spec, each, each, programs[each]), moves) == len(moves) for each in Dialect)


def test_the_rarer_parts_of_python(written):
    outside = """
        PRICES = {Mode.SLOW: 3, Mode.FAST: 8}
        PAIRS = ((1, 2), (3, 5), (8, 13))
        @tabulated
        def spread(dice):
            return len(set(dice)) * 10 + dice[-1] - dice[0]
    """
    inside = """
        out = List(Number(-999, 999), 8)
        @property
        def doubled(self):
            return 2 * self.dice[0]
        def bump(self, by=1):
            self.total = (self.total + by) % 50
            return self.total
    """
    body = """
        self.dice.roll()
        self.mode = Mode.FAST if self.mode is Mode.SLOW else Mode.SLOW
        ranked = sorted(self.dice, reverse=True)
        counts = [0] * 7
        for face in self.dice:
            counts[-face] += 1
        whole, rest = divmod(self.dice[0] - 9, self.dice[1])
        self.out[0] = spread(self.dice)
        self.out[1] = ranked[0] * 10 + sum(ranked[1:]) + len(set(self.dice))
        self.out[2] = counts.index(max(counts)) + PRICES[self.mode] * 10
        self.out[3] = whole * 10 + rest
        self.out[4] = sum(a * face - b for (a, b), face in zip(PAIRS, reversed(self.dice)))
        self.out[5] = self.total + self.bump(by=self.doubled) * 2 - self.total
        self.out[6] = max((face for face in self.dice if face % 2), default=-1) + 2 ** self.dice[2]
        self.out[7] = (self.dice[0] > 3 and self.dice[1]) or -self.dice[2]
        self.announce(f"{self.name_of(self.player)} {self.mode.name} {Sign(self.dice[0] % 3 + 1).name} {whole}")
        self.end_turn()
    """
    assert agrees(written(body, outside, inside, "ShowList(At(2, 3), G.out),"), "A" * 40)


def test_dice_from_a_bag_and_a_cursor_over_a_grid(written):
    outside = "GREEN, RED = Die((1, 1, 2, 6), Ink(Colour.LIGHT_GREEN)), Die(12, Ink(Colour.LIGHT_RED))"
    inside = """
        cup = Bag(3, 2)
        hand = Dice(2, GREEN, RED)
        board = Grid(Number(0, 12), 2, 5)
        place = Cursor(10, across=5, letters=True)
        @move(place, "PUT")
        def put(self, cell):
            self.require(self.hand[0], "NO DIE")
            self.board[cell // 5][cell % 5] = self.hand[0]
            self.hand[0] = 0
    """
    body = """
        if sum(self.cup) < 2:
            self.cup.reset()
        for die in range(2):
            self.hand[die] = 0
            self.hand.kind[die] = self.cup.draw()
        self.hand.roll()
    """
    screen = (
        "ShowDice(At(2, 3), G.hand, size=1), ShowList(At(2, 20), G.cup), ShowGrid(At(8, 3), G.board, cursor=G.place),"
    )
    assert agrees(written(body, outside, inside, screen), "".join(Random(1).choices("AA  SDDEX\t\n", k=120)))


def test_a_game_that_is_too_large_names_its_parts_and_can_use_32k(written, tmp_path):
    path = written("self.field[self.total % 4][0] = 1\nself.end_game()", inside="field = Grid(Number(0, 1), 4, 350)")
    path.write_text(path.read_text().replace("self.end_game()", "self.total = self.field[1][0]; self.end_game()"))
    with pytest.raises(TigenError, match=r"(?s)too large.*11,200  the array my_field.*--ram32k"):
        tigen.build(path, out=tmp_path, dialect="xb")
    result = tigen.build(path, out=tmp_path, ram32k=True)
    assert [each.dialect for each in result.programs] == [Dialect.XB]
    assert [each.message for each in result.notes] == ["this program needs the 32K expansion"]
    assert [each.rule for each in tigen.verify_game(path, dialect="xb").mismatches] == ["fits a 16K console"]
    (run,) = tigen.verify_game(path, ram32k=True).runs
    assert run.ok
    assert 0 < run.free_memory < 24_576 - 11_200


def test_constant_dicts_and_uneven_tables(written):
    outside = """
        FAR, NEAR = {3: -5, 11: 40, 18: 7}, {9: 1, 10: 2, 12: 3}
        MANY = {n: n * n for n in range(3, 40, 3)}
        NAMES, SIGNS = {4: "FOUR", 10: "TEN", 17: "MANY"}, {5: Sign.MOON, 12: Sign.STAR}
        ROWS, SETS = {3: (1, 2), 11: (3, 4), 18: (5, 6)}, {Mode.SLOW: {1}, Mode.FAST: {2, 3, 6}}
        UNEVEN = ((1,), (2, 3, 4), range(5, 7))
    """
    body = """
        self.dice.roll()
        self.mode = Mode.FAST if self.dice[2] % 2 else Mode.SLOW
        n = sum(self.dice)
        self.out[0] = FAR.get(n, n) + 100 * NEAR.get(n, -1)
        self.out[1] = MANY.get(n, 0) + (n in MANY) + 2 * (n not in NEAR)
        self.out[2] = FAR[n] + ROWS[n][self.dice[0] % 2] if n in FAR else 0
        self.out[3] = sum(value for key, value in FAR.items() if key < n) + max(NEAR.values()) + sum(NEAR)
        self.out[4] = (self.dice[0] in SETS[self.mode]) + 2 * (self.dice[0] in UNEVEN[self.dice[1] % 3])
        self.out[5] = SIGNS.get(n, Sign.SUN).value
        self.announce(NAMES.get(n, f"JUST {n}"))
    """
    assert agrees(written(body, outside, "out = List(Number(-999, 999), 6)", "ShowList(At(2, 3), G.out),"), "A" * 60)


def test_a_short_name_stays_with_its_row_and_widgets_show_single_items(written):
    inside = "board = Grid(Number(0, 6), 3, 5)\nown = PerPlayer(List(Number(0, 6), 2))"
    body = """
        row = self.board[self.total]
        self.require(sum(row) < 28)
        cup, mine = self.dice, self.own[self.player]
        cup.roll()
        self.total = cup[0] % 3
        row[cup[1] % 5] = cup[2]
        mine[cup[0] % 2] = row.count(0)
        self.end_turn()
    """
    screen = """
        ShowGrid(At(2, 3), G.board, die=Die()), ShowList(At(9, 3), G.board[1]), Show(At(9, 9), G.board[2][4]),
        Bar(At(10, 9), G.board[0][3], 6), ShowDice(At(12, 9), G.own[0]), Show(At(16, 9), G.dice[1]),
    """
    assert agrees(written(body, inside=inside, screen=screen), "A" * 40)


def test_a_helper_that_is_given_words_is_compiled_once(written):
    inside = """
        def tell(self, what, count=1):
            self.announce(f"{what} {count + self.size(what)}")
        def size(self, words):
            return len(words)
    """
    body = """
        self.dice.roll()
        self.tell("FIRST")
        self.tell("SECOND", self.size("AB") - self.size(f"{self.dice[0] * 3}"))
        self.tell(f"{self.name_of(self.player)} HAS", self.dice[1])
    """
    path = written(body, inside=inside)
    assert agrees(path, "A" * 10)
    routines = tables(load_spec(path), Dialect.TI)["program"].routines.values()
    assert sum(routine.name.startswith("do_tell") for routine in routines) == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("face = self.dice.roll()", "self.dice.roll() gives no value"),
        ("best = None", "such as -1"),
        ("self.total = self.total * 1.5", "n * 3 // 2"),
        ("self.total = self.score + 1", "self.score[self.player]"),
        ("if self.dice == 1: pass", "self.dice[0]"),
        ("self.total = JUMPS.get(self.total)", "get(key, 0)"),
        ("self.total = JUMPS.pop(1)", "no method pop"),
        ("old = [0] * 3; new = old", "second name"),
    ],
)
def test_a_beginners_line_gets_a_remedy(written, line, words):
    shown, said = mistake_in(written(line, "JUMPS = {1: 2}", "score = PerPlayer(Number(0, 9))"))
    assert shown == line
    assert words in said


@pytest.mark.parametrize(
    ("inside", "widget", "words"),
    [
        ("", "Show(2, 3, G.total)", "Show(At(row, column), ...)"),
        ("plain = 0", "Show(At(2, 3), G.plain)", "total = Number(0, 99)"),
        ("", "Show(At(2, 3), G.row[4])", "its items are 0 to 3"),
        ("", "Show(At(2, 3), G.row[G.total])", "by a constant number"),
        ("score = PerPlayer(Number(0, 9))", "Show(At(2, 3), G.score[1])", "may have only 1 player"),
        ("", "ShowList(At(2, 3), G.row, cursor=G.row[0])", "a variable of its own"),
        ("", "ShowGrid(At(2, 3), G.row, (None,), die=Die())", "not both"),
        ("del globals()['Flag']\nflag = Flag()", "", "from tigen.rules import Flag"),
        ("def __init__(self): pass", "", "start_game"),
        ("flags = List(Flag, 3)", "", "Write Flag(...)"),
        ("many = Dice(3, *(Die(8, Ink(Colour(n))) for n in (3, 7, 9)))", "ShowDice(At(2, 3), G.many)", "size=1"),
    ],
)
def test_a_mistake_in_the_screen_or_the_variables_gets_a_remedy(written, inside, widget, words):
    assert words in mistake_in(written(inside=inside, screen=widget + "," * bool(widget)))[1]


@pytest.mark.parametrize(
    ("body", "is_round"),
    [
        ("self.total = self.dice[0] * 10", True),
        ("self.total = (0, 20, 50)[self.dice[0] % 3] + 10 * (self.total < 30)", True),
        ("self.total = self.dice[0] * 5", False),
        ("self.total = (0, 20, 55)[self.dice[0] % 3]", False),
        ("self.total = self.same(10) + self.same(self.dice[0])", False),
        ("for step in range(self.dice[0]):\n    self.total = step\n    step = 10", False),
    ],
)
def test_a_last_digit_that_is_always_0_is_drawn_once(written, body, is_round):
    path = written(f"self.dice.roll()\n{body}", inside="def same(self, n):\n    return n")
    assert tables(load_spec(path), Dialect.TI)["displays"][0].ends_in_nought == is_round
    assert agrees(path, "A" * 12)


ONE_MARK = "self.marks[self.dice[0] - 1] = self.dice[1] > 2"


@pytest.mark.parametrize(
    ("body", "labels", "is_strip"),
    [
        (f"if self.dice[2] == 1:\n    self.marks.reset()\nelse:\n    {ONE_MARK}", "", True),
        (f"{ONE_MARK}\nif self.dice[2] == 1:\n    self.marks.reset()", 'tuple("ABCDEF")', False),
        (f"if self.dice[2] == 1:\n    self.marks.reset()\n{ONE_MARK}", "", False),
        (f"{ONE_MARK}\nself.marks[self.dice[2] - 1] = True", "", False),
    ],
)
def test_a_row_is_wiped_at_once_only_if_nothing_is_lost(written, body, labels, is_strip):
    lamps = f"Lamps(At(2, 3), G.marks, {labels or '()'}, off=None, across=4),"
    path = written(f"self.dice.roll()\n{body}", inside="marks = List(Flag(), 6)", screen=lamps)
    assert bool(tables(load_spec(path), Dialect.TI)["displays"][0].strip) == is_strip
    assert agrees(path, "A" * 30)
