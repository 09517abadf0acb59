import hashlib
import random
import shutil
import subprocess

import pytest

from tests.basic.vectors import each, recorded_file
from tigen.errors import TigenError
from tigen.media.disk import Disk, DiskFull
from tigen.media.forms import GEOMETRIES
from tigen.media.headers import from_header, to_tifiles
from tigen.media.tifile import TIFile

CLUSTERS = 2 * 256 + 0x1C  # of the first file


def file_of(name, sectors):
    return TIFile.program(name, random.Random(name).randbytes(256 * sectors))


def two_files(changes=()):
    """A in sectors 34-36 and B in 37-38, with some bytes of the image changed."""
    disk = Disk.blank("TEST")
    disk.add(file_of("A", 3))
    disk.add(file_of("B", 2))
    data = bytearray(disk.to_bytes())
    for at, new in dict(changes).items():
        data[at : at + len(new)] = new
    return Disk(bytes(data))


def fragmented(geometry="sssd"):
    disk = Disk.blank("TEST", geometry)
    for number in range(20):
        disk.add(file_of(f"F{number}", disk.total // 20 - 3 - disk.total // 2880 * 4))
    for number in range(0, 20, 2):
        disk.remove(f"F{number}")
    disk.add(file_of("BIG", disk.free - {2880: 3, 5760: 6}.get(disk.total, 1)))
    return disk


@each("containers", lambda row: "files" in row)
def test_images_match_the_reference(row):
    disk = Disk.blank(row["name"], row["id"][-4:].lower())
    for name, key in row["files"].items():
        disk.add(recorded_file(name, key))
    assert hashlib.sha256(disk.to_bytes()).hexdigest() == row["sha256"]
    assert disk.geometry == row["id"][-4:]


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_a_fragmented_file_fills_the_disk(geometry):
    disk = fragmented(geometry)
    assert disk.geometry == geometry.upper()
    big = disk.read("BIG")
    assert (disk.free, big, list(disk.faults())) == (0, file_of("BIG", big.sector_count), [])
    assert big.sector_count > 150


def test_random_changes_harm_nothing():
    chance, disk, model = random.Random(1), Disk.blank("TEST"), {}
    for _ in range(200):
        name = f"F{chance.randrange(25)}"
        if name in model and chance.random() < 0.4:
            disk.remove(model.pop(name).name)
            continue
        file, before = file_of(name, chance.randrange(45)), disk.to_bytes()
        try:
            disk.add(file, replace=True)
            model[name] = file
        except DiskFull:
            assert disk.to_bytes() == before
        assert {name: disk.read(name) for name in model} == model
    assert (disk.names(), list(disk.faults())) == (sorted(model), [])


def test_the_index_holds_127_files():
    disk = Disk.blank("TEST")
    for number in range(127):
        disk.add(file_of(f"F{number}", 0))
    with pytest.raises(DiskFull, match="127 files"):
        disk.add(file_of("MORE", 0))


def test_replacing_and_protection():
    disk = two_files()
    with pytest.raises(TigenError, match="already has a file A"):
        disk.add(file_of("A", 1))
    disk.add(file_of("A", 1)._replace(flags=9), replace=True)
    with pytest.raises(TigenError, match="write-protected"):
        disk.add(file_of("A", 2), replace=True)
    disk.remove("a", force=True)
    assert disk.names() == ["B"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({CLUSTERS: b"\x24\x20\0"}, "A and B are cross-linked: they share sectors 37-38"),
        ({0x38 + 20: b"\x03"}, "lost: the bitmap reserves sectors 160-161"),
        ({0x38 + 4: b"\x60"}, "A uses sectors 34-36, which the bitmap calls free"),
        ({256: b"\0\3\0\2"}, "not sorted"),
        ({256: b"\0\2\0\2"}, "has A twice"),
        ({256: b"\x7f\0"}, "its descriptor reaches sector 32512"),
        ({CLUSTERS: b"\x67\x21\0"}, "reaches sector 361, beyond the end of the disk"),
        ({CLUSTERS: b"\x22\x10\0\x22\x20\0"}, "loops back to sector 34"),
        ({CLUSTERS: b"\x22\x10\0\x40\x00\0"}, "runs backwards"),
        ({CLUSTERS: b"\x01\x20\0"}, "the disk's own"),
        ({CLUSTERS: b"\x22\x10\0"}, "hold 2 of its 3 sectors"),
        ({512: b"../X"}, "'../X' is not a legal file name"),
        ({0x12: b"\2"}, "360 sectors do not match"),
    ],
)
def test_the_check_finds(changes, fault):
    assert fault in "\n".join(two_files(changes).faults())


def test_a_wrong_bitmap_or_index_costs_no_file():
    disk = two_files({0x38: bytes(5), 256: b"\0\3\0\2"})
    disk.add(file_of("AA", 9))
    assert [disk.read(name) for name in disk.names()] == [file_of("A", 3), file_of("AA", 9), file_of("B", 2)]


def test_removing_a_cross_linked_file_spares_the_other():
    disk = two_files({CLUSTERS: b"\x24\x20\0"})
    assert list(disk.doubts(disk.find("B"))) == ["B is cross-linked with A, so one of them is damaged"]
    disk.remove("A")
    disk.add(file_of("C", 340))
    assert disk.read("B") == file_of("B", 2)


def test_a_damaged_file_stops_adding_until_it_is_removed():
    disk = two_files({CLUSTERS: b"\x67\x21\0"})
    with pytest.raises(TigenError, match="A is damaged"):
        disk.add(file_of("C", 1))
    disk.remove("A")
    disk.add(file_of("C", 1))
    assert disk.names() == ["B", "C"]


def test_a_cut_image_gives_what_it_has():
    disk = Disk(two_files().to_bytes()[: 38 * 256])
    assert disk.read("A") == file_of("A", 3)
    for action in (lambda: disk.read("B"), lambda: disk.add(file_of("C", 1))):
        with pytest.raises(TigenError, match="cut short"):
            action()


@pytest.mark.parametrize("size", [260_240, 549_760])
def test_track_dumps_are_named(size):
    with pytest.raises(TigenError, match="PC99"):
        Disk(bytes(size))


def imgtool(*arguments):
    if shutil.which("imgtool") is None:
        pytest.skip("MAME's imgtool is not installed")
    return subprocess.run(["imgtool", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_imgtool_reads_ours(geometry, tmp_path):
    disk = fragmented(geometry)
    for name in ("F1", "F3", "F5", "F7"):
        disk.remove(name)
    disk.add(recorded_file("LONG", "xb/programs/smallest-long"))
    (tmp_path / "a.dsk").write_bytes(disk.to_bytes())
    catalogue = imgtool("dir", "v9t9", tmp_path / "a.dsk")
    for name in disk.names():
        imgtool("get", "v9t9", tmp_path / "a.dsk", name, tmp_path / name)
        assert name in catalogue
        assert from_header((tmp_path / name).read_bytes(), name) == disk.read(name)


@pytest.mark.parametrize(
    ("sides", "tracks", "sectors"), [(1, 40, 9), (2, 40, 9), (2, 40, 18), (2, 80, 18), (2, 80, 36)]
)
def test_we_read_imgtools(sides, tracks, sectors, tmp_path):
    path = tmp_path / "a.dsk"
    imgtool("create", "v9t9", path, f"--sides={sides}", f"--tracks={tracks}", f"--sectors={sectors}")
    files = [file_of("A", 41), recorded_file("LONG", "xb/programs/smallest-long")]
    for file in files:
        (tmp_path / "file").write_bytes(to_tifiles(file))
        imgtool("put", "v9t9", path, tmp_path / "file", file.name)
    disk = Disk(path.read_bytes())
    assert [disk.read(file.name)._replace(dates=bytes(8)) for file in files] == files
    assert list(disk.faults()) == []
