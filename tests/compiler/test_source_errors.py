"""Each mistake in structured BASIC is reported at its place."""

import pytest

from tests.compiler.sources import compiled, errors

# The source, the row and column of the caret, and a part of the message or its hint.
MISTAKES = [
    ("a = 1\nIF a THEN\n  PRINT a", 2, 1, "this IF has no END IF"),
    ("FOR i = 1 TO 2\n  WHILE i\nNEXT", 2, 3, "still open at the NEXT in test.bas:3"),
    ("END IF", 1, 1, "END IF without IF"),
    ("FOR i = 1 TO 2\nNEXT j", 2, 6, "closes the loop on i"),
    ("IF a = THEN\nEND IF", 1, 8, "expected a value"),
    ("IF 1\nEND IF", 1, 5, "expected THEN"),
    ("IF 1 + THEN PRINT", 1, 8, "expected a value"),
    ('PRINT "open', 1, 7, "no closing quote"),
    ('DATA "open', 1, 6, "no closing quote"),
    ("a = 5 % 2", 1, 7, "'%' means nothing"),
    ("size = 3", 1, 1, "SIZE is a word of BASIC"),
    ('PRINT "A"::"B"', 1, 12, "write : :"),
    ("100 PRINT 1\n110 GOTO 100", 1, 1, "no line numbers"),
    ("GOTO 100", 1, 6, "no line numbers"),
    ("again:\nGOTO agian", 2, 1, "Did you mean 'again'"),
    ("a:\na:\nEND", 2, 1, "defined twice"),
    ('PRNT "A"', 1, 6, "expected the end of the statement"),
    ("drow\nPROC draw\nEND PROC", 1, 1, "Did you mean 'draw'"),
    ("draw(1)\nPROC draw\nEND PROC", 1, 1, "takes 0 arguments, not 1"),
    ('draw("A")\nPROC draw(n)\nEND PROC', 1, 6, "needs a number"),
    ("GOTO draw\nPROC draw\nEND PROC", 1, 1, "is a PROC, not a label"),
    ("a\nPROC a\nb\nEND PROC\nPROC b\na\nEND PROC", 6, 1, "a -> b -> a"),
    ("PROC a\nEND\nEND PROC\nPROC a\nEND PROC", 4, 1, "PROC a is defined twice"),
    ("FUNCTION f(a)\nIF a THEN RETURN 1\nEND FUNCTION", 1, 1, "can reach its end with no value"),
    ("a = f()\nFUNCTION f\nRETURN f()\nEND FUNCTION", 3, 1, "a FUNCTION cannot call itself"),
    ("FUNCTION f\nf = 1\nEND FUNCTION", 2, 1, "RETURN gives it its value"),
    ('a = f\nFUNCTION f\nRETURN "A"\nEND FUNCTION', 3, 8, "the value of f needs a number"),
    ("a = f(1)\nFUNCTION f\nRETURN 1\nEND FUNCTION", 1, 1, "takes 0 arguments, not 1"),
    ("DEF d = f()\nFUNCTION f\nRETURN 1\nEND FUNCTION", 1, 9, "the FUNCTION f cannot stand in"),
    ("DEF d = RND MOD 2", 1, 9, "a MOD of RND"),
    ("a = roll()", 1, 5, "no FUNCTION called roll"),
    ("TABLE a = (1, 2), (3, 4, 5)", 1, 20, "the first row has 2 values, and this one has 3"),
    ("TABLE a(1) = (1, 2), (3, 4)", 1, 9, "two first indexes"),
    ("SELECT ON 1\nCASE IS > 1\nEND SELECT", 2, 6, "SELECT CASE takes any"),
    ("LOCAL a", 1, 1, "inside a PROC"),
    ("DO\nEXIT FOR\nLOOP", 2, 1, "not inside a FOR loop"),
    ("CONST a = 1\nREAD a", 2, 6, "is a CONST"),
    ("CONST a = b\nCONST b = a", 2, 11, "depends on itself"),
    ("n = 1\nDIM a(n)\na(1) = 1", 2, 7, "whole constant"),
    ("DIM a(3)\na(4) = 1", 2, 3, "runs from 0 to 3"),
    ("a = 1\na(1) = 2", 2, 1, "already a variable"),
    ('TABLE a = 1, "B"', 1, 14, "holds numbers"),
    ("SELECT ON 1\nCASE 0\nEND SELECT", 2, 6, "from 1 to 255"),
    ("SELECT CASE 1\nCASE ELSE\nCASE 1\nEND SELECT", 3, 1, "follow CASE ELSE"),
    ('a$ = "A"\nIF a$ & "B" = "AB" THEN END', 2, 9, "binds more loosely"),
    ("CALL HCHAR(25, 1, 65)", 1, 12, "outside 1 to 24"),
    ("CALL HCAHR(1, 1, 65)", 1, 1, "Did you mean HCHAR"),
    ('DISPLAY AT(1, 1): "A"', 1, 9, "--dialect xb"),
    ("a = 1 AND 2", 1, 5, "outside the condition"),
    ("CALL MAGNIFY(2)", 1, 1, "TI BASIC has no CALL MAGNIFY"),
    ('PRINT "caf\u00e9"', 1, 7, "LATIN SMALL LETTER E WITH ACUTE"),
    (f'PRINT "{"A" * 256}"', 1, 7, "255 is the most"),
    ("DEF f(x) = " + " + ".join(["x"] * 80), 1, 1, "cannot be split"),
]


@pytest.mark.parametrize(("source", "row", "column", "words"), MISTAKES, ids=[case[3] for case in MISTAKES])
def test_a_mistake_gets_one_error_at_its_place(source, row, column, words):
    (error,) = errors(source)
    assert words in str(error)
    assert (error.place.file, error.place.line, error.place.column) == ("test.bas", row, column)


def test_all_mistakes_come_in_one_run():
    assert [error.place.line for error in errors("a = \nPRINT 1\nNEXT\nb = (1")] == [1, 3, 4]


@pytest.mark.parametrize("source", ["", "' nothing\n", "a = " + "(" * 500, "DO\n" * 3000])
def test_empty_and_absurd_sources_are_refused(source):
    assert errors(source)[0].place.file == "test.bas"


def test_a_misspelt_variable_is_a_warning():
    (warning,) = compiled("score = 1\nPRINT scroe").warnings
    assert (warning.severity, warning.place.line, warning.hint) == ("warning", 2, "Did you mean score?")


def test_unlabelled_data_cannot_share_a_program_with_a_macros_data():
    source = '{% import "library/sound.j2" as sound %}\n{{ sound.play([(9, 440, 0)] * 9) }}\nREAD a\nDATA 1'
    (error,) = errors(source)
    assert error.place.line == 4
    assert "needs a label" in error.message


@pytest.mark.parametrize(("case", "advice"), [("n > 3", "CASE IS >"), ("1 OR 2", "comma"), ("9 TO 5", "lower value")])
def test_a_case_that_misleads_gets_a_warning(case, advice):
    (warning,) = compiled(f"n = 4\nSELECT CASE n\nCASE {case}\nPRINT\nEND SELECT", "xb").warnings
    assert (warning.place.line, warning.place.column) == (3, 6)
    assert advice in warning.hint
