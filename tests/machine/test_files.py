import pytest

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.errors import TigenError
from tigen.machine.faults import BasicError
from tigen.machine.files.drives import Drive, mount
from tigen.machine.files.statements import Files
from tigen.machine.numbers import ignore
from tigen.media.disk import Disk
from tigen.media.headers import from_header, to_tifiles, to_v9t9
from tigen.media.programs import program_file
from tigen.media.tifile import WRITE_PROTECTED, TIFile

TEXT = TIFile.of_records("TEXT", [b"ONE", b"TWO"], 80)


def clauses(text):
    return [(word, int(size) if size else None) for word, _, size in (part.partition(":") for part in text.split())]


def write(files, path, *values, attributes="OUTPUT"):
    files.open(1, path, clauses(attributes))
    for value in values:
        file = files.begin_print(1)
        file.put(value)
        file.end_record()
    files.close(1)


def read(files, kinds, record=None):
    files.begin_input(1, record)
    values = [files.input_value(1, kind == "$", ignore) for kind in kinds]
    files.end_input(1, pending=False)
    return values


def on(drive):
    return Files(Dialect.XB, drive)


def message(action):
    with pytest.raises(BasicError) as caught:
        action()
    return f"{caught.value.cause.text(Dialect.XB)} {caught.value.detail}".rstrip()


def test_append_adds_to_the_end():
    files = on(Drive([TEXT]))
    write(files, "DSK1.TEXT", -3, attributes="APPEND")
    assert files.drives["DSK1"].files["TEXT"].records() == [b"ONE", b"TWO", b"-3 "]


def test_a_relative_file_grows_to_the_record_written():
    files = on(Drive())
    files.open(1, "DSK1.R", clauses("RELATIVE INTERNAL FIXED:20"))
    file = files.begin_print(1, record=5)
    file.put(0.25)
    file.end_record()
    assert (files.rec(1), files.eof(1)) == (6, 1)
    assert read(files, "#", record=5) == [0.25]


def test_the_catalog_lists_the_disk_and_its_files():
    files = on(
        Drive([TEXT._replace(flags=TEXT.flags | WRITE_PROTECTED), TIFile.program("A", bytes(300))], "GAMES", 358)
    )
    files.open(1, "DSK.GAMES.", clauses("INPUT RELATIVE INTERNAL"))
    rows = [read(files, "$###") for _ in range(4)]
    assert rows == [["GAMES", 0, 358, 353], ["A", 5, 3, 0], ["TEXT", -2, 2, 80], ["", 0, 0, 0]]


@pytest.mark.parametrize(
    ("path", "attributes", "expected"),
    [
        ("DSK1.MISSING", "INPUT", "I/O ERROR 02"),
        ("DSK1.TEXT", "INPUT INTERNAL", "I/O ERROR 02"),
        ("DSK1.TEXT", "VARIABLE:40", "I/O ERROR 02"),
        ("DSK1.F", "APPEND FIXED", "I/O ERROR 02"),
        ("DSK1.LOCKED", "OUTPUT", "I/O ERROR 01"),
        ("CS1", "", "I/O ERROR 06"),
        ("DSK2.F", "", "I/O ERROR 06"),
        ("DSK1.ELEVENCHARS", "", "I/O ERROR 07"),
        ("DSK1.../F", "", "I/O ERROR 07"),
        ("RS232", "", "I/O ERROR 00"),
        ("DSK1.F", "INPUT OUTPUT", "SYNTAX ERROR"),
        ("DSK1.F", "FIXED:256", "SYNTAX ERROR"),
        ("DSK1.F", "RELATIVE VARIABLE", "FILE ERROR"),
    ],
)
def test_what_open_refuses(path, attributes, expected):
    files = on(Drive([TEXT, TEXT._replace(name="LOCKED", flags=TEXT.flags | WRITE_PROTECTED)]))
    assert message(lambda: files.open(1, path, clauses(attributes))) == expected


def test_a_runaway_writer_fills_the_disk():
    assert message(lambda: write(on(Drive(sectors=5)), "DSK1.F", *["X" * 80] * 100)) == "I/O ERROR 34"


