"""`tigen build --disk`: several programs behind a menu."""

from pathlib import Path

import pytest

from tests.cli.running import names_on, tigen, tree
from tigen import load, run
from tigen.player.palette import backdrop
from tigen.schema.art import Colour

BACK = r"\x0F"
PAUSE = r"\x00"
ENDS = """{% import "library/keys.j2" as keys %}
CALL CHAR(97, "FF")
PRINT "GAME OVER"
DO
  {{ keys.wait("key") }}
  {{ keys.back_to_menu("key") }}
LOOP
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hello.bas").write_text('PRINT "HELLO"\n')
    Path("old-maze.bas").write_text('100 PRINT "a maze"\n110 GOTO 110\n')


def build(*arguments, status=0):
    return tigen("build", "--jobs", "1", "--disk", "ALL.dsk", *arguments, status=status)


def video(keys=""):
    return run("ALL.dsk", keys=keys, limit=30)._film[-1][0]


def screen(keys=""):
    return "\n".join(video(keys).rows())


def test_built_programs():
    Path("other.bas").write_text('PRINT "SECOND"')
    build("hello.bas", "other.bas")
    assert "2 OTHER" in screen() and "FCTN 9" not in screen()
    assert "SECOND" in screen("92")
    build("hello.bas", "other.bas", "--check")
    Path("other.bas").write_text('PRINT "THIRD"')
    assert build("hello.bas", "other.bas").stderr == ""
    assert "THIRD" in screen("2")


def test_a_title_and_colours():
    build("hello.bas", "--title", 'The "99" club', "--colours", "White on dark-blue")
    assert video().rows()[1].strip() == 'THE "99" CLUB'
    assert (backdrop(video()), video().colours[ord("A") // 8][0]) == (Colour.DARK_BLUE, Colour.WHITE)


def test_existing_programs_go_on_as_they_are():
    Path("ti only.bas").write_text('100 CALL CHAR(159,"FF")\n')
    tigen("convert", "old-maze.bas", "theirs.dsk:LOAD", "--protect")
    tigen("disk", "add", "theirs.dsk", "hello.bas", "--raw", "DV80", "--name", "WORDS")
    notes = build("--add", "old-maze.bas", "--add", "ti only.bas=Ann's = best", "--add", "theirs.dsk").stderr
    assert "only in TI BASIC" in notes and "so this is LOAD1" in notes and "not in the menu" in notes
    assert names_on("ALL.dsk") == ["LOAD", "LOAD1", "OLD-MAZE", "TI_ONLY", "WORDS"] and not Path("build").exists()
    assert all(entry in screen() for entry in ("1 OLD MAZE", "2 ANN'S = BEST", "3 LOAD1"))
    assert "a maze" in screen("1")
    assert "OLD DSK1.TI_ONLY" in screen("2") and "1 OLD MAZE" in screen(f"2{PAUSE} ")
    assert load("ALL.dsk:LOAD1").program == load("theirs.dsk:LOAD").program


def test_eighteen_long_titles_fit():
    for number in range(19):
        tigen("convert", "old-maze.bas", f"p{number}.bas")
    entries = [f"--add=p{number}.bas={number:*<26}" for number in range(19)]
    build(*entries[:18])
    assert screen().count("*" * 24) == 18 and "a maze" in screen("R")
    assert "not 19" in build(*entries, status=2).stderr


def test_a_finished_program_returns_and_leaves_the_next_one_legible():
    Path("ends.bas").write_text(ENDS)
    build("ends.bas", "--add", "old-maze.bas")
    assert "DSK1.LOAD" not in Path("build/ends/xb.bas").read_text()
    assert "FCTN 9" in screen() and "GAME OVER" in screen(f"1{PAUSE}X")
    assert screen(f"1{PAUSE}{BACK}") == screen()
    assert ord("a") not in video("2").patterns
    assert video(f"1{PAUSE}{BACK}{PAUSE}2").patterns[ord("a")] != video("1").patterns[ord("a")]


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        ('100 PRINT "a"\n110 INPUT A$\n120 RUN "DSK1.LOAD"\n', ["--add"]),
        (ENDS.replace('CALL CHAR(97, "FF")', 'PRINT "a"'), []),
    ],
    ids=["added", "built"],
)
def test_a_program_that_returns_too_is_left_legible(source, arguments):
    Path("ends.bas").write_text(ENDS)
    Path("second.bas").write_text(source)
    build("ends.bas", *arguments, "second.bas")
    assert video(f"1{PAUSE}{BACK}{PAUSE}2").patterns[ord("a")] != video("1").patterns[ord("a")]


def test_the_back_key_is_not_promised_for_an_added_program():
    Path("theirs.bas").write_text('100 RUN "DSK1.LOAD"\n')
    build("--add", "theirs.bas")
    assert "1 THEIRS" in screen() and "FCTN 9" not in screen()


def test_a_bundled_game_returns_only_when_it_is_over_and_still_verifies():
    build("pig", "--dialect", "xb")
    tigen("verify", "pig", "--program", "ALL.dsk:PIGX", "--jobs", "1")
    assert "CHARPAT" not in tigen("list", "ALL.dsk:LOAD").stdout  # its small letters are all pictures: none to mend
    menu = "GAMES ON THIS DISK"
    assert menu not in "".join(run("ALL.dsk", keys=f"1{PAUSE}1{PAUSE}{BACK}").screen)
    assert menu in "".join(
        run("ALL.dsk", keys=f"1{PAUSE}1" + f"{PAUSE}R{PAUSE}H{PAUSE}{BACK}" * 400, limit=9000).screen
    )


def test_a_strangers_file_is_never_overwritten():
    tigen("convert", "old-maze.bas", "ALL.dsk:LOAD")
    tigen("convert", "old-maze.bas", "ALL.dsk:KEEP")
    before = tree()
    assert "already has another LOAD" in build("hello.bas", status=2).stderr
    assert tree() == before
    build("hello.bas", "--replace", "--add", "ALL.dsk:KEEP")
    assert names_on("ALL.dsk") == ["HELLO", "HELLOX", "KEEP", "LOAD"]
    Path("keep.bas").write_text("100 END\n")
    assert "already has another KEEP" in build("--add", "keep.bas", status=2).stderr


@pytest.mark.parametrize("name", ["HELLOX", "LOAD"])
def test_a_file_that_was_edited_on_the_disk_is_kept_as_a_copy(name):
    build("hello.bas")
    edited = "1 REM MY EDIT\n" + tigen("convert", f"ALL.dsk:{name}", "-", "--dialect", "xb").stdout
    tigen("convert", "-", f"ALL.dsk:{name}", "--replace", "--dialect", "xb", stdin=edited)
    assert f"ALL.dsk:{name}: warning: this was edited" in build("hello.bas").stderr
    assert tree("edited").keys() == {name} and "MY EDIT" in tigen("list", f"edited/{name}").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--title", "A" * 29], "room for 28"),
        (["--title", "CAF\u00c9"], "the TI has no"),
        (["--colours", "white"], "not two colours"),
        (["--colours", "white on dark bleu"], "Did you mean 'dark blue'?"),
        (["--colours", "black on transparent"], "nobody could read"),
        (["--add", "missing.bas=A"], "missing.bas: error: cannot read"),
        (["--add", "hello.bas"], "`tigen build` compiles"),
        (["--add", "old-maze.bas", "--add", "old-maze.bas"], "TI name OLD-MAZE"),
    ],
)
def test_bad_input(arguments, words):
    before = tree()
    assert words in build("hello.bas", *arguments, status=2).stderr
    assert tree() == before


def test_the_menus_options_need_a_disk():
    assert "--disk" in tigen("build", "hello.bas", "--title", "A", status=2).stderr
