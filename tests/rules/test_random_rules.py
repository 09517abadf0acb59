import pytest

from tests.rules.random_rules import check


@pytest.mark.parametrize("seed", range(12))
def test_a_random_game_is_the_same_in_python_and_in_both_basics(seed, tmp_path):
    assert check(seed, tmp_path, optimise=seed % 2 == 0) > 2
