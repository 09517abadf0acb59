from pathlib import Path

import pytest

from tests.basic.vectors import typed
from tests.cli.running import names_on, tigen
from tests.media.archives import archive_file
from tests.media.recordings import byte_at, signal, wav
from tigen.basic.dialect import Dialect
from tigen.basic.image import to_image
from tigen.media.cassette import tape_bytes
from tigen.media.headers import to_tifiles
from tigen.media.programs import program_file


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.bas").write_text('100 PRINT "HELLO"\n')


def saved(name, text):
    return program_file(typed(text, Dialect.XB), name, Dialect.XB)


def test_an_hfe_image_is_a_disk_to_every_command():
    tigen("disk", "new", "g.hfe", "--geometry", "ssdd")
    tigen("convert", "a.bas", "g.hfe:LOAD")
    tigen("disk", "add", "g.hfe", "a.bas")
    tigen("disk", "rm", "g.hfe", "A")
    tigen("disk", "check", "g.hfe")
    assert Path("g.hfe").read_bytes().startswith(b"HXCPICFE")
    assert "SSDD, 1 file(s)" in tigen("disk", "ls", "g.hfe").stdout
    assert "HELLO" in tigen("run", "g.hfe").stdout


def test_between_dsk_and_hfe_every_sector_is_kept():
    tigen("convert", "a.bas", "g.dsk", "--geometry", "dsdd80")
    Path("g.dsk").write_bytes(Path("g.dsk").read_bytes()[:-5] + b"FORTH")
    tigen("convert", "g.dsk", "g.hfe")
    tigen("convert", "g.hfe", "back.dsk")
    assert Path("back.dsk").read_bytes() == Path("g.dsk").read_bytes()


def test_an_archive_is_read_like_a_disk_and_copied_like_a_file():
    packed = to_tifiles(archive_file([saved("LOAD", '1 RUN "DSK1.TWO"'), saved("TWO", '1 PRINT "SECOND"')]))
    Path("g.ark").write_bytes(packed)
    assert "SECOND" in tigen("run", "g.ark:LOAD", "--dsk1", "g.ark").stdout
    assert "SECOND" in tigen("list", "g.ark").stdout
    tigen("disk", "get", "g.ark", "--out", "out")
    tigen("convert", "g.ark", "text/", "--to", "text")
    assert tigen("list", "out/TWO").stdout == Path("text/TWO.bas").read_text() == '1 PRINT "SECOND"\n'
    assert "does not change" in tigen("disk", "rm", "g.ark", "TWO", status=2).stderr
    tigen("convert", "g.ark", "c.dsk")
    tigen("convert", "g.ark", "COPY")
    assert (names_on("c.dsk"), Path("COPY").read_bytes(), Path("g.ark").read_bytes()) == (["GAMES"], packed, packed)
    assert "TWO" in tigen("disk", "ls", "c.dsk:GAMES").stdout
    assert "SECOND" in tigen("run", "c.dsk:GAMES:TWO").stdout
    assert "It holds LOAD, TWO" in tigen("optimise", "c.dsk:GAMES", "x", status=2).stderr


@pytest.mark.parametrize(
    ("data", "name"),
    [(b"ZXTape!\x1a\x01\x14", "a TZX tape"), (b"SCP\x22\x80\x03", "SuperCard"), (b"ID3\x03" + bytes(5 << 20), "MP3")],
    ids=["tzx", "scp", "large mp3"],
)
def test_an_input_in_another_format_is_named(data, name):
    Path("in").write_bytes(data)
    assert name in tigen("list", "in", status=2).stderr
    assert name in tigen("disk", "ls", "in", status=2).stderr


@pytest.mark.parametrize("target", ["a.tzx", "a.MP3", "a.zip", "a.ark", "a.scp"])
def test_an_output_in_another_format_is_refused(target):
    assert target in tigen("convert", "a.bas", target, status=2).stderr
    assert not Path(target).exists()


@pytest.mark.parametrize("target", ["t.bas", "t.dsk"])
def test_lenient_saves_the_rest_of_a_damaged_tape(target):
    sent = bytearray(tape_bytes(to_image(typed("\n".join(f'{n} PRINT "{"X" * 40}"' for n in (10, 20, 30, 40))))))
    for copy in (0, 1):
        sent[byte_at(2, copy, 5)] ^= 1
    Path("t.wav").write_bytes(wav(signal(sent)))
    assert "--lenient" in tigen("convert", "t.wav", target, status=2).stderr
    said = tigen("convert", "t.wav", target, "--lenient").stderr
    assert "warning: both copies of record 2 of 4" in said
    assert "stands in for lines 20 to 40" in said
    listed = tigen("list", target).stdout
    assert (listed.count("LOST ON TAPE"), listed.count("X" * 40)) == (3, 1)


@pytest.mark.parametrize(("name", "host", "earlier"), [("A/B", "A.B", "A~B"), ("WHO?", "WHO~", "WHO_")])
def test_a_folder_has_classic99s_names_and_the_earlier_ones_still_open(name, host, earlier):
    tigen("convert", "a.bas", "DSK1/", "--name", name)
    Path("go.bas").write_text(f'1 RUN "DSK1.{name}"')
    assert "HELLO" in tigen("run", "go.bas", "--dsk1", "DSK1").stdout
    assert f"call it {host}" in tigen("convert", f"DSK1/{host}", "OTHER").stderr
    Path("DSK1", host).rename(f"DSK1/{earlier}")
    assert "HELLO" in tigen("run", "go.bas", "--dsk1", "DSK1").stdout
