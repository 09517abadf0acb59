import random

import pytest

from tests.media.archives import archive_file
from tests.media.test_disk import file_of
from tigen.errors import TigenError
from tigen.media.archive import Archive, find_archive, is_archive, open_volume
from tigen.media.headers import to_tifiles, to_v9t9
from tigen.media.tifile import TIFile

FILES = [
    file_of("BIG", 41),  # fills the table of phrases twice
    TIFile.of_records("EMPTY", [], 80),
    *(TIFile.of_records(f"TEXT/{letter}", [b"A" * 80, b"ABAB" * 9] * 9, 80) for letter in "ABCDEFGHIJKLMN"),
]


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("container", [to_tifiles, to_v9t9, lambda file: file.sectors])
def test_every_file_comes_out_as_it_went_in(compress, container):
    archive = open_volume(container(archive_file(FILES, compress)), "GAMES")
    assert [archive.read(name) for name in archive.names()] == FILES


def test_other_files_are_no_archives():
    for start in (b"\x80", b"A"):
        records = [start + random.Random(seed).randbytes(127) for seed in range(30)]
        assert not is_archive(TIFile.of_records("DATA", records, 128, variable=False))
    assert find_archive(b"10 END\n" * 999, "A") is None


def test_an_archive_that_is_cut_short_names_the_file():
    whole = archive_file(FILES)
    with pytest.raises(TigenError, match="cut short, within BIG"):
        Archive(whole._replace(sectors=whole.sectors[:2560]))


def test_an_archive_is_not_changed():
    with pytest.raises(TigenError, match="does not change"):
        Archive(archive_file(FILES)).add(file_of("A", 1))
