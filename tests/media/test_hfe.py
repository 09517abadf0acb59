import random
import shutil
import subprocess

import pytest

from tests.media.test_disk import file_of, fragmented, two_files
from tigen.errors import TigenError
from tigen.media.disk import Disk
from tigen.media.forms import GEOMETRIES
from tigen.media.hfe import to_hfe

SIDE = 12_500  # bytes of a track


def as_hfe(disk):
    return to_hfe(disk.to_bytes(), GEOMETRIES[disk.geometry.lower()])


def sector_image(data):
    disk = Disk(data)
    disk.is_hfe = False
    return disk.to_bytes()


def reworked(data, change, signature=b"HXCPICFE", repeat=1):
    """With `change` applied to the bytes of every track, and each track stored `repeat` times."""
    entries, body = b"", b""
    for start in range(1024, len(data), 49 * 512):
        halves = [data[start + at : start + at + 256] for at in range(0, 49 * 512, 256)]
        sides = [change(b"".join(halves[side::2])[:SIDE]) for side in (0, 1)]
        for _ in range(repeat):
            entries += (2 + len(body) // 512).to_bytes(2, "little") + (2 * len(sides[0])).to_bytes(2, "little")
            body += b"".join(s[at : at + 256].ljust(256) for at in range(0, len(sides[0]), 256) for s in sides)
    return signature + bytes([0, len(entries) // 4]) + data[10:512] + entries.ljust(512) + body


def turned(track, cells=12_345):
    whole = int.from_bytes(track, "little")
    return (whole >> cells | whole % (1 << cells) << 8 * SIDE - cells).to_bytes(SIDE, "little")


def with_commands(track):
    """Version 3's: an index mark, a rate, a pause, and one byte's cells split over two bytes."""
    split = bytes([0xCF, 0x20, track[700] << 4 & 0xFF, 0xCF, 0x20, track[700] & 0xF0])
    return b"\x8f\x4f\x12" + track[:300] + b"\x0f" + track[300:700] + split + track[701:]


@pytest.mark.parametrize("geometry", ["sssd", "dssd80", "ssdd", "dsdd", "dshd80"])
def test_a_disk_comes_back_whole(geometry):
    disk = fragmented(geometry)
    assert sector_image(as_hfe(disk)) == disk.to_bytes()


@pytest.mark.parametrize("geometry", ["dssd80", "dsdd80"])  # floptool reads no 40-track HFE image
def test_mame_reads_ours(geometry, tmp_path):
    if shutil.which("floptool") is None:
        pytest.skip("MAME's floptool is not installed")
    disk = fragmented(geometry)
    (tmp_path / "a.hfe").write_bytes(as_hfe(disk))
    subprocess.run(["floptool", "flopconvert", "hfe", "ti99", "a.hfe", "a.dsk"], check=True, cwd=tmp_path)
    assert (tmp_path / "a.dsk").read_bytes() == disk.to_bytes()


@pytest.mark.parametrize("geometry", ["dssd", "ssdd"])
@pytest.mark.parametrize(
    "options",
    [{"change": turned}, {"change": bytes, "repeat": 2}, {"change": with_commands, "signature": b"HXCHFEV3"}],
    ids=["index anywhere", "80-track drive", "version 3"],
)
def test_images_as_other_tools_capture_them(geometry, options):
    disk = fragmented(geometry)
    assert sector_image(reworked(as_hfe(disk), **options)) == disk.to_bytes()


def test_a_changed_image_is_still_hfe():
    disk = Disk(Disk.blank("TEST", as_hfe=True).to_bytes())
    disk.add(file_of("A", 3))
    disk.add(file_of("B", 2))
    assert disk.to_bytes() == as_hfe(two_files())


def test_a_bad_sector_spoils_only_its_file_and_stops_changes():
    data = bytearray(as_hfe(two_files()))
    data[1024 + 4 * 49 * 512 : 1024 + 5 * 49 * 512] = bytes(49 * 512)  # track 4 has sectors 36 to 44
    with pytest.raises(TigenError, match="A is damaged: sector 36 cannot be read"):
        Disk(bytes(data)).read("A")
    data = bytearray(as_hfe(two_files()))
    data[1024 + 9 * 49 * 512 + 600] ^= 0x80  # one bit of one sector
    disk = Disk(bytes(data))
    assert (disk.read("A"), list(disk.faults())) == (file_of("A", 3), [disk.shortfall])
    with pytest.raises(TigenError, match="sector 81 cannot be read"):
        disk.add(file_of("C", 1))


def test_data_on_the_other_side_is_not_lost_to_a_change():
    both = two_files().to_bytes() + random.Random(0).randbytes(360 * 256)
    disk = Disk(to_hfe(both, GEOMETRIES["dssd"]))
    assert disk.names() == ["A", "B"]
    with pytest.raises(TigenError, match="data outside"):
        disk.remove("A")


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"HXCPICFE", "cut short"),
        (b"HXCHFEV3" + random.Random(0).randbytes(9000), "not of a TI disk"),
        (to_hfe(bytes(360 * 256), GEOMETRIES["sssd"]), "not a TI disk image"),
    ],
    ids=["short", "noise", "another machine's"],
)
def test_what_is_no_ti_disk_is_refused(data, error):
    with pytest.raises(TigenError, match=error):
        Disk(data)
