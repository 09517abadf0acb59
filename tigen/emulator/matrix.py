"""The keyboard's matrix, and the code that the console gives each key."""

from __future__ import annotations

from string import ascii_lowercase, ascii_uppercase

KEYS = "= \r\0\0\0\0\0.LO92SWX,KI83DECMJU74FRVNHY65GTB/;P01AQZ"
"""What is printed on each key: six columns of eight rows. Columns 6 and 7 are the joysticks."""

FCTN, SHIFT, CTRL = 0x10, 0x20, 0x40
"""These keys' bits in column 0."""
FIRE, LEFT, RIGHT, DOWN, UP = (1 << row for row in range(5))

_WITH = {
    0: str.maketrans(ascii_uppercase, ascii_lowercase),
    SHIFT: str.maketrans("1234567890=/;.,", "!@#$%^&*()+-:><"),
    FCTN: str.maketrans("WRTUIOPAFGZC", "~[]_?'\"|{}\\`")
    | dict(zip(b"7412=83SDXE659V", [*range(1, 13), 14, 15, 127], strict=True))
    | dict(zip(b",./0;BHJKLMNQY", [184, 185, 186, *range(188, 199)], strict=True)),
    CTRL: dict(zip(f",{ascii_uppercase}.;=89".encode(), range(128, 160), strict=True))
    | dict(zip(b"01234567/", [*range(176, 184), 187], strict=True)),
}


def codes(modifier: int) -> bytes:
    """The code of each of `KEYS` while one of FCTN, SHIFT and CTRL is down, or 0 for none, and ALPHA LOCK is up."""
    return KEYS.translate(_WITH[modifier]).encode("latin-1")


def _columns(modifier: int, index: int) -> bytes:
    columns = bytearray([modifier, 0, 0, 0, 0, 0])
    columns[index // 8] |= 1 << index % 8
    return bytes(columns)


_PRESSED = {
    code: _columns(modifier, index)
    for modifier in (CTRL, FCTN, SHIFT, 0)
    for index, code in enumerate(codes(modifier))
    if code
}


def pressed(code: int | None, joysticks: list[tuple[int, int, bool]]) -> bytes:
    """The eight columns, with a bit set for each key that is down while this code is typed."""
    sticks = (
        fire * FIRE | (x < 0) * LEFT | (x > 0) * RIGHT | (y < 0) * DOWN | (y > 0) * UP for x, y, fire in joysticks
    )
    return _PRESSED.get(code or 0, bytes(6)) + bytes(sticks)
