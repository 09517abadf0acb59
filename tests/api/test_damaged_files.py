"""Seeded fuzzing of every form. For a longer run: `python -m tests.api.test_damaged_files ROUNDS`."""

import contextlib
import random
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.basic.vectors import XB, rows, saved_program
from tigen.api import disks
from tigen.api.inputs import load
from tigen.api.outputs import save
from tigen.api.programs import convert, list_program
from tigen.errors import TigenError

PROGRAM = saved_program(rows("programs")["xb/programs/dice"])
KINDS = [
    *((form, None) for form in ("text", "program", "tifiles", "v9t9", "merge", "dsk", "wav")),
    *(("tifiles", "long"), ("program", "long"), ("program", "merge"), ("v9t9", "dv80"), ("dsk", "long")),
]
PIECES = [
    b"\n",
    b'"',
    b"\0",
    b"\xff\xff",
    b"&#999;",
    b"&#xD800;",
    b"\\{",
    b"\\xC7",
    b"[code]",
    b"\xe2\x80\x9c",
    b"../",
    b"9",
]


def specimen(folder, form, layout):
    save(PROGRAM, folder / "GAME", XB)
    convert(folder / "GAME", folder / "whole", to=form, layout=layout, name="GAME")
    return (folder / "whole").read_bytes()


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 8])):
        # Mostly where the structure is: a header, a disk's index and first descriptor, its first file.
        at = chance.choice([0, 0, 0, 256, 512, 34 * 256, chance.randrange(len(data) + 1)]) + chance.randrange(44)
        at %= len(data) + 1
        action = chance.random()
        if action < 0.15:
            del data[at:]
        elif action < 0.3:
            data[at:at] = chance.choice(PIECES)
        else:
            data[at : at + 1] = bytes([chance.choice([0, 1, 255, chance.randrange(256)])])
    return bytes(data)


def exercise(folder, data, form):
    """Whether the file was refused. Anything but a TigenError that names it is a failure."""
    source, target = folder / "damaged", folder / "out" / "kept"
    source.write_bytes(data)
    target.write_bytes(b"1 REM KEPT")
    if form == "dsk":
        for action in (disks.list_disk, disks.check_disk):
            with contextlib.suppress(TigenError):
                action(source)
        with contextlib.suppress(TigenError):
            disks.get_from_disk(source, folder=folder / "out", replace=True)
    try:
        convert(source, target, to="text")
    except TigenError as error:
        assert "damaged" in error.diagnostics[0].place.file
        assert target.read_bytes() == b"1 REM KEPT"
        return True
    if form == "wav":
        assert load(target).program == PROGRAM
        return False
    assert list_program(source).lines
    before = load(source).program.lines
    assert load(target).program.lines == before
    if form == "dsk":
        name = disks.list_disk(source).files[0].name
        with contextlib.suppress(TigenError):
            disks.add_to_disk(source, [folder / "GAME"], name="MORE")
        assert load(f"{source}:{name}").program.lines == before
    return False


def fuzz(folder, form, layout, rounds):
    """The count of refusals, and the longest time that a file took."""
    data, refused, longest = specimen(folder, form, layout), 0, 0.0
    (folder / "out").mkdir()
    for seed in range(rounds // 5 if form == "wav" else rounds):
        start = time.process_time()
        try:
            refused += exercise(folder, damaged(data, random.Random(seed)), form)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        longest = max(longest, time.process_time() - start)
    return refused, longest


@pytest.mark.parametrize(("form", "layout"), KINDS)
def test_damage_is_refused_or_read_and_harms_nothing(form, layout, tmp_path):
    refused, _ = fuzz(tmp_path, form, layout, 80)
    assert 0 < refused < 80
    assert {path.name for path in tmp_path.iterdir()} == {"GAME", "whole", "damaged", "out"}


@pytest.mark.parametrize(("form", "layout"), [kind for kind in KINDS if kind[0] != "text"])
def test_a_cut_file_is_never_a_shorter_program(form, layout, tmp_path):
    data = specimen(tmp_path, form, layout)
    for size in {0, 1, 7, 12, 40, 127, 129, 200, 300, 600, len(data) // 2, len(data) * 3 // 4}:
        (tmp_path / "cut").write_bytes(data[:size])
        with contextlib.suppress(TigenError):
            assert load(tmp_path / "cut").program == PROGRAM, size


if __name__ == "__main__":
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as scratch:
            print(*kind, "refused {}, longest {:.2f} s".format(*fuzz(Path(scratch), *kind, int(sys.argv[1]))))
