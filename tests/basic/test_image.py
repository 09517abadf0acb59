import pytest

from tests.basic.vectors import XB, each, saved_program, typed
from tigen.basic import image
from tigen.basic.program import Line, Program
from tigen.errors import TigenError

SMALL = typed('100 PRINT "HELLO"\n110 GOTO 100')
EDITED = ("ti/programs/typed-out-of-order", "ti/programs/line-replaced")  # their bodies lie in the order typed


@each("programs", lambda row: "image" in row)
def test_images_are_the_consoles(row):
    program, data = saved_program(row), bytes.fromhex(row["image"])
    assert image.from_image(data + b"padding") == program
    if row["id"] not in EDITED:
        assert image.to_image(program, image.DISK_TOP if row["disk"] else image.BARE_TOP) == data


@each("programs", lambda row: "records" in row)
def test_records_are_the_consoles(row):
    write, read = (image.to_long, image.from_long) if row["format"] == "long" else (image.to_merge, image.from_merge)
    program, records = saved_program(row), list(map(bytes.fromhex, row["records"]))
    assert write(program) == records
    assert read(records) == program


def test_lines_are_found_without_their_length_bytes():
    data = bytearray(image.to_image(SMALL))
    data[16] = data[22] = 0
    assert image.from_image(bytes(data)) == SMALL


@pytest.mark.parametrize(
    ("at", "value", "message"),
    [(0, 1, "not a BASIC program"), (9, 1, "out of order"), (10, 0, "lies outside"), (-1, 0x9C, "has no end")],
)
def test_damage_is_named(at, value, message):
    data = bytearray(image.to_image(SMALL))
    data[at] = value
    with pytest.raises(TigenError, match=message):
        image.from_image(bytes(data))


def test_cut_files_are_refused():
    with pytest.raises(TigenError, match="cut short: 23 of its 24 bytes"):
        image.from_image(image.to_image(SMALL)[:-1])
    with pytest.raises(TigenError, match="closing record"):
        image.from_merge(image.to_merge(SMALL)[:-1])


def test_what_a_format_cannot_hold_is_refused():
    remark = b"\x9a" + b"X" * 199
    with pytest.raises(TigenError, match="line 7 has 200 bytes"):
        image.to_merge(Program((Line(7, remark),)))
    with pytest.raises(TigenError, match="more than the console can address"):
        image.to_image(Program(tuple(Line(number, remark) for number in range(1, 400))))


def test_a_program_bigger_than_video_memory_still_has_an_image():
    program = typed("\n".join(f"{number} REM {'X' * 100}" for number in range(1, 200)), XB)
    assert image.from_image(image.to_image(program)) == program
