import json

import pytest
from click.testing import CliRunner

from tigen.api.runs import run
from tigen.cli.main import cli

# The most console seconds that Dice Factory may take.
TARGETS = {
    "ti": {"turn_mean": 1.7, "scan_mean": 0.27, "title_seconds": 20.78, "ready_seconds": 34.5},
    "xb": {"turn_mean": 1.3, "scan_mean": 0.25, "title_seconds": 3.5, "ready_seconds": 15},
}


def profile(*arguments):
    result = CliRunner().invoke(cli, ["profile", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result


@pytest.mark.parametrize("dialect", TARGETS)
def test_dice_factory_is_fast_enough(dialect):
    figures = profile("dice-factory", "--dialect", dialect, "--json")
    assert figures["turns"] >= 200
    assert {name: figures[name] for name, most in TARGETS[dialect].items() if not 0 < figures[name] <= most} == {}
    for table in ("lines", "template_lines"):
        seconds = [row["seconds"] for row in figures[table]]
        assert seconds == sorted(seconds, reverse=True)
        assert sum(seconds) == pytest.approx(figures["turn_mean"], rel=0.01)


def test_the_passes_can_be_left_out():
    plain, fast = (profile("pig", level, "--turns", 20, "--json") for level in ("-O0", "-O1"))
    assert fast["turn_mean"] < plain["turn_mean"]
    assert fast["title_seconds"] < plain["title_seconds"]


def test_a_game_is_shown_by_line_and_by_template_line():
    rows = profile("pig", "--turns", 10, "--top", 3).stdout.splitlines()
    assert "the mean turn" in rows[3]
    assert sum(".j2:" in row for row in rows) == 3


def test_a_program_is_shown_by_line(tmp_path):
    path = tmp_path / "roots.bas"
    path.write_text("100 INPUT N\n110 FOR I=1 TO N\n120 A=SQR(I)\n130 NEXT I\n", encoding="ascii")
    figures = profile(path, "--keys", r"30\n", "--json")
    assert figures["seconds"] == pytest.approx(run(path, keys=r"30\n").seconds, abs=1e-3)
    assert [figures["lines"][0][name] for name in ("line", "runs", "text")] == [120, 30, "A=SQR(I)"]
    assert "until it waited for a key" in profile(path).stdout


def test_an_error_is_mentioned(tmp_path):
    path = tmp_path / "bad.bas"
    path.write_text("100 A=SQR(-1)\n", encoding="ascii")
    assert "BAD ARGUMENT" in profile(path).stderr


def test_a_misspelt_game_gets_a_suggestion():
    result = CliRunner().invoke(cli, ["profile", "dice-factroy"])
    assert result.exit_code == 2
    assert "dice-factory" in result.stderr
