"""The lines that a statement names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from tigen.basic import syntax as s


def flattened(statement: s.Statement) -> Iterator[s.Statement]:
    """The statement, and those in its branches."""
    yield statement
    if isinstance(statement, s.If):
        for inner in statement.then + statement.otherwise:
            yield from flattened(inner)


def own_targets(statement: s.Statement) -> tuple[s.Target, ...]:
    """The lines or labels that the statement itself names, as opposed to its branches."""
    match statement:
        case s.Goto(target) | s.Gosub(target) | s.Return(target) | s.Restore(target) | s.Run(target):
            return () if target is None else (target,)
        case s.OnEvent(target=int() | str() as target) | s.Print(using=int() | str() as target):
            return (target,)
        case s.OnJump(targets=targets) | s.Breakpoints(targets=targets):
            return targets
    return ()


def targets_of(statement: s.Statement) -> list[s.Target]:
    return [target for inner in flattened(statement) for target in own_targets(inner)]


def retargeted(statement: s.Statement, change: Callable[[s.Target], s.Target]) -> s.Statement:
    """The statement with `change` applied to each line or label that it names, in its branches too."""
    if isinstance(statement, s.If):
        then = tuple(retargeted(inner, change) for inner in statement.then)
        otherwise = tuple(retargeted(inner, change) for inner in statement.otherwise)
        return replace(statement, then=then, otherwise=otherwise)
    if not (targets := tuple(map(change, own_targets(statement)))):
        return statement
    if isinstance(statement, s.OnJump | s.Breakpoints):
        return replace(statement, targets=targets)
    if isinstance(statement, s.Print):
        return replace(statement, using=targets[0])
    assert isinstance(statement, s.Goto | s.Gosub | s.Return | s.Restore | s.Run | s.OnEvent)
    return replace(statement, target=targets[0])
