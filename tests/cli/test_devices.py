"""`tigen run` with disks and a printer, and without the devices that a program needs."""

import json
from pathlib import Path

import pytest

from tests.cli.running import names_on, tigen, tree

SAVES = '100 OPEN #1:"DSK1.SCORES",OUTPUT\n110 PRINT #1:42\n120 CLOSE #1\n130 PRINT "PART TWO"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(target, listing):
    tigen("convert", "-", target, stdin=listing)


@pytest.mark.parametrize("source", ["g.dsk", "g.dsk:LOAD", "g.hfe"])
def test_a_programs_own_disk_is_mounted_and_changed_only_on_request(source):
    disk = source[:5]
    put(f"{disk}:LOAD", '100 RUN "DSK1.PART2"\n')
    put(f"{disk}:PART2", SAVES)
    before = tree()
    result = tigen("run", source)
    assert "PART TWO" in result.stdout and f"add --dsk1 {disk}" in result.stderr
    assert tree() == before
    assert "note" not in tigen("run", source, "--dsk1", disk).stderr
    assert names_on(disk) == ["LOAD", "PART2", "SCORES"]
    assert json.loads(tigen("profile", source, "--json").stdout)["state"] == "ended"


def test_a_program_that_uses_no_files_keeps_the_memory_of_a_bare_console():
    put("g.dsk:BIG", "100 DIM A(1750)\n110 A(1)=1\n")
    tigen("run", "g.dsk:BIG")
    assert "MEMORY FULL" in tigen("run", "g.dsk:BIG", "--disk", status=1).stdout


def test_three_drives():
    put("two.dsk:PART2", SAVES.replace("DSK1", "DSK3"))
    put("a.bas", '100 RUN "DSK2.PART2"\n')
    Path("three").mkdir()
    tigen("run", "a.bas", "--dsk2", "two.dsk", "--dsk3", "three")
    assert tree("three").keys() == {"SCORES"}


def test_a_printer():
    put("a.bas", '100 OPEN #1:"PIO"\n110 INPUT A$\n120 PRINT #1:"DEAR ";A$\n')
    for _ in range(2):
        tigen("run", "a.bas", "--keys", r"ANN\n", "--printer", "paper.txt")
    assert Path("paper.txt").read_text() == "DEAR ANN\n"
    before = tree()
    for file in "paper.txt", "a.bas":
        assert "--replace" in tigen("run", "a.bas", "--keys", r"BOB\n", "--printer", file, status=2).stderr
    assert tree() == before
    tigen("run", "a.bas", "--keys", r"BOB\n", "--printer", "paper.txt", "--replace")
    assert Path("paper.txt").read_text() == "DEAR BOB\n"


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ('OPEN #1:"CS1",INPUT,FIXED', "needs CS1, which is not attached"),
        ('OPEN #1:"SPEECH",OUTPUT', "needs SPEECH, which is not attached"),
        ('OPEN #1:"TIPI.SCORES"', "needs TIPI, which is not attached"),
        ('OPEN #1:"RS232.BA=9600"', "--printer"),
        ('OPEN #1:"DSK1.A"', "--disk"),
        ('OPEN #1:"DSK2.A"', "--dsk2"),
        ('CALL TIPI("A")', "CALL TIPI is not part of this BASIC"),
        ("CALL INIT", "--ram32k"),
    ],
)
def test_what_is_not_attached_is_named(statement, words):
    assert words in tigen("run", "-", "--dialect", "xb", stdin=f"100 {statement}\n", status=1).stderr


def test_a_picture_is_not_named_for_another_format():
    assert "Call it a.png" in tigen("run", "-", "--screenshot", "a.jpg", stdin="100 END\n", status=2).stderr
    assert not tree()
