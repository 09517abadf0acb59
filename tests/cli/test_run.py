import json

import pytest
from click.testing import CliRunner
from PIL import Image

from tigen.cli.main import cli

ASK = '100 INPUT "NAME? ":N$\n110 PRINT "HELLO ";N$\n'
KEYS = "100 FOR I=1 TO 4\n110 CALL KEY(0,K,S)\n120 IF S=0 THEN 110\n130 PRINT K;\n140 NEXT I\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(text, *arguments):
        (tmp_path / "game.bas").write_text(text)
        return CliRunner().invoke(cli, ["run", "game.bas", *arguments])

    return invoke


@pytest.fixture
def record(run):
    return lambda text, *arguments: json.loads(run(text, "--json", *arguments).stdout)


def test_it_shows_the_screen_and_says_how_it_ended(run):
    result = run(ASK, "--keys", r"ANN\n")
    assert result.exit_code == 0
    assert result.stdout == " >RUN\n  NAME? ANN\n  HELLO ANN\n\n  ** DONE **\n\n >\n"
    assert "Ended after" in result.stderr
    assert "of 14,600 bytes at the peak" in result.stderr


def test_json_has_the_fields_of_a_recording(record):
    found = record(ASK, "--disk")
    assert (found["state"], found["rejected"], found["error"], found["dialect"]) == ("waiting", [], None, "ti")
    assert (len(found["screen"]), found["screen"][-1]) == (24, "  NAME?")
    assert found["memory"]["peak"] + found["memory"]["free"] == 12_512
    assert found == record(ASK, "--disk")


def test_an_error_is_status_1_even_in_a_line_that_does_not_parse(run):
    result = run('100 PRINT "A"\n110 A=*2\n', "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["error"] == {"kind": "error", "text": "INCORRECT STATEMENT", "line": 110}


def test_key_escapes(record):
    assert "   92  10  13  110" in record(KEYS, "--keys", r"\\\x00\x0a\nn")["screen"]


@pytest.mark.parametrize("keys", [r"\q", "\\", r"\x1", "é"])
def test_bad_keys_are_refused(run, keys):
    result = run(KEYS, "--keys", keys)
    assert (result.exit_code, "the keys hold" in result.stderr) == (2, True)


@pytest.mark.parametrize("text", ["100 GOTO 100", KEYS, ASK, "100 CALL SOUND(4250,440,0)\n110 GOTO 100"])
def test_the_limit_ends_an_endless_run(record, text):
    found = record(text, "--limit", "7.5", "--polls", "0")
    assert (found["state"], found["seconds"]) == ("timeout", 7.5)


def test_typed_lines_meet_the_editor(run, record):
    assert run("100 A%=1\n", "--typed").exit_code == 1
    found = record("100 A%=1\n110 END\n", "--typed", "--dialect", "xb")
    assert found["state"] == "rejected"
    assert found["rejected"] == [{"line": "100 A%=1", "message": "* UNRECOGNIZED CHARACTER"}]


@pytest.mark.parametrize("arguments", [(), ("--typed",)])
def test_the_dialect_is_worked_out(record, arguments):
    assert record("100 A=1 :: B=2\n", *arguments)["dialect"] == "xb"


@pytest.mark.parametrize("arguments", [(), ("--typed",)])
def test_an_empty_file_is_bad_input(run, arguments):
    assert run("", *arguments).exit_code == 2


def test_machine_code_is_refused_by_name(run):
    result = run('100 CALL LINK("A")\n', "--dialect", "xb")
    assert result.exit_code == 2
    assert "game.bas: error: line 100: CALL LINK needs machine code" in result.stderr


def test_files_and_programs_on_a_host_folder(run, record, tmp_path):
    (tmp_path / "disk").mkdir()
    run('100 OPEN #1:"DSK1.SCORE"\n110 PRINT #1:42\n', "--dsk1", "disk")
    run('100 OPEN #1:"DSK1.SCORE",INPUT\n110 INPUT #1:A\n120 PRINT A\n')
    assert CliRunner().invoke(cli, ["convert", "game.bas", "disk/SHOW"]).exit_code == 0
    assert "   42" in record('100 RUN "DSK1.SHOW"\n', "--dsk1", "disk")["screen"]


def test_pictures(run, tmp_path):
    text = "100 FOR I=1 TO 20\n110 CALL HCHAR(1,I,65)\n120 NEXT I\n"
    assert run(text, "--screenshot", "a.png", "--gif", "a.gif", "--scale", "2").exit_code == 0
    with Image.open(tmp_path / "a.png") as still, Image.open(tmp_path / "a.gif") as film:
        assert still.size == film.size == (512, 384)
        assert film.n_frames >= 8


def test_filming_changes_nothing(record):
    assert record(KEYS, "--keys", "AB", "--gif", "a.gif") == record(KEYS, "--keys", "AB")


def test_control_codes_do_not_reach_the_terminal(run):
    assert "  #[2J#\n" in run('100 PRINT CHR$(27);"[2J";CHR$(155)\n').stdout
