"""An ON ERROR round work on a file keeps the passes, and they keep what it does."""

import pytest

from tests.compiler.equivalence import assert_same, typed
from tests.compiler.sources import compiled
from tigen.basic.dialect import Dialect
from tigen.compiler.hazards import first_hazard
from tigen.compiler.lifting import lift
from tigen.machine.files.drives import Drive
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

GAME = """{% import "library/disk.j2" as disk %}
best = 5 :: who$ = "NOBODY"
PRINT loaded(); who$
FOR game = 1 TO 2
  best = best + 10 :: who$ = "A,B"
  keep
NEXT
PRINT best
FUNCTION loaded()
  {{ disk.load("DSK1.BEST", ["best", "who$"]) }}
  RETURN best
END FUNCTION
PROC keep
  {{ disk.save("DSK1.BEST", ["best", "who$"]) }}
END PROC
"""


def printed(program, drive):
    machine = Machine(Translation(program, Setup(Dialect.XB, disk=drive is not None)), drive=drive)
    assert machine.run() == "ended"
    assert not machine.messages
    return " ".join(machine.video.rows()).partition("RUN")[2].partition("*")[0].split()


@pytest.mark.parametrize("optimise", [False, True])
def test_a_best_score_outlasts_the_game_if_it_can(optimise):
    program, drive = compiled(GAME, "xb", optimise).program, Drive()
    assert printed(program, None) == ["5", "NOBODY", "25"]
    assert printed(program, drive) == ["5", "NOBODY", "25"]
    assert printed(program, drive) == ["25", "A,B", "45"]
    # The second value is missing, so INPUT fails with the file open. Saving must still work.
    printed(typed('OPEN #1:"DSK1.BEST",INTERNAL,OUTPUT,VARIABLE 254 | PRINT #1:7 | CLOSE #1', "xb"), drive)
    assert printed(program, drive) == ["7", "NOBODY", "27"]
    assert printed(program, drive) == ["27", "A,B", "47"]


def test_the_passes_work_on_such_a_game():
    plain, fast = (compiled(GAME, "xb", optimise) for optimise in (False, True))
    assert first_hazard(plain.code) is None
    assert len(fast.program.lines) < len(plain.program.lines) / 2


@pytest.mark.parametrize(
    "listing",
    [
        # What the failed INPUT would have set keeps its value, and what the handler sets is seen.
        "A=4 | B=1 | ON ERROR 170 | INPUT #1:A | ON ERROR STOP | PRINT A;B | END | B=B+A | RETURN 150",
        "FOR I=1 TO 3 | T=I*2 | ON ERROR 180 | CLOSE #I | ON ERROR STOP | T=0 | NEXT I | END | PRINT T | RETURN 160",
        'GOSUB 130 | GOSUB 130 | END | ON ERROR 170 | DELETE "DSK1.X" | ON ERROR STOP | RETURN | PRINT 1 | RETURN 160',
    ],
)
def test_handlers_in_anyones_program(listing):
    program = typed(listing, "xb")
    assert first_hazard(lift(program, Dialect.XB)) is None
    assert_same(program, "xb")
