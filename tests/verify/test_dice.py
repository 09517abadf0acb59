from itertools import product

import pytest

from tests.verify.subjects import typed_in
from tigen.basic.dialect import Dialect
from tigen.families.contract import Throw
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.verify.checks.fairness import chi_square
from tigen.verify.harness.driver import dice_from, rnd_values


@pytest.mark.parametrize(("dice_per_rnd", "draws"), [(1, 4), (3, 2), (5, 1)])
@pytest.mark.parametrize("sides", [1, 2, 6, 7])
def test_every_throw_comes_back_from_its_values(dice_per_rnd, draws, sides):
    for throw, salt in product(product(range(1, sides + 1), repeat=4), range(3)):
        values = rnd_values([Throw(throw, sides)], dice_per_rnd, salt)
        assert len(values) == draws
        assert dice_from(iter(values), 4, sides, dice_per_rnd) == list(throw)


def test_each_throw_starts_on_a_new_rnd():
    assert [int(value * 36) for value in rnd_values([Throw((2, 3), 6), Throw((6, 1), 6)], 3, 0)] == [8, 30]


def test_a_throw_is_short_when_the_values_run_out():
    assert dice_from(iter([0.99]), 3, 6, 1) == [6]


@pytest.mark.parametrize("salt", range(3))
@pytest.mark.parametrize(("throw", "index"), [((1, 1, 1, 1, 1), 0), ((6, 6, 6, 6, 6), 7775), ((2, 1, 1, 1, 6), 1301)])
def test_the_consoles_rounding_never_crosses_an_edge(throw, index, salt):
    machine = Machine(Translation(typed_in("10 PRINT INT(RND*7776)"), Setup(Dialect.TI)))
    machine.random.forced.extend(rnd_values([Throw(throw, 6)], 5, salt))
    machine.run()
    assert str(index) in " ".join(machine.video.rows()).split()


def test_chi_square_counts_kinds_that_never_came():
    assert chi_square([1, 2, 3, 4, 5, 6], 6) == 0
    assert chi_square([1] * 6, 6) == 30
