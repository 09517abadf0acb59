"""Building and verifying games as cartridges."""

import json

import pytest

from tests.cli.test_cartridge_files import tigen
from tests.verify.subjects import edit_template
from tigen.api.verification import cartridge_subject, spec_of, verify_game
from tigen.errors import TigenError
from tigen.families.contract import Move
from tigen.verify.checks.plan import Effort, checks
from tigen.verify.checks.sampling import sample
from tigen.verify.checks.trees import as_tree, check_tree
from tigen.verify.failures.evidence import explain
from tigen.verify.failures.replay import Replay
from tigen.verify.harness import rules
from tigen.verify.harness.session import Harness

BANK = "PROC bank\n"
MARKING = """{% import "library/cartridge.j2" as fast %}
PROC bank
  {% call fast.animation() %}
    CALL HCHAR(24, 1, 65)
  {% endcall %}
"""


def test_the_samples_of_a_check_make_up_the_whole():
    plays = [[Move("A", (first,)), Move("B", (second,))] for first in range(40) for second in range(40)]
    samples = [sample(plays, number) for number in range(8)]
    assert sorted(moves for each in samples for moves in each) == plays
    assert len(samples[0]) < len(plays) / 4
    assert samples[-1] == []


def test_the_first_sample_has_the_essential_plays():
    plays = [[Move("A", (first,))] for first in range(1000)]
    assert sample(plays, 0, essential=30)[:30] == plays[:30]
    assert sorted(moves for number in range(8) for moves in sample(plays, number, essential=30)) == plays


@pytest.mark.parametrize("game", ["pig", "shut-the-box"])
def test_a_bundled_cartridge_passes_with_full_coverage(game):
    (run,) = verify_game(game, cartridge=True).runs
    assert run.ok
    assert run.coverage.gaps == ()


def test_a_build_keeps_its_cartridge_out_of_the_programs_manifest(tmp_path):
    (tmp_path / "hello.bas").write_text('PRINT "HELLO"\n')
    folder, command = tmp_path / "out" / "hello", ("build", tmp_path / "hello.bas", "--out", tmp_path / "out")
    assert "hello8.bin" in tigen(*command, "--cartridge").stdout
    assert tigen(*command, "--check").exit_code == tigen(*command, "--check", "--cartridge").exit_code == 0
    for name in ("hello8.bin", "hello.rpk"):
        assert "  HELLO" in json.loads(tigen("run", folder / name, "--json").stdout)["screen"]

    (folder / "hello.a99").write_text("* my own changes\n")
    (tmp_path / "hello.bas").write_text('PRINT "AGAIN"\n')
    assert "from an earlier build" in tigen(*command).stderr
    assert tigen(*command, "--check", "--cartridge").exit_code == 1
    assert tigen(*command, "--cartridge").exit_code == 0
    assert (folder / "edited" / "hello.a99").read_text() == "* my own changes\n"


def test_an_animation_that_leaves_a_mark_is_found_and_traced(tmp_path):
    subject = cartridge_subject(spec_of("pig"), templates=edit_template(tmp_path, "pig/race.bas.j2", BANK, MARKING))
    harness = Harness(subject)
    games = checks(harness.referee, Effort(cartridge=True))[0]
    (failure,) = check_tree(harness.start(), as_tree(games.plays())).failures.values()
    mismatch = explain(harness, failure)
    assert mismatch.rule == rules.ANIMATION
    assert "HCHAR(24, 1, 65)" in mismatch.lines[0].template.excerpt

    replay = tmp_path / "r.json"
    replay.write_bytes(Replay("pig", failure.moves, cartridge=True).to_bytes())
    (tmp_path / "marking.bin").write_bytes(subject.cartridge)
    assert not verify_game("pig", replay=replay, program=tmp_path / "marking.bin").ok
    (run,) = verify_game(replay=replay).runs
    assert run.ok
    assert run.subject.cartridge


def test_a_cartridge_is_not_mutated():
    with pytest.raises(TigenError, match="only a BASIC program"):
        verify_game("pig", cartridge=True, sample=1)
