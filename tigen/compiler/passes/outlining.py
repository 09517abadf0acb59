"""Make a subroutine of statements that stand in several seldom-run places, to save memory and pre-scan time."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.checker.jumps import targets_of
from tigen.compiler.analysis.flow import flow_of, is_straight
from tigen.compiler.analysis.prices import Prices, tokens
from tigen.compiler.ir import Code, Step

_LONGEST = 12


def run(code: Code) -> Code:
    prices, labels = Prices(code), code.new_labels()
    edits: dict[int, list[Step]] = {}
    subroutines: list[Step] = []
    repeats = [(length, starts) for length, starts in _repeats(code) if _gain(code, prices, length, starts) > 0]
    for length, candidates in sorted(repeats, key=lambda repeat: -_gain(code, prices, *repeat)):
        starts: list[int] = []
        for start in candidates:
            overlaps = any(i in edits for i in range(start, start + length)) or (starts and start < starts[-1] + length)
            if not overlaps and _gain_at(code, prices, length, start) > 0:
                starts.append(start)
        if len(starts) > 1 and _gain(code, prices, length, starts) > 0:
            label, runs = next(labels), fsum(code.steps[start].runs for start in starts)
            body = code.steps[starts[0] : starts[0] + length]
            subroutines += [replace(step, labels=() if n else (label,), runs=runs) for n, step in enumerate(body)]
            subroutines.append(subroutines[-1].doing(s.Return()).labelled())
            for start in starts:
                edits[start] = [code.steps[start].doing(s.Gosub(label))]
                edits |= {i: [] for i in range(start + 1, start + length)}
    code = code.edited(edits)
    end = code.main_length()
    return code.with_steps([*code.steps[:end], *subroutines, *code.steps[end:]]) if edits else code


def _gain_at(code: Code, prices: Prices, length: int, start: int) -> float:
    runs = code.steps[start].runs
    call = prices.of(s.Gosub(""), runs) + runs * (prices.time(s.Return()) + 2 * prices.jump)
    return fsum(prices.of(step.statement, 0) for step in code.steps[start : start + length]) - call


def _gain(code: Code, prices: Prices, length: int, starts: list[int]) -> float:
    kept = [*(step.statement for step in code.steps[starts[0] : starts[0] + length]), s.Return()]
    gains = [max(_gain_at(code, prices, length, start), 0) for start in starts]
    return fsum(gains) - fsum(prices.of(statement, 0) for statement in kept) - prices.of(s.Return(), 0)


def _repeats(code: Code) -> list[tuple[int, list[int]]]:
    """The length of each run of steps that stands more than once, and where it starts."""
    flow, end = flow_of(code), code.main_length()
    usable = [is_straight(step.statement) and not step.delay for step in code.steps]
    groups = [[i for i in range(code.first_action(), end) if i in flow.reachable]]
    found = []
    for length in range(1, _LONGEST + 1):
        longer: dict[tuple[int, bytes, object, str | None], list[int]] = defaultdict(list)
        for number, starts in enumerate(groups):
            for start in starts:
                i = start + length - 1
                if i < end and usable[i] and (length == 1 or not code.steps[i].labels):
                    step = code.steps[i]
                    longer[number, tokens(step.statement), targets_of(step.statement), step.section].append(start)
        groups = [starts for starts in longer.values() if len(starts) > 1]
        found += [(length, starts) for starts in groups]
    return found
