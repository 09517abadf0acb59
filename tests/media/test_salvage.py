import random

import pytest

from tests.basic.vectors import typed
from tigen.basic.image import from_image, to_image
from tigen.media.salvage import salvage
from tigen.media.tifile import pad

PROGRAM = typed("\n".join(f'{number} IF A$="{number}" THEN 100' for number in range(100, 500, 10)))


def without(data, *lost):
    padded = pad(data, 64)
    return [b"" if at // 64 + 1 in lost else padded[at : at + 64] for at in range(0, len(padded), 64)]


def changed(data):
    lines = from_image(data).lines
    assert [line.number for line in lines] == [line.number for line in PROGRAM.lines]
    assert all(b"LOST ON TAPE" in line.tokens for line in lines if line not in PROGRAM.lines)
    return [line.number for line in lines if line not in PROGRAM.lines]


def test_a_remark_marks_each_line_in_the_gap():
    data, warnings = salvage(without(to_image(PROGRAM), 6))
    # Record 6 is bytes 320 to 383. The lines have 15 bytes each, from byte 168 down from line 490.
    assert changed(data) == [350, 360, 370, 380, 390]
    assert warnings == ["a remark, LOST ON TAPE, stands in for lines 350 to 390"]


@pytest.mark.parametrize(("record", "guessed"), [(1, "360 to 490"), (2, "200 to 350")])
def test_lines_whose_numbers_are_lost_are_kept(record, guessed):
    data, warnings = salvage(without(to_image(PROGRAM), record))
    assert (changed(data), warnings) == ([], [f"some line numbers are lost, so these are guesses: lines {guessed}"])


def test_whatever_is_lost_no_line_is_made_up_and_few_go_missing():
    chance, genuine = random.Random(1), {line.tokens for line in PROGRAM.lines}
    for _ in range(150):
        lost = chance.sample(range(1, 13), chance.randint(1, 3))
        data, warnings = salvage(without(to_image(PROGRAM), *lost))
        kept = [line.tokens for line in from_image(data).lines if b"LOST" not in line.tokens]
        assert warnings
        assert set(kept) <= genuine
        assert len(kept) >= 40 - 6 * len(lost), lost


@pytest.mark.parametrize("record", [1, 3])
def test_another_file_has_zeros_in_the_gap(record):
    whole, start = random.Random(2).randbytes(640), 64 * (record - 1)
    data, warnings = salvage(without(whole, record))
    assert data == whole[:start] + bytes(64) + whole[start + 64 :]
    assert warnings == [f"zeros stand in for bytes {start} to {start + 63}"]
