"""Faults in the way that control passes through a program."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from functools import cache

from tigen.basic import syntax as s
from tigen.basic.program import Program
from tigen.basic.tokens import LINE_NUMBER, scan
from tigen.checker.findings import Finding, Kind
from tigen.checker.flow import Flow, reached
from tigen.checker.jumps import flattened, own_targets
from tigen.checker.statements import own_nodes

# These work, or do no harm, without ever being executed.
_PASSIVE = (s.Remark, s.Data, s.Image, s.Dim, s.Def, s.OptionBase, s.StrayElse, s.Next, s.Return, s.Simple)
_LONGEST_KEY_WAIT = 12  # statements; a longer way round is the game's main loop


def _finding(flow: Flow, index: int, kind: Kind, message: str, hint: str | None = None) -> Finding:
    return Finding(kind, message, flow.lines[index], flow.statements[index].at, hint)


def missing_lines(flow: Flow, program: Program, refused: Collection[int]) -> Iterator[Finding]:
    """`refused` are lines of the listing that the editor would not take, and that have been reported already."""
    tokens = dict(program.lines)
    for index, line in enumerate(flow.lines):
        statement = flow.meant(index)
        for target in dict.fromkeys(map(int, own_targets(statement))):
            if target in refused or (problem := _target_problem(flow, statement, target, tokens)) is None:
                continue
            numbers = (token for token in scan(tokens[line]) if token.code == LINE_NUMBER and token.at >= statement.at)
            at = next((token.at for token in numbers if token.text == str(target)), statement.at)
            kind = Kind.IGNORED if isinstance(statement, s.Breakpoints) else Kind.MISSING_LINE
            nearest = min(tokens, key=lambda number: (abs(number - target), -number))
            yield Finding(kind, problem, line, at, None if target in tokens else f"The nearest is {nearest}.")


def _target_problem(flow: Flow, statement: s.Statement, target: int, lines: Collection[int]) -> str | None:
    if isinstance(statement, s.Restore):  # it finds the first DATA from there on
        return None if target <= max(lines) else f"there is no line {target}, nor any after it"
    if target not in lines:
        return f"there is no line {target}"
    first = flow.statements[flow.starts[target] : flow.starts[target] + 1]
    if isinstance(statement, s.Print) and not any(isinstance(each, s.Image) for each in first):
        return f"line {target} is not an IMAGE"
    return None


def unpaired_loops(flow: Flow) -> Iterator[Finding]:
    """The console only counts FORs and NEXTs. Matching them by name shows which is the odd one."""
    scopes = [0, *flow.where(s.Sub), len(flow.statements)]
    for start, end in itertools.pairwise(scopes):
        loops = {index: each for index in range(start, end) if isinstance(each := flow.meant(index), s.For | s.Next)}
        depths = list(itertools.accumulate(1 if isinstance(each, s.For) else -1 for each in loops.values()))
        counted_right = not depths or (min(depths) >= 0 and depths[-1] == 0)
        opened: dict[int, str] = {}
        for index, statement in loops.items():
            name = statement.variable.name
            if isinstance(statement, s.For):
                opened[index] = name
            elif (partner := next((at for at in reversed(opened) if opened[at] == name), None)) is None:
                hint = "The console takes one NEXT for each FOR, after it in the text."
                yield _finding(flow, index, Kind.UNPAIRED_LOOP, f"NEXT {name} has no FOR {name} to close", hint)
            else:
                if (
                    counted_right
                    and (inner := max(opened)) != partner
                    and _is_closed_later(loops, index, opened[inner])
                ):
                    yield _crossed(flow, index, inner, opened[inner])
                del opened[partner]
        for index, name in opened.items():
            yield _finding(flow, index, Kind.UNPAIRED_LOOP, f"FOR {name} has no NEXT {name}")


def _is_closed_later(loops: dict[int, s.For | s.Next], after: int, name: str) -> bool:
    return any(at > after and isinstance(each, s.Next) and each.variable.name == name for at, each in loops.items())


def _crossed(flow: Flow, index: int, inner: int, name: str) -> Finding:
    message = f"this NEXT ends the loop on {name} from line {flow.lines[inner]} too, so that loop's NEXT may fail"
    return _finding(flow, index, Kind.CROSSED_LOOPS, message, "Close the inner loop first.")


def prescan_lists(flow: Flow) -> set[int]:
    """Statements that are jumped over on purpose: they name things to the pre-scan, which `!@P-` then turns off."""
    switches = [index for index, each in enumerate(flow.statements) if _is_prescan_off(each)]
    return set(range(switches[-1] if switches else 0)) - flow.live


def _is_prescan_off(statement: s.Statement) -> bool:
    return isinstance(statement, s.Remark) and statement.tail and statement.text.upper().startswith("@P-")


def dead_code(flow: Flow) -> Iterator[Finding]:
    wanted = flow.live | prescan_lists(flow)
    for is_wanted, run in itertools.groupby(range(len(flow.statements)), wanted.__contains__):
        idle = [] if is_wanted else [index for index in run if not isinstance(flow.meant(index), _PASSIVE)]
        if idle:
            first, last = flow.lines[idle[0]], flow.lines[idle[-1]]
            what = "this statement" if first == last else f"the code from here to line {last}"
            yield _finding(flow, idle[0], Kind.DEAD_CODE, f"nothing leads to {what}, so it never runs")


def returns_without_caller(flow: Flow) -> Iterator[Finding]:
    returns = set(flow.where(s.Return))

    @cache
    def comes_back(entry: int) -> bool:
        return not returns.isdisjoint(reached([entry], flow.local))

    def onward(index: int) -> list[int]:
        statement = flow.meant(index)
        lost = isinstance(statement, s.Gosub) and not any(map(comes_back, flow.called(index)))
        return [] if lost or (isinstance(statement, s.If) and index in guards) else flow.local(index)

    # Where a subroutine is entered both by GOSUB and by a jump, a flag may well tell it which way to leave.
    entries = {entry for index in flow.where(s.Statement) for entry in flow.called(index)}
    guards = reached(entries, flow.local)
    for index in sorted(returns & flow.from_start(onward)):
        hint = "An END or a GOTO may be missing before the subroutine."
        yield _finding(flow, index, Kind.NO_CALLER, "this RETURN can be reached with no GOSUB to go back to", hint)


def returns_into_else(flow: Flow) -> Iterator[Finding]:
    """RETURN goes on after the next `::` on the line, whichever branch that is in."""
    for index, statement in enumerate(flow.statements):
        if isinstance(statement, s.If) and statement.then and _has_separator(statement.otherwise):
            calls = [inner for inner in flattened(statement.then[-1]) if _is_gosub(inner)]
            if calls and calls[-1] is list(flattened(statement.then[-1]))[-1]:
                message = "the RETURN from this GOSUB lands in the ELSE branch, after its first ::"
                hint = "Swap the branches, or give the ELSE branch lines of its own."
                yield Finding(Kind.RETURN_INTO_ELSE, message, flow.lines[index], calls[-1].at, hint)


def _is_gosub(statement: s.Statement) -> bool:
    return isinstance(statement, s.Gosub) or (isinstance(statement, s.OnJump) and statement.gosub)


def _has_separator(branch: tuple[s.Statement, ...]) -> bool:
    code = [statement for statement in branch if not isinstance(statement, s.Remark)]
    nested = (each.then for each in code if isinstance(each, s.If))
    others = (each.otherwise for each in code if isinstance(each, s.If))
    return len(code) > 1 or any(map(_has_separator, itertools.chain(nested, others)))


def reads_without_data(flow: Flow) -> Iterator[Finding]:
    data = flow.where(s.Data)
    reads = flow.where(s.Read)
    if reads and not data:
        yield _finding(flow, reads[0], Kind.NO_DATA, "there is no DATA to READ")


def early_randomize(flow: Flow) -> Iterator[Finding]:
    """RANDOMIZE has nothing random to go on until the player has kept the program waiting."""
    seeds = [index for index in flow.where(s.Randomize) if index in flow.live]
    polls = {index for index in flow.where(s.Call) if getattr(flow.meant(index), "name", "") in ("KEY", "JOYST")}
    before_keys = flow.from_start(lambda index: [] if index in polls else _successors_until(flow, index, polls))
    draws = any(node == s.Function("RND") for each in flow.statements for node in own_nodes(each))
    blind = all(
        flow.meant(index) == s.Randomize() and index in before_keys and not _is_in_wait(flow, index, polls)
        for index in seeds
    )
    if seeds and draws and blind:
        message = "RANDOMIZE at the start gives only 16 different games in TI BASIC, and one when autostarted"
        hint = "Put it inside the loop that waits for a key with CALL KEY."
        yield _finding(flow, seeds[0], Kind.FEW_GAMES, message, hint)


def _successors_until(flow: Flow, index: int, stops: set[int]) -> list[int]:
    """Where a statement leads, but not past a call that may pass one of `stops`."""
    called = flow.called(index)
    return called if not stops.isdisjoint(reached(called, flow.successors)) else called + flow.local(index)


def _is_in_wait(flow: Flow, seed: int, polls: set[int]) -> bool:
    """Whether a short way leads from the statement through a keyboard poll and back to it."""
    front = {(seed, False)}
    for _ in range(_LONGEST_KEY_WAIT):
        front = {(onward, polled or index in polls) for index, polled in front for onward in flow.local(index)}
        if (seed, True) in front:
            return True
    return False
