"""`tigen convert` and `tigen list`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tests.basic.vectors import XB, each, rows, saved_program, typed
from tests.media.recordings import sound, wav
from tigen.api.inputs import load
from tigen.api.outputs import save
from tigen.basic.image import to_image
from tigen.cli.main import cli
from tigen.media.disk import Disk
from tigen.media.forms import FORMS
from tigen.media.headers import from_header, to_tifiles
from tigen.media.tifile import TIFile

GAME = '100 REM DICE\n110 PRINT "\\x80\\x00"::"B"\n120 GOTO 110\n'
LISTED = GAME.replace("REM DICE", "REM  DICE ")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.bas").write_text(GAME)


def tigen(*arguments, status=0):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def inside(path):
    return from_header(Path(path).read_bytes(), "")


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("second", FORMS)
def test_any_form_to_any_other(first, second):
    tigen("convert", "game.bas", "a", "--to", first)
    tigen("convert", "a", "b", "--to", second)
    assert (load("b").program, load("a").form) == (load("game.bas").program, first)
    assert tigen("list", "b").stdout == LISTED


@each("programs", lambda row: "image" in row and row["disk"] and row["program"] == sorted(row["program"]))
def test_a_listing_becomes_the_consoles_image(row):
    Path("a.bas").write_text("\n".join(row["program"]))
    protection = ["--protect"] * (row["format"] == "protected")
    tigen("convert", "a.bas", "a", "--to", "program", "--dialect", row["dialect"], *protection)
    assert Path("a").read_bytes().hex() == row["image"]


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.TXT", "text"), ("a.prg", "program"), ("a.v9t9", "v9t9"), ("a.mrg", "merge"), ("A", "tifiles")],
)
def test_the_extension_chooses_the_form(name, form):
    tigen("convert", "game.bas", name)
    assert load(name).form == form


@pytest.mark.parametrize(
    ("layout", "kind"), [("long", "INT/VAR 254"), ("merge", "DIS/VAR 163"), ("dv80", "DIS/VAR 80")]
)
def test_types_of_file(layout, kind):
    program = saved_program(rows("programs")["xb/programs/largest-program-format"])
    save(program, "A", XB)
    tigen("convert", "A", "B", "--type", layout)
    tigen("convert", "B", "C", "--type", "program")
    assert (inside("B").kind, load("B").program, inside("C")) == (kind, program, inside("A"))


def test_a_long_program_says_what_it_needs():
    Path("big.bas").write_text("".join(f"{number} PRINT {'1;' * 30}\n" for number in range(1, 101)))
    assert "CALL FILES(1)" in tigen("convert", "big.bas", "A").stderr
    assert "memory expansion" in tigen("convert", "big.bas", "A", "--dialect", "xb").stderr
    tigen("convert", "A", "a.wav")
    assert load("a.wav").program == load("A").program


def test_protection_is_kept_told_and_lifted():
    tigen("convert", "game.bas", "A", "--protect")
    tigen("convert", "A", "a.dsk")
    assert "protected" in tigen("list", "a.dsk:A").stderr
    tigen("convert", "a.dsk:a", "B", "--unprotect")
    assert load("B").program == load("game.bas").program


def test_names():
    tigen("convert", "game.bas", "a.dsk", "--name", "DICE/2")
    tigen("convert", "a.dsk:DICE/2", "DSK1/")
    tigen("convert", "DSK1/DICE.2", "b.dsk")
    Path("game.bas").rename("my.long-game-name.bas")
    assert "is called MY_LONG-GA" in tigen("convert", "my.long-game-name.bas", "b.dsk").stderr
    tigen("convert", "my.long-game-name.bas", "b.dsk:load")
    assert Disk(Path("b.dsk").read_bytes()).names() == ["DICE/2", "LOAD", "MY_LONG-GA"]
    assert "not a TI name" in tigen("convert", "b.dsk:LOAD", "c.dsk", "--name", "A.B", status=2).stderr
    assert "It holds DICE/2, LOAD" in tigen("convert", "b.dsk", "b.bas", status=2).stderr


def test_a_disk_is_added_to_and_never_lost():
    tigen("convert", "game.bas", "a.dsk")
    before = Path("a.dsk").read_bytes()
    assert "--replace" in tigen("convert", "game.bas", "a.dsk", status=2).stderr
    assert "would be lost" in tigen("convert", "game.bas", "a.dsk", "--to", "tifiles", status=2).stderr
    assert "not a TI disk" in tigen("convert", "a.dsk", "game.bas", "--to", "dsk", status=2).stderr
    assert (Path("a.dsk").read_bytes(), Path("game.bas").read_text()) == (before, GAME)
    tigen("convert", "game.bas", "a.dsk", "--replace", "--to", "merge")
    assert Disk(Path("a.dsk").read_bytes()).read("GAME").kind == "DIS/VAR 163"


def test_machine_code_is_copied_but_not_listed():
    code = TIFile.program("CODE", b"\0\0\x01\x06\xa0\0" + bytes(range(250)))
    Path("CODE").write_bytes(to_tifiles(code))
    for source, target in (("CODE", "a.dsk"), ("a.dsk", "a.wav"), ("a.wav", "CODE.v9t9")):
        assert "not a BASIC program" in tigen("convert", source, target).stderr
    assert inside("CODE.v9t9") == code
    assert "CODE is not BASIC" in tigen("list", "CODE", status=2).stderr


def test_bytes_between_the_lines_are_kept_or_their_loss_is_told():
    data = bytearray(to_image(typed("1 END")) + b"code")
    data[7] += 4
    Path("a.prg").write_bytes(data)
    tigen("convert", "a.prg", "A")
    assert inside("A").contents() == data
    assert "4 bytes that belong to no line" in tigen("convert", "A", "a.bas").stderr


def test_a_tape_with_several_files():
    programs = [typed("1 END"), typed("2 STOP")]
    Path("side.wav").write_bytes(wav(np.concatenate([sound(b"DATA"), *map(sound, map(to_image, programs))])))
    first = tigen("list", "side.wav")
    assert first.stdout == "1 END\n"
    assert "holds 3 files, and this is number 2" in first.stderr and "side.wav:3  at 0:1" in first.stderr
    assert tigen("list", "side.wav:3").stdout == "2 STOP\n"
    assert "no file 4" in tigen("list", "side.wav:4", status=2).stderr
    tigen("convert", "side.wav", "a.dsk")
    assert Disk(Path("a.dsk").read_bytes()).names() == ["SIDE1", "SIDE2", "SIDE3"]


def test_repairs_go_to_standard_error():
    Path("a.bas").write_text("My game\n10 PRINT \u201cA\u201d\n", "utf-16")
    result = tigen("list", "a.bas")
    assert result.stdout == '10 PRINT "A"\n'
    assert "a.bas:2:10: note: read curly quotes" in result.stderr


def test_a_bad_listing_writes_nothing_unless_asked():
    Path("a.bas").write_text('10 PRNT "A" +* ((\n')
    error = tigen("convert", "a.bas", "A", status=2).stderr
    assert error.startswith("a.bas:1:4: error:") and "\n       ^" in error
    assert not Path("A").exists()
    assert "warning" in tigen("convert", "a.bas", "A", "--lenient").stderr
    assert tigen("list", "A").stdout == '10 PRNT"A"+*((\n'


@pytest.mark.parametrize(
    ("start", "size", "message"),
    [
        (b"10 END\n" * 200_000, 0, "up to 1 MB"),
        (Disk.blank("A").to_bytes(), 5 << 20, "up to 4 MB"),
        (b"ID3", 999, "MP3"),
        (b"\0", 260_240, "PC99"),
        (b"\x89PNG\0\1\2", 99, "a PNG picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_refused_at_the_door(start, size, message):
    Path("a").write_bytes(start.ljust(size, b"\0"))
    assert message in tigen("list", "a", status=2).stderr


def test_a_recording_over_the_limit(monkeypatch):
    monkeypatch.setattr("tigen.api.inputs.MAX_RECORDING", 1000)
    tigen("convert", "game.bas", "a.wav")
    assert "up to 2 GB" in tigen("list", "a.wav", status=2).stderr


@pytest.mark.parametrize(("source", "message"), [("none.bas", "cannot read"), ("game.bas:A", "neither")])
def test_a_source_that_is_not_there(source, message):
    assert message in tigen("list", source, status=2).stderr


def test_a_write_that_fails_midway_leaves_the_disk_whole(monkeypatch):
    tigen("convert", "game.bas", "a.dsk")
    before = Path("a.dsk").read_bytes()

    def half(path, data):
        with path.open("wb") as stream:
            stream.write(data[:999])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    assert "No space left" in tigen("convert", "game.bas", "a.dsk:MORE", status=2).stderr
    assert (Path("a.dsk").read_bytes(), sorted(os.listdir())) == (before, ["a.dsk", "game.bas"])  # noqa: PTH208


def test_converting_a_listing_imports_nothing_big():
    script = "import sys; from tigen.cli.main import cli; cli(['convert', 'game.bas', 'a.wav'], standalone_mode=False)"
    script += "; print({'numpy', 'rich', 'jinja2', 'PIL'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("set()\n")
