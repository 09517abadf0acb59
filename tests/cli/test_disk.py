import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tigen.cli.main import cli
from tigen.media.disk import Disk
from tigen.media.headers import from_header, to_v9t9
from tigen.media.tifile import TIFile

SCORES = TIFile.of_records("SCORES", [b"\1A", b"\1B"], 100, variable=False, internal=True)._replace(flags=0x0A)


def disk(*arguments, status=0):
    result = CliRunner().invoke(cli, ["disk", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def patch(at, new):
    data = bytearray(Path("a.dsk").read_bytes())
    data[at : at + len(new)] = new
    Path("a.dsk").write_bytes(data)


def names():
    return Disk(Path("a.dsk").read_bytes()).names()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.bas").write_text("10 END\n")
    Path("read.txt").write_text("HELLO\nTHERE\n")
    Path("scores.v9t9").write_bytes(to_v9t9(SCORES))
    disk("new", "a.dsk", "--name", "GAMES", "--geometry", "dssd")
    disk("add", "a.dsk", "scores.v9t9", "game.bas")
    disk("add", "a.dsk", "read.txt", "--raw", "DV80")


def test_ls():
    assert disk("ls", "a.dsk").stdout.splitlines() == [
        "GAMES: DSSD, 3 file(s), 712 of 720 sectors free",
        "GAME          2  PROGRAM          15 bytes",
        "READ          2  DIS/VAR 80      2 records",
        "SCORES        2  INT/FIX 100     2 records  protected",
    ]
    found = json.loads(disk("ls", "a.dsk", "--json").stdout)
    assert (found["free"], found["files"][0]["name"], found["files"][0]["bytes"]) == (712, "GAME", 15)


def test_nothing_is_overwritten_without_the_flag():
    disk("get", "a.dsk:GAME")
    for command in (["get", "a.dsk"], ["add", "a.dsk", "game.bas"], ["new", "a.dsk"]):
        assert "--replace" in disk(*command, status=2).stderr
        disk(*command, "--replace")
    assert names() == []


def test_files_of_any_type_come_back_unchanged():
    disk("get", "a.dsk", "SCORES", "--out", "DSK1")
    disk("get", "a.dsk", "read", "--to", "raw", "--out", "DSK1")
    assert from_header(Path("DSK1/SCORES").read_bytes(), "") == SCORES
    assert Path("DSK1/READ").read_bytes() == b"HELLO\nTHERE\n"
    disk("add", "b.dsk", "a.dsk")
    assert Disk(Path("b.dsk").read_bytes()).read("SCORES") == SCORES


def test_a_change_is_made_whole_or_not_at_all():
    before = Path("a.dsk").read_bytes()
    Path("good.bas").write_text("10 END\n")
    Path("huge").write_bytes(bytes(200_000))
    disk("add", "a.dsk", "good.bas", "read.txt", status=2)
    assert "needs 783 sectors, and 712 are free" in disk("add", "a.dsk", "huge", "--raw", "program", status=2).stderr
    disk("rm", "a.dsk", "GAME", "NONE", status=2)
    disk("rm", "a.dsk", "GAME", "SCORES", status=2)
    assert Path("a.dsk").read_bytes() == before
    disk("rm", "a.dsk", "GAME", "SCORES", "--force")
    assert names() == ["READ"]


def test_no_name_leads_out_of_the_folder():
    for sector, name in ((2, b"../X"), (3, b"__/x"), (4, b"/\x1b[2J")):
        patch(sector * 256, name.ljust(10))
    before = set(Path().rglob("*"))
    assert "'../X' cannot be a host file's name" in disk("get", "a.dsk", "--out", "out").stderr
    assert {path.as_posix() for path in set(Path().rglob("*")) - before} == {
        "out",
        "out/__.x",
        "out/__.X-2",
        "out/~~[2J",
    }
    assert "\x1b" not in disk("ls", "a.dsk").output


def test_check_and_damage():
    assert "no faults" in disk("check", "a.dsk").stdout
    patch(35 * 256 + 10, b"\0\0")
    patch(2 * 256 + 0x1C, b"\xff\x0f\0")
    report = disk("check", "a.dsk", status=1).stdout
    assert "SCORES is damaged" in report and "GAME: the program is damaged" in report and "sector 34" in report
    assert "READ" in disk("ls", "a.dsk", status=2).stdout
    disk("get", "a.dsk", "--out", "out", status=2)
    assert not Path("out").exists()
