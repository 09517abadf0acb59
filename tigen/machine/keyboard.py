"""The keyboard and joysticks. Time passes for them in scans, so a queue says what each coming scan will find."""

from __future__ import annotations

from collections import deque
from string import ascii_lowercase, ascii_uppercase

CLEAR, DELETE, INSERT, ERASE, LEFT, RIGHT, DOWN, UP, ENTER = 2, 3, 4, 7, 8, 9, 10, 11, 13
NO_KEY = -1
FIRE = 18

_UPPER_CASE_MODE, _PASCAL_MODE, _NORMAL_MODE = 3, 4, 5
_NO_JOYSTICK = (64, 0)  # what units 3 and 4 read
HALVES = {1: "XASDWER2345TFVCZBGQ1", 2: "MHJKUIO7890PL.,N/;Y6"}

# The split keyboard ignores SHIFT and FCTN, so each character stands for the key that it is on.
_KEY_CAPS = {
    **str.maketrans(ascii_lowercase + "!@#$%^&*()-:<>", ascii_uppercase + "1234567890/;,."),
    **str.maketrans("|`{}?'\"[]_~\\", "ACFGIOPRTUWZ"),
    **str.maketrans("\x01\x02\x03\x04\x06\x07\x08\x09\x0a\x0b\x0c\x0e\x0f", "741283SDXE659"),
}


_HALF_OF = {ord(cap): half for half, caps in HALVES.items() for cap in caps}


def _cap(key: int) -> int:
    return _KEY_CAPS.get(key, key)


class _FalseZero(int):
    """Key 0 of a split keyboard, which TI BASIC stores unnormalised. It prints and adds as 0, but compares as more."""

    _WEIGHT = 0.995

    def __eq__(self, other: object) -> bool:
        return other is self

    def __ne__(self, other: object) -> bool:
        return other is not self

    def __lt__(self, other: float) -> bool:
        return other > self._WEIGHT

    def __gt__(self, other: float) -> bool:
        return other is not self and other < self._WEIGHT

    def __le__(self, other: float) -> bool:
        return not self > other

    def __ge__(self, other: float) -> bool:
        return not self < other

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return 0


FALSE_ZERO = _FalseZero()


class Keyboard:
    """Keys are TI codes as unit 5 reports them. `held` is the key that is down once the queue is empty."""

    __slots__ = ("_last", "_mode", "held", "joystick_read_at", "joysticks", "queue", "scans")

    def __init__(self) -> None:
        self.queue: deque[int | None] = deque([None])  # the ENTER after RUN comes up
        self.held: int | None = None
        self.joysticks = [(0, 0, False)] * 2
        self.scans = 0
        self.joystick_read_at: int | None = None  # the scan that last read the first joystick
        self._mode = _NORMAL_MODE
        self._last = [NO_KEY] * 3  # for the whole keyboard, and for each half

    def copy(self) -> Keyboard:
        twin = object.__new__(Keyboard)
        twin.queue, twin.held, twin.joysticks = self.queue.copy(), self.held, self.joysticks[:]
        twin.scans, twin._mode, twin._last = self.scans, self._mode, self._last[:]
        twin.joystick_read_at = self.joystick_read_at
        return twin

    def press(self, key: str | int, down: int = 1, up: int = 1) -> None:
        """Queue a key for so many scans, and then so many scans without it. A newline is ENTER."""
        code = key if isinstance(key, int) else ENTER if key == "\n" else ord(key)
        self.queue.extend([code] * down + [None] * up)

    def type(self, text: str) -> None:
        """Press each key in turn. A NUL is one scan with no key."""
        for key in text:
            self.press(key, down=int(key != "\0"))

    def scan(self, unit: int = 0) -> tuple[int, int]:
        """The code that `unit` sees, and its status: 1 for a new key, -1 for one still down, 0 for none."""
        self.scans += 1
        key = self.queue.popleft() if self.queue else self.held
        if unit in HALVES:
            code, part = self._on_half(unit, key), unit
        else:
            self._mode = unit or self._mode
            code, part = NO_KEY if key is None else self._in_mode(key), 0
        last = self._last
        if code == NO_KEY:
            last[0] = last[part] = NO_KEY
            if not part:
                last[1] = last[2] = NO_KEY
            return NO_KEY, 0
        # The console remembers the key itself, whatever SHIFT and FCTN make of it. A fire button counts as its own.
        cap = -1 - part if part and self.joysticks[part - 1][2] else _cap(key or 0)
        if cap == last[part]:
            return code, -1
        # A new key is noted for the whole keyboard and for its half, whichever of the two was scanned.
        last[0] = last[part or _HALF_OF.get(cap, 0)] = cap
        return code, 1

    def joystick(self, unit: int) -> tuple[int, int]:
        """Reading a joystick is a scan of the keyboard too."""
        self.scan(unit)
        if unit == 1:
            self.joystick_read_at = self.scans
        return self.joysticks[unit - 1][:2] if unit in HALVES else _NO_JOYSTICK

    def ignore(self, scans: int) -> None:
        """Make scans, with the queue empty, whose findings nobody looks at."""
        if scans:
            self.scan()
            self.scans += scans - 1
            if self.joystick_read_at is not None:
                self.joystick_read_at += scans  # the program has not turned away from the joystick meanwhile

    def _in_mode(self, key: int) -> int:
        if self._mode == _UPPER_CASE_MODE and key >= ord("`"):
            return key - 32 if ord("a") <= key <= ord("z") else NO_KEY
        if self._mode == _PASCAL_MODE and key < 16 and key != ENTER:
            return key + 128
        return key

    def _on_half(self, unit: int, key: int | None) -> int:
        if self.joysticks[unit - 1][2]:
            return FIRE
        return NO_KEY if key is None else HALVES[unit].find(chr(_cap(key)))
