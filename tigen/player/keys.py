"""The PC's keyboard as the TI's, in the way of the emulators: Alt is FCTN."""

from __future__ import annotations

# The codes of FCTN with each key.
_FCTN = dict(zip("123456789", (3, 4, 7, 2, 14, 12, 1, 6, 15), strict=True))
_FCTN |= {"s": 8, "d": 9, "x": 10, "e": 11, "v": 127}
_FCTN |= {key: ord(symbol) for key, symbol in zip("wrtuiopafgzc", "~[]_?'\"|{}\\`", strict=True)}

NAMED = {f"f{digit}": _FCTN[digit] for digit in "123456789"}
NAMED |= {"left": _FCTN["s"], "right": _FCTN["d"], "down": _FCTN["x"], "up": _FCTN["e"], "backspace": _FCTN["s"]}
NAMED |= {"delete": _FCTN["1"], "insert": _FCTN["2"], "escape": _FCTN["9"], "return": 13, "enter": 13}


def character_code(character: str, *, alpha_lock: bool) -> int | None:
    """The code of a typed character, or None if the TI has no such key."""
    if len(character) != 1 or not " " <= character <= "~":
        return None
    return ord(character.upper() if alpha_lock else character)


def function_code(key: str) -> int | None:
    """The code of FCTN with a key."""
    return _FCTN.get(key.lower())


def control_code(key: str) -> int | None:
    """The code of CTRL with a letter."""
    return 129 + ord(key) - ord("a") if len(key) == 1 and "a" <= key <= "z" else None
