"""Radix-100 arithmetic in the scratchpad, with the results of `tigen.machine.numbers` to the last digit.

A number is the console's eight bytes: 64 plus its exponent, then seven base-100 digits. A negative one has its first
word negated, and a first word of 0 is zero. Each operation takes `total` and `operand`, and leaves its result in
`total` and rubbish in `operand`.

To multiply and divide, a number's four words become *limbs*: its first digit, and three pairs of digits in base 10,000.
"""

from tigen.native.language import (
    Fast,
    asm,
    below,
    byte,
    inline,
    long_divide,
    long_multiply,
    program,
    resident,
    scratch_area,
    word,
)
from tigen.native.runtime import memory, system

BIAS, DIGITS = 64, 7
LIMB = 10_000
ONE = BIAS << 8 | 1

total = scratch_area(10)  # with two more digits, which addition uses
operand = scratch_area(8)
overflowed: Fast = 0
"""Set when a result was too large, and has become the largest number. Whoever warns of that clears it."""


# Moving numbers


@inline
def load(address: int) -> None:
    fetch(address, total)


@inline
def load_operand(address: int) -> None:
    fetch(address, operand)


@inline
def fetch(address: int, area: int) -> None:
    """From data memory."""
    if program.ram32k:
        copy(address, area)
    else:
        _read_video(address, area)


@inline
def store(address: int) -> None:
    """`total` to data memory."""
    if program.ram32k:
        copy(total, address)
    else:
        _write_video(address)


@resident
def copy(source: int, target: int) -> None:
    asm(_COPY)


@resident
def _read_video(address: int, area: int) -> None:
    asm(_READ_VIDEO)


@resident
def _write_video(address: int) -> None:
    asm(_WRITE_VIDEO)


_COPY = " MOV *R1+,*R2+\n" * 3 + " MOV *R1,*R2\n RT"
_READ_VIDEO = " MOVB @>8303,*R14\n MOVB R1,*R14\n LI R1,>8800\n" + " MOVB *R1,*R2+\n" * 8 + " RT"
_WRITE_VIDEO = (
    " ORI R1,>4000\n MOVB @>8303,*R14\n MOVB R1,*R14\n LI R1,>8C00\n LI R0,{total}\n" + " MOVB *R0+,*R1\n" * 8 + " RT"
)


def exchange() -> None:
    word[total], word[operand] = word[operand], word[total]
    word[total + 2], word[operand + 2] = word[operand + 2], word[total + 2]
    word[total + 4], word[operand + 4] = word[operand + 4], word[total + 4]
    word[total + 6], word[operand + 6] = word[operand + 6], word[total + 6]


@inline
def set_short(area: int, first: int) -> None:
    """A number of one digit, given as its first word."""
    word[area] = first
    word[area + 2] = word[area + 4] = word[area + 6] = 0


def set_whole(area: int, value: int) -> None:
    size = abs(value)
    second = 0
    if below(size, 100):
        first = size + (BIAS << 8) if size else 0
    elif below(size, LIMB):
        first, second = divmod(size, 100)
        first, second = first + (BIAS + 1 << 8), second << 8
    else:
        first, second = divmod(size, LIMB)
        first, second = first + (BIAS + 2 << 8), as_digits(second)
    set_short(area, -first if value < 0 else first)
    word[area + 2] = second


@inline
def negate() -> None:
    word[total] = -word[total]


@inline
def as_digits(limb: int) -> int:
    """A limb as two digits, a byte each."""
    high, low = divmod(limb, 100)
    return (high << 8) + low


@inline
def as_limb(digits: int) -> int:
    return digits - (digits >> 8) * (256 - 100)


# Results


