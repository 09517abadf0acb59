"""Routines in the runtime's language that are also plain Python, so that Python can say what each should give."""

from tigen.native.language import inline

PRIMES = (2, 3, 5, 7)


def arithmetic(a: int, b: int) -> int:
    return (a + b) * 3 - (a & b | a ^ 5) + (-b << 2) + (a >> 1) + ~a + abs(b) + (a & ~b)


def division(a: int, b: int) -> int:
    whole, rest = divmod(abs(a), abs(b) + 1)
    return whole * 7 + rest + abs(a) // 10 + abs(a) % 8 + abs(b) % 7


def comparisons(a: int, b: int) -> int:
    total = (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b)
    total += 64 * (a <= 0) + 128 * (b >= 0) + 256 * (3 <= a <= 9) + 512 * (b in PRIMES) + 1024 * (b not in (0, 1))
    return total if a > 2 and not (b < 0 or b > 50) else -total


def loops(a: int, b: int) -> int:
    total = 0
    for i in range(a & 7, b & 15):
        if i == 9:
            break
        for _ in range(i & 3):
            total += i
    for i in range(b & 7, -1, -2):
        if i == 3:
            continue
        total = total * 2 + i
    while a > 0:
        a, b = b >> 1, a - 9
        total += 1 << (total & 3)
    return total + min(a, b) + max(a, 3)


@inline
def clamped(value: int, high: int) -> int:
    if value > high:
        return high
    value += 1
    return value


def pair(a: int, b: int) -> tuple[int, int]:
    return b, a + 1


def swapped(a: int, b: int) -> int:
    return arithmetic(b, a)


def crowded(a: int, b: int) -> int:
    """More values are alive across these calls than there are registers."""
    c, d = pair(a, b)
    e, f = pair(c + d, clamped(a, 5))
    g, h, i, j, k, m, n, p = a + 1, b + 2, c + 3, d + 4, e + 5, f + 6, a ^ b, c - e
    for _ in range(3):
        g, h = pair(g + i, h << (j & 1))
        k += swapped(m, n) & 15
    return a + b + c + d + e + f + g + h + i + j + k + m + n + p


SAMPLES = (arithmetic, division, comparisons, loops, swapped, crowded)
