"""The referee and its plan, against programs that are built from slightly different rules."""

import pickle
import subprocess
import sys

import pytest

import tigen
from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game
from tigen.families.rules import plan
from tigen.schema.loading import load_spec
from tigen.verify.checks.plan import Check
from tigen.verify.harness.session import Subject
from tigen.verify.verification import Examiner

GAME = """\
from tigen.rules import *

class G(Rules):
    total = Number(-9, 40, capped=True)
    best = Best(0, 40, saved=True)
    dice = Dice(2)
    pointer = Cursor(2)

    @move("R", "ROLL")
    def roll(self):
        self.dice.roll()
        self.pause(2)
        if self.dice[0] == 2 and self.dice[1] == 5:
            self.announce("RARE", (Note(100, 440),))
            self.total -= 3
        self.total += self.dice[0] - 1
        self.end_turn()

    @move(pointer, "STOP")
    def stop(self, place):
        self.require(self.total >= 17, "TOO SOON")
        self.best = max(self.best, self.total - place)
        self.win(0)

def quick(game):
    if game.can(game.stop, 0):
        game.stop(0)
    game.roll()

SPEC = Game(name="g", title="G", rules=G, score=G.total, title_page=Page(), screen=(
    ShowDice(At(3, 3), G.dice, cursor=G.pointer),
    Show(At(9, 3), G.total),
    Bar(At(11, 3), G.total, 8),
    Show(At(13, 3), G.best),
))
"""


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    path = tmp_path_factory.mktemp("referee") / "g.py"
    path.write_text(GAME)
    spec = load_spec(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "_WORK", 2000)
        yield spec


def broken_rules(spec, path, dialect=Dialect.XB):
    """What the plan finds wrong with the program that is built from `path`."""
    program = compile_game(load_spec(path), dialect, optimise=False).program
    examiner = Examiner(Subject("g", spec, dialect, dialect, program))
    tallies = [examiner.perform(Check(*each)) for each in examiner.harness.referee.scenarios(False)]
    return {rule: failure.violation.message for tally in tallies for rule, failure in tally.failures.items()}


@pytest.mark.parametrize("dialect", Dialect)
def test_the_right_program_passes(spec, dialect):
    assert broken_rules(spec, spec.origin.path, dialect) == {}


@pytest.mark.parametrize(
    ("right", "wrong", "rule", "words"),
    [
        (">= 17", "> 17", "the key hints", "the hint for stop"),
        ("self.dice[1] == 5", "self.dice[1] >= 5", "tunes", "should be silence"),
        ("Note(100, 440)", "Note(100, 466)", "tunes", "should be 440 Hz"),
        ("self.pause(2)", "self.pause(0.2)", "total", "at pause 1"),
        ("-9, 40, capped", "-9, 39, capped", "total", "total should be 40, but is 39"),
        ("G.total, 8)", "G.total, 8, high=41)", "total", "full"),
        ("saved=True", "saved=False", "best", "but is 0"),
    ],
)
def test_a_small_difference_is_found(spec, tmp_path, right, wrong, rule, words):
    (tmp_path / "wrong.py").write_text(GAME.replace(right, wrong))
    assert words in broken_rules(spec, tmp_path / "wrong.py")[rule]


def test_a_spec_comes_back_from_a_pickle_as_itself(spec):
    assert pickle.loads(pickle.dumps(spec)) is spec


def test_the_plan_is_the_same_in_another_process(spec):
    script = (
        "import pickle, sys; from tigen.families.rules import plan; plan._WORK = 2000\n"
        "pickle.dump(plan.plan_of(pickle.load(sys.stdin.buffer), False), sys.stdout.buffer)"
    )
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(spec), capture_output=True, check=True)
    assert pickle.loads(done.stdout) == plan.plan_of(spec, False)


def test_a_strategy_of_the_authors_is_simulated(spec):
    random, _, quick = tigen.simulate(spec, games=30, strategies=["quick"])
    assert quick.wins_by_seat == [30] and quick.move_counts["stop"] == 30
    assert 17 <= min(quick.scores) <= max(quick.scores) <= 21 < max(random.scores)
    assert quick.event_counts["roll"] == quick.move_counts["roll"] > quick.event_counts["RARE"] > 0


def test_a_strategy_that_breaks_the_rules_is_told_so(spec):
    def hasty(game):
        game.stop(1)

    with pytest.raises(tigen.TigenError, match=r"hasty\(\) makes the move stop\(1\), which is refused: TOO SOON"):
        tigen.simulate(spec, games=1, strategies=[hasty])


def test_a_profile_counts_every_key_of_a_turn(spec):
    profile = tigen.profile(spec, "xb", optimise=False, turns=30)
    assert 0 < profile.move_mean - 1e-9 <= profile.work_mean < profile.turn_mean - 0.5  # the pause is no work
    assert sum(line.seconds for line in profile.lines) == pytest.approx(profile.turn_mean, rel=0.01)
    assert any(line.template == str(spec.origin.path) for line in profile.template_lines)
