"""From anybody's program into the flat form, and back with as many of its line numbers as the new order allows."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.printer import to_tokens
from tigen.basic.program import Line, Program
from tigen.basic.tokens import MAX_LINE_NUMBER
from tigen.checker.flow import ListingFlow
from tigen.checker.jumps import call_into_else, has_branches, retargeted
from tigen.compiler.hazards import Hazard
from tigen.compiler.ir import Code, Step, branch
from tigen.errors import Place

_MUST_BE_SCANNED = (s.Dim, s.Def, s.OptionBase, s.Sub)
_OFTEN_MOVED = (s.Data, s.Dim, s.Def, s.Image, s.OptionBase, s.Remark, s.Goto, s.Read)


def lift(program: Program, dialect: Dialect) -> Code:
    """A line's number becomes its label, and the line of each statement's `origin`. A missing line stays a number."""
    numbers = [line.number for line in program.lines]
    known, labels = set(numbers), (f"+{serial}" for serial in count())

    def labelled(statement: s.Statement) -> s.Statement:
        def label(target: s.Target) -> s.Target:
            if isinstance(statement, s.Restore) and int(target) < numbers[-1]:  # its line need not exist
                return str(numbers[bisect_left(numbers, int(target))])
            return str(target) if target in known else target

        return retargeted(statement, label)

    steps: list[Step] = []
    waiting: list[str] = []
    for number, tokens in program.lines:
        waiting.append(str(number))
        for item in _flat(parse_line(tokens, dialect), labels):
            if isinstance(item, str):
                waiting.append(item)
            else:
                steps.append(Step(replace(labelled(item), origin=Place("", number)), tuple(waiting)))
                waiting.clear()
    if waiting:
        steps.append(Step(s.Simple("END", origin=Place("", numbers[-1])), tuple(waiting)))
    return Code(tuple(steps), dialect, foreign=True, digits=max(len(str(numbers[-1] + 10 * len(steps))), 3))


def _flat(statements: Sequence[s.Statement], labels: Iterator[str]) -> Iterator[s.Statement | str]:
    """Statements whose IFs only jump, with the labels that they need among them."""
    for statement in statements:
        if not has_branches(statement):
            yield replace(statement, bare=False) if isinstance(statement, s.Goto) else statement
        else:
            then, otherwise, end = next(labels), next(labels), next(labels)
            yield from (branch(statement.condition, then, otherwise), then)
            yield from _flat(statement.then, labels)
            yield from (s.Goto(end), otherwise)
            yield from _flat(statement.otherwise, labels)
            yield end


def lost_in_lifting(program: Program, dialect: Dialect) -> Hazard | None:
    """The first thing that depends on how the statements stand on their lines, which the flat form forgets."""
    flow = ListingFlow(program, dialect)
    lengths, first_data = Counter(flow.lines), flow.where(s.Data)[:1]
    for i, (line, statement) in enumerate(zip(flow.lines, flow.statements, strict=True)):
        if call_into_else(statement):
            reason = "its GOSUB returns into the ELSE branch"
        elif isinstance(statement, s.Data | s.Image) and lengths[line] > 1:
            reason = "its DATA or IMAGE does not stand alone"
        elif i in flow.unscanned and (isinstance(statement, _MUST_BE_SCANNED) or i in first_data):
            reason = "!@P- hides it from the pre-scan"
        else:
            continue
        return Hazard(reason, replace(statement, origin=Place("", line)))
    return None


def lower(code: Code) -> Program:
    lines = list(code.lines())
    numbers = _numbered([_first_number(steps) for steps in lines], min(10**code.digits - 1, MAX_LINE_NUMBER))
    labels = {label: number for number, steps in zip(numbers, lines, strict=True) for label in steps[0].labels}

    def tokens(steps: Sequence[Step]) -> bytes:
        return to_tokens(retargeted(step.statement, lambda target: labels.get(str(target), target)) for step in steps)

    return Program(tuple(Line(number, tokens(steps)) for number, steps in zip(numbers, lines, strict=True)))


def _first_number(steps: Sequence[Step]) -> tuple[int, int]:
    """The number that a line had, and how much it matters: messages name the lines that ask for input."""
    statement = steps[0].statement
    weight = 1000 if isinstance(statement, s.Input | s.Accept) else 1 if isinstance(statement, _OFTEN_MOVED) else 10
    number = statement.origin.line if statement.origin else None
    return number or 0, weight


def _numbered(wishes: Sequence[tuple[int, int]], highest: int) -> list[int]:
    """Rising numbers that grant the weightiest wishes. The other lines are spread between those."""
    # Two wishes go together if there is room for the lines between them: if number - index does not fall.
    slack: list[int] = []
    chains: list[tuple[int, tuple[int, ...]]] = []  # for each slack, the best weight and its lines; both rise
    for index, (number, weight) in enumerate(wishes):
        if index < number <= highest - (len(wishes) - 1 - index):
            at = stop = bisect_right(slack, number - index)
            total, granted = chains[at - 1] if at else (0, ())
            while stop < len(chains) and chains[stop][0] <= total + weight:
                stop += 1
            slack[at:stop], chains[at:stop] = [number - index], [(total + weight, (*granted, index))]
    numbers: list[int] = []
    for index in (*(chains[-1][1] if chains else ()), len(wishes)):
        low, between = numbers[-1] if numbers else 0, index - len(numbers)
        high = wishes[index][0] if index < len(wishes) else highest + 1
        stride = min((high - low) // (between + 1), 10)
        numbers += [low + stride * (n + 1) for n in range(between)] + [high]
    return numbers[:-1]
