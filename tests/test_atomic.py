import os

import pytest

from tigen.atomic import write_file, write_files
from tigen.errors import TigenError


def test_folders_are_made_and_no_draft_is_left(tmp_path):
    write_file(tmp_path / "new folder" / "é.bas", b"data")
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "new folder").iterdir()] == [("é.bas", b"data")]


def test_one_failure_leaves_every_file_as_it_was(tmp_path):
    first = tmp_path / "first"
    first.write_bytes(b"old")
    with pytest.raises(TigenError, match=r"second.*cannot write"):
        write_files({first: b"new", first / "second": b"new"})
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(first, b"old")]


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(TigenError, match="it is a folder"):
        write_file(tmp_path, b"")


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_a_link_and_its_files_mode_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_file(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o600)
