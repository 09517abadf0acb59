"""Which keys count as new, when a program scans both the whole keyboard and its halves."""

import pytest

from tigen.machine.keyboard import Keyboard

# A key that is held down, the units that were scanned in turn, and each status as the firmware gave it.
RECORDED = [
    ("P", "0100200120", [1, 0, 1, -1, -1, -1, -1, 0, -1, 1]),
    ("Q", "1002011021", [1, -1, -1, 0, 1, -1, -1, -1, 0, -1]),
    (" ", "0010020", [1, -1, 0, 1, -1, 0, 1]),
]


@pytest.mark.parametrize(("key", "units", "statuses"), RECORDED)
def test_the_whole_keyboard_and_its_halves_share_their_last_key(key, units, statuses):
    keyboard = Keyboard()
    keyboard.scan()  # the ENTER after RUN comes up
    keyboard.held = ord(key)
    assert [keyboard.scan(int(unit))[1] for unit in units] == statuses
