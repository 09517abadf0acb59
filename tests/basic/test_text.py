import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.basic.vectors import TI, XB, rows, typed
from tigen.basic.dialect import Dialect
from tigen.basic.listing import read_listing
from tigen.basic.program import Line, Program
from tigen.basic.text import write_listing
from tigen.basic.tokens import SPELLINGS


def assert_survives(program, dialect):
    for known in (True, False):
        text = write_listing(program, dialect, dialect_known=known)
        listing = read_listing(text.encode("ascii"), "", dialect if known else None)
        assert (listing.program, listing.errors) == (program, []), text


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize("typed_in", Dialect)
def test_every_recorded_line_survives_in_either_dialect(dialect, typed_in):
    recorded = (row for row in rows("tokens").values() if row["dialect"] == typed_in)
    lines = (Line(number, bytes.fromhex(row["tokens"])) for number, row in enumerate(recorded, 1))
    assert_survives(Program(tuple(lines)), dialect)


@pytest.mark.parametrize(
    ("dialect", "tokens", "text"),
    [
        (TI, b"\x9a DICE ", "1 REM DICE"),
        (TI, b"\x9a DICE", "1 REM DICE\\{}"),
        (TI, b"\x9c\xb5\xb5", "1 PRINT : :"),
        (XB, b"\x9c\xc7\x04\x00\x93\\n", '1 PRINT "\\x00\\x93\\n"'),
        (XB, b"\x9c\xc7\x04\\xFF", '1 PRINT "\\x5CxFF"'),
        (XB, b"\x86\xc8\x015", "1 GOTO\\{C80135}"),
    ],
)
def test_escapes_appear_only_where_needed(dialect, tokens, text):
    assert write_listing(Program((Line(1, tokens),)), dialect) == text + "\n"


def test_the_dialect_is_named_only_where_it_would_be_guessed_wrong():
    assert write_listing(typed("1 REM A", XB), XB, dialect_known=False) == "! Extended BASIC\n1 REM A\n"
    assert write_listing(typed("1 PRINT PI"), TI, dialect_known=False) == "REM TI BASIC\n1 PRINT PI\n"
    assert write_listing(typed("1 PRINT PI", XB), XB, dialect_known=False) == "1 PRINT PI\n"


@pytest.mark.parametrize("text", [f"1 REM {'*' * 22}\n77 END", "1 REM  A \n2 END", "1 REM [/code]\n2 DATA &lt;,```"])
def test_a_program_that_looks_damaged_survives(text):
    assert_survives(typed(text), TI)


pieces = st.one_of(
    st.sampled_from([bytes([code]) for code in SPELLINGS]),
    st.sampled_from([b"A", b"\x9a", b"\x93", b" ", b"\\x80", b"\\{}", b"\xc9\x00\x05", b"\xc8\x011", b"X" * 21]),
    st.binary(max_size=6).map(lambda text: bytes([0xC7, len(text)]) + text),
    st.binary(max_size=2),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.lists(pieces, max_size=5).map(b"".join), min_size=1, max_size=3), st.sampled_from(Dialect))
def test_any_bytes_survive(lines, dialect):
    assert_survives(Program(tuple(Line(number, tokens) for number, tokens in enumerate(lines, 1))), dialect)
