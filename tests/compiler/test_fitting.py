"""What is too long for a line is split, and still does the same. `printed` types each listing in."""

import pytest

from tests.compiler.sources import RUNS, printed, started


def test_a_long_sum():
    assert printed("a = 2\nPRINT " + " + ".join(f"a * {n}" for n in range(90))) == str(2 * sum(range(90)))


def test_deep_nesting():
    assert printed("a = 1\nPRINT " + "a + ABS(" * 25 + "a" + ")" * 25) == "26"


def test_a_long_condition_keeps_its_label():
    total = " + ".join(["n"] * 80)
    assert printed(f"again:\nIF {total} < 240 THEN n = n + 1 :: GOTO again\nPRINT n") == "3"


def test_a_long_string_of_quotes():
    assert printed(f'a$ = "{chr(34) * 2 * 255}"\nPRINT LEN(a$); ASC(SEG$(a$, 255, 1))') == "255 34"


def test_characters_that_cannot_be_typed():
    assert printed('a$ = {{ ("A" ~ chr(128) * 30) | quote }}\nPRINT LEN(a$); ASC(SEG$(a$, 31, 1))') == "31 128"


def test_a_long_print():
    assert printed("PRINT " + "; ".join(map(str, range(60)))) == " ".join(map(str, range(60)))


def test_long_lists():
    arrays = [f"array_{n}" for n in range(40)]
    source = f"""
        REM {"WORD " * 60}
        DIM {", ".join(f"{name}(1)" for name in arrays)}
        READ {", ".join(f"{name}(1)" for name in arrays)}
        DATA {", ".join(str(1000 + n) for n in range(40))}
        PRINT array_0(1); array_39(1)
    """
    assert printed(source) == "1000 1039"


@pytest.mark.parametrize("jump", ["GOTO", "GOSUB"])
def test_a_long_on(jump):
    back = "GOTO onward" if jump == "GOTO" else "RETURN"
    cases = "\n".join(f"case{n}: PRINT {n}; :: {back}" for n in range(1, 61))
    labels = ", ".join(f"case{n}" for n in range(1, 61))
    source = f"FOR n = 1 TO 60\nON n - .4 {jump} {labels}\nonward:\nNEXT\nEND\n{cases}"
    assert printed(source) == " ".join(map(str, range(1, 61)))


@pytest.mark.parametrize(("dialect", "basic"), RUNS)
def test_rnd_is_drawn_in_the_order_written(dialect, basic):
    filler = " + ".join(["z"] * 45)
    machine = started(f"z = 0\nPRINT RND * 10 + (RND * 100 + {filler}) + (RND * 1000 + z + {filler})", dialect, basic)
    machine.random.force(["0.1", "0.2", "0.3"])
    machine.run()
    assert "321" in " ".join(machine.video.rows()).split()
