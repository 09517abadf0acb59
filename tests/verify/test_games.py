import pytest

from tigen.api.verification import verify_game
from tigen.schema.loading import bundled_games


@pytest.mark.parametrize("game", bundled_games())
def test_every_bundled_program_passes_with_full_coverage(game):
    result = verify_game(game)
    assert [(mismatch.rule, mismatch.message) for mismatch in result.mismatches] == []
    assert [f"{run.subject.dialect} in {run.subject.basic}" for run in result.runs] == [
        "ti in ti",
        "ti in xb",
        "xb in xb",
    ]
    for run in result.runs:
        assert run.coverage.gaps == ()
        assert run.missed_goals == ()
        assert run.free_memory >= 500
