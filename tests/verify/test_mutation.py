from dataclasses import replace

import pytest

from tests.verify.subjects import edit_template, shipped, typed_in
from tigen.api.games import compile_target
from tigen.api.verification import spec_of
from tigen.basic.dialect import Dialect
from tigen.basic.lister import list_line
from tigen.verify.checks.plan import Effort
from tigen.verify.mutation.mutants import mutants
from tigen.verify.mutation.suite import Suite, mutate
from tigen.verify.workers import Workers


def listed(*lines, dialect=Dialect.TI):
    program = typed_in(*lines, dialect=dialect)
    return {list_line(mutant.line, dialect).strip() for mutant in mutants(program, dialect)}


def test_constants_operators_and_whole_statements_are_changed():
    assert listed("10 A=B+2") == {"10 A=B-2", "10 A=B+3", "10 A=B+1", "10 REM"}


def test_a_jump_lands_on_the_next_line_that_does_something():
    assert "10 GOTO 40" in listed("10 GOTO 20", "20 END", "30 REM", "40 END")


def test_table_entries_are_changed():
    assert listed('10 DATA 5,"AZ"') == {'10 DATA 6,"AZ"', '10 DATA 4,"AZ"', '10 DATA 5,"BZ"'}


def test_statements_inside_an_if_are_reached():
    found = listed("10 IF A THEN B=C :: D=E ELSE F=G", "20 END", dialect=Dialect.XB)
    assert found == {"10 REM", "10 IF A THEN D=E ELSE F=G", "10 IF A THEN B=C ELSE F=G", "10 IF A THEN B=C :: D=E"}


def test_no_mutant_is_one_that_could_not_start():
    assert listed("10 DIM A(5)", "20 FOR I=J TO K", "30 NEXT I") == set()


def test_what_only_the_prescan_reads_is_left_alone():
    assert listed("10 DEF F=A+B", "20 END") == set()
    assert listed("10 DEF F=A+B", "20 PRINT F") == {"10 DEF F=A-B", "20 REM"}
    names = ("10 GOTO 30 :: READ A :: CALL CLEAR", "20 !@P-", "30 END")
    assert listed(*names, dialect=Dialect.XB) == {"10 READ A :: CALL CLEAR"}


@pytest.fixture(scope="module")
def padded(tmp_path_factory):
    """Pig, with a statement for each kind of survivor."""
    extra = """
      CALL SOUND(-1, 4321, 30)
      CALL CHAR(143, "0000000000000007")
      FOR idle = 1 TO 27
      NEXT idle
      idle = 5432
      IF idle = 0 THEN idle = 6543
      ask_players
    """
    folder = edit_template(tmp_path_factory.mktemp("templates"), "pig/main.bas.j2", "  ask_players\n", extra)
    program = compile_target(spec_of("pig"), Dialect.TI, optimise=False, templates=folder).program
    return Suite(replace(shipped(), program=program, origins={}), Effort()), mutants(program, Dialect.TI)


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ("4321 changed to 4322", "sound"),
        ("143 changed to 142", "decoration"),
        ("TO 28", "delay"),
        ("5432 changed to 5433", "silent"),
        ("6543 changed to 6544", "unreached"),
        ("143 changed to 144", "decoration"),
        ("RND*7", None),
    ],
)
def test_survivors_are_sorted_by_what_can_be_observed(padded, change, kind):
    suite, possible = padded
    mutant = next(each for each in possible if change in f"{each.change} {list_line(each.line, Dialect.TI)}")
    assert suite.fate(mutant) == kind


def test_a_survivor_that_can_be_seen_is_not_cosmetic():
    subject = replace(shipped(), judge_wording=False)  # so that wrong words survive
    mutant = next(
        each for each in mutants(subject.program, Dialect.TI) if "IRST TO" in list_line(each.line, Dialect.TI)
    )
    assert Suite(subject, Effort()).fate(mutant) == "picture"


@pytest.mark.parametrize(("game", "dialect"), [("dice-factory", Dialect.XB), ("yachtzee", Dialect.TI)])
def test_a_seeded_sample_of_mutants_is_killed(game, dialect):
    result = mutate(shipped(game, dialect), 0, 20, Workers(1), None)
    assert result.tried == 20
    assert result.killed >= 12
    assert result.score >= result.score_of_all == result.killed / 20
    assert len(result.survivors) - result.cosmetic <= 2
