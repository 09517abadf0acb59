"""Faults that show only after wide numbers, many games or long waits; and slow programs that are right."""

from dataclasses import replace

import pytest

from tests.verify.subjects import edit_template, first_mismatch, shipped
from tigen.api.verification import built_subject, spec_of
from tigen.basic.dialect import Dialect
from tigen.families.contract import Move, Touch
from tigen.schema import Note
from tigen.verify.checks.leaks import check_memory
from tigen.verify.checks.plan import Effort, checks
from tigen.verify.checks.trees import as_tree, check_tree
from tigen.verify.failures import shrink
from tigen.verify.failures.evidence import explain
from tigen.verify.harness import rules
from tigen.verify.harness.session import Harness
from tigen.verify.reports.text import mismatch_rows
from tigen.verify.verification import Examiner

NEW_RACE = "PROC new_race\n"
WAIT_ENDS = 'LOOP {{ "UNTIL _s > 0"'


def edited_pig(folder, template, old, new):
    return built_subject(spec_of("pig"), Dialect.XB, edit_template(folder, template, old, new), optimise=False)


def failures_in(name, subject):
    """What one of the default checks finds. Playing those before it would only take time."""
    examiner = Examiner(subject)
    return examiner.perform(
        next(each for each in checks(examiner.harness.referee, Effort()) if each.name == name)
    ).failures


def test_a_digit_that_is_left_of_a_wide_number_is_seen(tmp_path):
    wipe = "total.column, total.width - 1"
    subject = edited_pig(tmp_path, "pig/turn.bas.j2", wipe, "total.column + 1, total.width - 2")
    assert list(failures_in("numbers from widest to narrowest", subject)) == ["turn total"]


@pytest.mark.parametrize(
    ("keeping", "kept"),
    [
        ('games = games + 1\nhoard$(games) = RPT$("X", 250)', "254"),
        ('odd = 1 - odd\nIF odd THEN hoard$(0) = hoard$(0) & "X"', "0.5"),
    ],
)
def test_memory_that_is_kept_from_each_game_is_found(keeping, kept, tmp_path):
    subject = edited_pig(tmp_path, "pig/race.bas.j2", NEW_RACE, f"DIM hoard$(99)\n{NEW_RACE}{keeping}\n")
    assert f"keeps {kept} more bytes" in failures_in("the same game again", subject)[rules.LEAK].violation.message


def test_memory_that_levels_off_is_no_leak(tmp_path):
    last_few = 'games = -(games < 7) * (games + 1)\nhoard$(games) = RPT$("X", 250)\n'
    subject = edited_pig(tmp_path, "pig/race.bas.j2", NEW_RACE, f"DIM hoard$(7)\n{NEW_RACE}{last_few}")
    assert not check_memory(Harness(subject).start(), "seed").failures


@pytest.mark.parametrize(("scans", "then"), [(300, "STOP"), (40_000, "STOP"), (300, "CALL CLEAR")])
def test_every_state_must_outlast_a_long_wait(scans, then, tmp_path):
    impatient = f"idle = -(_s = 0) * (idle + 1)\nIF idle = {scans} THEN {then}\n{WAIT_ENDS}"
    mismatch = first_mismatch(edited_pig(tmp_path, "library/keys.j2", WAIT_ENDS, impatient))
    assert mismatch.rule == rules.LONG_WAIT
    assert Touch.LATE in [move.touch for move in mismatch.moves]


def test_the_time_limit_follows_from_the_tunes():
    spec, tune = shipped().spec, (Note(2100, 440),) * 7
    slow = replace(spec, tunes=replace(spec.tunes, **dict.fromkeys(vars(spec.tunes), tune)))
    session = Harness(built_subject(slow, Dialect.XB, optimise=False)).start()
    session.play(Move("1"))
    assert not session.play(Move("R", (1, *[2] * 10)))
    assert session.machine.seconds > 180


def test_a_failure_of_hundreds_of_moves_is_named_and_shown_in_short(tmp_path, monkeypatch):
    folder = edit_template(tmp_path, "conveyor/gauges.bas.j2", "IF score > {{ spec.top_score }}", "IF score < 0")
    spec = spec_of("dice-factory")
    harness = Harness(built_subject(replace(spec, score_digits=4), Dialect.XB, folder, optimise=False))
    (scenario,) = (each for each in harness.referee.scenarios(False) if each.name == "the top score")
    failure = check_tree(harness.start(), as_tree(scenario.plays())).failures["the top score"]
    attempts = []
    attempt = shrink._Shrinker.attempt
    monkeypatch.setattr(shrink._Shrinker, "attempt", lambda *arguments: attempts.append(1) or attempt(*arguments))
    rows = list(mismatch_rows(explain(harness, shrink.shrink(harness.start(), failure))))
    assert len(attempts) < 2000
    assert len(rows) < 130
