import struct

import pytest

from tigen.player.terminal_keys import key_codes, windows_keystroke


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("a Z\r", [65, 32, 90, 13]),
        ("\x1b[D\x1bOC\x7f\x1b[3~", [8, 9, 8, 3]),
        ("\x1bOS\x1b4\x1bp", [2, 2, ord('"')]),
        ("\x1b", [15]),
        ("é\x1b[1;5Hx", [88]),
    ],
)
def test_a_terminals_keys_become_the_tis(typed, codes):
    assert key_codes(typed, alpha_lock=True) == codes


def test_without_alpha_lock_case_is_kept():
    assert key_codes("aB", alpha_lock=False) == [97, 66]


@pytest.mark.parametrize(
    ("key", "character", "modifiers", "codes"),
    [
        (0x41, "a", 0, [65]),
        (0x30, "à", 0, []),  # on a French keyboard
        (0x25, "\0", 0x100, [8]),  # left
        (0x73, "\0", 0, [2]),  # F4
        (0x34, "4", 0x02, [2]),  # Alt and 4
        (0x34, "'", 0x02, [2]),  # the same on a French keyboard
        (0x50, "p", 0x02, [ord('"')]),
        (0x51, "@", 0x09, [ord("@")]),  # AltGr and Q on a German one
        (0x12, "\0", 0x02, []),  # Alt alone
        (0x0D, "\r", 0, [13]),
    ],
)
def test_the_windows_consoles_keys_become_the_tis(key, character, modifiers, codes):
    down, up = (struct.pack("<H2xi4HI", 1, state, 1, key, 0, ord(character), modifiers) for state in (1, 0))
    assert key_codes(windows_keystroke(down) + windows_keystroke(up), alpha_lock=True) == codes
