"""Put a block that is only jumped to right after the busiest of those jumps."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.checker.jumps import falls_through, targets_of
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.ir import Code


def chains(code: Code) -> list[range]:
    """The main program in pieces that can stand in any order, if the first stays first."""
    flow, end = flow_of(code), code.main_length()
    starts = [i for i in range(1, end) if flow.innermost[i] is None and not falls_through(flow.statements[i - 1])]
    return [range(start, stop) for start, stop in zip([0, *starts], [*starts, end], strict=True)]


def run(code: Code) -> Code:
    flow, pieces = flow_of(code), chains(code)
    starting_at = {piece.start: piece for piece in pieces[1:]}
    # The busiest jump wins, and the busier block breaks a tie.
    links = [
        (code.steps[piece[-1]].runs + code.steps[head.start].runs / 1024, piece, head)
        for piece in pieces
        if isinstance(flow.statements[piece[-1]], s.Goto | s.If)
        for target in targets_of(flow.statements[piece[-1]])
        if (head := starting_at.get(flow.index.get(target, 0))) is not None
    ]
    follower: dict[range, range] = {}
    for _, piece, head in sorted(links, key=lambda link: -link[0]):
        if piece not in follower and head not in follower.values() and piece not in _train(head, follower):
            follower[piece] = head
    order = [car for piece in pieces if piece not in follower.values() for car in _train(piece, follower)]
    if order == pieces:
        return code
    return code.with_steps([*(code.steps[i] for piece in order for i in piece), *code.steps[pieces[-1].stop :]])


def _train(piece: range, follower: dict[range, range]) -> list[range]:
    train = [piece]
    while train[-1] in follower:
        train.append(follower[train[-1]])
    return train