def finish(digits: int, end: int, exponent: int, sign: int) -> None:
    """Round digits in the scratchpad into `total`, halves upward. The first has this biased exponent, even if it is 0.

    The result is negative if `sign` is. The digits may lie in `total`, from its second byte on.
    """
    exponent = _rounded(digits, end, exponent)
    if not byte[total + 1] or exponent < 0:
        set_short(total, 0)
    elif exponent >= 2 * BIAS:
        overflow(sign)
    else:
        byte[total] = exponent
        if sign < 0:
            negate()


@resident
def _rounded(digits: int, end: int, exponent: int) -> int:
    """Put the seven digits from the first that is not 0 in place, and give the exponent of that one."""
    return asm("""
       LI   R5,{total + 1}
       CLR  R0
zeros  CB   *R1,R0
       JNE  found
       DEC  R3
       INC  R1
       C    R1,R2
       JL   zeros
       MOVB R0,*R5
       RT
found  S    R1,R2
       CI   R2,7
       JLE  short
       MOVB *R1+,*R5+
       MOVB *R1+,*R5+
       MOVB *R1+,*R5+
       MOVB *R1+,*R5+
       MOVB *R1+,*R5+
       MOVB *R1+,*R5+
       MOVB *R1+,*R5
       LI   R2,>3200
       CB   *R1,R2
       JL   done
       LI   R2,>6300
       LI   R1,>0100
carry  CB   *R5,R2
       JNE  add
       MOVB R0,*R5
       DEC  R5
       CI   R5,{total}
       JNE  carry
       INC  R5
       INC  R3
add    AB   R1,*R5
       JMP  done
short  MOVB *R1+,*R5+
       DEC  R2
       JNE  short
       JMP  full
pad    MOVB R0,*R5+
full   CI   R5,{total + 8}
       JL   pad
done   MOV  R3,R1
       RT
""")


def overflow(sign: int) -> None:
    global overflowed
    overflowed = 1
    word[total] = -0x7F63 if sign < 0 else 0x7F63
    word[total + 2] = word[total + 4] = word[total + 6] = 0x6363


# Comparing and adding


def compare() -> int:
    """Negative, 0 or positive, as `total` is below, equal to or above `operand`. Neither is changed."""
    first, second = word[total], word[operand]
    if first != second:
        return -1 if first < second else 1
    return -_compare_rest() if first < 0 else _compare_rest()


def _compare_rest() -> int:
    difference = word[total + 2] - word[operand + 2]
    if not difference:
        difference = word[total + 4] - word[operand + 4]
        if not difference:
            difference = word[total + 6] - word[operand + 6]
    return difference


def subtract() -> None:
    word[operand] = -word[operand]
    add()


def add() -> None:
    """The console keeps two more digits of the smaller number than of the larger, and cuts off the rest."""
    larger = abs(word[total]) - abs(word[operand])
    if larger < 0 or (not larger and _compare_rest() < 0):
        exchange()
    sign, other = word[total], word[operand]
    if not other:
        return
    word[total], word[operand] = abs(sign), abs(other)
    exponent = byte[total]
    gap = exponent - byte[operand]
    if gap > DIGITS:
        word[total] = sign
        return
    byte[total] = word[total + 8] = 0
    count = min(DIGITS, DIGITS + 2 - gap)
    if sign ^ other < 0:
        _subtract_digits(total + gap + count, count)
    else:
        _add_digits(total + gap + count, count)
    if byte[total]:
        # The sum has carried, so its digits must move up a place, which `finish` cannot do where they are.
        copy(total, operand)
        finish(operand, operand + 8, exponent + 1, sign)
    else:
        finish(total + 1, total + 10, exponent, sign)


@resident
def _add_digits(last: int, count: int) -> None:
    """Add the operand's first digits to those that end at `last`, and carry as far as need be."""
    asm("""
       LI   R3,>6400
       LI   R4,>0100
next   AB   @{operand}(R2),*R1
carry  CB   *R1,R3
       JL   plain
       SB   R3,*R1
       DEC  R1
       AB   R4,*R1
       DEC  R2
       JGT  next
       JMP  carry
plain  DEC  R1
       DEC  R2
       JGT  next
       RT
""")


