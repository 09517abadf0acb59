"""Finds the loops of somebody's program that are there to take time, so that a cartridge can keep their pace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.compiler.lifting import lift
from tigen.compiler.passes import delays
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.watch import Site

_LONGEST_WAIT = 12  # statements in a loop that only waits for a key


def delay_loops(loaded: LoadedProgram) -> set[Site]:
    """Those that the optimiser would leave alone, and those that wait a limited time for a key."""
    steps = list(loaded.steps())
    if not steps or loaded.failure is not None:
        return set()
    flat = delays.run(lift(loaded.program, loaded.setup.dialect)).steps
    idle = (step.statement for step in flat if step.delay)
    found = {Site(each.origin.line or 0, each.at) for each in idle if each.origin}
    statements = [step.statement for _, step in steps]
    for first, last in _loops(loaded, [site for site, _ in steps], statements):
        if last - first < _LONGEST_WAIT and _is_timed_wait(statements[first : last + 1]):
            found.update(site for site, _ in steps[first : last + 1])
    return found


def _loops(
    loaded: LoadedProgram, sites: Sequence[Site], statements: Sequence[s.Statement]
) -> Iterator[tuple[int, int]]:
    starts = {site.line: index for index, site in reversed(list(enumerate(sites)))}
    opened: dict[str, int] = {}
    for index, statement in enumerate(statements):
        if isinstance(statement, s.For):
            opened[statement.variable.name] = index
        elif isinstance(statement, s.Next) and statement.variable.name in opened:
            yield opened[statement.variable.name], index
        elif isinstance(statement, s.Goto) and starts.get(int(statement.target), len(sites)) <= index:
            yield starts[int(statement.target)], index


def _is_timed_wait(body: Sequence[s.Statement]) -> bool:
    """The loop reads the keyboard and counts, and does nothing else."""
    polls = [each for each in body if isinstance(each, s.Call) and each.name in subprograms.KEYBOARD]
    results = {argument for each in polls for argument in each.arguments}
    counts = [each for each in body if isinstance(each, s.For | s.Next) or _counter_of(each) not in (None, *results)]
    tests = [each for each in body if isinstance(each, s.If | s.Goto | s.Remark)]
    return bool(polls and counts) and len(polls) + len(counts) + len(tests) == len(body)


def _counter_of(statement: s.Statement) -> s.Name | None:
    match statement:
        case s.Assign((s.Name() as counter,), s.Binary("+" | "-", left, s.Number())) if left == counter:
            return counter
    return None
