"""What keeps the passes from rearranging a program: anything that makes its flow unsure or its lines visible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.checker.flow import reached
from tigen.checker.jumps import is_call, is_jump, targets_of
from tigen.checker.statements import can_see_the_program, is_well_typed
from tigen.compiler.analysis.effects import effects
from tigen.compiler.analysis.flow import StepFlow, flow_of, is_straight
from tigen.compiler.ir import DECLARATIONS, Code

_SCANNED = (*DECLARATIONS, s.For, s.Next, s.Sub, s.Simple)


class Hazard(NamedTuple):
    reason: str
    statement: s.Statement


def first_hazard(code: Code) -> Hazard | None:
    flow = flow_of(code)
    found = (*_in_statements(code, flow), *_in_handlers(code, flow), *_in_loops(flow), *_across_subs(flow))
    i, reason = min(found, key=lambda each: each[0], default=(0, None))
    return Hazard(reason, flow.statements[i]) if reason else None


def _in_statements(code: Code, flow: StepFlow) -> Iterator[tuple[int, str]]:
    last_data = max((i for i, each in enumerate(flow.statements) if isinstance(each, s.Data)), default=-1)
    for i, statement in enumerate(flow.statements):
        if i not in flow.reachable and not isinstance(flow.meant(i), _SCANNED):
            continue
        places = [flow.index.get(target) for target in targets_of(statement)]
        if reason := _by_itself(statement, code.foreign):
            yield i, reason
        elif None in places:
            yield i, "it names a line that does not exist"
        elif isinstance(statement, s.Restore) and any(place is not None and place > last_data for place in places):
            yield i, "no DATA follows the line that RESTORE names"
        elif isinstance(statement, s.Print) and any(not isinstance(flow.statements[j or 0], s.Image) for j in places):
            yield i, "USING names a line that is no IMAGE"


def _by_itself(statement: s.Statement, foreign: bool) -> str | None:
    match statement:
        case s.Malformed() | s.StrayElse():
            return "it does not parse"
        case s.Return(next=True) | s.Call("ERR"):
            return "an error handler can resume anywhere, and can see line numbers"
        case s.Breakpoints() | s.Simple("TRACE" | "UNTRACE"):
            return "TRACE and BREAK show line numbers"
        case s.Run(target=int() | str()):
            return "RUN starts the program again in the middle"
        case s.Call() if can_see_the_program(statement):
            return "machine code and PEEK can see how the program is stored"
        case s.Sub(name) if name in subprograms.NAMES:
            return "it replaces a built-in subprogram"
    return "it mixes strings and numbers" if foreign and not is_well_typed(statement) else None


def _in_handlers(code: Code, flow: StepFlow) -> Iterator[tuple[int, str]]:
    """The passes can follow one form of ON ERROR: it guards only work on files, and its handler ends in RETURN n.

    An error leaves an entry on the stack as GOSUB does, so any other end would upset a later RETURN.
    """
    resumes: set[int] = set()
    for i in sorted(flow.traps.keys() & flow.reachable):
        if i >= code.main_length() or not all(_works_on_a_file(flow.statements[j]) for j in flow.traps[i]):
            yield i, "its error handler guards more than statements on files, or stands in a SUB"
        for handler in flow.places(flow.named(i)):
            end = handler
            while is_straight(flow.statements[end]) and flow.predecessors[end + 1 : end + 2] == [[end]]:
                end += 1
            resumes.add(end)
            last = flow.statements[end]
            if not isinstance(last, s.Return) or last.target is None or _is_entered_without_error(flow, handler, end):
                yield i, "its error handler does not go straight to a RETURN n of its own"
    for i in sorted(flow.reachable - resumes):
        if isinstance(last := flow.statements[i], s.Return) and last.target is not None:
            yield i, "this RETURN n does not end an error handler"


def _works_on_a_file(statement: s.Statement) -> bool:
    match statement:
        case s.Print(channel=channel) | s.Input(channel=channel) | s.Restore(channel=channel):
            return channel is not None
    return isinstance(statement, s.Open | s.Close | s.Delete | s.Goto | s.Remark)


def _is_entered_without_error(flow: StepFlow, handler: int, end: int) -> bool:
    by_errors = Counter(j for i in flow.traps if handler in flow.places(flow.named(i)) for j in (i, *flow.traps[i]))
    is_called = any(i in flow.callers or i in flow.entries for i in range(handler, end + 1))
    return is_called or any(i in flow.reachable for i in Counter(flow.predecessors[handler]) - by_errors)


def _in_loops(flow: StepFlow) -> Iterator[tuple[int, str]]:
    """The console pairs NEXT with the last FOR that ran on its variable. The passes need that to be its own."""
    paired = {*flow.loops, *flow.loops.values()}
    for i, statement in enumerate(flow.statements):
        if isinstance(statement, s.For | s.Next) and i not in paired:
            yield i, "FOR and NEXT do not pair up"
    for start, end in flow.loops.items():
        if effects(flow.statements[start]).changes != effects(flow.statements[end]).changes:
            yield end, "NEXT names another variable than its FOR"
        elif flow.is_entered_aside(start, end) and _loops_reaching(flow, end) - {start}:
            yield end, "this NEXT also serves another FOR"


def _loops_reaching(flow: StepFlow, end: int) -> set[int]:
    variable = effects(flow.statements[end]).changes

    def is_own(i: int) -> bool:
        return isinstance(flow.statements[i], s.For) and effects(flow.statements[i]).changes == variable

    return set(filter(is_own, reached([end], lambda i: () if is_own(i) else flow.predecessors[i])))


def _across_subs(flow: StepFlow) -> Iterator[tuple[int, str]]:
    def scope(i: int) -> int:
        return sum(entry <= i for entry in flow.entries[1:])

    for i in sorted(flow.reachable) if len(flow.entries) > 1 else ():
        if is_jump(flow.statements[i]) or is_call(flow.statements[i]):
            places = flow.calls.get(i, flow.successors[i])
            if any(scope(j) != scope(i) or isinstance(flow.statements[j], s.Sub) for j in places):
                yield i, "it jumps across the border of a SUB"
