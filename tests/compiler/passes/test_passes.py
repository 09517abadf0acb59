"""What each pass makes of a small program, and the traps that it must leave alone. Every result is also run."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy
import pytest

from tests.compiler.equivalence import assert_same, behaviour, listing, typed
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler import optimiser
from tigen.compiler.ir import Code
from tigen.compiler.lifting import lift, lower
from tigen.compiler.passes import arithmetic, jumps, name_order
from tigen.machine.numbers.rnd import generator
from tigen.machine.setup import Setup


def after(passes, source, dialect="ti", keys=""):
    """The listing after the named passes alone, with `|` between its lines and only the numbers that are named."""
    without = set(optimiser.NAMES) - {"ending", *passes.split(",")}
    return brief(assert_same(typed(source, dialect), dialect, keys, without=without))


def brief(program):
    lines = [line.split(" ", 1) for line in listing(program)]
    named = set(
        re.findall(r"\d+", " ".join(re.findall(r"(?:THEN|ELSE|GOTO|GOSUB|RESTORE) [\d,]+", " ".join(listing(program)))))
    )
    return " | ".join(f"{number} {text}" if number in named else text for number, text in lines)


@pytest.mark.parametrize(
    ("source", "folded"),
    [
        ("PRINT 2*3+1", "PRINT 7"),
        ("PRINT 1/3", "PRINT 1/3"),  # its 14 digits would cost more
        ("PRINT 1/0", "PRINT 1/0"),  # the warning is part of the program
        ("PRINT 2^10;2^.5", "PRINT 1024;2^.5"),
        ("PRINT (A*B)+(C);(A+B)*C;A+(B+C)", "PRINT A*B+C;(A+B)*C;A+(B+C)"),
        ("PRINT 12/(-A-1)*3;12/-(A+2)*3;(-A)^2", "PRINT 12/(-A-1)*3;12/-(A+2)*3;(-A)^2"),
        ("PRINT A+0;1*A;A--2;0-A", "PRINT A;A;A+2;-A"),
        ("PRINT 0.50;007;100000", "PRINT .5;7;1E5"),
        ('PRINT (A$&"B")="B";"A"&CHR$(66);LEN("ABC")', 'PRINT (A$&"B")="B";"AB";3'),
        ('PRINT SEG$("ABC",2,9);ASC("A");STR$(12)', 'PRINT "BC";65;"12"'),
        ("CALL HCHAR(1,1,65,1)", "CALL HCHAR(1,1,65)"),
        ('CALL CHAR(65,"FF00")', 'CALL CHAR(65,"FF")'),
        ("FOR I=1 TO 2 STEP 1 | PRINT I | NEXT I", "FOR I=1 TO 2 | PRINT I | NEXT I"),
    ],
)
def test_folding(source, folded):
    assert after("folding", source) == folded


def test_the_zero_of_a_split_keyboard_keeps_its_arithmetic():
    source = "CALL KEY(1,K,S) | J=K | IF J<>0 THEN 140 | PRINT K+0;K+1=1 | PRINT 1"
    assert "IF J<>0 THEN 140 | PRINT K+0;K+1=1" in after("folding,arithmetic", source, keys="X")


def test_an_argument_passed_by_value_keeps_its_brackets():
    source = "CALL S((A),A+0,A) | PRINT A | SUB S(X,Y,Z) | X,Y=5 | Z=Z+1 | SUBEND"
    assert after("folding,propagation", source, "xb").startswith("CALL S((A),(A),A)")


CASES = [
    ("functions", "DEF F(X)=X*X+B | PRINT F(A+1)", "PRINT (A+1)*(A+1)+B"),
    ("functions", "DEF F(X)=X*X | PRINT F(RND)", "DEF F(X)=X*X | PRINT F(RND)"),
    ("functions", "DEF F(X)=RND-X | PRINT F(RND)", "DEF F(X)=RND-X | PRINT F(RND)"),
    ("functions", "DEF F(Y)=X+Y | DEF G(X)=F(2)*X | X=5 | PRINT G(3)", "X=5 | PRINT (X+2)*3"),
    ("propagation,dead stores,folding", "A=2 | B=A*3 | PRINT B", "PRINT 6"),
    ("propagation,dead stores", "A=0 | A=RND | B=A | PRINT B;B", "A=RND | PRINT A;A"),
    ("propagation", "A=RND | B=INT(A*9) | PRINT INT(A*9);B", "A=RND | B=INT(A*9) | PRINT B;B"),
    (
        "propagation,dead stores",
        "I=1 | READ I,A(I) | PRINT A(2) | DATA 2,7",
        "DATA 2,7 | I=1 | READ I,A(I) | PRINT A(2)",
    ),
    (
        "propagation",
        "A=1 | GOSUB 140 | PRINT A | END | A=RND | RETURN",
        "A=1 | GOSUB 140 | PRINT A | END | 140 A=RND | RETURN",
    ),
    ("dead stores", "A=5 | A=RND | B=1/C | C=D(E*20+1) | PRINT 1", "A=RND | B=1/C | PRINT 1"),
    ("temporaries", "R=INT(RND*9)+1 | C=5 | CALL HCHAR(R,C,65)", "CALL HCHAR(INT(RND*9)+1,5,65)"),
    ("dead stores", "FOR I=1 TO 3 | N=N+1 | PRINT I | NEXT I", "FOR I=1 TO 3 | PRINT I | NEXT I"),
    ("temporaries", "A=RND | PRINT RND-A", "A=RND | PRINT RND-A"),
    (
        "jumps",
        "IF RND<.5 THEN 120 | GOTO 130 | PRINT 1 | GOTO 150 | PRINT 2 | PRINT 3",
        "IF RND>=.5 THEN 150 | PRINT 1 | 150 PRINT 3",
    ),
    ("jumps", "ON 2 GOTO 110,120 | PRINT 1 | PRINT 2", "PRINT 2"),
    ("jumps", "IF RND THEN 110 | PRINT RND", "IF RND THEN 110 | 110 PRINT RND"),
    ("procedures,jumps", "GOSUB 130 | PRINT 2 | END | PRINT 1 | RETURN", "PRINT 1 | PRINT 2"),
    ("unrolling,propagation,dead stores", "FOR I=1 TO 2 | PRINT I | NEXT I | PRINT I", "PRINT 1 | PRINT 2 | PRINT 3"),
    ("unrolling", "FOR I=1 TO 2 | NEXT I", "FOR I=1 TO 2 | NEXT I"),
    ("dead stores,folding", "FOR I=1 TO 9 | X=2^9 | NEXT I", "FOR I=1 TO 9 | X=2^9 | NEXT I"),
    ("dead stores,propagation", "D=D+1 | X=1 | IF D<9 THEN 100", "100 D=D+1 | X=1 | IF D<9 THEN 100"),
    ("arithmetic,folding", "A=INT(RND*9) | PRINT INT(A);(A+1)-(A-2);A^2;A<20", "A=INT(RND*9) | PRINT A;A-A+3;A*A;-1"),
    ("arithmetic", "A=RND | PRINT (A+1)-1;INT(A)", "A=RND | PRINT (A+1)-1;INT(A)"),
    ("arithmetic", "CALL HCHAR(INT(RND*24)+1,5,65)", "CALL HCHAR(RND*24+.5,5,65)"),
    ("sharing", "A=RND | PRINT A | B=RND | C=RND | PRINT B;C", "A=RND | PRINT A | A=RND | C=RND | PRINT A;C"),
    ("sharing", "A=RND | PRINT A;B", "A=RND | PRINT A;B"),
    ("short names", 'TOTAL=1 | TALLY=2 | NAME$="X" | PRINT TOTAL;TALLY;NAME$', 'T=1 | A=2 | N$="X" | PRINT T;A;N$'),
    (
        "restores",
        "DATA 1,2 | DATA 3 | RESTORE | READ A,B | RESTORE 110 | READ C | RESTORE 110 | READ D",
        "DATA 1,2 | 110 DATA 3 | READ A,B | READ C | RESTORE 110 | READ D",
    ),
    ("merging", 'PRINT "A" | PRINT | PRINT "B"; | PRINT "C"', 'PRINT "A": :"B";"C"'),
    (
        "tails,jumps",
        "GOSUB 120 | END | GOSUB 140 | RETURN | PRINT 1 | RETURN",
        "GOSUB 140 | END | 140 PRINT 1 | RETURN",
    ),
]


@pytest.mark.parametrize(("passes", "source", "expected"), CASES)
def test_ti_basic(passes, source, expected):
    assert after(passes, source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A=RND | B=RND | PRINT A;B", "A=RND :: B=RND :: PRINT A;B"),
        ("IF RND<.5 THEN 120 | PRINT 1 | PRINT 2", "IF RND>=.5 THEN PRINT 1 | PRINT 2"),
        (
            "IF RND<.5 THEN 130 | PRINT 1 | GOTO 140 | PRINT 2 | PRINT 3",
            "IF RND<.5 THEN PRINT 2 ELSE PRINT 1 | PRINT 3",
        ),
        ("FOR I=1 TO 2 | IF I=1 THEN 130 | PRINT I | NEXT I", "FOR I=1 TO 2 :: IF I<>1 THEN PRINT I | NEXT I"),
        ("DATA 1 | READ A | PRINT A", "DATA 1 | READ A :: PRINT A"),
    ],
)
def test_packing(source, expected):
    assert after("packing", source, "xb") == expected


def test_a_gosub_never_ends_a_then_branch_before_more_statements():
    source = "IF RND<.5 THEN 130 | GOSUB 170 | GOTO 150 | PRINT 1 | GOSUB 170 | PRINT 2 | END | PRINT 3 | RETURN"
    assert not re.search(r"GOSUB \d+ ELSE[^|]*::", after("packing", source, "xb"))


def test_packed_lines_can_be_typed():
    packed = after("packing", " | ".join(f'PRINT "ROW {n}"' for n in range(40)), "xb")
    assert 4 < packed.count("|") < 8
    assert all(len("999 " + line) <= 140 for line in packed.split(" | "))


def test_extended_basic_merges_assignments_and_calls():
    source = "A=1 | B=1 | V(A)=1 | CALL COLOR(1,2,3) | CALL COLOR(2,3,4) | PRINT A;B;V(1)"
    assert after("merging", source, "xb") == "A,B=1 | V(A)=1 | CALL COLOR(1,2,3,2,3,4) | PRINT A;B;V(1)"


def test_a_slow_function_of_a_small_number_becomes_a_table():
    source = "FOR I=1 TO 3000 | D=INT(RND*6) | S=S+INT(D*D/3) | NEXT I | PRINT S"
    assert re.search(r"D=T\d+\(RND\*6-\.5\) \| S=S\+T\d+\(D\)", after("tables", source))


def test_repeated_cold_statements_become_a_subroutine():
    repeated = 'CALL SOUND(100,440,0) | CALL HCHAR(1,1,42,32) | PRINT "WELL DONE"'
    outlined = after("outlining", " | A=RND | PRINT A | ".join([repeated] * 3))
    assert outlined.count("WELL DONE") == 1


def test_a_common_number_is_pooled():
    pooled = after("pooling", " | ".join(f"CALL HCHAR({row},1,32767)" for row in range(1, 25)), "xb")
    assert pooled.count("32767") == 1


COLD = " | ".join(f"PRINT {n};" for n in range(120))


def test_hot_lines_go_last():
    source = f"A=RND | A=A+1 | IF A<0 THEN 140 | IF A<4 THEN 110 | PRINT A | {COLD}"
    code = lift(typed(source, "ti"), Dialect.TI)
    counts = [1, 500, 500, 500, *[1] * (len(code.steps) - 4)]
    placed = listing(assert_same(typed(source, "ti"), "ti", profile=counts, without=["merging", "arithmetic"]))
    assert "A=A+1" in " ".join(placed[-4:])


def test_the_busiest_variable_is_named_last():
    cold = " | ".join(f"{name}=RND" for name in "ABCDEFGHJK")
    source = f"S=RND | {cold} | FOR I=1 TO 900 | S=S+S/I/9 | NEXT I | PRINT S;A;B;C;D;E;F;G;H;J;K"
    assert after("name order", source).startswith("DEF _=A+B+C")
    extended = after("name order,packing", source, "xb")
    assert re.match(r"GOTO \d+ :: READ A,B,C,D,E,F,G,H,J,K,I,S \| !@P- \|", extended)


def test_subs_are_still_scanned():
    source = " | ".join([*(f"A=A+{n}*A+A" for n in range(30)), "CALL S(A)", "SUB S(X)", "CALL HCHAR(1,1,65)", "SUBEND"])
    assert re.search(r"!@P- .* !@P\+ \| SUB S", after("name order", source, "xb"))


def test_an_empty_data_ends_the_search_for_one():
    assert after("early data", COLD).startswith("DATA | PRINT 0")
    assert not after("early data", COLD, "xb").startswith("DATA")


def test_compiled_code_gets_no_copy_of_a_branch():
    """A copy might go only one way, and the verifier wants every branch covered."""
    program = typed("FOR J=1 TO 999 | FOR I=1 TO 2 | IF RND<.5 THEN 140 | S=S+I | NEXT I | NEXT J | PRINT S", "ti")
    code = lift(program, Dialect.TI)
    theirs, ours = (lower(optimiser.optimise(replace(code, foreign=foreign))) for foreign in (True, False))
    assert [brief(each).count("IF ") for each in (theirs, ours)] == [2, 1]
    assert behaviour(ours, Setup(Dialect.TI)) == behaviour(program, Setup(Dialect.TI))


def compiled_alone(name, source):
    """The listing after one pass, for code that counts as compiled. It must do what it did before."""
    program = typed(source, "ti")
    without = set(optimiser.NAMES) - {"ending", "jumps", name}
    result = lower(optimiser.optimise(replace(lift(program, Dialect.TI), foreign=False), without=without))
    assert behaviour(result, Setup(Dialect.TI)) == behaviour(program, Setup(Dialect.TI))
    return brief(result)


def test_a_flag_that_was_just_set_is_not_tested():
    source = "F=0 | IF RND<.5 THEN 130 | F={} | IF F THEN 150 | PRINT 1 | PRINT 2"
    assert "IF F" not in compiled_alone("shortcuts", source.format(1))
    assert "IF F" in compiled_alone("shortcuts", source.format("INT(RND*2)"))


def test_an_assert_calls_the_last_return():
    source = "GOSUB 150 | ON -(RND<1) GOTO 120 | PRINT 1 | GOSUB 150 | END | PRINT 2 | RETURN"
    assert re.search(r"ON -\(RND<1\)GOSUB (\d+) .* \1 RETURN$", compiled_alone("checks", source))


def test_a_value_is_not_moved_where_it_would_nest_too_deeply():
    source = "A=RND | " + " | ".join(["A=1+(2*(A+1))"] * 12) + " | PRINT A"
    assert after("temporaries", source).count("|") >= 2


def test_no_value_of_ti_basics_rnd_falls_just_short_of_a_whole_part():
    """What lets RND*N+.5 stand for INT(RND*N)+1 where the console rounds."""
    source, digits = generator(Dialect.TI), []
    for word in range(1 << 16):
        source.word = word
        digits.append(int(Fraction(str(source.next())) * 10**14))
    values = numpy.unique(numpy.array(digits, dtype=numpy.int64))
    nearest = min(int((10**14 - values * parts % 10**14).min()) for parts in range(1, arithmetic.MOST_PARTS + 1))
    last_digit_kept = 10**14 * arithmetic.ROUNDED_LIMIT // 100**7
    assert nearest > 2 * last_digit_kept + arithmetic.MOST_PARTS


def test_a_long_row_of_idle_branches_goes_in_a_few_sweeps(monkeypatch):
    sweeps = []
    monkeypatch.setattr(Code, "edited", lambda *given, real=Code.edited: sweeps.append(1) or real(*given))
    lines = ["INPUT A", *(f"IF A>{n} THEN {120 + 10 * n}" for n in range(400)), "PRINT A"]
    assert len(jumps.run(lift(typed(lines, "ti"), Dialect.TI)).steps) == 2
    assert len(sweeps) <= 3


def test_any_number_of_names_can_be_listed_for_the_prescan():
    code = lift(typed([f"READ VARIABLE{n}" for n in range(300)], "ti"), Dialect.TI)
    code = code.with_steps(replace(step, runs=1e6 / (n + 1) ** 2) for n, step in enumerate(code.steps))
    lists = [step.statement.name for step in name_order.run(code).steps if isinstance(step.statement, s.Def)]
    assert len(set(lists)) == len(lists) > 15
