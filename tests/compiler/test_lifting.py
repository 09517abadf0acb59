"""Other people's programs: what stops them being rearranged, what is done then, and their line numbers."""

import pytest

from tests.compiler.equivalence import assert_same, behaviour, listing, typed
from tigen.basic.dialect import Dialect
from tigen.compiler.hazards import first_hazard
from tigen.compiler.in_place import optimise_in_place
from tigen.compiler.lifting import lift, lost_in_lifting, lower
from tigen.machine.setup import Setup


def hazard_in(source):
    program = typed(source, "xb")
    found = lost_in_lifting(program, Dialect.XB) or first_hazard(lift(program, Dialect.XB))
    return found and (found.statement.origin.line, found.reason)


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("ON ERROR 110 | END", 100, "error handler"),
        ("ON ERROR 130 | A=B(C) | ON ERROR STOP | RETURN 120", 100, "more than statements on files"),
        ("ON ERROR 140 | CLOSE #1 | ON ERROR STOP | END | GOTO 120", 100, "straight to a RETURN n"),
        ("ON ERROR 130 | CLOSE #1 | ON ERROR STOP | RETURN 120", 100, "RETURN n of its own"),
        ("GOSUB 110 | RETURN 100", 110, "does not end an error handler"),
        ("CALL LOAD(-31804,0,36)", 100, "machine code"),
        ('CALL LOAD("DSK1.CODE")', 100, "machine code"),
        ("CALL PEEK(16383,A,B)", 100, "PEEK"),
        ("INPUT A | CALL LOAD(A,16)", 110, "machine code"),
        ("PRINT 1 | TRACE", 110, "TRACE"),
        ("RUN 110 | END", 100, "RUN"),
        ("PRINT 1 | IF A THEN 999", 110, "does not exist"),
        ("PRINT 1+", 100, "does not parse"),
        ('A="X"', 100, "mixes strings"),
        ("CALL PEEK(0,A)", 100, "PEEK"),
        ("RESTORE 110 | END", 100, "no DATA follows"),
        ("PRINT USING 110:1 | END", 100, "no IMAGE"),
        ("FOR I=1 TO 2 | NEXT J", 110, "another variable"),
        ("FOR I=1 TO 2 | GOTO 140 | NEXT I | FOR I=5 TO 6 | NEXT I", 140, "another FOR"),
        ("GOTO 120 | SUB S | PRINT 1 | SUBEND", 100, "border of a SUB"),
        ("CALL CLEAR | SUB CLEAR | SUBEND", 110, "built-in"),
        ("IF A THEN GOSUB 110 ELSE B=1 :: C=2 | RETURN", 100, "returns into the ELSE"),
        ("!@P- | DIM A(3)", 110, "!@P-"),
    ],
)
def test_hazards(source, line, words):
    at, reason = hazard_in(source)
    assert at == line
    assert words in reason


@pytest.mark.parametrize(
    "source",
    [
        "GOTO 120 :: A,B :: CALL HCHAR | !@P- | A=1 :: PRINT A;B",
        "GOTO 120 | GOTO 999 | PRINT 1",
        'CALL INIT | CALL LOAD(-31806,16,"",-31878,0) | CALL PEEK(-28672,A) | CALL PEEK(-31808,B,C)',
        "FOR I=1 TO 3 | GOTO 140 | NEXT I | END | PRINT I | GOTO 120",
        "100 RESTORE 105 | 110 DATA 1 | 120 READ A :: PRINT A",
        "IF A THEN 110 :: PRINT 1 | PRINT 2",
        "IF A THEN GOTO 110 :: PRINT 1 | PRINT 2",
        "IF A=0 THEN IF B THEN PRINT 1 ELSE PRINT 2 ELSE PRINT 3 :: PRINT 4",
        "PRINT USING 110:1 | IMAGE A ## | GOTO 130 | END",
    ],
)
def test_oddities_that_can_be_lifted(source):
    assert hazard_in(source) is None
    assert_same(typed(source, "xb"), "xb")


def test_in_place_keeps_the_lines_that_an_error_handler_can_see():
    program = typed(
        """REM SETTINGS
        ON ERROR 150 ! TRAP
        LET TOTAL=(2*3) :: PRINT SQR(-TOTAL) :: PRINT TOTAL
        GOTO 140
        REM DONE
        CALL ERR(CODE,KIND,LEVEL,WHERE) :: PRINT WHERE :: IF CODE=74 AND KIND THEN RETURN NEXT""",
        "xb",
    )
    optimised = optimise_in_place(program, Dialect.XB)
    assert listing(optimised)[:4] == [
        "110 ON ERROR 150",
        "120 T=6 :: PRINT SQR(-T):: PRINT T",
        "130 GOTO 140",
        "140 REM",
    ]
    assert behaviour(optimised, Setup(Dialect.XB), limit=5)[1] == behaviour(program, Setup(Dialect.XB), limit=5)[1]


def test_a_line_that_does_not_parse_keeps_its_bytes_and_every_name():
    program = typed("TOTAL=(1) | IF TOTAL THEN 130 | PRINT TOTAL+ | PRINT TOTAL", "ti")
    optimised = optimise_in_place(program, Dialect.TI)
    assert listing(optimised)[0] == "100 TOTAL=1"
    assert optimised.lines[1:] == program.lines[1:]


def test_lifting_and_lowering_alone_change_nothing():
    program = typed("5 A=1 | 6 IF A THEN 32767 | 7 PRINT A | 32767 END", "ti")
    assert lower(lift(program, Dialect.TI)) == program


def test_a_line_that_asks_for_input_keeps_its_number():
    optimised = assert_same(typed("10 PRINT 1 | 20 INPUT A | 30 PRINT A | 40 READ B | 50 DATA 1", "xb"), "xb", "X\n1\n")
    assert any(line.startswith("20 INPUT") for line in listing(optimised))


def test_new_lines_find_numbers_where_there_is_no_room():
    source = "1 IF RND<.5 THEN PRINT 1 ELSE PRINT 2 | 2 PRINT 3"
    numbers = [line.number for line in lower(lift(typed(source, "xb"), Dialect.XB)).lines]
    assert numbers == sorted(set(numbers))
    assert numbers[0] >= 1
