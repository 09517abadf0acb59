"""A range is proved: no run of the program can leave it, and no pass that uses it changes a result."""

import math
from random import Random

import pytest

from tests.compiler.equivalence import assert_same, typed
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler.analysis.ranges import ANY, Range, ranges_of
from tigen.compiler.lifting import lift
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

# Where whole numbers stop being exact, where the console overflows, and what lies just short of a whole number.
EDGES = ["99999990000", "100000020000", "9999999999999", "99999999999999", "1E14", "1E127", "1E-127"]
EDGES += ["255", "32767", ".99999999999999", ".5", "2.5"]
COMPARISONS = ["=", "<>", "<", "<=", ">", ">="]
NAMES = "ABC"


def random_program(random, dialect):
    """Loops, guards and counters on numbers at the edges. Any of them may warn, or stop with an error."""

    def number():
        return random.choice(EDGES) if random.random() < 0.35 else str(random.choice([0, 1, 1, 2, 3, 4, 10, 10000]))

    def value(depth=2):
        if not depth or random.random() < 0.25:
            return random.choice([number(), random.choice(NAMES), random.choice(NAMES + "I")])
        a, b, name = value(depth - 1), value(depth - 1), random.choice(NAMES)
        forms = [f"({a}{random.choice(['+', '+', '-', '*', '/', *COMPARISONS])}{b})"] * 5
        forms += [f"{random.choice(['INT', 'ABS', 'SGN', '-'])}({a})", f"INT(RND*{number()})", f"({name}^2)"]
        forms += [f"({name}-INT({name}/{(divisor := number())})*{divisor})", f"T(INT({name}/3))"]
        if dialect is Dialect.XB:
            forms += [f"{random.choice(['MAX', 'MIN'])}({a},{b})", f"(SGN({a})AND {random.randrange(9)})"]
        return random.choice(forms)

    lines = [f"DATA {','.join(random.choices([number(), '-7', '1000000000000000000E999'], [9, 2, 1], k=3))}"]

    def block(depth):
        for _ in range(random.randint(2, 4)):
            name, kind = random.choice(NAMES), random.random()
            counted = f"{name}{random.choice('+-')}{number()}"
            if kind < 0.2 and depth < 2:
                start, step = random.choice([number(), "1"]), random.choice(["1", "3", "-1", ".5"])
                lines.append(f"FOR {'IJ'[depth]}={start} TO {start}+{random.choice([2, 9, 30])}*({step}) STEP {step}")
                block(depth + 1)
                lines.append(f"NEXT {'IJ'[depth]}")
            elif kind < 0.5:
                tested = random.choice([name, counted, value(1)])
                lines.append(f"IF {tested}{random.choice(COMPARISONS)}{value(0)} THEN {120 + 10 * len(lines)}")
                lines.append(f"{random.choice(NAMES)}={random.choice([counted, tested])}")
            elif kind < 0.58:
                lines.extend(["RESTORE", f"READ {','.join(random.sample(NAMES, 2))}"])
            else:
                lines.append(f"{random.choice([name, name, name, 'T(1)'])}={random.choice([counted, value()])}")

    lines.append("FOR K=1 TO 6")
    block(0)
    lines += [f"PRINT {value(1)}{random.choice(COMPARISONS)}{number()};", "NEXT K", f"PRINT A;B;C;{value()}"]
    return typed(lines, dialect)


def check_ranges(program, dialect):
    """Stop the program many times over, and look at its variables."""
    ranges, translation = ranges_of(lift(program, dialect)), Translation(program, Setup(dialect))
    machine = Machine(translation)
    for _ in range(300):
        state = machine.run(machine.seconds + 0.01)
        for name, symbol in translation.prescan.scopes[0].symbols.items():
            low, high, whole = ranges.of(s.Name(name))
            value = machine.values[symbol.slot + (name == "T")]
            assert low <= value <= high, name
            assert value == math.floor(value) or not whole, name
        if state == "ended":
            break
    return state == "ended" and machine.error is None


def check_seed(seed, dialect):
    program = random_program(Random(seed), dialect)
    if check_ranges(program, dialect):
        assert_same(program, dialect, profile=None if seed % 2 else [500] * len(lift(program, dialect).steps))


@pytest.mark.parametrize("dialect", Dialect)
def test_random_programs_keep_to_their_ranges_and_results(dialect):
    for seed in range(40):
        check_seed(seed, dialect)


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize(
    "listing",
    [
        "INPUT Z$ | X=99999990000 | FOR I=1 TO 9 | X=X+10000 | NEXT I | PRINT X>100000020000",
        "DATA 1000000000000000000E999 | READ X | PRINT X>5;X*X",
        "DEF F(X)=X-X | A=1E100+RND | FOR I=1 TO 9 | B=F(A*A) | NEXT I | PRINT B",
    ],
)
def test_large_numbers_are_not_assumed_away(listing, dialect):
    assert_same(typed(listing, dialect), dialect, "\n")


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("X=X+1 | GOTO 100", Range(0, math.inf)),
        ("FOR X=1 TO 9 STEP 2 | NEXT X", Range(0, 11)),
        ("IF X>=99 THEN 100 | X=X+1 | GOTO 100", Range(0, 255)),
        ("ON -(X+7<=999) GOTO 110 | X=X+7 | GOTO 100", Range(0, 32767)),
        ("INPUT A | ON (A>=-2)*(A<=9) GOTO 120 | X=INT(A)", Range(-2, 9)),
        ("INPUT A | IF 5<A THEN 100 | A=A+1 | X=INT(A)", Range(-math.inf, math.inf)),
        ('X=1 | CALL LINK("CODE") | PRINT X', ANY),
    ],
)
def test_what_is_proved(listing, expected):
    assert ranges_of(lift(typed(listing, "xb"), Dialect.XB)).of(s.Name("X")) == expected