def test_run_loads_a_program_and_nothing_else():
    program, _ = type_in(["100 PRINT 1"], Dialect.XB)
    files = on(Drive([program_file(program, "GAME", Dialect.XB), TEXT]))
    assert files.load("DSK1.GAME") == program
    assert message(lambda: files.load("DSK1.TEXT")) == "I/O ERROR 57"
    assert message(lambda: on(None).load("DSK1.GAME")) == "I/O ERROR 50"


def test_a_folder_is_read_written_and_deleted_from(tmp_path):
    (tmp_path / "TEXT").write_bytes(to_v9t9(TEXT))
    (tmp_path / "OLD.tfi").write_bytes(to_tifiles(TEXT.renamed("OLD")))
    files = on(mount(tmp_path))
    write(files, "DSK1.TEXT", "THREE", attributes="APPEND")
    write(files, "DSK1./TMP/X", "HERE")
    files.delete("DSK1.OLD")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["TEXT", "~TMP.X"]
    assert (tmp_path / "TEXT").read_bytes() == to_v9t9(TIFile.of_records("TEXT", [b"ONE", b"TWO", b"THREE"], 80))
    assert mount(tmp_path).files["/TMP/X"].records() == [b"HERE"]


def test_other_files_in_a_folder_are_never_overwritten(tmp_path):
    (tmp_path / "NOTES").write_bytes(b"mine")
    files = on(mount(tmp_path))
    files.delete("DSK1.NOTES")
    with pytest.raises(TigenError, match="would overwrite"):
        write(files, "DSK1.NOTES", "X")
    assert (tmp_path / "NOTES").read_bytes() == b"mine"


def test_the_host_keeps_the_old_file_until_close_and_ignores_copies(tmp_path):
    (tmp_path / "TEXT").write_bytes(to_tifiles(TEXT))
    files = on(mount(tmp_path))
    files.open(1, "DSK1.TEXT", clauses("OUTPUT"))
    files.copy().close_all()
    assert from_header((tmp_path / "TEXT").read_bytes(), "").records() == [b"ONE", b"TWO"]
    files.close_all()
    assert from_header((tmp_path / "TEXT").read_bytes(), "").records() == []


def test_a_disk_image_is_written_through(tmp_path):
    path = tmp_path / "work.dsk"
    path.write_bytes(Disk.blank("WORK").to_bytes())
    write(on(mount(path)), "DSK1.SCORES", 12)
    assert Disk(path.read_bytes()).read("SCORES").records() == [b" 12 "]


@pytest.mark.parametrize("contents", [None, b"not a disk"])
def test_mounting_something_else_names_it(tmp_path, contents):
    path = tmp_path / "wrong.dsk"
    if contents:
        path.write_bytes(contents)
    with pytest.raises(TigenError, match=r"wrong\.dsk"):
        mount(path)


def test_each_drive_has_its_own_files_and_answers_to_its_volume():
    files = on(Drive())
    files.drives["DSK3"] = Drive(volume="DATA")
    write(files, "DSK.DATA.TEXT", "ONE")
    assert (list(files.drives["DSK1"].files), list(files.drives["DSK3"].files)) == ([], ["TEXT"])


@pytest.mark.parametrize(
    ("path", "paper"), [("PIO", b"A\r\nB\r\n"), ("RS232/2.BA=9600.LF", b"A\rB\r"), ("PIO.CR", b"AB")]
)
def test_a_printer_takes_records_with_the_ending_that_its_switches_ask_for(path, paper):
    files = on(None)
    files.paper = b""
    write(files, path, "A")
    files.open(2, path, [])
    file = files.begin_print(2)
    file.put("B")
    file.end_record()
    assert files.printed() == paper


def test_a_mounted_image_keeps_what_was_put_on_it_during_the_run(tmp_path):
    path = tmp_path / "a.dsk"
    path.write_bytes(Disk.blank("A").to_bytes())
    first, second = on(mount(path)), on(mount(path))
    write(first, "DSK1.ONE", 1)
    write(second, "DSK1.TWO", 2)
    assert Disk(path.read_bytes()).names() == ["ONE", "TWO"]
