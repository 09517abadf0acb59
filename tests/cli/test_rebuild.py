"""`tigen build` into a folder that already has files in it."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.cli.running import names_on, tigen, tree
from tigen import load

DISK = "hi/hi.dsk"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hi.bas").write_text('PRINT "ONE"\n')
    Path("a.bas").write_text("100 REM MINE\n")


def build(*arguments, status=0):
    return tigen("build", "hi.bas", "--out", ".", *arguments, status=status)


def rebuild(*arguments, status=0):
    Path("hi.bas").write_text(Path("hi.bas").read_text() + 'PRINT "MORE"\n')
    return build(*arguments, status=status)


@pytest.mark.parametrize("name", ["xb.bas", "ti.wav", "DSK1/LOAD", "manifest.json", "hi.dsk"])
def test_a_foreign_file_stops_the_build(name):
    (path := Path("hi", name)).parent.mkdir(parents=True)
    path.write_text('{"name": "my web app"}')
    before = tree()
    assert f"{path}: error: the build would overwrite" in build(status=2).stderr
    assert tree() == before
    build("--replace")
    build("--check")


def test_a_foreign_disk_keeps_its_files_even_when_it_is_taken_over():
    tigen("convert", "a.bas", f"{DISK}:MINE")
    build(status=2)
    assert names_on(DISK) == ["MINE"]
    build("--replace")
    assert names_on(DISK) == ["HI", "HIX", "LOAD", "MINE"]


def test_what_was_added_to_the_disk_stays_through_every_rebuild():
    build()
    tigen("disk", "add", DISK, "a.bas", "--raw", "DV80", "--name", "SCORES")
    for arguments in (), (), ("--dialect", "xb"):
        assert "kept on the disk: SCORES" in rebuild(*arguments).stderr
        assert names_on(DISK) == ["HI", "HIX", "LOAD", "SCORES"]
        build("--check", *arguments)
    assert tigen("list", f"{DISK}:HIX").stdout.count("MORE") == 3
    recorded = json.loads(Path("hi/manifest.json").read_text())["files"]["hi.dsk"]
    assert recorded == hashlib.sha256(Path(DISK).read_bytes()).hexdigest()
    assert not Path("hi/edited").exists()


def test_the_disk_grows_to_hold_what_was_added():
    build()
    Path("big").write_bytes(bytes(351 * 256))
    tigen("disk", "add", DISK, "big", "--raw", "PROGRAM")
    Path("hi.bas").write_text("".join(f'PRINT "ROW {number} OF MANY"\n' for number in range(30)))
    build()
    assert names_on(DISK) == ["BIG", "HI", "HIX", "LOAD"] and Path(DISK).stat().st_size == 720 * 256


def test_each_edit_is_kept_as_a_copy():
    build()
    for copy in "xb.bas", "xb-2.bas":
        Path("hi/xb.bas").write_text(f"100 REM {copy}\n")
        assert str(Path("hi/edited", copy)) in rebuild().stderr
    assert tree("hi/edited").keys() == {"xb.bas", "xb-2.bas"}
    assert Path("hi/edited/xb.bas").read_text() == "100 REM xb.bas\n"
    assert "MORE" in Path("hi/xb.bas").read_text()


def test_a_program_saved_over_the_built_one_is_kept_as_a_copy():
    build()
    tigen("convert", "a.bas", f"{DISK}:HIX", "--replace")
    tigen("convert", "a.bas", "hi/DSK1/LOAD")
    assert "hi.dsk:HIX: warning: this was edited" in rebuild().stderr
    assert load("hi/edited/HIX").program == load("hi/edited/LOAD").program == load("a.bas").program
    assert "MORE" in tigen("list", f"{DISK}:HIX").stdout


def test_a_file_on_the_disk_is_foreign_to_a_build_that_newly_wants_its_name():
    build("--dialect", "ti")
    tigen("convert", "a.bas", f"{DISK}:HIX")
    assert "hi.dsk:HIX: error" in build(status=2).stderr


def test_a_damaged_disk_is_kept_as_a_copy():
    build()
    Path(DISK).write_bytes(cut := Path(DISK).read_bytes()[:1500])
    rebuild()
    assert Path("hi/edited/hi.dsk").read_bytes() == cut


def test_a_renamed_game_leaves_a_disk_that_has_the_users_files():
    build()
    tigen("convert", "a.bas", f"{DISK}:MINE")
    build()
    Path("hi").rename("ho")
    Path("hi.bas").rename("ho.bas")
    tigen("build", "ho.bas", "--out", ".")
    assert "MINE" in names_on("ho/hi.dsk") and "DSK1/HI" not in tree("ho")


def test_the_line_ends_of_git_on_windows_are_no_edit():
    build()
    for path in Path("hi/xb.bas"), Path("hi/manifest.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    build("--check")
    assert rebuild().stderr == ""


def test_a_name_that_changes_only_in_letter_case():
    Path("Demo.bas").write_text("PRINT 1")
    tigen("build", "Demo.bas")
    Path("Demo.bas").unlink()
    Path("demo.bas").write_text("PRINT 2")
    if not Path("build/demo").exists():  # this host tells the cases apart, so links stand in for one that does not
        Path("build/demo").symlink_to("Demo")
        Path("build/Demo/demo.dsk").symlink_to("Demo.dsk")
    assert tigen("build", "demo.bas").stderr == ""
    assert "PRINT 2" in tigen("list", "build/demo/demo.dsk:DEMO").stdout


def test_a_file_that_is_held_open_leaves_the_whole_build_as_it_was(monkeypatch):
    build()
    Path("hi/ti.bas").write_text("100 REM EDITED\n")
    before, move = tree("hi"), Path.replace

    def refuse(draft, target):  # as Windows does
        if target.name == "xb.wav":
            raise PermissionError(13, "Access is denied")
        return move(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    error = rebuild(status=2).stderr
    assert "xb.wav: error: cannot write" in error and "has it open" in error
    assert tree("hi") == before


def test_the_menu_may_not_take_the_place_of_a_games_disk():
    assert "writes this file already" in build("--disk", DISK, status=2).stderr
