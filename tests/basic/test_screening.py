import random

import pytest

from tests.basic.vectors import TI, XB, rows, typed
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.screening import surely_parses
from tigen.basic.tokens import scan


def pieces(tokens):
    starts = [token.at for token in scan(tokens)]
    return [tokens[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def mutants(count, seed=0):
    """Recorded lines with a few tokens, or runs of them, dropped, replaced or added."""
    chance = random.Random(seed)
    lines = [pieces(bytes.fromhex(row["tokens"])) for row in rows("tokens").values()]
    for _ in range(count):
        line = list(chance.choice(lines))
        for _ in range(chance.choice([0, 1, 1, 2])):
            at, donor = chance.randrange(len(line) + 1), chance.choice(lines)
            start = chance.randrange(len(donor))
            line[at : at + chance.randrange(3)] = donor[start : start + chance.choice([0, 1, 1, 2, 9])]
        yield b"".join(line)


@pytest.mark.parametrize("dialect", Dialect)
def test_it_never_vouches_for_what_the_parser_refuses(dialect):
    vouched = {tokens for tokens in mutants(8000) if surely_parses(tokens, dialect)}
    for tokens in vouched:
        nodes = (node for statement in parse_line(tokens, dialect) for node in s.walk(statement))
        assert not any(isinstance(node, s.Malformed) for node in nodes), [token.text for token in scan(tokens)]
    assert len(vouched) > 300


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        (TI, 'IF SEG$(A$(I,2),-(B<=1)*2,1)<>"X" THEN 10 ELSE 20'),
        (TI, 'PRINT ::"A";TAB(3);INT(RND*6)+1;'),
        (TI, "A(B=1)=C=2"),
        (XB, 'IF A AND NOT B THEN DISPLAY AT(1,2)BEEP:"A";B :: GOTO 10 ELSE CALL SPRITE(#1,65,2,1,1)! WHY'),
    ],
)
def test_it_vouches_for_ordinary_lines(dialect, text):
    assert surely_parses(typed("1 " + text, dialect).lines[0].tokens, dialect)
