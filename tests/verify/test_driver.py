import pytest

from tests.verify.subjects import shipped, typed_in
from tigen.basic.dialect import Dialect
from tigen.errors import TigenError
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.verify.harness.driver import Patience, settle, stoppage
from tigen.verify.timing import time_games

WAIT = ("100 CALL KEY(0,K,S)", "110 IF S=0 THEN 100")


def started(*lines):
    return Machine(Translation(typed_in(*lines), Setup(Dialect.TI), Watch.WRITES))


def test_a_pause_that_polls_is_not_taken_for_waiting():
    machine = started("10 FOR I=1 TO 20", "20 CALL KEY(0,K,S)", "30 NEXT I", "40 CALL HCHAR(1,1,65)", *WAIT)
    since = settle(machine, Patience())
    assert machine.position.line == 100
    assert since == pytest.approx(machine.writes[-1].seconds, abs=0.1)


def test_a_program_that_counts_while_it_waits_comes_to_rest():
    machine = started("90 N=N+1", "100 CALL KEY(0,K,S)", "110 GOTO 90")
    assert settle(machine, Patience()) < 2 < machine.seconds < 5


def test_a_flashing_screen_is_watched_for_a_whole_round():
    machine = started("80 F=1-F", "90 CALL HCHAR(1,1,65+F)", "100 CALL KEY(0,K,S)", "110 GOTO 80")
    assert settle(machine, Patience()) is not None
    assert {write.codes for write in machine.writes} >= {b"A", b"B"}


@pytest.mark.parametrize(
    ("line", "why"),
    [("10 GOTO 10", "still running at line 10"), ("10 END", "ends"), ("10 RETURN", "CAN'T DO THAT in line 10")],
)
def test_a_program_that_never_waits_is_described(line, why):
    machine = started(line)
    assert settle(machine, Patience(move=10)) is None
    assert stoppage(machine).endswith(why)


def test_timed_games_are_repeatable_and_add_up():
    subject = shipped()
    first, second = (time_games(subject.program, subject.basic, subject.referee(), turns=30) for _ in range(2))
    assert first == second
    assert len(first.turn_seconds) == 30
    assert 0 < first.title_seconds < first.ready_seconds
    assert sum(first.turn_line_seconds.values()) == pytest.approx(sum(first.turn_seconds), rel=0.01)


def test_a_program_that_stops_cannot_be_timed():
    with pytest.raises(TigenError, match="its program ends"):
        time_games(typed_in("10 END"), Dialect.TI, shipped().referee())
