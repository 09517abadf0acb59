import json

import pytest
from click.testing import CliRunner

from tigen.cli.main import cli

FAULTY = '100 GOSUB 7000\n110 PRNT "A" +* ((\n120 CALL SCREEN(17)\n130 END\n7010 RETURN\n'


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "game.bas").write_text(text)
        return CliRunner().invoke(cli, ["check", "game.bas", *arguments])

    return run


def test_all_findings_come_with_line_and_caret(check):
    result = check(FAULTY)
    assert result.exit_code == 1
    assert "game.bas:1:11: error: there is no line 7000 [E004]\n    100 GOSUB 7000\n              ^\n" in result.stdout
    assert "3 errors" in result.stdout


def test_json(check):
    report = json.loads(check(FAULTY, "--json").stdout)
    found = [(each["code"], each["line"], each["row"], each["column"]) for each in report["findings"]]
    assert found == [("E004", 100, 1, 11), ("E002", 110, 2, 10), ("E008", 120, 3, 17)]
    assert (report["ok"], report["dialect"], report["consoles"]) == (False, "ti", {})


def test_a_line_that_the_editor_refuses_hides_no_other_finding_and_causes_none(check):
    report = json.loads(check('100 GOTO 110\n110 A$="OPEN\n120 PRINT A$;SQR(-4)\n', "--json").stdout)
    assert [(each["code"], each["row"]) for each in report["findings"]] == [("E001", 2), ("E008", 3)]


def test_warnings_fail_only_when_strict(check):
    text = '100 CALL CHAR(144,"FF")\n'
    assert (check(text).exit_code, check(text, "--strict").exit_code, check(text, "--dialect", "xb").exit_code) == (
        0,
        1,
        1,
    )
    assert "In TI BASIC:" in check(text).stdout
    assert "In Extended BASIC:" not in check(text).stdout


def test_a_tokenised_program_is_shown_as_listed(check):
    check("100 goto 5\n")
    CliRunner().invoke(cli, ["convert", "game.bas", "games.dsk"])
    result = CliRunner().invoke(cli, ["check", "games.dsk:GAME"])
    assert "    100 GOTO 5\n             ^\n" in result.stdout


@pytest.mark.parametrize("text", ["", "Dear reader,\n"])
def test_what_is_no_program_is_bad_input(check, text):
    result = check(text)
    assert result.exit_code == 2
    assert "game.bas" in result.stderr
