"""Running a program before and after the passes, and naming the pass that changed what it does."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random
from unittest import mock

from tigen.api.games import compile_target
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.basic.lister import list_line
from tigen.basic.syntax import Randomize
from tigen.compiler import optimiser
from tigen.compiler.lifting import lift, lower
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

TIMED_RUNS = Path(__file__).parents[1] / "machine" / "data" / "timing.jsonl"


def typed(lines, dialect):
    """The program for a listing. In a text, `|` also ends a line. Lines without numbers get 100, 110 and so on."""
    if isinstance(lines, str):
        lines = [line.strip() for line in re.split(r"[\n|]", lines.strip())]
    if not lines[0][0].isdigit():
        lines = [f"{100 + 10 * index} {line}" for index, line in enumerate(lines)]
    program, rejected = type_in(lines, Dialect(dialect))
    assert not rejected
    return program


def listing(program):
    return [list_line(line, Dialect.XB) for line in program.lines]


def mixed_programs():
    """The small programs that the cost model is tested on."""
    for run in map(json.loads, TIMED_RUNS.read_bytes().splitlines()):
        if "/mixed-" in run["id"] and not run["ram32k"]:
            yield typed(run["program"], run["dialect"]), Dialect(run["dialect"])


@cache
def before_the_passes(game, dialect):
    """The code and the profile that a build hands to the optimiser."""
    with mock.patch.object(optimiser, "optimise", side_effect=lambda code, profile: code) as spy:
        compile_target(game, dialect)
    return spy.call_args_list[0].args  # the later calls are for a program that is short of room


def behaviour(program, setup, keys="", limit=600):
    """All that a user could see and hear at each key and at the end, apart from line numbers and timing."""
    machine = Machine(Translation(program, setup))
    if any(step.statement == Randomize() for step in lift(program, setup.dialect).steps):
        dice = Random(1)  # a bare RANDOMIZE reads the clock
        machine.random.source = lambda: round(dice.random(), 12)
    seen = []
    for key in [*keys, None]:
        state = machine.run(limit, 40 if key is None else 0)
        seen.append((state, shown(machine), machine.random.draws))
        if key is not None:
            machine.keyboard.type(key)
    messages = [(message.kind, message.text) for message in machine.messages]
    return seen, messages, [sound[2:] for sound in machine.sounds]


def shown(machine):
    video = machine.last_picture or machine.video
    text = re.sub(r"\b(IN|FROM) +\d+", r"\1 n", "\n".join(machine.video.rows()))
    sprites = {number: sprite[:2] for number, sprite in video.sprites.items()}
    return text, dict(video.patterns), list(video.colours), video.screen_colour, sprites


def assert_passes_keep(observe, original, stages, assemble=lower):
    """`observe(program)` must give the same after the last stage as for `original`, or the culprit is named."""
    expected, stages = observe(original), list(stages)
    if not stages or observe(assemble(stages[-1][1])) == expected:
        return
    before = original
    for name, code in stages:
        after = assemble(code)
        if observe(after) != expected:
            listings = ("\n".join(listing(each)) for each in (before, after))
            raise AssertionError("the pass '{}' changed what this does:\n{}\nIt became:\n{}".format(name, *listings))
        before = after


def assert_same(program, dialect, keys="", **choices):
    """The program after all the passes, which must behave as it did before them."""
    setup = Setup(Dialect(dialect), spare=30_000)
    stages = list(optimiser.stages(lift(program, setup.dialect), **choices))
    assert_passes_keep(lambda each: behaviour(each, setup, keys, 3000), program, stages)
    return lower(stages[-1][1]) if stages else program
