"""Numbers as the console reads and prints them, by the rules of `tigen.machine.numbers.text`.

To be printed, a number is spelt out as decimal *figures* in `memory.buffer`. Its *point* says how many of them come
before the decimal point, and is negative if zeros follow that.
"""

from tigen.machine.faults import Cause
from tigen.machine.video import SPACE
from tigen.native.language import SMALLEST_WHOLE, Num, Str, below, byte, data_area, data_byte, inline, word
from tigen.native.runtime import decimals, errors, memory, radix, strings
from tigen.native.runtime.radix import BIAS, total

FIGURES = 14
LARGEST_POINT = 128
_PLAIN_FIGURES, _SCIENTIFIC_FIGURES = 10, 6
_KEPT_FIGURES = 16  # Later ones cannot change how a half rounds.
_HUGE_EXPONENT = 1000

_TEXT_SIZE = 16
_text = data_area(_TEXT_SIZE)
"""A number's text ends at the end of this, and has a spare byte before it."""


def to_text(value: Num) -> Str:
    """STR$."""
    start = write(value)
    return strings.made_of(start, text_end() - start)


def whole_to_text(value: int) -> Str:
    """As `to_text`, for any signed word, without the code for decimals."""
    start = write_whole(value)
    return strings.made_of(start, text_end() - start)


@inline
def text_end() -> int:
    return _text + _TEXT_SIZE


def write_whole(value: int) -> int:
    """Where its text starts."""
    at, size = text_end(), abs(value)
    while True:
        size, last = divmod(size, 10)
        at -= 1
        data_byte[at] = ord("0") + last
        if not size:
            return _signed(at, value)


@inline
def _signed(at: int, sign: int) -> int:
    return prefix(at, ord("-")) if sign < 0 else at


def prefix(at: int, code: int) -> int:
    """Texts are written from their end, and each routine that adds to one gives its new start."""
    data_byte[at - 1] = code
    return at - 1


def write(value: Num) -> int:
    """Where its text starts. A number that is not whole always keeps its point, even if only zeros follow."""
    if value >= SMALLEST_WHOLE:
        return write_whole(value)
    radix.load(value << 2)
    point, at = spell(), text_end()
    if _figures_used() <= point <= _PLAIN_FIGURES:
        return _signed(prefix_figures(at, 0, point), word[total])
    point = _rounded_plainly(point)
    if point > _PLAIN_FIGURES:
        point = rounded(spell(), _SCIENTIFIC_FIGURES)
        at, point = prefix_exponent(at, point - 1, 2), 1
    at = prefix(prefix_figures(at, point, _figures_used()), ord("."))
    return _signed(prefix_figures(at, 0, point), word[total])


@inline
def _rounded_plainly(point: int) -> int:
    """Round to ten places, and give the point; or a large one, if the number is to be in scientific form."""
    if point > 0:
        return rounded(point, _PLAIN_FIGURES)
    if _figures_used_after(point, _SCIENTIFIC_FIGURES) > _PLAIN_FIGURES:
        return LARGEST_POINT
    return rounded(spell(), _PLAIN_FIGURES + point)


@inline
def _figures_used_after(point: int, count: int) -> int:
    """The decimal places that the number needs once it is rounded to so many figures."""
    point = rounded(point, count)
    return _figures_used() - point


def spell() -> int:
    """Put the figures of `radix.total` in the buffer, and give the point."""
    if not word[total]:
        radix.set_short(memory.buffer, 0)
        radix.set_short(memory.buffer + 8, 0)
        return 0
    point, at = 2 * radix.whole_digits(), memory.buffer
    word[at + FIGURES - 2] = 0
    for place in range(1, radix.DIGITS + 1):
        tens, units = divmod(radix.digit(place), 10)
        if tens or place > 1:
            byte[at] = tens
            at += 1
        else:
            point -= 1
        byte[at] = units
        at += 1
    return point


def rounded(point: int, count: int) -> int:
    """Keep so many figures, halves upward, and give the new point. Rounding stops short of overflow."""
    if count >= FIGURES:
        return point
    carry = count >= 0 and byte[memory.buffer + count] >= 5
    for at in range(max(count, 0), FIGURES):
        byte[memory.buffer + at] = 0
    if not carry:
        return point
    at = count - 1
    while at >= 0 and byte[memory.buffer + at] == 9:
        at -= 1
    if at < 0 and point == LARGEST_POINT:
        return point
    for nine in range(at + 1, count):
        byte[memory.buffer + nine] = 0
    byte[memory.buffer + max(at, 0)] += 1
    return point + 1 if at < 0 else point


