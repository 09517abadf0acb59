"""What the checker finds, and what it leaves alone."""

import pytest

from tests.machine.driving import recordings
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.basic.lister import list_with_starts
from tigen.basic.program import Line, Program
from tigen.checker.findings import Kind
from tigen.checker.program import examine


def typed(text, dialect):
    """Statements parted by | become lines 100, 110, ..."""
    rows = [f"{100 + 10 * index} {row.strip()}" for index, row in enumerate(text.split("|"))]
    program, rejected = type_in(rows, Dialect(dialect))
    assert not rejected
    return program


def padded(size):
    """A TI BASIC program of exactly `size` bytes, with no variables."""
    full, rest = divmod(size, 100)
    return "|".join(f'PRINT "{"X" * (length - 9)}"' for length in [*[100] * (full - 1), 50, 50 + rest])


# The dialect, the program, the one finding, its line, the text from the caret on, and words of its message or hint.
FAULTS = [
    ("ti", "GOSUB 125 | END | REM | RETURN", Kind.MISSING_LINE, 100, "125", "nearest is 130"),
    ("ti", "INPUT A | ON A GOTO 100,7,100", Kind.MISSING_LINE, 110, "7,100", "no line 7"),
    ("xb", "INPUT A :: IF A THEN PRINT :: GOTO 5", Kind.MISSING_LINE, 100, "5", "no line 5"),
    ("xb", "PRINT USING 100:1", Kind.MISSING_LINE, 100, "100:1", "not an IMAGE"),
    ("ti", "RESTORE 500 | DATA 1", Kind.MISSING_LINE, 100, "500", "nor any after"),
    ("ti", "FOR I=1 TO 2 | FOR J=1 TO 2 | NEXT I", Kind.UNPAIRED_LOOP, 110, "FOR J", "has no NEXT J"),
    ("ti", "FOR I=1 TO 2 | NEXT I | NEXT I", Kind.UNPAIRED_LOOP, 120, "NEXT I", "has no FOR I"),
    ("ti", "INPUT A | FOR I=1 TO 2 | FOR J=1 TO 2 | NEXT I | NEXT J", Kind.UNPAIRED_LOOP, 140, "NEXT J", "ended"),
    ("ti", "INPUT A | PRINT (A+", Kind.SYNTAX, 110, "", "expected a value"),
    ("ti", 'PRNT "A"', Kind.SYNTAX, 100, '"A"', "Did you mean PRINT"),
    ("ti", "INPUT A | IF A THEN PRINT", Kind.EXTENDED_ONLY, 110, "PRINT", "only Extended BASIC"),
    ("ti", "CALL MAGNIFY(2)", Kind.EXTENDED_ONLY, 100, "CALL", "no CALL MAGNIFY"),
    ("ti", 'INPUT A | A="B"', Kind.TYPE, 110, '"B"', "needs a number"),
    ("ti", 'INPUT A$ | IF A$&"B"="AB" THEN 100', Kind.TYPE, 110, '"B"=', "binds more loosely"),
    ("ti", "A=1 | A(1)=2", Kind.NAME, 110, "A(1)", "already a variable"),
    ("ti", "A(1)=1 | DIM A(20)", Kind.NAME, 110, "A(20)", "already an array"),
    ("ti", "INPUT A | CALL HCHAR(1,2*17,65)", Kind.RANGE, 110, "2*17", "34, outside 1 to 32"),
    ("ti", "CALL SOUND(100,50,0)", Kind.RANGE, 100, "50", "110 to 44733 or -8 to -1"),
    ("ti", 'CALL CHAR(96,"ff")', Kind.RANGE, 100, '"ff"', "capital A-F"),
    ("xb", 'CALL CHAR(96,"FF",144,"FF")', Kind.RANGE, 100, "144", "32 to 143"),
    ("xb", "CALL SPRITE(#29,65,2,1,1)", Kind.RANGE, 100, "#29", "1 to 28"),
    ("ti", "PRINT SQR(-1)", Kind.RANGE, 100, "-1", "SQR"),
    ("ti", "OPTION BASE 1 | A(0)=1", Kind.SUBSCRIPT, 110, "0)", "from 1 to 10"),
    ("ti", "CALL CLAER", Kind.CALL, 100, "CALL", "Did you mean CLEAR"),
    ("ti", "CALL HCHAR(1,2)", Kind.CALL, 100, "CALL", "row, column, character code"),
    ("xb", "CALL F(1) | SUB F(A$) | SUBEND", Kind.CALL, 100, "CALL", "do not match"),
    ("xb", "IF 1 THEN DIM A(3)", Kind.PLACEMENT, 100, "IF", "SYNTAX ERROR"),
    ("xb", "PRINT " + "(" * 24 + "1" + ")" * 24, Kind.NESTING, 100, "PRINT", "23 levels"),
    ("ti", "INPUT A | READ A", Kind.NO_DATA, 110, "READ", "no DATA"),
    ("xb", "INPUT A | !@P- | B=A", Kind.NOT_SCANNED, 120, "B=A", "hides B"),
    ("ti", "FOR I=20 TO 30 | CALL HCHAR(I,1,65) | NEXT I", Kind.STOPS, 110, "CALL", "BAD VALUE"),
    ("ti", "GOTO 130 | PRINT 1 | PRINT 2 | END", Kind.DEAD_CODE, 110, "PRINT 1", "to line 120"),
    ("xb", "GOTO 110 :: PRINT 1 | END", Kind.DEAD_CODE, 100, "PRINT 1", "never runs"),
    (
        "xb",
        "INPUT C :: IF C THEN GOSUB 120 ELSE A=1 :: B=2 | END | RETURN",
        Kind.RETURN_INTO_ELSE,
        100,
        "GOSUB",
        "ELSE",
    ),
    ("ti", "RANDOMIZE | CALL KEY(0,K,S) | IF S=0 THEN 110 | PRINT RND", Kind.FEW_GAMES, 100, "RANDOMIZE", "16"),
    ("ti", 'CALL CHAR(144,"FF")', Kind.ONE_DIALECT, 100, "144", "TI BASIC only: Extended BASIC stops with BAD VALUE"),
    ("xb", 'CALL LINK("DICE",1)', Kind.MACHINE_CODE, 100, "CALL", "machine code, and the memory expansion"),
    ("ti", "SCORE=1 | PRINT SCROE", Kind.NEVER_SET, 110, "SCROE", "Did you mean SCORE"),
    ("ti", "INPUT A | GOSUB 120 | PRINT A | RETURN", Kind.NO_CALLER, 130, "RETURN", "END"),
    ("ti", "PRINT 1/0", Kind.DIVISION_BY_ZERO, 100, "0", "zero"),
    ("ti", "MAX=5", Kind.RESERVED_NAME, 100, "MAX", "keyword of Extended BASIC"),
]