@resident
def _subtract_digits(last: int, count: int) -> None:
    asm("""
       LI   R3,>6400
       LI   R4,>0100
next   SB   @{operand}(R2),*R1
       JLT  borrow
       DEC  R1
       DEC  R2
       JGT  next
done   RT
borrow AB   R3,*R1
       DEC  R1
       SB   R4,*R1
       DEC  R2
       JGT  next
       MOVB *R1,R0
       JLT  borrow
       RT
""")


# Multiplying and dividing


_TO_LIMB = """
       MOV  *R2+,R0
       SRL  R0,8
       JEQ  $+8
       MPY  R3,R0
       S    R1,@-2(R2)"""


@resident
def to_limbs(area: int) -> int:
    """Change a number to its limbs, and give its biased exponent."""
    return asm(_TO_LIMBS)


_TO_LIMBS = f"""
       MOV  R1,R2
       ABS  *R2
       MOV  *R2,R4
       SB   *R2,*R2
       INCT R2
       LI   R3,{256 - 100}
{_TO_LIMB * 3}
       MOV  R4,R1
       SRL  R1,8
       RT
"""


def finish_limbs(exponent: int, sign: int) -> None:
    """The result is the first five limbs in `memory.buffer`, and the first of their ten digits has this exponent."""
    _to_digits()
    finish(memory.buffer, memory.buffer + 10, exponent, sign)


_TO_DIGITS = """
       MOV  *R3+,R5
       C    R5,R6
       JL   $+14
       CLR  R4
       DIV  R6,R4
       SWPB R4
       A    R4,R5
       MOV  R5,@-2(R3)"""


@resident
def _to_digits() -> None:
    asm(_ALL_TO_DIGITS)


_ALL_TO_DIGITS = " LI R3,{memory.buffer}\n LI R6,100" + _TO_DIGITS * 5 + "\n RT"


def multiply() -> None:
    system.keep_time()
    if not word[total] or not word[operand]:
        set_short(total, 0)
        return
    sign = word[total] ^ word[operand]
    exponent = to_limbs(total) + to_limbs(operand)
    multiply_limbs()
    finish_limbs(exponent - BIAS + 1, sign)


def _column(place: int) -> str:
    """The code for one limb of a product. R2 and R3 hold the sum, which starts as the carry from the last."""
    rows = []
    for index in range(max(place - 3, 0), min(place, 3) + 1):
        rows += [f" MOV @{{operand + {2 * index}}},R0", " JEQ $+14", f" MPY @{{total + {2 * (place - index)}}},R0"]
        rows += [" A R1,R3", " JNC $+4", " INC R2", " A R0,R2"]
    return "\n".join([*rows, " DIV R4,R2", f" MOV R3,@{{memory.buffer + {2 * place}}}", " MOV R2,R3", " CLR R2\n"])


_MULTIPLY = f" LI R4,{LIMB}\n CLR R2\n CLR R3\n" + "".join(map(_column, range(6, -1, -1))) + " RT"


def multiply_limbs() -> None:
    """Put the seven limbs of the product in `memory.buffer`."""
    asm(_MULTIPLY)


def divide() -> None:
    system.keep_time()
    if not word[operand]:
        overflow(word[total])
    elif word[total]:
        sign = word[total] ^ word[operand]
        exponent = to_limbs(total) - to_limbs(operand)
        _divide_limbs()
        finish_limbs(exponent + BIAS + 1, sign)


@inline
def times_limb(limb: int, factor: int, carry: int, base: int = LIMB) -> tuple[int, int]:
    """The next carry and the new limb."""
    high, low = long_multiply(limb, factor)
    low += carry
    if below(low, carry):
        high += 1
    return long_divide(high, low, base)


