"""What the compiler makes of whole programs. The judge is the interpreter, which agrees with the firmware."""

import re
from itertools import pairwise

import pytest

from tests.machine.driving import started
from tests.native import fuzzing
from tests.native.driving import as_cartridge_shows, compiled, ran
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.errors import TigenError


def numbered(text):
    return [f"{100 + 10 * index} {line.strip()}" for index, line in enumerate(text.split("|"))]


def seconds_between_marks(text, dialect, **options):
    """How long the statements take in BASIC, and as a cartridge."""
    lines = numbered(f"CALL SOUND(-1,440,0) | {text} | CALL SOUND(-1,440,0)")
    machine = started(lines, dialect)
    machine.run(600, 10_000)
    console = Emulator(Cartridge(compiled(lines, dialect, **options).image))
    console.run(600, 10_000)
    return [each.sounds[-1].start - each.sounds[0].start for each in (machine, console)]


PROGRAMS = {
    "a counter leaves the words and comes back": "X=32760 | FOR I=1 TO 12 | X=X+1 | NEXT I | PRINT X | X=X-9 | PRINT X",
    "and so does a negative one": "FOR I=1 TO 4 | X=X-8000 | PRINT X;X*2;-X;ABS(X);INT(X/7) | NEXT I",
    "an array keeps its own decimals": "FOR I=0 TO 9 | A(I)=I/3 | NEXT I | B=A(1) | A(1)=A(2) | A(2)=7 | PRINT B;A(1)",
    "more results are held than the ring has boxes": "A=1/3 | B=RND | PRINT B/7+(" + "+".join(["B*A"] * 12) + ")",
    "a variable grows through a subroutine": "GOSUB 140 | GOSUB 140 | PRINT W | STOP | W=W+W+20000 | RETURN",
    "a subroutine calls itself": "GOSUB 130 | PRINT N | STOP | N=N+1 | IF N<9 THEN GOSUB 130 | PRINT N; | RETURN",
    "a subroutine is left by GOTO": "N=N+1 | IF N<4 THEN GOSUB 140 | PRINT N | RETURN | GOTO 100",
    "subroutines share a RETURN": "GOSUB 140 | GOSUB 150 | GOSUB 140 | STOP | PRINT 1; | PRINT 2; | RETURN",
    "one NEXT serves two FORs": "FOR I=1 TO 2 | GOTO 140 | NEXT I | FOR I=7 TO 3 STEP -2 | PRINT I | NEXT I"
    " | N=N+1 | IF N=1 THEN 130",
    "NEXT drops an inner loop": "FOR I=1 TO 1 | FOR J=1 TO 3 | GOTO 150 | NEXT J | STOP | NEXT I | GOTO 130",
    "RETURN drops a loop": "GOSUB 120 | GOTO 140 | FOR I=1 TO 5 | IF I=2 THEN 150 | NEXT I | PRINT I | RETURN",
    "and so does SUBEXIT": "CALL A(0) :: CALL A(1) | SUB A(X) | IF X THEN 150 | FOR I=1 TO 5 | IF I=2 THEN SUBEXIT"
    " | NEXT I | PRINT I | SUBEND",
    "a failed RETURN drops loops": "ON ERROR 120 | FOR I=1 TO 5 | RETURN NEXT | NEXT I",
    "loops nest where errors are trapped": "ON ERROR 170 | FOR I=1 TO 2 | FOR J=I TO 3 | PRINT SQR(2-J); | NEXT J"
    " | NEXT I | FOR I=2 TO 1 STEP -1 | ON ERROR 170 :: IF J<4 THEN RETURN NEXT | PRINT I | NEXT I",
    "NEXT never warns": "FOR I=9E127 TO 9.5E127 STEP 9E127 | NEXT I | PRINT I",
    "a SUB is given a variable twice": "A=1 | CALL S(A,A) | PRINT A | SUB S(P,Q) | P=P+1 | Q=Q*10 | SUBEND",
    "a SUB is given an array and its element": "CALL S(D(),D(2)) | SUB S(T(),P) | T(2)=5 | PRINT P | SUBEND",
    "the right of an AND is worked out": "I=11 | IF I<11 AND A(I)=0 THEN PRINT 1",
    "a remainder is never negative": "FOR I=-3 TO 3 | PRINT I-INT(I/2)*2;I-3*INT(I/3); | NEXT I",
    "RUN clears the variables": 'PRINT A;B(1);C$ | A,B(1)=5 :: C$="X" | CALL GCHAR(1,9,G)'
    " | CALL HCHAR(2,9,42) | IF G=32 THEN RUN",
    "THEN is followed by a remark": "IF 1 THEN ! A",
}


