import pytest

from tigen.player.terminal_keys import key_codes


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("a Z\r", [65, 32, 90, 13]),
        ("\x1b[D\x1bOC\x7f\x1b[3~", [8, 9, 8, 3]),
        ("\x1bOS\x1b4\x1bp", [2, 2, ord('"')]),
        ("\0K\0>", [8, 2]),
        ("\x1b", [15]),
        ("é\x1b[1;5Hx", [88]),
    ],
)
def test_a_terminals_keys_become_the_tis(typed, codes):
    assert key_codes(typed, alpha_lock=True) == codes


def test_without_alpha_lock_case_is_kept():
    assert key_codes("aB", alpha_lock=False) == [97, 66]