def _scaled(area: str, index: int, target: str) -> str:
    """The code that multiplies one limb by R7, with a carry in R2."""
    return f"""
       MOV  @{{{area} + {2 * index}}},R0
       JEQ  {area}{index}
       MPY  R7,R0
       A    R2,R1
       JNC  $+4
       INC  R0
       DIV  R8,R0
       MOV  R1,R2
{area}{index} MOV R2,{target}
       MOV  R0,R2"""


def _take_off(index: int) -> str:
    """The code that takes the guess times one limb of the divisor from the remainder, and then borrows as needed."""
    low, high = f"R{index + 3}", f"R{index + 2}"
    return f"""
       MOV  @{{operand + {2 * index}}},R0
       JEQ  test{index}
       MPY  R7,R0
       DIV  R8,R0
       S    R0,{high}
       S    R1,{low}
       JOC  test{index}
borrow{index} DEC {high}
       A    R8,{low}
test{index} C  {low},R8
       JHE  borrow{index}"""


def _put_back(index: int) -> str:
    return f"""
       A    @{{operand + {2 * index}}},R{index + 3}
       C    R{index + 3},R8
       JL   $+6
       S    R8,R{index + 3}
       INC  R{index + 2}"""


# This is Knuth's algorithm D. Both numbers are first scaled to give the divisor a large first limb, so that no guess is
# more than two too high. The remainder is in R2 to R6, and the guess at the next limb of the quotient in R7.
_DIVIDE = f"""
       LI   R8,{LIMB}
       LI   R9,{{memory.buffer}}
       MOV  @{{operand}},R2
       INC  R2
       CLR  R0
       MOV  R8,R1
       DIV  R2,R0
       MOV  R0,R7
       CLR  R2
{"".join(_scaled("operand", index, f"@{{operand + {2 * index}}}") for index in (3, 2, 1, 0))}
{"".join(_scaled("total", index, f"R{index + 3}") for index in (3, 2, 1, 0))}
next   MOV  R2,R0
       MPY  R8,R0
       A    R3,R1
       JNC  $+4
       INC  R0
       DIV  @{{operand}},R0
       MOV  R0,R7
       JEQ  right
{"".join(map(_take_off, (3, 2, 1, 0)))}
check  MOV  R2,R2
       JEQ  right
       DEC  R7
{"".join(map(_put_back, (3, 2, 1, 0)))}
       JMP  check
right  MOV  R7,*R9+
       MOV  R3,R2
       MOV  R4,R3
       MOV  R5,R4
       MOV  R6,R5
       CLR  R6
       CI   R9,{{memory.buffer + 10}}
       JL   next
       RT
"""


def _divide_limbs() -> None:
    """Divide the limbs, and put the first five of the quotient in `memory.buffer`."""
    asm(_DIVIDE)


# Whole numbers


@inline
def whole_digits() -> int:
    """How many digits `total` has before its point. It is negative if zeros follow the point."""
    return (abs(word[total]) >> 8) - (BIAS - 1)


def digit(place: int) -> int:
    """Of `total`, where the first is 1."""
    if place == 1:
        return abs(word[total]) & 0xFF
    return byte[total + place] if 1 < place <= DIGITS else 0


def has_digits_after(place: int) -> int:
    if place < 1:
        return word[total]
    for at in range(total + place + 1, total + 8):
        if byte[at]:
            return 1
    return 0


def whole_size() -> int:
    """The size of `total` without its fraction, unsigned, or >FFFF if that is 60,000 or more."""
    count, size = whole_digits(), 0
    if count > 3 or (count == 3 and digit(1) > 5):
        return 0xFFFF
    for place in range(1, count + 1):
        size = size * 100 + digit(place)
    return size


def floor() -> None:
    count, sign = whole_digits(), word[total]
    if not has_digits_after(count):
        return
    if count < 1:
        set_short(total, 0)
    else:
        for at in range(total + count + 1, total + 8):
            byte[at] = 0
    if sign < 0:
        set_short(operand, -ONE)
        add()
