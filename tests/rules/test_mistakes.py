"""Mistakes in a game's rules, which the verifier's search must find and explain."""

import re
import textwrap

import pytest
from click.testing import CliRunner

from tigen.cli.main import cli
from tigen.errors import TigenError
from tigen.families.rules import plan
from tigen.schema.loading import load_spec

GAME = """\
from tigen.rules import *

class G(Rules):
    total = Number(0, 30, capped=True)
    dice = Dice(1)
{declared}
    @move("R", "ROLL")
    def roll(self):
{guard}
        self.dice.roll()
        self.total += self.dice[0]
{rolled}
    @move("H", "HOLD")
    def hold(self):
        self.require(self.total > 0 and self.total != 29, "NO")
        self.total = 0
        self.end_turn()

SPEC = Game(name="g", title="G", rules=G, players=(1, 2), screen=(
    ShowDice(At(3, 3), G.dice),
    {widget},
))
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Writes the game with some lines added, of which one ends in "# here"."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plan, "_WORK", 1500)

    def write(declared="", guard="", rolled="", widget="Show(At(9, 3), G.total)"):
        parts = {"declared": (declared, 4), "guard": (guard, 8), "rolled": (rolled, 8)}
        parts = {name: textwrap.indent(text, " " * indent) for name, (text, indent) in parts.items()}
        text = GAME.format(widget=widget, **parts)
        (tmp_path / "g.py").write_text(text)
        return next((number for number, row in enumerate(text.split("\n"), 1) if "# here" in row), None)

    return write


def reports():
    with pytest.raises(TigenError) as raised:
        plan.plan_of(load_spec("g.py"), False)
    return raised.value.diagnostics


@pytest.mark.parametrize(
    ("lines", "words", "keys"),
    [
        ({"declared": "rolls = Number(0, 7)", "rolled": "self.rolls += 1  # here"}, "rolls would be 8", 9),
        ({"widget": "Show(At(9, 3), G.total, digits=1),  # here\n    Label('X', 12)"}, "too wide for the 1 digit", 3),
        (
            {
                "declared": "def level(self): return self.total // 13",
                "widget": "ShowWord(At(9, 3), G.level, ['A', 'B'])  # here\n",
            },
            "level would be 2, and its widget has no word",
            6,
        ),
        ({"rolled": "while self.total == 17:  # here\n    pass"}, "this loop is still going", 4),
        ({"rolled": "self.total = 99 // (self.total - 23) * 0 + self.total  # here"}, "divides by 0", 5),
        (
            {"rolled": "self.total += (0, 0, 0, 0, 0, 0)[self.dice[0]]  # here"},
            "an item that the table does not have",
            2,
        ),
        (
            {"declared": "@move('A-C', '')\ndef look(self, n):\n    self.require(5 // (n - 2) > 9)  # here"},
            "divides by 0",
            2,
        ),
        ({"rolled": "self.announce(f'{self.total} ' + 'X' * 26)  # here"}, "has 29 characters", 3),
        ({"declared": "@invariant  # here\ndef small(self): return self.total != 13"}, "invariant small is false", 4),
        (
            {"declared": "def computer(self):\n    self.hold()  # here"},
            "makes the move hold(), which is refused: NO",
            4,
        ),
        ({"declared": "def computer(self):  # here\n    pass"}, "computer() chose no move", 4),
        ({"declared": "def computer(self):  # here\n    self.roll()"}, "no person gets a turn", 4),
        ({"declared": "def start_turn(self):  # here\n    self.end_turn()"}, "nobody ever moves", 1),
    ],
)
def test_a_mistake_has_its_line_and_the_shortest_play(written, lines, words, keys):
    line = written(**lines)
    (report,) = reports()
    assert words in report.message
    assert (report.place.file, report.place.line) == ("g.py", line)
    assert re.search(r"it has (\d+) key", report.hint)[1] == str(keys)


def test_a_turn_with_no_legal_move(written):
    written(guard="self.require(self.total < 29)")
    (report,) = reports()
    assert report.message == "PLAYER 1 has no legal move"
    assert report.place.excerpt == '@move("R", "ROLL")'
    assert "it has 6 keys" in report.hint


def test_a_false_example_is_reported_beside_other_mistakes(written):
    example = "@example(dice=[4])\ndef four(self):\n    self.roll()\n    assert self.total == 5  # here"
    line = written(declared=example, rolled="self.total //= self.dice[0] != 6")
    first, second = reports()
    assert (first.message, first.place.line) == ("in the example four, this is not so", line)
    assert second.message == "this divides by 0"


def test_rolling_until_the_luck_turns_is_no_endless_loop(written):
    written(rolled="while self.dice[0] == 1:\n    self.dice.roll()")
    assert plan.plan_of(load_spec("g.py"), False).reached.gaps == ()


def test_a_move_that_takes_one_large_number_is_found(written):
    bet = "@move(amount, '')\ndef bet(self, n):\n    self.require(n == 999_999_999)\n    self.win(0)"
    written(declared=f"amount = Typed(999_999_999)\n{bet}")
    assert plan.plan_of(load_spec("g.py"), False).reached.gaps == ()


def test_a_line_that_cannot_be_reached_is_listed(written):
    line = written(rolled="if self.total > 40:  # here\n    self.end_game()")
    gaps = plan.plan_of(load_spec("g.py"), False).reached.gaps
    assert [(what, place.line) for what, place in gaps] == [("is never true", line), ("never runs", line + 1)]


@pytest.mark.parametrize("command", ["verify", "simulate", "profile"])
def test_every_command_that_plays_explains_a_mistake(written, command):
    line = written(rolled="self.total //= self.dice[0] != 6  # here")
    options = ["--jobs", "2"] * (command == "simulate") or ["--dialect", "xb"]
    result = CliRunner().invoke(cli, [command, "g.py", *options], catch_exceptions=False)
    assert result.exit_code == 2
    assert f"g.py:{line}: error: this divides by 0" in result.stderr
    assert "R      rolls 6" in result.stderr
