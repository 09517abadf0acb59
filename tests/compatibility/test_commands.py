"""The commands, functions and files of tigen 0.1.0 keep working. `record_commands.py` made the samples with it."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

import tigen
from tests.cli import running
from tests.compatibility import record_commands as record
from tigen.cli.main import cli

SAMPLES = Path(__file__).with_name("commands")


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored():
    with zipfile.ZipFile(SAMPLES / "stored.zip") as archive:
        archive.extractall()


def test_every_flag_and_choice_is_still_there():
    now = record.options(cli)
    for command, flags in sample("options").items():
        for flag, choices in flags.items():
            assert set(choices) <= set(now[command][flag]), (command, flag)


@pytest.mark.parametrize(("name", "then"), sample("api").items(), ids=sample("api"))
def test_every_call_and_attribute_is_still_there(name, then):
    now = record.api()[name]
    if name == "convert":  # a new image is still SSSD, unless it is the copy of a larger disk, which did not fit before
        now[now.index(["geometry", "KEYWORD_ONLY", "None"])][2] = "'sssd'"
    assert [each for each in then if each not in now] == []
    if name.islower():
        positional = [each for each in then if "POSITIONAL" in each[1]]
        assert now[: len(positional)] == positional
        assert all(default != "required" for *_, default in (each for each in now if each not in then))


def test_commands_do_what_they_did():
    now = record.transcript()
    for command, then in sample("transcript").items():
        for aspect, expected in then.items():
            found = now[command][aspect]
            assert set(expected) <= set(found) if isinstance(expected, list) else found == expected, (command, found)


def test_a_script():
    Path("a.bas").write_text("100 PRINT 1\n")
    path, form, contents, notes = tigen.convert("a.bas", "a.dsk", dialect=tigen.Dialect.TI)
    assert (path, form, contents, notes) == (Path("a.dsk"), "dsk", ("A, PROGRAM, 18 bytes",), ())
    lines, notes = tigen.list_program(Path("a.dsk"), None, lambda done: None)
    assert lines == ("100 PRINT 1",)
    loaded = tigen.load("a.dsk:A")
    assert tigen.save(loaded.program, "a.dsk:B", loaded.dialect) == ()
    assert tigen.get_from_disk("a.dsk", ["B"], folder="out") == ([Path("out/B")], [])
    assert tigen.remove_from_disk("a.dsk:A", []) == ["A"]
    assert tigen.add_to_disk("a.dsk", (Path("a.bas"),)).path == Path("a.dsk")
    assert [file.name for file in tigen.list_disk("a.dsk").files] == ["A", "B"]
    assert tigen.check("a.bas", "xb").ok and tigen.run("a.bas", "ti").state == "ended"


def test_a_rebuild_over_its_folder_and_menu(stored):
    then = json.loads(Path("games/hi/manifest.json").read_text())
    Path("hi.bas").write_text('PRINT "NEWER"\n')
    result = tigen.build("hi.bas", out="games", disk="MENU.dsk", dialect="xb")
    assert [each.message for each in result.notes] == ["the TI BASIC program here is kept from an earlier build"]
    now = json.loads(Path("games/hi/manifest.json").read_text())
    assert record.fields(then) <= record.fields(now) and now["programs"]["ti"] == then["programs"]["ti"]
    assert "NEWER" in "".join(tigen.run("MENU.dsk", keys="1").screen)
    assert "HELLO" in "".join(tigen.run("games/hi/hi.dsk:HI").screen)


def test_what_was_added_to_its_folder_or_edited_there_is_kept(stored):
    Path("games/hi/xb.bas").write_text("100 REM MINE\n")
    tigen.convert("games/hi/xb.bas", "games/hi/hi.dsk:MINE")
    tigen.build("hi.bas", out="games")
    assert running.names_on("games/hi/hi.dsk") == ["HI", "HIX", "LOAD", "MINE"]
    assert running.tree("games/hi/edited").keys() == {"xb.bas"}


def test_a_file_under_the_host_name_that_it_gave(stored):
    Path("a.bas").write_text('100 RUN "DSK1.A/B?"\n')
    assert "NAME?" in "".join(tigen.run("a.bas", dsk1="DSK1").screen)


def test_its_menu_template(stored):
    Path("mine").mkdir()
    shutil.copy(Path(__file__).with_name("released") / "templates/menu.bas.j2", "mine")
    tigen.build("hi.bas", out="games", disk="MENU.dsk", templates="mine")
    assert "PRESS THE KEY OF A GAME" in "".join(tigen.run("MENU.dsk").screen)
    assert "HELLO" in "".join(tigen.run("MENU.dsk", keys="1").screen)