@pytest.mark.parametrize("ram32k", [False, True])
@pytest.mark.parametrize("text", PROGRAMS.values(), ids=PROGRAMS)
def test_it_shows_what_basic_does(text, ram32k):
    machine = started(numbered(text), "xb")
    machine.run(600)
    console = ran(numbered(text), "xb", ram32k=ram32k)
    assert machine.ended and console.ended
    assert console.video.rows() == as_cartridge_shows(machine.video.rows(), ended=True)


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_programs(first):
    assert [fuzzing.outcome(seed) for seed in range(first, first + 20)].count("agree") >= 15


def test_a_long_program_spreads_over_banks_and_video_ram():
    names = [f"{letter}{digit}" for letter in "ABCDEFGHJK" for digit in range(10)]
    text = " | ".join(f"{name}={earlier}*3-INT(RND*9)+I" for earlier, name in pairwise(names))
    lines = numbered(f"FOR I=1 TO 2 | {text} | GOSUB 1140 | NEXT I | STOP | REM | PRINT A9;C0;K9 | RETURN")
    machine = started(lines)
    machine.run(600)
    assert len(compiled(lines).image) > 16384
    assert ran(lines).video.rows() == as_cartridge_shows(machine.video.rows(), ended=True)


def test_only_what_is_used_is_linked():
    listing = compiled(numbered("FOR I=1 TO 10 | PRINT I*I | NEXT I")).listing
    assert "printing.whole" in listing
    assert not re.search(r"radix\.|decimals\.|sprites\.move|asking\.", listing)


def test_compiling_is_reproducible():
    lines, dialect, *_ = fuzzing.case(1)
    assert compiled(lines, dialect.value).image == compiled(lines, dialect.value).image


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ('OPEN #1:"DSK1.F"', "use files, as OPEN does"),
        ("IF A THEN PRINT #1:A", "use files"),
        ("A=1+EOF(1)", "use files, as EOF does"),
        ('CALL SAY("HELLO")', "speak, with CALL SAY"),
        ("CALL PEEK(0,A)", "use CALL PEEK"),
        ('CALL LINK("X")', "use CALL LINK"),
        ("CALL LOAD(0,1)", "use CALL LOAD"),
        ('RUN "DSK1.NEXT"', "RUN another program"),
    ],
)
def test_what_a_cartridge_cannot_do_is_refused_at_its_line(statement, problem):
    with pytest.raises(TigenError, match=f"line 110: a cartridge cannot {problem}"):
        compiled(numbered(f"STOP | {statement}"), "xb")


def test_ti_basic_is_refused_what_only_a_module_gives_it():
    with pytest.raises(TigenError, match="line 100: a cartridge cannot use CALL POKEV"):
        compiled(["100 CALL POKEV(0,161)"])


def test_a_program_that_needs_the_expansion_says_so():
    lines = numbered("DIM A(1800) | FOR I=0 TO 1800 | A(I)=I/4 | NEXT I | PRINT A(1799)")
    with pytest.raises(TigenError, match=r"(?s)bytes more than a console without.*--ram32k"):
        compiled(lines)
    assert "   449.75" in ran(lines, ram32k=True).video.rows()


def test_defs_that_multiply_without_end_are_refused():
    defs = " | ".join(f"DEF F{n + 1}(X)=F{n}(X)+F{n}(X+1)" for n in range(20))
    with pytest.raises(TigenError, match="line 310: a statement, with the DEFs"):
        compiled(numbered(f"DEF F0(X)=X | {defs} | PRINT F20(RND)"))


DELAYS = [
    "FOR D=1 TO 500 | NEXT D",
    "FOR D=1 TO 20 | X=SIN(1) | NEXT D",
    "D=D+1 | IF D<300 THEN 110",
    "FOR D=1 TO 60 | CALL KEY(0,K,S) | IF S THEN 150 | NEXT D",
]


@pytest.mark.parametrize("dialect", ["ti", "xb"])
@pytest.mark.parametrize("text", DELAYS)
def test_a_delay_loop_keeps_its_time(text, dialect):
    basic, cartridge = seconds_between_marks(text, dialect)
    assert cartridge == pytest.approx(basic, rel=0.1)


@pytest.mark.parametrize("pace", [1, 3])
@pytest.mark.parametrize("work", ["T=T+I/4", "CALL HCHAR(1,1,65,20)", "PRINT I", 'A$=SEG$(A$&"AB",2,9)'])
def test_pace_holds_a_program_back(work, pace):
    basic, cartridge = seconds_between_marks(f"FOR I=1 TO 60 | {work} | NEXT I | PRINT T;A$", "xb", pace=pace)
    assert basic / cartridge == pytest.approx(pace, rel=0.2)


def test_a_loop_that_works_is_not_held_back():
    basic, cartridge = seconds_between_marks("FOR I=1 TO 500 | T=T+1 | NEXT I | CALL HCHAR(1,1,T)", "ti")
    assert cartridge < basic / 50
