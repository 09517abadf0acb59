"""The keyboard and the joysticks, read as the console's own scan reads them."""

from tigen.emulator import matrix
from tigen.machine.keyboard import CLEAR, ENTER, FIRE, HALVES, NO_KEY
from tigen.native.language import asm, byte_table, data_area, data_word, resident
from tigen.native.runtime import errors, memory, probes

_UPPER_CASE_MODE, _PASCAL_MODE = 3, 4
_COLUMNS, _KEYS = 6, len(matrix.KEYS)
_NO_JOYSTICK = 64  # what units 3 and 4 read
_NO_CODE = 0xFF

# Each key's code: alone, on the two halves of the split keyboard, and with SHIFT, FCTN and CTRL.
_CODES = byte_table(
    [code or _NO_CODE for code in matrix.codes(0)]
    + [HALVES[unit].find(key) & _NO_CODE for unit in (1, 2) for key in matrix.KEYS]
    + [code or _NO_CODE for modifier in (matrix.SHIFT, matrix.FCTN, matrix.CTRL) for code in matrix.codes(modifier)]
)
_HALF_OF = byte_table(1 if key in HALVES[1] else 2 if key in HALVES[2] else 0 for key in matrix.KEYS)
_SHIFTED, _WITH_FCTN, _WITH_CTRL = 3, 4, 5

_mode: int = 0
_kept: int = 0  # the code of a key that ended an animation, until the program asks for it
_last = data_area(6)  # the key that was down: on the whole keyboard, and on each half


def scan(unit: int) -> tuple[int, int]:
    """CALL KEY: the code, and 1 for a new key, -1 for one still down, or 0 for none."""
    global _kept
    probes.scan(1)
    if _kept and unit not in (1, 2):
        code, _kept = _kept, 0
        return code, 1
    return read(unit)


def may_animate() -> int:
    """Whether an animation should go on. It should not once a new key has been pressed, which is kept for `scan`."""
    global _kept
    if _kept or not probes.animate():
        return 0
    code, status = read(0)
    if status == 1:
        _kept = code
    return status != 1


def joystick(unit: int) -> tuple[int, int]:
    """Reading a joystick is a scan of the keyboard too."""
    scan(unit)
    if unit > 2:
        return _NO_JOYSTICK, 0
    bits = column(_COLUMNS - 1 + unit)
    x = -4 if bits & matrix.LEFT else 4 if bits & matrix.RIGHT else 0
    return x, -4 if bits & matrix.DOWN else 4 if bits & matrix.UP else 0


def read(unit: int) -> tuple[int, int]:
    """The console remembers the key itself, whatever SHIFT and FCTN make of it, so that decides whether it is new."""
    global _mode
    if unit > 2:
        _mode, unit = unit, 0
    code, key = _key_down(unit)
    last = data_word[_last + 2 * unit]
    if not key and last:
        # A key's contacts bounce as they close and open. It counts as up only if it still is after they have settled.
        _settle()
        code, key = _key_down(unit)
    if not key:
        if unit:
            data_word[_last] = data_word[_last + 2 * unit] = 0
        else:
            memory.clear(_last, 6)
        return NO_KEY, 0
    if key == last:
        return code, -1
    # A new key is noted for the whole keyboard and for its half, whichever of the two was scanned.
    half = unit if unit else _HALF_OF[key - 1]
    data_word[_last] = data_word[_last + 2 * half] = key
    if code == CLEAR and not unit:
        errors.interrupt()
    return code, 1


def _key_down(half: int) -> tuple[int, int]:
    """Its code, and its number from 1, which is 0 for none. The fire buttons are numbered after the keys."""
    if half:
        if column(_COLUMNS - 1 + half) & matrix.FIRE:
            return FIRE, _KEYS + half
        return _first_down(half)
    while True:
        held = column(0)
        table = _WITH_CTRL if held & matrix.CTRL else _WITH_FCTN if held & matrix.FCTN else 0
        code, key = _first_down(_SHIFTED if not table and held & matrix.SHIFT else table)
        # An emulator presses SHIFT or FCTN at the same moment as the key, which may be in the middle of this.
        if not key or column(0) == held:
            break
    if code < ord("`"):
        if code < 16 and code != ENTER and key and _mode == _PASCAL_MODE:
            code += 128
    elif ord("a") <= code <= ord("z") and (_mode == _UPPER_CASE_MODE or _alpha_lock()):
        code -= 32
    elif _mode == _UPPER_CASE_MODE:
        key = 0
    return code, key


def _first_down(table: int) -> tuple[int, int]:
    """The first key that is down and has a code in this table."""
    number, bits = _pressed_from(0)
    while bits:
        key = number * 8
        while bits:
            if bits & 1:
                code = _CODES[table * _KEYS + key]
                if code != _NO_CODE:
                    return code, key + 1
            bits, key = bits >> 1, key + 1
        number, bits = _pressed_from(number + 1)
    return 0, 0


@resident
def _pressed_from(number: int) -> tuple[int, int]:
    """The first column from this one on that has a key down, and its bits as `column` gives them; or no bits."""
    return asm("""
       SETO R2
again  CI   R1,{_COLUMNS}
       JHE  done
       LI   R12,>24
       LDCR @>8303,3
       SRC  R2,7
       LI   R12,6
       STCR R2,8
       INC  R1
       CI   R2,>FFFF
       JEQ  again
       DEC  R1
done   INV  R2
       SRL  R2,8
       CLR  R12
       RT
""")


@resident
def column(number: int) -> int:
    """A bit for each key of the column that is down. The shift gives the lines time to settle."""
    return asm("""
       LI   R12,>24
       SWPB R1
       LDCR R1,3
       SRC  R1,7
       LI   R12,6
       STCR R1,8
       INV  R1
       SRL  R1,8
       CLR  R12
       RT
""")


@resident
def _alpha_lock() -> int:
    """It shares a row with other keys, so the second joystick's column is chosen, where that row is seldom active."""
    return asm("""
       SBO  18
       SBO  19
       SBO  20
       SBZ  21
       CLR  R1
       SRC  R1,7
       TB   7
       SBO  21
       JEQ  up
       INC  R1
up     RT
""")


@resident
def _settle() -> None:
    """Five milliseconds."""
    asm("""
       LI   R0,203
again  SRC  R1,15
       DEC  R0
       JNE  again
       RT
""")
