"""Compiling structured BASIC and running what comes out."""

import textwrap

import pytest

from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_CHARACTERS, type_in
from tigen.basic.text import write_listing
from tigen.compiler.pipeline import compile_source
from tigen.errors import TigenError
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

# Each program, and each BASIC that it must run in.
RUNS = [(Dialect.TI, Dialect.TI), (Dialect.TI, Dialect.XB), (Dialect.XB, Dialect.XB)]


def compiled(source, dialect="ti", optimise=False, **options):
    return compile_source(
        textwrap.dedent(source).lstrip("\n"), "test.bas", Dialect(dialect), optimise=optimise, **options
    )


def listing(source, dialect="ti"):
    return write_listing(compiled(source, dialect).program, Dialect(dialect)).splitlines()


def started(source, dialect="ti", basic=None, optimise=False):
    """A machine with the program's listing typed into it, so that every test also shows that it can be."""
    dialect = Dialect(dialect)
    basic = basic or dialect
    program = compiled(source, dialect, optimise).program
    rows = write_listing(program, dialect).splitlines()
    assert max(map(len, rows)) < MAX_TYPED_CHARACTERS[dialect]
    typed, rejected = type_in(rows, basic)
    assert not rejected
    assert typed == program or basic is not dialect
    return Machine(Translation(typed, Setup(basic)))


def printed(source, runs=RUNS):
    """The words that a program prints, which must not depend on the dialect or the optimiser."""
    results = set()
    for dialect, basic in runs:
        for optimise in (False, True):
            machine = started(source, dialect, basic, optimise)
            assert machine.run() == "ended"
            assert not machine.messages
            words = " ".join(machine.video.rows()).replace(">RUN", "")
            results.add(" ".join(words.partition("** DONE")[0].partition("* READY")[0].split()))
    assert len(results) == 1, results
    return results.pop()


def errors(source, dialect="ti", **options):
    with pytest.raises(TigenError) as raised:
        compiled(source, dialect, **options)
    return raised.value.diagnostics
