import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.basic.vectors import TI, XB, each, typed
from tigen.basic.dialect import Dialect
from tigen.basic.editor import Refusal, tokenise, tokenise_with_starts, type_in
from tigen.basic.lister import list_line, list_with_starts
from tigen.basic.program import Line
from tigen.basic.tokens import JUNK, LINE_NUMBER, NAME, QUOTED, REMARK, TOKENS, scan


@each("tokens")
def test_tokens_and_listing_are_the_consoles(row):
    dialect = Dialect(row["dialect"])
    line = tokenise(row["source"], dialect)
    assert line.tokens.hex() == row["tokens"]
    assert list_line(line, dialect) == row["listed"]


@each("tokens-odd", lambda row: "tokens" in row)
def test_odd_lines_too(row):
    """These listings were read off the screen, which does not show trailing spaces."""
    dialect = Dialect(row["dialect"])
    line = tokenise(row["source"], dialect)
    assert (line.tokens.hex(), list_line(line, dialect).rstrip()) == (row["tokens"], row["listed"])


@each("tokens-rejected")
def test_refusals_are_the_consoles(row):
    assert type_in([row["source"]], Dialect(row["dialect"]))[1] == [(row["source"], row["message"])]


@each("tokens-odd", lambda row: "message" in row)
def test_odd_refusals_too(row):
    assert type_in([row["source"]], Dialect(row["dialect"]))[1] == [(row["source"], row["message"])]


@pytest.mark.parametrize(
    ("text", "column"), [('10 PRINT A;"B', 12), ("10 GOTO 0", 9), ("10 A%=1", 5), ('10 A$="\u20ac"', 8), ("PRINT", 1)]
)
def test_a_refusal_has_its_column(text, column):
    with pytest.raises(Refusal) as refusal:
        tokenise(text, XB)
    assert refusal.value.column == column


@pytest.mark.parametrize(("dialect", "length"), [(TI, 103), (XB, 131)])
def test_keys_beyond_the_last_column_overwrite_it(dialect, length):
    assert len(scan(typed(f'100 A$="{"X" * 200}"', dialect).lines[0].tokens)[-1].text) == length


def test_a_later_line_replaces_or_deletes():
    assert typed("20 END\n10 A=1\n30 END\n10 STOP\n30") == typed("10 STOP\n20 END")


def test_scan_looks_inside_no_token():
    assert scan(b"A$\xc7\x02\x00\x9a\xc9\x01\x00\x9a \xc7") == [
        (NAME, "A$", 0),
        (QUOTED, "\x00\x9a", 2),
        (LINE_NUMBER, "256", 6),
        (TOKENS["REM"], "REM", 9),
        (REMARK, " \xc7", 10),
    ]
    assert scan(b"\x80\xc7\x05AB") == [(JUNK, "\x80", 0), (JUNK, "\xc7\x05AB", 1)]


def test_tokens_know_their_columns():
    line, starts = tokenise_with_starts('10   IF A =  "B" THEN 20', TI)
    assert starts == {0: 5, 1: 8, 2: 10, 3: 13, 6: 17, 7: 22}
    assert list_with_starts(line, TI) == ('10 IF A="B" THEN 20', {0: 3, 1: 6, 2: 7, 3: 8, 6: 12, 7: 17})


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.binary(max_size=40))
def test_any_bytes_scan_and_list(tokens):
    offsets = [token.at for token in scan(tokens)]
    assert offsets == sorted(set(offsets)) == list(list_with_starts(Line(1, tokens), TI)[1])
