"""The interpreter's speed, in modelled console seconds for each second of the host's processor."""

import json
import random
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

from tigen.spec.dice_factory import SPEC

from tests.machine.driving import translated
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.basic.image import from_image, to_image
from tigen.compiler.pipeline import compile_game
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

ROOT = Path(__file__).parents[2]
TIMINGS = ROOT / "tests" / "machine" / "data" / "timing.jsonl"
LOAD_BYTES = 13_000


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def play(translation, keys):
    """Console seconds of a game with so many random keys, each pressed once the last has been dealt with."""
    machine, chance = Machine(translation), random.Random(1)
    for _ in range(keys):
        machine.keyboard.press(chance.choice("ABCDEFGHIJKLMNX \n"))
        assert machine.run(until=1e9) is State.WAITING
    return machine.seconds


def dice_factory(dialect):
    """The first run includes the translation of each block that it reaches."""
    translation = Translation(compile_game(SPEC, dialect).program, Setup(dialect, spare=10_000))
    host, console = timed(play, translation, 20_000)
    return f"Dice Factory `{dialect}`, 20,000 random keys", f"{console / host:,.0f} times the console"


def repeat(translation, times):
    seconds = 0
    for _ in range(times):
        machine = Machine(translation)
        machine.run()
        seconds += machine.seconds
    return seconds


def mixed():
    speeds = []
    for row in map(json.loads, TIMINGS.read_bytes().splitlines()):
        if "/mixed-" in row["id"]:
            host, console = timed(repeat, translated(row["program"], row["dialect"], ram32k=row["ram32k"]), 200)
            speeds.append(console / host)
    figure = f"{min(speeds):,.0f} to {max(speeds):,.0f} times the console"
    return f"the {len(speeds)} `mixed-*` programs, each run 200 times", figure


def long_program(size):
    """Lines that all differ, so that no cache helps, and that all run."""
    kinds = ["A{k}=B({k})+{n}*C", "CALL HCHAR({k},3,C+{n})", "IF A{k}<-{n} THEN {n}", 'T$="N{n}"&SEG$(T$,1,{k})']
    lines = [f"{n} {kinds[n % 4].format(n=n, k=n % 9 + 1)}" for n in range(1, size // 24)]
    return type_in(lines, Dialect.TI)[0]


def load_figures(size):
    """Seconds to make a machine from the bytes of a program, and then to translate and run every line of it."""
    image = to_image(long_program(size))
    loading, machine = timed(lambda: Machine(Translation(from_image(image), Setup(Dialect.TI, spare=size))))
    running, state = timed(machine.run, 1e9)
    assert (state, machine.error) == (State.ENDED, None)
    return len(image), loading, running


def loading(size):
    code = f"from tests.bench.bench_interpreter import *; print(json.dumps(load_figures({size})))"
    length, load, run = json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT))
    return f"loading a program of {length:,} bytes", f"{load:.2f} s, and {run:.2f} s to translate and run all of it"


def growth():
    """The same loop of numbers, strings and printing, for ten times as long."""
    lines = ["100 A=A+1.5", "110 A$=SEG$(A$&STR$(A),3,20)", "120 PRINT A$", "130 GOTO 100"]
    figures = []
    for seconds in (5_000, 50_000):
        host, _ = timed(Machine(translated(lines)).run, seconds)
        tracemalloc.start()
        Machine(translated(lines)).run(seconds)
        figures.append(f"{host:.2f} s and {tracemalloc.get_traced_memory()[1] / 1000:,.0f} KB")
        tracemalloc.stop()
    return "a loop for 5,000 console seconds, and for 50,000", "; ".join(figures)


def measure(peer):
    """The peer, xdt99, has no interpreter."""
    return [*map(dice_factory, Dialect), mixed(), loading(LOAD_BYTES // 10), loading(LOAD_BYTES), growth()]
