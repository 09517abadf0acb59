"""RND and RANDOMIZE, with the generators of `tigen.machine.numbers.rnd`."""

from tigen.machine.numbers import rnd as model
from tigen.native.language import Num, asm, byte, data_area, inline, program, swap_bytes, word
from tigen.native.runtime import decimals, memory, probes, radix, system
from tigen.native.runtime.radix import BIAS, LIMB, operand, total


def _limbs(number: int) -> list[int]:
    return [number // LIMB**place % LIMB for place in (3, 2, 1, 0)]


def _packed(number: int) -> bytes:
    return b"".join(limb.to_bytes(2, "big") for limb in _limbs(number))


_word: int = model.POWER_ON_SEED
"""The state of the console's 16-bit generator."""
_state = data_area(_packed(model.XB_FIRST_STATE))
"""That of Extended BASIC's, in limbs."""
_FIRST_STATE = data_area(_packed(model.XB_FIRST_STATE))
_BEFORE_ZERO = data_area(_packed(model.XB_BEFORE_ZERO))
_randomized_at: int = -1
"""The frame of the last RANDOMIZE, if no number has been drawn since. Another in that frame would add nothing."""
_calls: int = 0


def restart() -> None:
    """What RUN does."""
    global _word
    if program.extended:
        memory.copy(_FIRST_STATE, _state, 8)
    else:
        _word = model.POWER_ON_SEED


def draw() -> Num:
    _draw()
    return decimals.result()


def below(limit: int) -> Num:
    """INT(RND*limit), for a limit from 1. Only a product that is very near a whole number needs its last digits."""
    _draw()
    if byte[total] == BIAS - 1:
        carry = 0
        for at in range(total + 6, total, -2):
            carry, _ = radix.times_limb(radix.as_limb(word[at]), limit, carry)
        whole, fraction = radix.times_limb(byte[total + 1], limit, carry, 100)
        if fraction < 99:
            return whole
    radix.set_whole(operand, limit)
    radix.multiply()
    radix.floor()
    return radix.whole_size()


def _draw() -> None:
    global _randomized_at
    _randomized_at = ~system.frames
    if program.extended:
        _next_extended()
    else:
        _next_digits()
    probes.random(total)


@inline
def _step(state: int) -> int:
    return state * model.MULTIPLIER + model.INCREMENT


@inline
def _next_digits() -> None:
    """TI BASIC's number has seven digits from the 16-bit generator. Each zero before them lowers its exponent."""
    global _word
    state, exponent, at = _word, BIAS - 1, total + 1
    while at != total + 8:
        state = _step(state)
        digit = swap_bytes(state) % 100
        if digit or at != total + 1:
            byte[at] = digit
            at += 1
        else:
            exponent -= 1
    byte[total], _word = exponent, state


@inline
def _next_extended() -> None:
    radix.load(_state)
    _step_extended()
    radix.store(_state)
    radix.copy(total, memory.buffer)
    word[memory.buffer + 8] = 0
    radix.finish_limbs(BIAS, 0)


def _column(place: int) -> str:
    """The code for one limb of the next state, which goes in R5 to R8. R2 and R3 hold the sum."""
    rows = [f" AI R3,{_limbs(model.XB_INCREMENT)[place]}"]
    for index in range(place, 4):
        rows += [f" LI R0,{_limbs(model.XB_MULTIPLIER)[index]}", f" MPY @{{total + {2 * (3 + place - index)}}},R0"]
        rows += [" A R1,R3", " JNC $+4", " INC R2", " A R0,R2"]
    return "\n".join([*rows, " DIV R4,R2", f" MOV R3,R{5 + place}", " MOV R2,R3", " CLR R2\n"])


_STEP_EXTENDED = f"""
       LI   R4,{LIMB}
       CLR  R2
       CLR  R3
{"".join(map(_column, (3, 2, 1, 0)))}
       MOV  R5,R3
       LI   R4,100
       DIV  R4,R2
       LI   R0,{{total}}
       MOV  R3,*R0+
       MOV  R6,*R0+
       MOV  R7,*R0+
       MOV  R8,*R0
       RT
"""


def _step_extended() -> None:
    """Multiply the limbs in `total`, add, and keep the last fourteen figures."""
    asm(_STEP_EXTENDED)


def seed(number: Num) -> None:
    """RANDOMIZE with a number."""
    global _word
    decimals.unpack(number, total)
    if not program.extended:
        _word = word[total]
        return
    negative = word[total] < 0
    radix.to_limbs(total)
    # A negative seed's first digit is read as 256 less its size. From 200 up that spoils the next number to 0.
    if negative and word[total] <= 56:
        radix.load(_BEFORE_ZERO)
    elif negative:
        word[total] = 156 - word[total]
    radix.store(_state)


def randomize() -> None:
    """RANDOMIZE alone. Extended BASIC's gets its variety from the line editor; here the frames give it in both."""
    global _word, _randomized_at, _calls
    if _randomized_at == system.frames:
        return
    _randomized_at = system.frames
    if not program.extended:
        # BASIC takes about a frame for each turn of a loop, so a RANDOMIZE in one never sees the same count twice.
        _calls += 1
        _word = _word & 0xFF00 | system.frames + _calls & 0xFF
        return
    _word += system.frames
    word[total + 6] = _half() - LIMB
    word[total + 2], word[total + 4] = radix.times_limb(_half(), 1000, 1)
    word[total] = 0
    radix.store(_state)


def _half() -> int:
    global _word
    half = 1
    for _ in range(2):
        _word = _step(_word)
        half = half * 100 + (swap_bytes(_word) % 100 >> 2)
    return half
