import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.expressions import BINDING, PREFIX_BINDING
from tigen.basic.parser import parse_line
from tigen.basic.printer import to_tokens

A, B, C = map(s.Name, "ABC")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def parse(text, dialect=Dialect.XB):
    return parse_line(tokenise("100 " + text, dialect).tokens, dialect)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("A^B^C", s.Binary("^", s.Binary("^", A, B), C)),
        ("A/-B*C", s.Binary("/", A, s.Unary("-", s.Binary("*", B, C)))),
        ("-A+B", s.Binary("+", s.Unary("-", A), B)),
        ("A&B=C", s.Binary("&", A, s.Binary("=", B, C))),
        ("A AND B XOR C", s.Binary("AND", A, s.Binary("XOR", B, C))),
        ("NOT A< >B OR C", s.Binary("OR", s.Unary("NOT", s.Binary("<>", A, B)), C)),
    ],
)
def test_operators_bind_as_on_the_console(text, tree):
    assert parse("X=" + text)[0].value == tree


def test_what_follows_a_bare_line_number_is_outside_the_if():
    assign = s.Assign((B,), C)
    assert parse("IF A THEN 200 :: B=C") == (s.If(A, (s.Goto(200, bare=True),)), assign)
    assert parse("IF A THEN GOTO 200 :: B=C") == (s.If(A, (s.Goto(200), assign)),)


def test_else_belongs_to_the_nearest_if():
    (outer,) = parse("IF A THEN IF B THEN 200 ELSE 300")
    assert (outer.otherwise, outer.then[0].otherwise) == ((), (s.Goto(300, bare=True),))


@pytest.mark.parametrize("text", ["A,B=1", "IF A THEN PRINT", "A=1::B=2", "SUB X"])
def test_ti_basic_lacks_what_extended_basic_adds(text):
    assert isinstance(parse(text, Dialect.TI)[0], s.Malformed)
    assert not isinstance(parse(text)[0], s.Malformed)


def test_a_fault_keeps_what_came_before_and_spares_the_next_statement():
    broken, following = parse('PRINT "A";(B :: END')
    assert broken.partial.items[0] == s.String("A")
    assert (broken.fault.expected, following) == ("')'", s.Simple("END"))


@pytest.mark.parametrize(
    "text",
    [
        'LET A$,B$(1,2)=SEG$("A""B",(1),007)&STR$(RND) ! note',
        "ON A GO SUB 200,300 :: ON ERROR 400 :: ON WARNING NEXT :: RETURN NEXT :: GO TO 5",
        "IF A THEN 200 :: B=1 ELSE C=2",
        'DISPLAY ERASE ALL AT(1,2)BEEP SIZE(3):USING "##":A;TAB(2),B: :',
        'PRINT #1,REC 2,USING 200:A :: INPUT #1:A,B, :: LINPUT "?":A$',
        'ACCEPT AT(1,1)VALIDATE(DIGIT,"X"):A(1) :: RESTORE #1,REC 3 :: CLOSE #1:DELETE',
        'OPEN #1:"DSK1.A",RELATIVE 5,INTERNAL,UPDATE,FIXED 80 :: RUN "DSK1.B"',
        "CALL COINC(ALL,C) :: CALL MOTION(#1,2,3) :: CALL S(A(),B(,)) :: BREAK 1,2",
        "OPTION BASE 1 :: DIM A(2),B$(3,4) :: DEF F(X)=X :: FOR I=1 TO 2 STEP 3 :: NEXT I",
        'DATA 1,,"A,B", C D,',
    ],
)
def test_a_line_prints_back_to_its_tokens(text):
    statements = parse(text)
    assert not any(isinstance(node, s.Malformed) for statement in statements for node in s.walk(statement))
    assert to_tokens(statements) == tokenise("100 " + text, Dialect.XB).tokens


trees = st.recursive(
    st.sampled_from([A, B, s.Number("1")]),
    lambda inner: (
        st.builds(s.Binary, st.sampled_from(list(BINDING)), inner, inner)
        | st.builds(s.Unary, st.sampled_from(list(PREFIX_BINDING)), inner)
    ),
    max_leaves=8,
)


@seeded
@given(trees)
def test_the_printer_adds_the_brackets_that_a_tree_needs(tree):
    (parsed,) = parse_line(to_tokens([s.Assign((C,), tree)]), Dialect.XB)
    assert s.rewrite(parsed.value, lambda node: node.inner if isinstance(node, s.Brackets) else node) == tree


@seeded
@given(st.binary(max_size=40), st.sampled_from(Dialect))
def test_any_bytes_parse_into_statements(tokens, dialect):
    assert all(isinstance(statement, s.Statement) for statement in parse_line(tokens, dialect))
