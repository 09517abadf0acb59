"""`check`, `list` and `convert` on several files, a folder or a whole disk; standard input and output; wildcards."""

import json
import sys
from pathlib import Path

import pytest

from tests.cli.running import names_on, tigen, tree
from tigen.cli import options

ONE, TWO = "100 PRINT 1\n", "100 PRINT 2\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/one.bas").write_text(ONE)
    Path("in/two.txt").write_text(TWO)
    Path("in/README.md").write_text("# My programs\n\n1. Load them.\n")
    Path("in/title.png").write_bytes(b"\x89PNG" + bytes(range(99)))
    tigen("convert", "in", "g.dsk")
    tigen("disk", "add", "g.dsk", "in/README.md", "--raw", "DV80")


def test_list():
    listed = tigen("list", "g.dsk")
    assert listed.stdout == f"==> g.dsk:ONE <==\n{ONE}\n==> g.dsk:TWO <==\n{TWO}"
    assert "g.dsk:README: note: passed over" in listed.stderr
    assert tigen("list", "in").stdout == tigen("list", str(Path("in/one.bas")), str(Path("in/two.txt"))).stdout
    assert TWO in tigen("list", "missing.bas", "in/two.txt", status=2).stdout
    assert "is not BASIC" in tigen("list", "in/one.bas", "g.dsk:README", status=2).stderr


def test_check():
    assert tigen("check", "g.dsk", "in").stdout.endswith("4 of 4 program(s) passed.\n")
    Path("in/bad.bas").write_text("100 GOTO 5\n")
    report = json.loads(tigen("check", "in", "--json", status=1).stdout)
    assert not report["ok"]
    assert [Path(source).name for source, each in report["programs"].items() if not each["ok"]] == ["bad.bas"]
    assert not json.loads(tigen("check", "g.dsk", "missing.bas", "--json", status=2).stdout)["ok"]


def test_a_folder_with_no_program():
    Path("empty").mkdir()
    assert "empty: error: there is no BASIC program here" in tigen("check", "empty", status=2).stderr


def test_convert_a_disk_into_a_folder():
    tigen("convert", "g.dsk", "listings", "--to", "text")
    assert tree("listings") == {"ONE.bas": ONE.encode(), "TWO.bas": TWO.encode()}
    tigen("convert", "g.dsk", "DSK1/")
    tigen("convert", "DSK1", "copy.dsk")
    assert names_on("copy.dsk") == ["ONE", "README", "TWO"]


def test_one_bad_listing_does_not_hold_up_a_folder_but_does_a_disk():
    Path("in/bad.bas").write_text("100 PRNT ((\n")
    error = tigen("convert", "in", "out/", status=2).stderr
    assert "bad.bas:1" in error and "the other 2 file(s) were converted" in error
    assert tree("out").keys() == {"ONE", "TWO"}
    tigen("convert", "in", "out.dsk", status=2)
    assert not Path("out.dsk").exists()


def test_several_processes_give_the_same_result(monkeypatch):
    monkeypatch.setattr("tigen.api.programs._WORTH_SHARING", 0)
    Path("in/bad.bas").write_text("100 PRNT ((\n")
    errors = [tigen("convert", "in", f"out{jobs}/", "--jobs", jobs, status=2).stderr for jobs in "12"]
    assert errors[0] == errors[1].replace("out2", "out1") and tree("out1") == tree("out2") != {}


def test_names_that_shorten_to_one_are_told_apart():
    Path("adventure-1.bas").write_text(ONE)
    Path("adventure-2.bas").write_text(TWO)
    assert "so this one is ADVENTUR-2" in tigen("convert", "adventure-1.bas", "adventure-2.bas", "out/").stderr
    assert {tigen("list", f"out/{name}").stdout for name in tree("out")} == {ONE, TWO}


def test_the_last_of_several_files_is_not_taken_for_the_output():
    before = tree()
    assert "only to a folder or a disk" in tigen("convert", "g.dsk:ONE", "in/two.txt", "in/one.bas", status=2).stderr
    assert tree() == before


def test_one_of_the_outputs_would_overwrite_another_input():
    Path("ONE.bas").write_text("100 PRNT ((\n")
    assert "overwrite the input" in tigen("convert", "g.dsk", "ONE.bas", ".", "--to", "text", status=2).stderr


@pytest.mark.parametrize("form", ["text", "program", "tifiles", "dsk", "wav"])
def test_standard_input_and_output(form):
    before = tree()
    data = tigen("convert", "-", "-", "--to", form, stdin=ONE.encode("utf-16")).stdout_bytes
    assert tigen("list", "-", stdin=data).stdout == tigen("convert", "-", "-", stdin=data).stdout == ONE
    assert tree() == before


def test_other_commands_read_standard_input():
    assert "nothing is wrong" in tigen("check", "-", stdin=ONE).stdout
    assert "   2" in tigen("run", "-", stdin=TWO).stdout
    assert tigen("optimise", "-", "-", stdin="100 REM\n110 PRINT 1+1\n").stdout.endswith(" PRINT 2\n")
    tigen("disk", "add", "g.dsk", "-", "--name", "PIPED", stdin=ONE)
    assert "PIPED" in names_on("g.dsk")


def test_on_windows_paths_are_expanded_and_keys_are_not(monkeypatch, capsys):
    from tigen.cli.main import main

    Path("ask.bas").write_text("100 INPUT A$\n")
    monkeypatch.setattr(options, "sys", type("Windows", (), {"platform": "win32"}))
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(Path.cwd()))
    assert "2 of 2" in tigen("check", "*.bas", "~/in/o?e.bas").stdout
    monkeypatch.setattr(sys, "argv", ["tigen", "run", "~/as*.bas", "--keys", r"~$$%%?\n"])
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    with pytest.raises(SystemExit):
        main()
    assert "? ~$$%%?" in capsys.readouterr().out
