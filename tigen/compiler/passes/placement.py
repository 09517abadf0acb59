"""Put the lines that are jumped to most at the end of the listing, where the console's search begins."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate
from math import fsum
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import falls_through, is_call, is_jump, targets_of
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step
from tigen.compiler.passes.cold_blocks import PACKED_STEPS

_STEPS_A_PACKED_LINE = 2.5


class _Piece(NamedTuple):
    steps: range
    arrivals: float


def run(code: Code) -> Code:
    """Each jump costs the lines after its target, so the best order of pieces is by arrivals for each line."""
    cutter = _Cutter(code)
    pieces = cutter.pieces()
    order = sorted(pieces, key=lambda piece: piece.arrivals / len(piece.steps))
    if not cutter.pays_to_follow(pieces[0], order[: order.index(pieces[0])]):
        order = [pieces[0], *(piece for piece in order if piece is not pieces[0])]
    if order == pieces:
        return code
    labels, steps = code.new_labels(), list(code.steps)

    def jump_to(onward: int, source: Step) -> Step:
        steps[onward] = steps[onward].labelled(*steps[onward].labels or (next(labels),))
        return replace(
            source.doing(s.Goto(steps[onward].labels[0])), labels=(), runs=min(source.runs, steps[onward].runs)
        )

    first = code.first_action()
    placed = steps[:first] + ([] if order[0] is pieces[0] else [replace(jump_to(first, steps[first]), runs=1.0)])
    ends = (piece.steps.stop for piece in pieces[:-1])
    jumps = {end: [jump_to(end, steps[end - 1])] for end in ends if falls_through(steps[end - 1].statement)}
    for piece in order:
        placed += [*steps[piece.steps.start : piece.steps.stop], *jumps.get(piece.steps.stop, ())]
    return code.with_steps([*placed, *steps[code.main_length() :]])


def _chains(code: Code) -> list[range]:
    """The main program in pieces that can stand in any order, if the first stays first."""
    flow, end = flow_of(code), code.main_length()
    starts = [i for i in range(1, end) if flow.innermost[i] is None and not falls_through(flow.statements[i - 1])]
    return [range(start, stop) for start, stop in zip([0, *starts], [*starts, end], strict=True)]


class _Cutter:
    """Cuts a piece in two wherever placing the halves apart is worth a GOTO between them."""

    def __init__(self, code: Code) -> None:
        self._code, self._flow, self._prices = code, flow_of(code), Prices(code)
        self._packed = code.dialect is Dialect.XB
        self._per_step = self._prices.rates.line_passed / (_STEPS_A_PACKED_LINE if self._packed else 1)
        self._whole: set[int] = set()  # no cut before these
        self._arrivals = self._count_arrivals()
        self._sums = [0.0, *accumulate(self._arrivals)]

    def _count_arrivals(self) -> list[float]:
        flow, steps = self._flow, self._code.steps
        arrivals = [0.0] * len(steps)
        for i, step in enumerate(steps):
            if not (is_jump(step.statement) or is_call(step.statement)):
                continue
            targets = [flow.index[label] for label in targets_of(step.statement)]
            shares = [step.runs / len(targets)] * len(targets)
            if isinstance(step.statement, s.If):
                shares = [flow.taken(i), step.runs - flow.taken(i)]
            for target, share in zip(targets, shares, strict=False):
                if self._packed and is_jump(step.statement) and 0 < target - i <= PACKED_STEPS + 1:
                    self._whole.update(range(i + 1, target + 1))
                elif flow.statements[target] != s.Return():  # any RETURN will do, and a later pass picks the best
                    arrivals[target] += share
        return arrivals

    def pieces(self) -> list[_Piece]:
        entry, *rest = _chains(self._code)
        spans = [range(self._code.first_action(), entry.stop), *rest]
        pieces = [_Piece(span, self._sums[span.stop] - self._sums[span.start]) for span in spans]
        number = 0
        while number < len(pieces):
            piece, others = pieces[number], pieces[:number] + pieces[number + 1 :]
            cuts = [self._cut(piece, others, at) for at in piece.steps[1:] if self._can_cut(at)]
            gain, head, tail = max(cuts, key=lambda cut: cut[0], default=(0, piece, piece))
            if gain > 0:
                pieces[number : number + 1] = [head, tail]
            else:
                number += 1
        return pieces

    def pays_to_follow(self, entry: _Piece, others: list[_Piece]) -> bool:
        """Whether it is worth a GOTO to have other pieces before the one where the program starts."""
        gains = (entry.arrivals * len(other.steps) - _mutual(entry, other) for other in others)
        return fsum(gains) * self._per_step > self._prices.of(s.Goto(""), 1)

    def _can_cut(self, at: int) -> bool:
        turning_point = self._arrivals[at] > 0 or isinstance(self._flow.statements[at - 1], s.If)
        return turning_point and self._flow.innermost[at] is None and at not in self._whole

    def _cut(self, piece: _Piece, others: list[_Piece], at: int) -> tuple[float, _Piece, _Piece]:
        steps, after = self._code.steps, self._sums[piece.steps.stop] - self._sums[at]
        crossing = min(steps[at - 1].runs, max(steps[at].runs - self._arrivals[at], 0))
        head = _Piece(range(piece.steps.start, at), piece.arrivals - after)
        tail = _Piece(range(at, piece.steps.stop), after + crossing)
        gains = [_mutual(piece, other) - _mutual(head, other) - _mutual(tail, other) for other in others]
        own = head.arrivals * len(tail.steps) - _mutual(head, tail) - crossing * len(tail.steps)
        return (fsum(gains) + own) * self._per_step - self._prices.of(s.Goto(""), crossing), head, tail


def _mutual(a: _Piece, b: _Piece) -> float:
    """The steps of one piece that searches for the other pass, in the better order."""
    return min(a.arrivals * len(b.steps), b.arrivals * len(a.steps))
