"""What the passes gain, and each one's share: what is lost when it alone is left out. All in console time."""

import time
from functools import cache
from statistics import geometric_mean

from tests.compiler.equivalence import before_the_passes, mixed_programs
from tigen.api.performance import optimise_program, profile, profile_game
from tigen.basic.dialect import Dialect
from tigen.compiler import optimiser
from tigen.compiler.lifting import lift, lower
from tigen.compiler.output import assemble
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.schema.loading import load_spec

GAMES = ("dice-factory", "yachtzee")
_spec = cache(load_spec)


def measure(peer):
    return [*_dice_factory(), *_other_programs(), *_shares()]


def _dice_factory():
    for dialect in Dialect:
        plain, fast = (profile("dice-factory", dialect, optimise=optimise) for optimise in (False, True))
        for field in ("turn_mean", "scan_mean", "title_seconds", "ready_seconds"):
            figures = f"{getattr(fast, field):.2f} s; with -O0 {getattr(plain, field):.2f} s"
            yield f"Dice Factory, {dialect}, {field}", figures
        code, counts = before_the_passes("dice-factory", dialect)
        start = time.process_time()
        optimiser.optimise(code, counts)
        yield f"Dice Factory, {dialect}, the passes on the host", f"{time.process_time() - start:.2f} s"


def _other_programs():
    results = [optimise_program(program, dialect) for program, dialect in mixed_programs()]
    times = [result.after.seconds / result.before.seconds for result in results]
    sizes = [result.after.size / result.before.size for result in results]
    what = f"tigen optimise on the {len(results)} mixed programs"
    yield f"{what}, time", f"{geometric_mean(times) - 1:+.1%} in the geometric mean, at worst {max(times) - 1:+.1%}"
    yield f"{what}, bytes", f"{geometric_mean(sizes) - 1:+.1%} in the geometric mean"


def _shares():
    best = _figures(())
    for name in optimiser.NAMES:
        losses = {what: figure - best[what] for what, figure in _figures((name,)).items()}
        words = [f"{what} {round(loss):+}" for what, loss in losses.items() if round(loss)]
        yield f"without {name}", "; ".join(words) or "no change in these programs"


_PROFILES = {}


def _timed(game, compiled):
    if compiled.program not in _PROFILES:  # many passes leave a program as it is
        _PROFILES[compiled.program] = profile_game(_spec(game), compiled)
    return _PROFILES[compiled.program]


def _figures(without):
    found = {}
    for game in GAMES:
        for dialect in Dialect:
            compiled = assemble(optimiser.optimise(*before_the_passes(game, dialect), without=without))
            timed = _timed(game, compiled)
            found[f"{game} {dialect} ms a turn"] = timed.turn_mean * 1000
            found[f"{game} {dialect} ms to the first move"] = timed.ready_seconds * 1000
            found[f"{game} {dialect} bytes"] = compiled.program.size
    found["mixed ms"] = found["mixed bytes"] = 0
    for program, dialect in mixed_programs():
        optimised = lower(optimiser.optimise(lift(program, dialect), without=without))
        machine = Machine(Translation(optimised, Setup(dialect)))
        machine.run(polls=None)
        found["mixed ms"] += machine.seconds * 1000
        found["mixed bytes"] += optimised.size
    return found
