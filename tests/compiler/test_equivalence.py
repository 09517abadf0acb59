"""Optimised and unoptimised programs show the same for the same keys and dice."""

from dataclasses import replace
from itertools import groupby
from random import Random

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from tests.compiler.equivalence import (
    assert_passes_keep,
    assert_same,
    before_the_passes,
    behaviour,
    listing,
    shown,
    typed,
)
from tests.compiler.grammar import listings
from tests.machine.driving import recordings
from tigen.api.performance import optimise_program
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_CHARACTERS, type_in
from tigen.compiler import optimiser
from tigen.compiler.hazards import first_hazard
from tigen.compiler.in_place import optimise_in_place
from tigen.compiler.lifting import lift, lost_in_lifting, lower
from tigen.compiler.output import assemble
from tigen.errors import TigenError
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, improvise, play
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.schema.loading import load_spec
from tigen.verify.harness.driver import Patience, rnd_values, settle
from tigen.verify.timing import time_games


def suite_of(recording):
    return recording["id"].split("/")[1]


def runs_cleanly(recording):
    """No error stops it, and it does not probe the memory or the depth of an expression."""
    stopped = any(
        row.startswith("  * ") and not row.startswith(("  * READY", "  * WARN")) for row in recording.get("screen", ())
    )
    probes = suite_of(recording) == "memory" or any("(" * 20 in line for line in recording["program"])
    return recording["state"] != "rejected" and not stopped and not probes


SUITES = {suite: list(found) for suite, found in groupby(filter(runs_cleanly, recordings()), suite_of)}


@pytest.mark.parametrize("suite", SUITES)
def test_recordings(suite):
    for recording in SUITES[suite]:
        dialect = Dialect(recording["dialect"])
        program, _ = type_in(recording["program"], dialect)
        if not program.lines:
            continue
        setup, code = (
            Setup(dialect, recording.get("ram32k", False), recording.get("disk", False)),
            lift(program, dialect),
        )

        def observe(each, setup=setup, keys=recording["keys"]):
            return behaviour(each, setup, keys)

        if any("CALLED FROM" in row for row in recording["screen"]):  # a warning that names the DEF it arose in
            assert observe(optimise_program(program, dialect).program) == observe(program), recording["id"]
        elif lost_in_lifting(program, dialect) or first_hazard(code):
            assert observe(optimise_in_place(program, dialect)) == observe(program), recording["id"]
        else:
            assert_passes_keep(observe, program, optimiser.stages(code))


@pytest.mark.parametrize("dialect", Dialect)
@settings(max_examples=50, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_random_programs(dialect, data):
    lines, keys = data.draw(listings(dialect)), "XA1" * 5
    assume(all(len(line) <= MAX_TYPED_CHARACTERS[dialect] for line in lines))
    program, rejected = type_in(lines, dialect)
    assume(not rejected and not lost_in_lifting(program, dialect))
    assume(not behaviour(program, Setup(dialect), keys, 3000)[1])
    # Any profile must give a right program. An odd one makes the passes do what they seldom would.
    counts = Random(data.draw(st.integers(0, 99))).choices([0, 1, 20, 3000], k=len(lift(program, dialect).steps))
    optimised = assert_same(program, dialect, keys, profile=data.draw(st.sampled_from([None, counts])))
    assert type_in(listing(optimised), dialect) == (optimised, [])


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize("game", ["dice-factory", "yachtzee", "five-dice", "pig"])
def test_games(game, dialect):
    spec = load_spec(game)
    referee = family_of(spec).referee(spec, dialect)

    def screens(program):
        machine = Machine(Translation(program, Setup(dialect, spare=30_000), Watch.WRITES))
        model, random, seen = referee.new_game(), Random(5), []
        keys = referee.opening()
        while len(seen) < 150 and settle(machine, Patience().at_start()) is not None:
            for move in improvise(model.copy(), keys, random):
                machine.writes.clear()
                machine.random.forced.clear()
                machine.random.force(rnd_values(play(model, move), referee.dice_per_rnd, 0))
                machine.keyboard.press(move.key)
                settle(machine, Patience())
                still = None if GAME_OVER in model.events else shown(machine)  # a winner may flash
                seen.append((machine.random.draws, still))
            keys = referee.typical_keys(model, random)
        return seen

    code, profile = before_the_passes(game, dialect)
    assert len(screens(assemble(code).program)) >= 150
    assert_passes_keep(
        screens, assemble(code).program, optimiser.stages(code, profile), lambda each: assemble(each).program
    )


def test_a_failure_names_the_pass(monkeypatch):
    def subtract_for_add(code):
        return code.rewritten(
            lambda statement: s.rewrite(
                statement, lambda node: replace(node, operator="-") if isinstance(node, s.Binary) else node
            )
        )

    passes = list(optimiser.PASSES)
    passes.insert(5, optimiser.Pass("planted", subtract_for_add))
    monkeypatch.setattr(optimiser, "PASSES", tuple(passes))
    with pytest.raises(AssertionError, match="the pass 'planted' changed"):
        assert_same(typed("A=RND | PRINT A+2", "ti"), "ti")


def test_the_optimised_program_can_be_optimised_again():
    code, profile = before_the_passes("pig", Dialect.XB)
    shipped = assemble(optimiser.optimise(code, profile)).program
    again = lift(shipped, Dialect.XB)
    assert not lost_in_lifting(shipped, Dialect.XB)
    assert not first_hazard(again)
    assert lower(optimiser.optimise(again)).size < shipped.size * 1.05
    assert_same(shipped, "xb", " 1RRHRH")


def test_a_game_in_which_no_turn_ever_ends_is_refused_and_not_played_for_ever(monkeypatch):
    spec = load_spec("pig")
    referee = family_of(spec).referee(spec, Dialect.XB)
    program = assemble(before_the_passes("pig", Dialect.XB)[0]).program
    monkeypatch.setattr(type(referee), "typical_keys", lambda *_: "?")
    with pytest.raises(TigenError, match="none made a turn"):
        time_games(program, Dialect.XB, referee)
