from copy import copy

import pytest

from tigen.basic.dialect import Dialect
from tigen.machine.numbers import to_text
from tigen.machine.numbers.rnd import generator


def shown(source, count=2):
    return " ".join(to_text(source.next()) for _ in range(count))


@pytest.mark.parametrize(
    ("dialect", "seed", "numbers"),
    [
        (Dialect.TI, None, ".5291877823 .3913360723"),
        (Dialect.TI, 7, ".1381997195 .5070131901"),
        (Dialect.XB, None, ".8225408469 .163164479"),
        (Dialect.XB, 7, ".6813248654 .9336753429"),
        (Dialect.XB, -1, "0 .2113248654"),
        (Dialect.XB, -99, ".1813248654 .4336753429"),
    ],
)
def test_the_firmwares_sequences(dialect, seed, numbers):
    source = generator(dialect)
    if seed is not None:
        source.seed(seed)
    assert shown(source) == numbers


def test_ti_basic_falls_into_its_short_cycle():
    source = generator(Dialect.TI)
    assert len({source.next() for _ in range(20000)}) == 19 + 9348


def test_randomize_in_an_autostarted_extended_basic_program():
    source = generator(Dialect.XB)
    source.randomize(frame=123)
    assert shown(source, 1) == ".4197628108"


@pytest.mark.parametrize("dialect", Dialect)
def test_a_copy_goes_its_own_way(dialect):
    source = generator(dialect)
    source.seed(42)
    twin = copy(source)
    assert shown(source) == shown(twin)
