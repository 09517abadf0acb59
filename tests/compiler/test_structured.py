"""What each construct of structured BASIC does, in both dialects."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.compiler.sources import RUNS, compiled, listing, printed, started
from tigen.basic import syntax as s

PROGRAMS = {
    "functions": (
        """
        FUNCTION larger(a, b)
          IF a > b THEN
            RETURN a
          ELSE
            RETURN b
          END IF
        END FUNCTION
        FUNCTION twice$(word$)
          RETURN word$ & word$
        END FUNCTION
        FUNCTION root(n)
          LOCAL i
          FOR i = 0 TO n
            IF i * i >= n THEN RETURN (i)
          NEXT
          RETURN -1
        END FUNCTION
        PRINT larger(5, larger(1, 2)); larger(larger(7, 2), 3) - larger(1, 2); twice$(twice$("AB")); root(49)
        """,
        "5 5 ABABABAB 7",
    ),
    "calls go from left to right, and only where they must": (
        """
        FUNCTION count()
          n = n + 1
          RETURN n
        END FUNCTION
        a(count()) = n * 10 + count() + n * 100
        IF n > 5 AND count() THEN PRINT "NO"
        WHILE count < 4
          PRINT "W";
        WEND
        SELECT CASE n
        CASE count()
          PRINT "NO"
        CASE 4
          PRINT a(1); n
        END SELECT
        FOR i = count() TO count()
          PRINT i
        NEXT
        """,
        "W 212 5 6 7",
    ),
    "mod": (
        """
        CONST side = 17 MOD 5 + 1
        DIM a(side MOD 4)
        DEF last(x) = (x * x + 1) MOD 10
        n = -7
        a(3) = 2 + 47 MOD 10 * 2
        PRINT n MOD 3; 7 MOD (-3); (n * n + 1) MOD (side + 4) MOD 2; a(3); last(4); last(4) MOD 4; 5.5 MOD 2
        """,
        "2 -2 1 16 7 3 1.5",
    ),
    "mod draws once": (
        "FOR i = 1 TO 20\nr = INT(RND * 100) MOD 3\nIF r < 0 OR r > 2 THEN PRINT r\nNEXT\nPRINT i",
        "21",
    ),
    "the newer words are still names": (
        """
        mod, is = 4
        assert(mod)
        PROC assert(n)
          PRINT n;
        END PROC
        function = 11 :: mod = function MOD mod
        SELECT CASE mod + 1
        CASE mod
        CASE is
          function
        END SELECT
        PROC function
          PRINT mod; function
        END PROC
        """,
        "4 3 11",
    ),
    "tables of rows": (
        """
        TABLE small$(1, 1) = ("A", "B"), ("C", "D")
        TABLE large = (0, 0, 0, 0), (0, 1, 2, 3), (0, 4, 0, 6), (0, 7, 8, -9)
        TABLE flat = (1), (1 + 1) * 2
        PRINT small$(2, 1); large(0, 0); large(1, 2); large(2, 3); large(3, 3); flat(1)
        """,
        "C 0 2 6 -9 4",
    ),
    "local arrays": (
        """
        PROC tally(face)
          LOCAL seen(20, 1), i
          seen(face, 1) = seen(face, 1) + 1
          PRINT seen(face, 1);
        END PROC
        seen = 9
        tally(20) :: tally(3) :: tally(20) :: PRINT seen
        """,
        "1 1 2 9",
    ),
    "case is": (
        """
        FOR n = 1 TO 5
          SELECT CASE n
          CASE IS > 4, IS <= 1
            PRINT "END"
          CASE IS = 2
            PRINT "TWO"
          CASE IS <> 4
            PRINT "ODD"
          END SELECT
        NEXT
        """,
        "END TWO ODD END",
    ),
    "elseif": (
        """
        FOR n = 1 TO 4
          IF n = 1 THEN
            PRINT "ONE"
          ELSEIF n = 2 THEN
            PRINT "TWO"
          ELSE IF n = 3 THEN
            PRINT "THREE"
          ELSE
            PRINT "MANY"
          END IF
        NEXT
        """,
        "ONE TWO THREE MANY",
    ),
    "one-line if": (
        """
        FOR n = 1 TO 3
          IF n > 1 THEN IF n = 2 THEN PRINT "A" :: PRINT "B" ELSE PRINT "C" ELSE PRINT "D" :: PRINT "E"
        NEXT n
        """,
        "D E A B C",
    ),
    "call before else": (
        """
        IF 1 THEN greet ELSE PRINT "A" :: PRINT "B"
        PROC greet :: PRINT "HI" :: END PROC
        """,
        "HI",
    ),
    "short circuit": (
        """
        DIM a(3)
        i = 9 :: a(1) = 1
        IF i <= 3 AND a(i) THEN PRINT "NO"
        IF i > 3 OR a(i) THEN PRINT "SAFE"
        IF 1 AND 2 AND NOT (i - 9) THEN PRINT "LOGICAL"
        """,
        "SAFE LOGICAL",
    ),
    "loops": (
        """
        WHILE n < 2 :: n = n + 1 :: PRINT n :: WEND
        DO :: n = n + 1 :: LOOP UNTIL n > 0
        DO UNTIL n > 0 :: PRINT "NEVER" :: LOOP
        DO WHILE (n) < 5
          n = n + 1
        LOOP WHILE n < 4
        PRINT n
        FOR n = 3 TO 1 STEP -2 :: PRINT n :: NEXT
        """,
        "1 2 4 3 1",
    ),
    "exit and continue": (
        """
        DO
          FOR n = 1 TO 9
            IF n = 2 THEN CONTINUE FOR
            IF n = 4 THEN EXIT FOR
            IF round THEN EXIT DO
            PRINT n
          NEXT
          round = 1
          CONTINUE DO
        LOOP
        PRINT "OUT"
        """,
        "1 3 OUT",
    ),
    "select case": (
        """
        FOR n = 0 TO 4
          SELECT CASE CHR$(65 + n)
          CASE "B" TO "C", "E"
            PRINT "X"
          CASE "C", "D"
            PRINT "Y"
          CASE ELSE
            PRINT "Z"
          END SELECT
        NEXT
        """,
        "Z X X Y X",
    ),
    "select on": (
        """
        CONST last = 5
        FOR n = 1 TO last
          SELECT ON n
          CASE 1, last :: PRINT "X"
          CASE 2 TO 3 :: PRINT "Y"
          CASE ELSE :: PRINT "Z"
          END SELECT
        NEXT
        """,
        "X Y Y Z X",
    ),
    "procedures": (
        """
        FOR i = 1 TO 2 :: repeat("A", i) :: NEXT
        PRINT i; calls
        PROC repeat(text$, count)
          LOCAL i
          calls = calls + 1
          FOR i = 1 TO 9
            IF i > count THEN RETURN
            PRINT text$
          NEXT
        END PROC
        """,
        "A A A 3 2",
    ),
    "labels": (
        """
        again: n = n + 1
        IF n < 3 THEN again
        GOSUB show
        ON n - 1 GOSUB show, twice
        END
        show:
        PRINT n
        RETURN
        PROC twice
          again:
          GOSUB show
          n = n + 1
          IF n < 5 THEN GOTO again
        END PROC
        """,
        "3 3 4",
    ),
    "constants": (
        """
        CONST twice = 2 * once
        CONST once = 1 - 4
        CONST name$ = "A" & "B"
        DIM cell(-twice)
        cell(6) = 12 / once * 2
        PRINT cell(6); once ^ 2; name$ = "AB"
        """,
        "-8 9 -1",
    ),
    "tables": (
        """
        TABLE few(1) = 0, 5, 1 / 4
        TABLE many = 0, 1, -2, 3, 0, 5, 6, 7, 2 * 4, 0
        TABLE word$ = "A", " B", "C,D", "E""F", "", "G", "H", "I"
        PRINT few(1); few(3); many(2); many(8); many(9); word$(1); word$(2); word$(3); word$(4); word$(7)
        """,
        '0 .25 -2 8 0 BC,DE"FI',
    ),
    "a table leaves unlabelled data in its turn": (
        """
        READ a
        TABLE many = 1, 2, 3, 4, 5, 6, 7, 8
        READ b$
        PRINT a; many(7); b$
        DATA 9, DON'T ' a comment
        """,
        "9 8 DON'T",
    ),
    "assigning to several": (
        """
        i = 1
        i, a(i), b = i + 2
        PRINT i; a(1); a(3); b
        """,
        "3 3 0 3",
    ),
    "declarations anywhere": (
        """
        PRINT half(big(20) + 4)
        DEF half(x) = x / 2
        big(1) = 1
        DIM big(20)
        """,
        "2",
    ),
    "continued lines": (
        """
        READ a, _ ' the first
             b
        PRINT a ' not continued _
        PRINT b; "_"
        DATA 1, _
             2
        """,
        "1 2 _",
    ),
    "names": (
        """
        a_name_that_is_very_long_one = 1 :: A_Name_That_Is_Very_Long_Two = 2
        list = 3 :: number = 4 :: table = 5 :: loop = 6 :: sum$ = "7"
        PRINT a_name_that_is_very_long_one; a_name_that_is_very_long_two; _
              list; number; table; loop; sum$  ! a comment
        """,
        "1 2 3 4 5 6 7",
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_prints(name):
    source, expected = PROGRAMS[name]
    assert printed(source) == expected


def test_extended_basic_keeps_its_own_statements():
    source = """
        ON ERROR caught
        CALL twice(n)
        PRINT USING money: n
        IF (n AND 4) <> 0 THEN PRINT "BIT"
        n = ASC(SEG$("A", n, 1))
        money:
        IMAGE $#.##
        caught:
        PRINT "CAUGHT"
        SUB twice(result)
          TABLE each = 2, 3
          result = each(0) * each(1)
        SUBEND
    """
    assert printed(source, RUNS[2:]) == "$6.00 BIT CAUGHT"


conditions = st.recursive(
    st.sampled_from(["a", "b", "c", "a > b", "b <> c", "c = a"]),
    lambda inner: (
        st.builds("(NOT {})".format, inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from(["AND", "OR"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(conditions)
def test_conditions_are_logical(condition):
    source = f"""
        FOR a = 0 TO 1 :: FOR b = 0 TO 2 STEP 2 :: FOR c = 0 TO 1
          IF {condition} THEN PRINT "Y"; ELSE PRINT "N";
        NEXT :: NEXT :: NEXT
    """
    python = condition.lower().replace(" = ", " == ").replace("<>", "!=")
    cases = itertools.product((0, 1), (0, 2), (0, 1))
    assert printed(source) == "".join("NY"[bool(eval(python, {"a": a, "b": b, "c": c}))] for a, b, c in cases)


def test_what_is_never_used_is_left_out():
    source = """
        REM KEPT
        ' dropped
        DIM unused(500)
        PRINT 1
        PROC idle :: unused(1) = 2 :: END PROC
    """
    assert listing(source) == ["100 REM KEPT", "110 PRINT 1", "120 END"]


def test_sections_and_delays_mark_their_steps():
    source = """
        SECTION scan
          a = 1
          SECTION drawing :: PRINT a :: END SECTION
          DELAY :: a = 2 :: END DELAY
        END SECTION
    """
    marks = [(step.section, step.delay) for step in compiled(source).code.steps]
    assert marks == [("scan", False), ("drawing", False), ("scan", True), (None, False)]


def test_names_map_to_the_program():
    result = compiled("score = 1 :: show(score)\nPROC show(score) :: PRINT score :: END PROC")
    assert result.names == {"score": "SCORE", "show.score": "SCORE2"}


@pytest.mark.parametrize(
    ("condition", "first_false"),
    [
        ("n < 3", 3),
        ("(n + 1) * 2 < 7", 3),
        ("n >= 0 AND n <= 4", 5),
        ("n - 2", 2),
        ("n > 10 AND n < 30 OR n < 11 AND a(n) = 0", 30),
        ("n < 11 AND a(n) = 0", 11),
        ("NOT (n = 6 OR NOT n < 9)", 6),
    ],
)
@pytest.mark.parametrize("dialect", ["ti", "xb"])
@pytest.mark.parametrize("optimise", [False, True])
def test_an_assertion_stops_the_program_when_it_fails(condition, first_false, dialect, optimise):
    source = f"a(1) = 0\nDO\nCALL HCHAR(20, 1, 40 + n)\nASSERT {condition}\nn = n + 1\nLOOP"
    machine = started(source, dialect, optimise=optimise)
    machine.run()
    assert machine.error.text == "BAD VALUE"
    assert 40 + first_false in machine.video.cells[::32]


def test_an_assertion_that_is_proved_costs_nothing():
    program = compiled("FOR i = 1 TO 50\nASSERT i >= 0 AND i < 99\nPRINT i\nNEXT", optimise=True)
    assert not any(isinstance(step.statement, s.OnJump) for step in program.code.steps)


def test_lines_can_count_as_a_line_of_another_file():
    source = '{{ "a = 1\\nPRINT a" | written_at("game.py", 7) }}\nPRINT 2'
    places = [step.statement.origin for step in compiled(source).code.steps[:3]]
    assert [(place.file, place.line) for place in places] == [("game.py", 7), ("game.py", 7), ("test.bas", 2)]
