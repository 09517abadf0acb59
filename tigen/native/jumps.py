"""Sends each jump straight to where it leads, and drops the code that is then never reached."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from tigen.native import ir
from tigen.tms9900.assembly import Sym


def tidied(pieces: Sequence[ir.Routine], keep: Collection[str] = ()) -> list[ir.Routine]:
    """The pieces that the first can lead to, changed in place. No jump is sent past a piece named in `keep`."""
    names = {piece.name for piece in pieces}
    onward: dict[str, str] = {}
    for piece in pieces:
        labels = [] if piece.name in keep else [piece.name]
        for statement in piece.statements():
            if isinstance(statement, ir.Jump):
                onward |= dict.fromkeys(labels, statement.label)
            labels = [*labels, statement.label] if isinstance(statement, ir.Label) else []
    # A jump out of a piece must not land inside another.
    onward = {label: to for label, to in onward.items() if label not in names or _end_of(to, onward) in names}
    by_name, reached, pending = {piece.name: piece for piece in pieces}, set(), [pieces[0].name]
    while pending:
        if (name := pending.pop()) in by_name and name not in reached:
            reached.add(name)
            piece = by_name[name]
            piece.body, piece.aside = ([_retargeted(each, onward) for each in x] for x in (piece.body, piece.aside))
            _drop_unreached(piece)
            pending += (target for each in piece.statements() for target in _targets(each, addresses=True))
    kept = [piece for piece in pieces if piece.name in reached]
    for piece, following in zip(kept, [*kept[1:], None], strict=False):
        piece.body = _straightened(piece.body, following.name if following else "")
    return kept


def _end_of(label: str, onward: Mapping[str, str]) -> str:
    passed = set()
    while label in onward and label not in passed:
        passed.add(label)
        label = onward[label]
    return label


def _retargeted(statement: ir.Statement, onward: Mapping[str, str]) -> ir.Statement:
    if isinstance(statement, ir.Jump | ir.Branch) and statement.label in onward:
        return replace(statement, label=_end_of(statement.label, onward))
    if isinstance(statement, ir.Switch | ir.Addresses):
        return replace(statement, labels=tuple(_end_of(label, onward) for label in statement.labels))
    return statement


def _targets(statement: ir.Statement, addresses: bool = False) -> Sequence[str]:
    if isinstance(statement, ir.Call) and addresses:
        return [each.name for each in statement.arguments if isinstance(each, Sym)]
    if isinstance(statement, ir.Jump | ir.Branch):
        return [statement.label]
    return statement.labels if isinstance(statement, ir.Switch | ir.Addresses) else ()


def _drop_unreached(piece: ir.Routine) -> None:
    while True:
        wanted = Counter(target for each in piece.statements() for target in _targets(each))
        before = len(piece.body) + len(piece.aside)
        piece.body, piece.aside = _reached(piece.body, wanted, True), _reached(piece.aside, wanted, False)
        if len(piece.body) + len(piece.aside) == before:
            return


def _reached(statements: Iterable[ir.Statement], wanted: Counter[str], reachable: bool) -> list[ir.Statement]:
    kept: list[ir.Statement] = []
    for statement in statements:
        if isinstance(statement, ir.Label):
            if kept and kept[-1] == ir.Jump(statement.label):
                wanted[statement.label] -= 1
                reachable = bool(kept.pop())
            if wanted[statement.label]:
                kept.append(statement)
                reachable = True
        elif reachable:
            kept.append(statement)
            reachable = not ir.ends_flow(statement)
    return kept


def _straightened(statements: Sequence[ir.Statement], following: str) -> list[ir.Statement]:
    """Turn round a branch that only passes over a jump, or that goes to the next piece."""
    done: list[ir.Statement] = []
    for statement in (*statements, ir.Label(following)):
        match done[-2:], statement:
            case [ir.Branch() as branch, ir.Jump(other)], ir.Label(label) if branch.label == label:
                done[-2:] = [ir.Branch(ir.OPPOSITE[branch.relation], branch.left, branch.right, other)]
                done += [ir.Jump(label)] * (label == following)
        done.append(statement)
    return done[:-1]
