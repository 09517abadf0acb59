import json
import os
import subprocess
import sys
from statistics import geometric_mean

import pytest
from click.testing import CliRunner

from tests.compiler.equivalence import mixed_programs, typed
from tigen.api.inputs import load
from tigen.api.performance import optimise_program
from tigen.api.runs import run
from tigen.basic.dialect import Dialect
from tigen.cli.main import cli

SQUARES = """100 REM SUM OF SQUARES
110 DEF SQUARE(VALUE)=VALUE^2
120 FOR COUNTER=1 TO 50
130 LET TOTAL=TOTAL+SQUARE(COUNTER)
140 NEXT COUNTER
150 PRINT "THE SUM IS"
160 PRINT TOTAL
170 END
"""


@pytest.fixture
def optimise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(text, *arguments):
        (tmp_path / "in.bas").write_text(text, encoding="ascii")
        return CliRunner().invoke(cli, ["optimise", "in.bas", *(arguments or ["out.bas"])])

    return invoke


@pytest.mark.parametrize("target", ["out.bas", "OUT", "out.v9t9", "out.dsk", "out.wav"])
def test_any_form_comes_out_faster_and_smaller(optimise, target):
    result = optimise(SQUARES, target, "--json")
    assert result.exit_code == 0
    figures, old, new = json.loads(result.stdout), run("in.bas"), run(target)
    assert new.screen == old.screen
    assert (figures["before"]["seconds"], figures["after"]["seconds"]) == pytest.approx(
        (old.seconds, new.seconds), abs=1e-3
    )
    assert new.seconds < old.seconds / 3
    assert figures["after"]["size"] == load(target).program.size < figures["before"]["size"] / 2


def test_the_summary_gives_size_and_time(optimise):
    rows = optimise(SQUARES).stdout.splitlines()
    assert rows[0] == "out.bas: TI BASIC"
    assert [row.split()[0] for row in rows[2:]] == ["bytes", "bytes", "lines", "seconds", "seconds"]


def test_a_file_on_a_disk_is_replaced_only_on_request(optimise):
    assert optimise(SQUARES, "games.dsk:SUM").exit_code == 0
    assert optimise(SQUARES, "games.dsk:SUM").exit_code == 2
    assert optimise(SQUARES, "games.dsk:SUM", "--replace").exit_code == 0
    assert run("games.dsk:SUM").screen == run("in.bas").screen


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("100 REM A\n110 ON ERROR 130\n120 END\n130 RETURN NEXT\n", "in.bas:2"),
        ("100 FOR I=1 TO 2\n110 PRINT I\n", "RUN stops at once"),
    ],
)
def test_it_says_why_it_held_back(optimise, text, words):
    result = optimise(text)
    assert result.exit_code == 0
    assert words in result.stderr
    assert run("out.bas").screen == run("in.bas").screen


@pytest.mark.parametrize("text", ["100 A=1\n110 B=A/0\n120 PRINT B\n", "100 A=11\n110 PRINT 1\n120 PRINT V(A)\n"])
def test_a_message_in_the_trial_keeps_its_line_number(optimise, text):
    optimise(text, "out.bas", "--dialect", "xb")
    assert run("out.bas", Dialect.XB).screen == run("in.bas", Dialect.XB).screen


@pytest.mark.parametrize(
    ("text", "words"),
    [("100 PRINT 1\n110 GOTO 100\n", "neither ends nor waits"), ('100 CALL LINK("HELLO")\n', "machine code")],
)
def test_a_program_that_cannot_be_timed_is_still_optimised(optimise, text, words):
    result = optimise("90 REM NOTE\n" + text)
    assert words in result.stdout
    assert load("out.bas").program.size < load("in.bas").program.size


def test_bad_input_writes_nothing(optimise, tmp_path):
    result = optimise("this is no program\n")
    assert result.exit_code == 2
    assert "in.bas" in result.stderr
    assert not (tmp_path / "out.bas").exists()


def test_a_program_too_large_for_the_console_can_be_made_to_fit():
    lines = [f'PRINT "{n}";' if n % 2 else "REM " + "X" * 90 for n in range(320)]
    result = optimise_program(typed(lines, "ti"), Dialect.TI)
    assert result.before.peak > 14_600 > result.after.peak


def test_no_mixed_program_gets_slower():
    results = [optimise_program(program, dialect) for program, dialect in mixed_programs()]
    assert all(each.after.seconds <= each.before.seconds and not each.notes for each in results)
    assert geometric_mean(each.after.size / each.before.size for each in results) < 0.9
    assert geometric_mean(each.after.seconds / each.before.seconds for each in results) < 0.95


def test_the_result_does_not_depend_on_the_hash_seed():
    script = (
        "import hashlib; from tigen.api.games import compile_target; from tigen.basic.dialect import Dialect;"
        "print(hashlib.sha256(repr([compile_target('pig', each).program for each in Dialect]).encode()).hexdigest())"
    )
    digests = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(digests) == 1


def test_turning_off_quit_holds_nothing_back():
    listing = "CALL INIT | CALL LOAD(-31806,16) | TOTAL=0 | FOR I=1 TO 9 | TOTAL=TOTAL+I | NEXT I | PRINT TOTAL"
    result = optimise_program(typed(listing, "xb"), Dialect.XB)
    assert (result.state, result.notes, result.after.lines) == ("ended", (), 1)