@pytest.mark.parametrize(("dialect", "text", "kind", "line", "caret", "words"), FAULTS, ids=[f[1][:40] for f in FAULTS])
def test_a_fault_is_found_once_at_its_place(dialect, text, kind, line, caret, words):
    program = typed(text, dialect)
    (finding,) = examine(program, Dialect(dialect)).findings
    assert (finding.kind, finding.line) == (kind, line)
    assert words in f"{finding.message} {finding.hint}"
    listed, starts = list_with_starts(next(each for each in program.lines if each.number == line), Dialect(dialect))
    assert listed[starts.get(finding.at, len(listed)) :].startswith(caret)


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("ti", "RANDOMIZE | CALL KEY(0,K,S) | IF S=0 THEN 100 | PRINT RND"),
        ("ti", "RESTORE 105 | READ A | END | DATA 1 | DEF F(X)=X | REM | STOP"),
        ("ti", "CALL HCHAR(24.4,.5,300,0) | CALL SOUND(-1,-8,30,110,0)"),
        ("ti", "GOSUB 130 | PRINT 1 | END | INPUT A | IF A THEN 160 | PRINT 2 | RETURN"),
        ("xb", "GOTO 120 :: A,B$ :: CALL HCHAR | !@P- | A=1 :: CALL HCHAR(A,A,65)"),
        ("xb", "INPUT C :: IF C THEN GOSUB 120 :: X=1 ELSE A=1 :: B=2 | END | RETURN"),
        ("xb", "GOTO 120 :: READ A,B$ :: DIM C(3) :: CALL HCHAR | !@P- | A,C(3)=1 :: CALL HCHAR(A,C(3),65)"),
        ("xb", "INPUT C :: IF C THEN 110 :: PRINT 1 | END"),
        ("xb", "ON ERROR 120 | END | PRINT 1 :: RETURN NEXT"),
        ("xb", "CALL F(A,B()) :: PRINT A | SUB F(X,Y()) :: X=Y(5) :: SUBEND"),
        ("xb", "CALL COLOR(#1,2,#2,3) :: CALL COINC(ALL,C) :: CALL SPRITE(#1,65,2,1,1,#2,65,2,9,9,5,5) :: PRINT C"),
    ],
)
def test_a_sound_program_has_no_findings(dialect, text):
    assert examine(typed(text, dialect), Dialect(dialect)).findings == ()


