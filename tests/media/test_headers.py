import hashlib

import pytest

from tests.basic.vectors import XB, each, recorded_file, rows, saved_program, typed
from tigen.basic import image
from tigen.errors import TigenError
from tigen.media import programs
from tigen.media.headers import from_header, from_raw, to_raw, to_tifiles, to_v9t9
from tigen.media.names import host_name, is_host_name, ti_name
from tigen.media.tifile import TIFile


@each("containers", lambda row: "of" in row)
def test_single_files_match_the_reference(row):
    file = recorded_file(row["name"], row["of"])
    data = to_tifiles(file) if row["id"].startswith("tifiles") else to_v9t9(file)
    assert (data[:32].hex(), hashlib.sha256(data).hexdigest()) == (row["head"], row["sha256"])
    assert from_header(data, "") == file
    assert programs.read_program(file) == saved_program(rows("programs")[row["of"]])


@each("programs", lambda row: row["format"] != "merge")
def test_the_long_format_is_chosen_as_save_chooses(row):
    assert programs.layout_of(recorded_file("A", row["id"])) == ("long" if row["format"] == "long" else "program")


def test_a_small_program_is_never_padded_into_the_long_format():
    with pytest.raises(TigenError, match="under 254 bytes"):
        programs.program_file(typed("1 END", XB), "A", XB, "long")


def test_headers_of_other_writers():
    file = recorded_file("LONG", "xb/programs/smallest-long")
    data = bytearray(to_tifiles(file))
    data[14:26] = bytes([data[15], data[14]]) + bytes(10)  # imgtool: a big-endian count and no name
    assert from_header(bytes(data), "LONG") == file
    data = bytearray(to_tifiles(file))
    data[0x1C:0x80] = b"\xff\xff12345678".ljust(100)  # xdm99: dates, then spaces
    dated = from_header(bytes(data), "")
    assert dated == file._replace(dates=b"12345678") == from_header(to_tifiles(dated), "")


def test_only_the_unused_end_of_the_last_sector_may_be_missing():
    file = TIFile.program("A", b"x" * 300)
    assert from_header(to_tifiles(file)[:428], "") == file
    with pytest.raises(TigenError, match="promises 300 bytes, and 299 follow"):
        from_header(to_tifiles(file)[:427], "")


@pytest.mark.parametrize("key", ["xb/programs/long-protected", "xb/programs/subprogram-merge"])
def test_records_are_read_without_a_header(key):
    file = recorded_file("A", key)
    counted = b"".join(bytes([len(record)]) + record for record in file.records())
    for data in (file.sectors, counted, b"".join(file.records()), to_raw(file)):
        assert programs.read_program(programs.from_bare(data, "A")) == saved_program(rows("programs")[key])


def test_text_that_fits_the_check_word_is_not_an_image():
    assert image.is_image(b"\t\x0fik`dzz")
    assert programs.from_bare(b"\t\x0fik`dzz", "A") is None


@pytest.mark.parametrize("length", [1, 80, 127, 128, 254, 255])
@pytest.mark.parametrize("variable", [False, True])
def test_records_of_every_shape(length, variable):
    records = [bytes([number]) * length for number in range(250, 256)] + [b"", b"x"] * variable
    file = from_header(to_v9t9(TIFile.of_records("A", records, length, variable=variable)), "")
    assert file.records() == records


@pytest.mark.parametrize(
    ("kind", "data"),
    [("PROGRAM", b"\0\1"), ("DIS/VAR 80", b"A\n\nB\n"), ("INT/VAR 9", b"\1A\2BC"), ("DIS/FIX 2", b"ABCD")],
)
def test_plain_contents(kind, data):
    file = from_raw("A", data, kind)
    assert (file.kind, to_raw(file)) == (kind, data)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        *[("A/B", "A.B"), ("A\\B/C", "A.B.C"), ("WHO?", "WHO~"), ('<*|">', "~~~~~"), ("A~B", "A~B"), ("C:X", "C_X")],
        *[("../X", "__.X"), ("/X", "~X"), ("X/", "X~"), ("A//B", "A~~B"), ("//", "~~"), ("", "_")],
        *[("nul", "nul_"), ("COM1", "COM1_"), ("CON/X", "CON_.X")],
    ],
)
def test_host_names(name, safe):
    assert host_name(name) == safe


def test_the_first_release_s_host_names_are_still_known():
    assert all(is_host_name(*pair) for pair in [("A.B", "A/B"), ("A~B", "A/B"), ("WHO~", "WHO?"), ("WHO_", "WHO?")])
    assert not is_host_name("A_B", "A/B")


@pytest.mark.parametrize(
    ("stem", "name"), [("my.long-game-name", "MY_LONG-GA"), ("d\xe9 2", "DE_2"), ("...", "PROGRAM"), ("a+b", "A+B")]
)
def test_ti_names(stem, name):
    assert ti_name(stem) == name
