"""Whole verifications, through the API."""

from dataclasses import replace

import pytest

from tests.verify.subjects import edit_template, first_mismatch, running, shipped
from tigen.api.verification import built_subject, playthrough, spec_of, verify_game
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.errors import TigenError
from tigen.families.contract import Move
from tigen.verify.checks.plan import Effort, checks
from tigen.verify.checks.trees import as_tree, check_tree
from tigen.verify.harness import rules
from tigen.verify.harness.session import Harness
from tigen.verify.verification import verify_subjects
from tigen.verify.workers import Workers


@pytest.mark.parametrize(
    ("lines", "rule", "words"),
    [
        (["10 GOTO 10"], rules.HANGS, "line 10"),
        (['10 PRINT "HELLO"'], rules.STOPS, "ends"),
        (["10 GOSUB 10"], rules.STOPS, "MEMORY FULL"),
        (["10 A=1/0", "20 INPUT A"], rules.WARNS, "NUMBER TOO BIG in line 10"),
        (['10 INPUT "NAME":A$', "20 GOTO 10"], rules.NOT_THE_GAME, "title screen"),
    ],
)
def test_another_program_gets_one_verdict_and_no_further_checks(lines, rule, words):
    (run,), (mismatch,) = verify_subjects([running(*lines)], Effort(), [], Workers(1))
    assert (mismatch.rule, run.moves, run.ok) == (rule, 0, False)
    assert words in mismatch.message


def test_a_gosub_that_never_returns_is_found_before_memory_runs_out():
    subject = shipped()
    first, *_ = subject.program.lines
    leak = [
        tokenise(line, Dialect.TI) for line in ("1 N=N+1", "2 IF N>2 THEN 4", "3 GOSUB 1", f"4 GOTO {first.number}")
    ]
    program = replace(subject.program, lines=(*leak, *subject.program.lines))
    assert [fault.rule for fault in Harness(replace(subject, program=program)).start().violations] == [rules.STACK]


def test_a_program_that_is_too_large_hears_by_how_much():
    subject = shipped()
    free = Harness(subject).start().free_memory
    padding = tokenise(f"1 DIM PADDING({free // 8 + 50})", Dialect.TI)
    start = Harness(replace(subject, program=replace(subject.program, lines=(padding, *subject.program.lines)))).start()
    (fault,) = start.violations
    assert (fault.rule, start.broken) == (rules.MEMORY, False)
    assert -500 < start.free_memory < -400
    assert f"{-start.free_memory} bytes short" in fault.message


def test_a_stray_character_is_traced_to_its_template_line(tmp_path):
    folder = edit_template(tmp_path, "pig/race.bas.j2", "PROC bank\n", "PROC bank\n  CALL HCHAR(24, 1, 65)\n")
    mismatch = first_mismatch(built_subject(spec_of("pig"), Dialect.XB, folder))
    assert (mismatch.rule, mismatch.cells) == (rules.STRAY, (23 * 32,))
    assert mismatch.actual_screen[23].startswith("A")
    assert not mismatch.expected_screen[23].startswith("A")
    (line,) = mismatch.lines
    assert "HCHAR(24,1,65)" in line.text
    assert line.template.file.endswith("race.bas.j2")
    assert "HCHAR(24, 1, 65)" in line.template.excerpt


def test_code_that_never_runs_is_listed_by_template_line(tmp_path):
    new = "PROC bank\n  IF turn_total = 9999 THEN CALL SCREEN(7)\n"
    (run,) = verify_game(
        "pig", dialect="xb", templates=edit_template(tmp_path, "pig/race.bas.j2", "PROC bank\n", new)
    ).runs
    assert run.ok
    assert run.coverage.statements - run.coverage.statements_reached >= 1
    assert run.coverage.branches - run.coverage.branches_taken == 1
    assert any(gap.what == "never runs" and "SCREEN(7)" in gap.line.template.excerpt for gap in run.coverage.gaps)


def test_plays_share_their_beginnings():
    start = Harness(shipped()).start()
    tally = check_tree(start, as_tree([Move("2"), Move("R", (face,))] for face in range(1, 7)))
    assert (tally.moves, tally.events["turn"], tally.failures) == (7, 1, {})


def test_the_search_depends_on_its_seed_alone():
    def searched(seed):
        return next(each for each in checks(shipped().referee(), Effort(seed)) if "search" in each.name).plays()

    assert searched(1) == searched(1) != searched(2)


def test_more_turns_can_be_asked_for():
    referee = shipped().referee()
    *_, last = (check for check in checks(referee, Effort(turns=300)) if check.name == "whole games")
    assert 300 <= check_tree(Harness(shipped()).start(), as_tree(last.plays())).events["turn"] < 400


def test_a_scenario_of_the_users_own():
    game = playthrough("yachtzee", "xb")
    game.start(dice=[2, 2, 3, 3, 3])
    game.press("\n8\n")
    assert game.scores == [30]
    assert game.shown["Total of player 1"] == 30
    assert any("FULL/HS" in row and "30" in row for row in game.screen)
    with pytest.raises(TigenError, match="from 1 to 6"):
        game.press("A", dice=[7])


def test_a_scenario_fails_as_an_assertion(tmp_path):
    game = playthrough("pig", templates=edit_template(tmp_path, "pig/turn.bas.j2", "turn_total + face", "face"))
    game.start()
    game.press("R", dice=[3])
    with pytest.raises(AssertionError, match="should be 7, but is 4"):
        game.press("R", dice=[4])
