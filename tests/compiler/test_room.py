"""Which parts of a program take its memory."""

import pytest

from tests.compiler.sources import compiled
from tigen.compiler.room import largest_parts, room

SOURCE = f"""
DIM board(9, 19)
INPUT i, board(i, i)
IF board(1, i) THEN instructions
SECTION ending
  PRINT "{"B" * 50}"
END SECTION
PROC instructions
  PRINT "{"A" * 90}"
  PRINT "{"C" * 90}"
END PROC
"""


@pytest.mark.parametrize("dialect", ["ti", "xb"])
def test_the_parts_add_up_to_the_program_and_its_arrays(dialect):
    program = compiled(SOURCE, dialect, optimise=True)
    parts = room(program)
    assert parts["the array board"] == 1600
    assert 180 < parts["PROC instructions in test.bas"] < 220
    assert 50 < parts["SECTION ending in test.bas"] < 70
    assert sum(parts.values()) == pytest.approx(program.program.size + 1600, abs=2)
    assert largest_parts(program).splitlines()[1].split() == ["1,600", "the", "array", "board"]
