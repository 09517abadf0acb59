"""Several threads or processes that write into one folder, or one disk image."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tigen

COUNT = 40


@pytest.fixture
def listings(tmp_path):
    paths = [tmp_path / f"p{number}.bas" for number in range(COUNT)]
    for number, path in enumerate(paths):
        path.write_text(f"100 PRINT {number}\n")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield paths
    sys.setswitchinterval(interval)


def test_threads_that_convert_into_one_folder(listings, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        done = list(threads.map(lambda path: tigen.convert(path, f"{tmp_path}/out/"), listings))
    assert [tigen.load(each.path).program for each in done] == [tigen.load(path).program for path in listings]
    assert len(list((tmp_path / "out").iterdir())) == COUNT


def test_threads_that_add_to_and_remove_from_one_disk(listings, tmp_path):
    disk = tmp_path / "new" / "all.dsk"

    def work(path):
        tigen.convert(path, f"{disk}:T{path.stem}")
        tigen.add_to_disk(disk, path)
        tigen.remove_from_disk(disk, f"T{path.stem}")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, listings))
    assert {file.name for file in tigen.list_disk(disk).files} == {path.stem.upper() for path in listings}
    assert list(disk.parent.iterdir()) == [disk]


def test_processes_that_add_to_one_disk(listings, tmp_path):
    disk = tmp_path / "all.dsk"
    script = "import sys, tigen\nfor path in sys.argv[2:]: tigen.add_to_disk(sys.argv[1], path)"
    adders = [subprocess.Popen([sys.executable, "-c", script, disk, *listings[first::4]]) for first in range(4)]
    assert [adder.wait() for adder in adders] == [0] * 4
    assert len(tigen.list_disk(disk).files) == COUNT and tigen.check_disk(disk) == ()
