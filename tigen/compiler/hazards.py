"""What keeps the passes from rearranging a program: anything that makes its flow unsure or its lines visible."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.checker.values import is_string
from tigen.compiler.analysis.effects import BUILT_IN, effects, expressions
from tigen.compiler.analysis.expressions import OPPOSITES, operands
from tigen.compiler.analysis.flow import Flow, flow_of, is_call, is_jump, references, spread
from tigen.compiler.analysis.memo import by_identity
from tigen.compiler.ir import DECLARATIONS, Code

_STRING_ARGUMENTS = {"ASC": "$", "LEN": "$", "VAL": "$", "SEG$": "$..", "POS": "$$.", "RPT$": "$."}
_SCANNED = (*DECLARATIONS, s.For, s.Next, s.Sub, s.Simple)


class Hazard(NamedTuple):
    reason: str
    statement: s.Statement


def first_hazard(code: Code) -> Hazard | None:
    flow = flow_of(code)
    found = (*_in_statements(code, flow), *_in_loops(flow), *_across_subs(flow))
    return Hazard(found[0][1], flow.statements[found[0][0]]) if found else None


def _in_statements(code: Code, flow: Flow) -> Iterator[tuple[int, str]]:
    last_data = max((i for i, each in enumerate(flow.statements) if isinstance(each, s.Data)), default=-1)
    for i, statement in enumerate(flow.statements):
        if i not in flow.reachable and not _is_scanned(statement):
            continue
        places = [flow.index.get(target) for target in references(statement)]
        if reason := _by_itself(statement, code.foreign):
            yield i, reason
        elif None in places:
            yield i, "it names a line that does not exist"
        elif isinstance(statement, s.Restore) and any(place is not None and place > last_data for place in places):
            yield i, "no DATA follows the line that RESTORE names"
        elif isinstance(statement, s.Print) and any(not isinstance(flow.statements[j or 0], s.Image) for j in places):
            yield i, "USING names a line that is no IMAGE"


def _is_scanned(statement: s.Statement) -> bool:
    return isinstance(statement.partial if isinstance(statement, s.Malformed) else statement, _SCANNED)


def _by_itself(statement: s.Statement, foreign: bool) -> str | None:
    match statement:
        case s.Malformed() | s.StrayElse():
            return "it does not parse"
        case s.OnEvent("ERROR") | s.Return(next=True) | s.Return(target=int() | str()) | s.Call("ERR"):
            return "an error handler can resume anywhere, and can see line numbers"
        case s.Breakpoints() | s.Simple("TRACE" | "UNTRACE"):
            return "TRACE and BREAK show line numbers"
        case s.Run(target=int() | str()):
            return "RUN starts the program again in the middle"
        case s.Call(name) if name in subprograms.NAMES and name not in BUILT_IN:
            return "machine code and PEEK can see how the program is stored"
        case s.Sub(name) if name in BUILT_IN:
            return "it replaces a built-in subprogram"
    return "it mixes strings and numbers" if foreign and not is_well_typed(statement) else None


@by_identity()
def is_well_typed(statement: s.Statement) -> bool:
    match statement:
        case s.Assign(targets, value) if any(is_string(target) != is_string(value) for target in targets):
            return False
        case s.If(number) | s.OnJump(number) if is_string(number):
            return False
        case s.For(variable, start, limit, step) if not isinstance(variable, s.Name) or any(
            is_string(part) for part in (variable, start, limit, step) if part is not None
        ):
            return False
    return all(map(_has_right_operands, expressions(statement)))


def _has_right_operands(node: s.Expression) -> bool:
    kinds = "".join("$" if is_string(operand) else "." for operand in operands(node))
    match node:
        case s.Binary(symbol):
            return kinds in (("$$", "..") if symbol in OPPOSITES else ("$$",) if symbol == "&" else ("..",))
        case s.Function(name):
            return kinds == _STRING_ARGUMENTS.get(name, "." * len(kinds))
        case s.Unary():
            return kinds == "."
    return True  # an element may be a DEF's call, with a string for its argument


def _in_loops(flow: Flow) -> Iterator[tuple[int, str]]:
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


def _loops_reaching(flow: Flow, end: int) -> set[int]:
    variable = effects(flow.statements[end]).changes

    def is_own(i: int) -> bool:
        return isinstance(flow.statements[i], s.For) and effects(flow.statements[i]).changes == variable

    return set(filter(is_own, spread([end], lambda i: () if is_own(i) else flow.predecessors[i])))


def _across_subs(flow: Flow) -> Iterator[tuple[int, str]]:
    def scope(i: int) -> int:
        return sum(entry <= i for entry in flow.entries[1:])

    for i in sorted(flow.reachable) if len(flow.entries) > 1 else ():
        if is_jump(flow.statements[i]) or is_call(flow.statements[i]):
            places = flow.calls.get(i, flow.successors[i])
            if any(scope(j) != scope(i) or isinstance(flow.statements[j], s.Sub) for j in places):
                yield i, "it jumps across the border of a SUB"
