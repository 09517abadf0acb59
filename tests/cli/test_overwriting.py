"""No command destroys an input, a file of another kind, or machine code hidden in a program."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.basic.vectors import typed
from tests.cli.running import tigen, tree
from tests.media.recordings import sound, wav
from tigen import Dialect, TigenError, load, save
from tigen.basic.image import to_image, to_long
from tigen.media.headers import from_header, to_tifiles
from tigen.media.tifile import TIFile

CODE = bytes(range(200))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.bas").write_text("MY GAME\n100 REM KEEP ME\n110 PRINT 1\n")
    Path("b.bas").write_text("100 PRINT 2\n")
    Path("thesis.docx").write_bytes(b"PK\3\4" + CODE)
    Path("shopping.txt").write_text("2 eggs\n3 apples and a loaf\n")
    Path("source.bas").write_text('greeting$ = "HELLO"\nPRINT greeting$\n')
    Path("SCORES").write_bytes(to_tifiles(TIFile.of_records("SCORES", [b"ANN 120", b"BOB 90"], 80)))
    Path("CODE").write_bytes(to_tifiles(TIFile.program("CODE", CODE)))
    tigen("convert", "a.bas", "s.dsk")
    tigen("convert", "a.bas", "A")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("convert a.bas a.bas", "overwrite the input"),
        ("convert a.bas a.bas --to tifiles", "overwrite the input"),
        ("convert A A --protect", "overwrite the input"),
        ("convert A sub/../A --type dv80", "overwrite the input"),
        ("convert A . --type merge", "overwrite the input"),
        ("convert s.dsk:A s.dsk --to text", "overwrite the input"),
        ("optimise a.bas a.bas", "overwrite the input"),
        ("optimise A A", "overwrite the input"),
        ("convert a.bas thesis.docx --to tifiles", "another kind"),
        ("convert a.bas shopping.txt", "a text file"),
        ("convert a.bas source.bas", "a text file"),
        ("convert a.bas b.bas --to program", "a listing"),
        ("convert a.bas SCORES", "DIS/VAR 80"),
        ("convert a.bas SCORES --type dv80", "DIS/VAR 80"),
        ("optimise a.bas CODE", "PROGRAM data"),
        ("run s.dsk:A --screenshot s.dsk", "disk image"),
        ("run a.bas --screenshot a.bas", "a listing"),
        ("run a.bas --gif A", "a BASIC program"),
    ],
)
def test_what_is_overwritten_only_on_request(command, words):
    Path("sub").mkdir()
    before = tree()
    error = tigen(*command.split(), status=2).stderr
    assert words in error and "--replace" in error
    assert tree() == before
    tigen(*command.split(), "--replace")
    assert tree() != before and tree().keys() == before.keys()


@pytest.mark.parametrize("output", ["x.bas", "x.prg", "X", "x.v9t9", "x.mrg", "x.wav"])
def test_an_output_replaces_an_earlier_one(output):
    tigen("convert", "a.bas", output)
    tigen("convert", "b.bas", output)
    assert load(output).program == load("b.bas").program


def test_a_picture_replaces_an_earlier_one():
    tigen("run", "a.bas", "--screenshot", "x.png", "--gif", "x.gif")
    before = tree()
    tigen("run", "b.bas", "--screenshot", "x.png", "--gif", "x.gif")
    assert {name for name, data in tree().items() if data != before[name]} == {"x.png", "x.gif"}


@pytest.mark.parametrize("gif", ["x", "a.bas"])
def test_one_picture_is_not_written_without_the_other(gif):
    before = tree()
    tigen("run", "a.bas", "--screenshot", "x", "--gif", gif, status=2)
    assert tree() == before


def test_an_input_is_known_by_any_name():
    os.link("a.bas", "twin.bas")
    assert "overwrite the input" in tigen("convert", "a.bas", "twin.bas", status=2).stderr


def test_a_recording_of_a_real_cassette_is_not_an_earlier_output():
    Path("side.wav").write_bytes(wav(sound(to_image(typed("1 END"))) / 2))
    assert "a sound recording" in tigen("convert", "a.bas", "side.wav", status=2).stderr


def test_reports_spare_other_files_and_each_other():
    from tigen import Verification, write_reports

    write_reports(Verification(0), junit="r.xml", html="r.html")
    write_reports(Verification(1), junit="r.xml", html="r.html")
    Path("index.html").write_text("<!DOCTYPE html><p>My page")
    before = tree()
    for files in {"html": "index.html"}, {"junit": "a.bas"}, {"html": "r.xml"}, {"junit": "r", "html": "r"}:
        with pytest.raises(TigenError, match=r"would be lost|two outputs"):
            write_reports(Verification(0), **files)
    assert tree() == before


def test_a_read_only_disk_is_not_changed():
    Path("s.dsk").chmod(0o444)
    assert "read-only" in tigen("disk", "rm", "s.dsk", "A", status=2).stderr
    assert load("s.dsk:A").program == load("A").program


def loader(layout):
    """A program that ends with machine code, at the top of its memory."""
    program = typed(f'10 CALL LINK("RUN")\n20 REM {"LONG ENOUGH " * 9}\n30 REM {"FOR THE LONG FORMAT " * 6}')
    if layout == "program":
        image = to_image(program)
        top = int.from_bytes(image[6:8]) + len(CODE)
        return TIFile.program("L", image[:6] + top.to_bytes(2) + image[8:] + CODE)
    header, *records = to_long(program)
    memory = b"".join(records) + CODE[:20]
    header = header[:8] + (int.from_bytes(header[8:]) + 20).to_bytes(2)
    return TIFile.of_records("L", [header, memory[:254], memory[254:]], 254, internal=True)


@pytest.mark.parametrize("layout", ["program", "long"])
def test_hidden_machine_code_is_kept_or_the_command_is_refused(layout):
    Path("L").write_bytes(to_tifiles(original := loader(layout)))
    before = tree()
    other = "long" if layout == "program" else "program"
    for command in "optimise L M", "optimise L m.bas", "convert L m.mrg", f"convert L M --type {other}":
        assert "may be machine code" in tigen(*command.split(), status=2).stderr
    with pytest.raises(TigenError, match="may be machine code"):
        save(load("L").program, "M", Dialect.XB)
    assert tree() == before

    tigen("convert", "L", "M", "--protect")
    assert load("M").program.protected
    tigen("convert", "M", "N", "--unprotect")
    assert from_header(Path("N").read_bytes(), "") == original


def test_machine_code_in_a_remark_is_not_optimised_away():
    Path("l.bas").write_text('10 CALL LOAD(8196,63,248)::CALL LINK("X")\n20 REM \\x02\\xE0\\x83\\xE0\\x04\\x5B\n')
    assert "l.bas:2" in tigen("optimise", "l.bas", "M", status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev/full")
@pytest.mark.parametrize("command", ["list a.bas", "convert a.bas -", "run a.bas --json", "--help"])
def test_a_full_standard_output(command):
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([sys.executable, "-m", "tigen", *command.split()], stdout=full, stderr=subprocess.PIPE)
    assert ran.returncode == 2
    assert ran.stderr.endswith(b"standard output: error: cannot write: No space left on device\n")
    assert b"Traceback" not in ran.stderr
