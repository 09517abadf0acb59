"""What each construct of structured BASIC does, in both dialects."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.compiler.sources import RUNS, compiled, listing, printed

PROGRAMS = {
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
