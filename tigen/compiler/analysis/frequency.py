"""How often each step runs, guessed from the loops round it when there is no profile."""

from __future__ import annotations

from math import fsum

from tigen.basic import syntax as s
from tigen.checker.flow import reached
from tigen.checker.jumps import is_jump
from tigen.compiler.analysis.flow import StepFlow, flow_of
from tigen.compiler.ir import Code

_UNKNOWN_TRIPS = 5
_JUMP_TRIPS = 4
_MOST_JUMP_LOOPS = 2
_CALL_DEPTH = 6
_MOST_RUNS = 100_000.0


def estimate(code: Code) -> list[float]:
    flow = flow_of(code)
    turns = _turns_of_loops(flow)
    main = {i for i in range(code.main_length()) if i in flow.reachable}
    owned = {i for body in flow.bodies.values() for i in body} - reached(flow.entries, flow.successors.__getitem__)
    runs = [turns[i] if i in main and i not in owned else 0.0 for i in range(len(turns))]
    for _ in range(_CALL_DEPTH):
        entered = {
            entry: fsum(runs[site] / len(flow.calls[site]) for site in sites) for entry, sites in flow.callers.items()
        }
        for i in owned:
            runs[i] = 0.0
        for entry in sorted(entered):
            for i in flow.bodies[entry] & owned:
                runs[i] += entered[entry] * turns[i] / turns[entry]
        _enter_subs(flow, turns, runs, owned)
    return [min(count, _MOST_RUNS) for count in runs]


def _enter_subs(flow: StepFlow, turns: list[float], runs: list[float], owned: set[int]) -> None:
    for start, end in zip(flow.entries[1:], [*flow.entries[2:], len(runs)], strict=False):
        header = flow.statements[start]
        assert isinstance(header, s.Sub)
        calls = fsum(
            runs[i] for i, call in enumerate(flow.statements) if isinstance(call, s.Call) and call.name == header.name
        )
        for i in range(start, end):
            if i not in owned:
                runs[i] = calls * turns[i]


def _turns_of_loops(flow: StepFlow) -> list[float]:
    """For each step: the trips of the loops that hold it, and a half if a branch jumps over it."""
    size = len(flow.statements)
    runs = [1.0] * size
    for start, end in flow.loops.items():
        trips = flow.trips(start)
        for i in range(start + 1, end + 1):
            runs[i] = min(runs[i] * (_UNKNOWN_TRIPS if trips is None else max(len(trips), 1)), _MOST_RUNS)
    last_jump_back: dict[int, int] = {}
    skipped = [False] * size
    for i, statement in enumerate(flow.statements):
        for target in flow.successors[i] if is_jump(statement) else ():
            if target <= i:
                last_jump_back[target] = i
            elif not isinstance(statement, s.Goto):
                skipped[i + 1 : target] = [True] * (target - i - 1)
    loops = [0] * size
    for target, source in last_jump_back.items():
        for i in range(target, source + 1):
            loops[i] += 1
    return [
        count * _JUMP_TRIPS ** min(loops[i], _MOST_JUMP_LOOPS) / (2 if skipped[i] else 1)
        for i, count in enumerate(runs)
    ]
