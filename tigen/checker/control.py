"""Faults in the way that control passes through a program."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator

from tigen.basic import syntax as s
from tigen.basic.program import Program
from tigen.basic.subprograms import KEYBOARD
from tigen.basic.tokens import LINE_NUMBER, scan
from tigen.checker.findings import Finding, Kind
from tigen.checker.flow import ListingFlow, reached
from tigen.checker.jumps import call_into_else, is_jump
from tigen.checker.statements import own_nodes

# These work, or do no harm, without ever being executed.
_PASSIVE = (s.Remark, s.Data, s.Image, s.Dim, s.Def, s.OptionBase, s.StrayElse, s.Next, s.Return, s.Simple)
_LONGEST_KEY_WAIT = 12  # statements; a longer way round is the game's main loop


def _finding(flow: ListingFlow, index: int, kind: Kind, message: str, hint: str | None = None) -> Finding:
    return Finding(kind, message, flow.lines[index], flow.statements[index].at, hint)


def missing_lines(flow: ListingFlow, program: Program, refused: Collection[int]) -> Iterator[Finding]:
    """`refused` are lines of the listing that the editor would not take, and that have been reported already."""
    tokens = dict(program.lines)
    for index, line in enumerate(flow.lines):
        statement = flow.meant(index)
        if isinstance(statement, s.If) and isinstance(flow.statements[index], s.Malformed):
            continue  # what was read as a line number may be none
        for target in dict.fromkeys(map(int, flow.named(index))):
            if target in refused or (problem := _target_problem(flow, statement, target, tokens)) is None:
                continue
            numbers = (token for token in scan(tokens[line]) if token.code == LINE_NUMBER and token.at >= statement.at)
            at = next((token.at for token in numbers if token.text == str(target)), statement.at)
            kind = Kind.IGNORED if isinstance(statement, s.Breakpoints) else Kind.MISSING_LINE
            nearest = min(tokens, key=lambda number: (abs(number - target), -number))
            yield Finding(kind, problem, line, at, None if target in tokens else f"The nearest is {nearest}.")


def _target_problem(flow: ListingFlow, statement: s.Statement, target: int, lines: Collection[int]) -> str | None:
    if isinstance(statement, s.Restore):  # it finds the first DATA from there on
        return None if target <= max(lines) else f"there is no line {target}, nor any after it"
    if target not in lines:
        return f"there is no line {target}"
    first = flow.statements[flow.index[target] : flow.index[target] + 1]
    if isinstance(statement, s.Print) and not any(isinstance(each, s.Image) for each in first):
        return f"line {target} is not an IMAGE"
    return None


def unpaired_loops(flow: ListingFlow) -> Iterator[Finding]:
    """The console only counts FORs and NEXTs. Matching them by name shows which is the odd one."""
    for start, end in itertools.pairwise([0, *flow.where(s.Sub), len(flow.statements)]):
        opened: dict[int, str] = {}
        overtaken: dict[int, int] = {}  # inner FORs, each with the NEXT of an outer loop that came before its own
        for index in range(start, end):
            match flow.meant(index):
                case s.For(variable):
                    opened[index] = variable.name
                case s.Next(variable) if variable.name in opened.values():
                    partner = max(at for at in opened if opened[at] == variable.name)
                    del opened[partner]
                    overtaken |= {inner: index for inner in opened if inner > partner}
                    if partner in overtaken:
                        yield _crossed(flow, index, overtaken[partner], variable.name)
                case s.Next(variable):
                    message = f"NEXT {variable.name} has no FOR {variable.name} to close"
                    hint = "The console takes one NEXT for each FOR, after it in the text."
                    yield _finding(flow, index, Kind.UNPAIRED_LOOP, message, hint)
        for index, name in opened.items():
            yield _finding(flow, index, Kind.UNPAIRED_LOOP, f"FOR {name} has no NEXT {name}")


def _crossed(flow: ListingFlow, index: int, outer: int, name: str) -> Finding:
    certain = all(i + 1 in flow.successors[i] and not is_jump(flow.meant(i)) for i in range(outer, index))
    message = f"the loop on {name} is ended by the outer loop's NEXT in line {flow.lines[outer]}, before this one"
    return _finding(flow, index, Kind.UNPAIRED_LOOP if certain else Kind.CROSSED_LOOPS, message, "Swap the two.")


def prescan_lists(flow: ListingFlow) -> set[int]:
    """Statements that are jumped over on purpose, since they only name things to a pre-scan that is then turned off."""
    return set(range(len(flow.statements))) - flow.unscanned - flow.live if flow.unscanned else set()


def dead_code(flow: ListingFlow) -> Iterator[Finding]:
    wanted = flow.live | prescan_lists(flow)
    for is_wanted, run in itertools.groupby(range(len(flow.statements)), wanted.__contains__):
        idle = [] if is_wanted else [index for index in run if not isinstance(flow.meant(index), _PASSIVE)]
        if idle:
            first, last = flow.lines[idle[0]], flow.lines[idle[-1]]
            what = "this statement" if first == last else f"the code from here to line {last}"
            yield _finding(flow, idle[0], Kind.DEAD_CODE, f"nothing leads to {what}, so it never runs")


def returns_without_caller(flow: ListingFlow) -> Iterator[Finding]:
    returns = set(flow.where(s.Return))
    come_back = reached(returns, flow.predecessors.__getitem__)

    def onward(index: int) -> list[int]:
        statement = flow.meant(index)
        lost = isinstance(statement, s.Gosub) and come_back.isdisjoint(flow.called(index))
        return [] if lost or (isinstance(statement, s.If) and index in guards) else flow.successors[index]

    # Where a subroutine is entered both by GOSUB and by a jump, a flag may well tell it which way to leave.
    entries = {entry for index in range(len(flow.statements)) for entry in flow.called(index)}
    guards = reached(entries, flow.successors.__getitem__)
    for index in sorted(returns & flow.from_start(onward)):
        hint = "An END or a GOTO may be missing before the subroutine."
        yield _finding(flow, index, Kind.NO_CALLER, "this RETURN can be reached with no GOSUB to go back to", hint)


def returns_into_else(flow: ListingFlow) -> Iterator[Finding]:
    for line, statement in zip(flow.lines, flow.statements, strict=True):
        if call := call_into_else(statement):
            message = "the RETURN from this GOSUB lands in the ELSE branch, after its first ::"
            hint = "Swap the branches, or give the ELSE branch lines of its own."
            yield Finding(Kind.RETURN_INTO_ELSE, message, line, call.at, hint)


def reads_without_data(flow: ListingFlow) -> Iterator[Finding]:
    data = flow.where(s.Data)
    reads = [index for index in flow.where(s.Read) if index in flow.live]
    if reads and not data:
        yield _finding(flow, reads[0], Kind.NO_DATA, "there is no DATA to READ")


def early_randomize(flow: ListingFlow) -> Iterator[Finding]:
    """RANDOMIZE has nothing random to go on until the player has kept the program waiting."""
    seeds = [index for index in flow.where(s.Randomize) if index in flow.live]
    polls = {index for index, each in enumerate(flow.statements) if _is_poll(each)}
    may_poll = flow.leading_to(polls)

    def until_poll(index: int) -> list[int]:
        called = flow.called(index)
        return called if index in polls or not may_poll.isdisjoint(called) else called + flow.successors[index]

    before_keys = flow.from_start(until_poll)
    draws = any(node == s.Function("RND") for each in flow.statements for node in own_nodes(each))
    blind = all(
        flow.meant(index) == s.Randomize() and index in before_keys and not _is_in_wait(flow, index, polls)
        for index in seeds
    )
    if seeds and draws and blind:
        message = "RANDOMIZE at the start gives only 16 different games in TI BASIC, and one when autostarted"
        hint = "Put it inside the loop that waits for a key with CALL KEY."
        yield _finding(flow, seeds[0], Kind.FEW_GAMES, message, hint)


def _is_poll(statement: s.Statement) -> bool:
    return isinstance(statement, s.Call) and statement.name in KEYBOARD


def _is_in_wait(flow: ListingFlow, seed: int, polls: set[int]) -> bool:
    """Whether a short way leads from the statement through a keyboard poll and back to it."""
    front = {(seed, False)}
    for _ in range(_LONGEST_KEY_WAIT):
        front = {(onward, polled or index in polls) for index, polled in front for onward in flow.successors[index]}
        if (seed, True) in front:
            return True
    return False