def _figures_used() -> int:
    count = FIGURES
    while count and not byte[memory.buffer + count - 1]:
        count -= 1
    return count


def prefix_figures(at: int, first: int, end: int) -> int:
    """Those from `first` up to `end`. There are zeros before and after the ones in the buffer."""
    for place in range(end - 1, first - 1, -1):
        at = prefix(at, ord("0") + (byte[memory.buffer + place] if below(place, FIGURES) else 0))
    return at


def prefix_exponent(at: int, tens: int, width: int) -> int:
    """It has stars for figures if it is too large."""
    size = abs(tens)
    starred = width == 2 and size >= 100
    for _ in range(width):
        size, last = divmod(size, 10)
        at = prefix(at, ord("*") if starred else ord("0") + last)
    return prefix(prefix(at, ord("-") if tens < 0 else ord("+")), ord("E"))


# Reading


def value_of(string: Str) -> Num:
    """VAL."""
    if not parse(string + 1, strings.length(string)):
        errors.fail(Cause.BAD_ARGUMENT)
    return decimals.result()


def parse(at: int, count: int) -> int:
    """Whether the text is a number, which is then in `radix.total`. The console reads `-` and `E5` as 0."""
    end = at + count
    at = after_spaces(at, end)
    if at == end:
        return 0
    sign = _sign_at(at, end)
    start = at + abs(sign)
    radix.set_short(memory.buffer, 0)
    radix.set_short(memory.buffer + 8, 0)
    at, places = _take_figures(start, end, 0)
    point = places
    if _code_at(at, end) == ord("."):
        fraction = at + 1
        at, kept = _take_figures(fraction, end, places)
        if at == start + 1:
            return 0
        point -= at - fraction - (kept - places)  # the zeros before the first figure
    if _code_at(at, end) == ord("E"):
        at, tens = _exponent(at + 1, end, places)
        point += tens
    if not at or after_spaces(at, end) != end:
        return 0
    _pack(point, sign)
    return 1


def _code_at(at: int, end: int) -> int:
    return 0 if at == end else data_byte[at]


def _sign_at(at: int, end: int) -> int:
    code = _code_at(at, end)
    return -1 if code == ord("-") else code == ord("+")


def after_spaces(at: int, end: int) -> int:
    while _code_at(at, end) == SPACE:
        at += 1
    return at


def _take_figures(at: int, end: int, count: int) -> tuple[int, int]:
    """Add figures to the `count` in the buffer, but for leading zeros. Give where they stop, and the new count."""
    while True:
        figure = _code_at(at, end) - ord("0")
        if not below(figure, 10):
            return at, count
        if count < _KEPT_FIGURES:
            byte[memory.buffer + count] = figure
        if count or figure:
            count += 1
        at += 1


def _exponent(at: int, end: int, places: int) -> tuple[int, int]:
    """Where it stops, or 0 if it has no figures, and its value."""
    sign = _sign_at(at, end)
    start = at = at + abs(sign)
    tens = 0
    while below(_code_at(at, end) - ord("0"), 10):
        tens = tens * 10 + data_byte[at] - ord("0") if below(tens, 3277) else -1
        at += 1
    # The console adds the places in a 16-bit word, which may turn negative.
    if sign < 0 or (tens >= 0 and tens + places < 0):
        tens = -tens if below(tens, _HUGE_EXPONENT) else -_HUGE_EXPONENT
    elif not below(tens, _HUGE_EXPONENT):
        tens = _HUGE_EXPONENT
    return 0 if at == start else at, tens


def _pack(point: int, sign: int) -> None:
    """Pair the figures off into base-100 digits, so that the point falls between two of these."""
    source = memory.buffer + (point & 1)
    for target in range(memory.buffer + (point & 1), memory.buffer + 8):
        byte[target] = byte[source] * 10 + byte[source + 1]
        source += 2
    radix.finish(memory.buffer, memory.buffer + 8, (point + 1 >> 1) + BIAS - 1, sign)