@pytest.mark.parametrize(
    ("size", "kind", "words"),
    [
        (12_531, Kind.TIGHT_MEMORY, "fits a bare console, and with a disk controller only after CALL FILES(1)"),
        (14_000, Kind.TIGHT_MEMORY, "even after CALL FILES(1)"),
        (15_000, Kind.MEMORY, "MEMORY FULL"),
    ],
)
def test_memory(size, kind, words):
    program = typed(padded(size), "ti")
    assert program.size == size
    (finding,) = examine(program, Dialect.TI).findings
    assert finding.kind is kind
    assert words in finding.message


def test_a_common_poke_needs_only_the_expansion_and_hides_no_fault():
    result = examine(typed("CALL INIT :: CALL LOAD(-31806,16) | A=99 | CALL SCREEN(A)", "xb"), Dialect.XB)
    assert [(each.kind, each.line) for each in result.findings] == [(Kind.HARDWARE, 100)] * 2 + [(Kind.STOPS, 120)]
    assert list(examine(typed("CALL INIT", "xb"), Dialect.XB).consoles["xb"]) == ["ram32k"]


def test_consoles():
    both = examine(typed("PRINT 1", "ti"), Dialect.TI).consoles
    assert list(both) == ["ti", "xb"]
    assert both["ti"]["bare"] - both["ti"]["disk"] == 2088
    large = examine(typed("DIM A(2000) :: A(1)=1", "xb"), Dialect.XB)
    assert "needs the 32K" in large.findings[0].message
    assert list(large.consoles) == ["xb"]
    assert large.consoles["xb"]["bare"] < 0 < large.consoles["xb"]["ram32k"]


def test_no_error_is_claimed_in_a_line_that_the_firmware_ran_through():
    """Recordings without jumps or error handlers run every line, so one that ends cleanly has no errors."""
    checked = 0
    for recording in recordings():
        text, dialect = " ".join(recording["program"]), Dialect(recording["dialect"])
        straight = not any(word in text.upper() for word in ("GO", "THEN", "ERROR", "STOP", "END", "DEF", "FOR", "RUN"))
        screen = "".join(recording.get("screen", ()))
        if straight and ("** DONE **" in screen or "* READY *" in screen):
            findings = examine(type_in(recording["program"], dialect)[0], dialect).findings
            assert [each for each in findings if each.kind.severity == "error"] == [], recording["id"]
            checked += 1
    assert checked > 200


def test_a_damaged_bound_is_a_finding_though_python_takes_it_for_a_digit():
    (line,) = typed("DIM A(2)", "ti").lines
    damaged = Program((Line(line.number, line.tokens.replace(b"2", "\N{SUPERSCRIPT TWO}".encode("latin-1"))),))
    assert [(each.kind, each.line) for each in examine(damaged, Dialect.TI).findings] == [(Kind.SYNTAX, 100)]
