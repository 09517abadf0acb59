"""Where one statement can send control, and the lines that it names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeGuard

from tigen.basic import syntax as s
from tigen.checker.memo import by_identity


def flattened(statement: s.Statement) -> Iterator[s.Statement]:
    """The statement, and those in its branches."""
    yield statement
    if isinstance(statement, s.If):
        for inner in statement.then + statement.otherwise:
            yield from flattened(inner)


def has_branches(statement: s.Statement) -> TypeGuard[s.If]:
    """Whether it is an IF with statements after THEN or ELSE, and not just line numbers."""
    if not isinstance(statement, s.If):
        return False
    branches = filter(None, (statement.then, statement.otherwise))
    return not all(len(each) == 1 and isinstance(each[0], s.Goto) and each[0].bare for each in branches)


def is_call(statement: s.Statement) -> bool:
    return isinstance(statement, s.Gosub) or (isinstance(statement, s.OnJump) and statement.gosub)


def is_jump(statement: s.Statement) -> bool:
    return isinstance(statement, s.Goto | s.If) or (isinstance(statement, s.OnJump) and not statement.gosub)


def falls_through(statement: s.Statement) -> bool:
    """Whether what follows the statement in the listing can run next."""
    if isinstance(statement, s.If):
        return any(not branch or falls_through(branch[-1]) for branch in (statement.then, statement.otherwise))
    if isinstance(statement, s.Simple):
        return statement.word not in ("END", "STOP", "SUBEND", "SUBEXIT")
    return not (is_jump(statement) or isinstance(statement, s.Return | s.Run))


def call_into_else(statement: s.Statement) -> s.Statement | None:
    """A GOSUB whose RETURN lands in this IF's ELSE, because RETURN goes on after the next `::` in any branch."""
    if isinstance(statement, s.If) and _has_separator(statement.otherwise):
        return next(filter(is_call, _last_of(statement.then)), None)
    return None


def _last_of(branch: tuple[s.Statement, ...]) -> Iterator[s.Statement]:
    for last in branch[-1:]:
        yield from (*_last_of(last.then), *_last_of(last.otherwise)) if isinstance(last, s.If) else (last,)


def _has_separator(branch: tuple[s.Statement, ...]) -> bool:
    code = [statement for statement in branch if not isinstance(statement, s.Remark)]
    nested = (inner for each in code if isinstance(each, s.If) for inner in (each.then, each.otherwise))
    return len(code) > 1 or any(map(_has_separator, nested))


def _own_targets(statement: s.Statement) -> tuple[s.Target, ...]:
    match statement:
        case s.Goto(target) | s.Gosub(target) | s.Return(target) | s.Restore(target) | s.Run(target):
            return () if target is None else (target,)
        case s.OnEvent(target=int() | str() as target) | s.Print(using=int() | str() as target):
            return (target,)
        case s.OnJump(targets=targets) | s.Breakpoints(targets=targets):
            return targets
    return ()


@by_identity()
def targets_of(statement: s.Statement) -> tuple[s.Target, ...]:
    """The lines or labels that the statement names, for whatever purpose, in its branches too."""
    return tuple(target for inner in flattened(statement) for target in _own_targets(inner))


def retargeted(statement: s.Statement, change: Callable[[s.Target], s.Target]) -> s.Statement:
    """The statement with `change` applied to each line or label that it names, in its branches too."""
    if isinstance(statement, s.If):
        then = tuple(retargeted(inner, change) for inner in statement.then)
        otherwise = tuple(retargeted(inner, change) for inner in statement.otherwise)
        return replace(statement, then=then, otherwise=otherwise)
    if not (targets := tuple(map(change, _own_targets(statement)))):
        return statement
    if isinstance(statement, s.OnJump | s.Breakpoints):
        return replace(statement, targets=targets)
    if isinstance(statement, s.Print):
        return replace(statement, using=targets[0])
    assert isinstance(statement, s.Goto | s.Gosub | s.Return | s.Restore | s.Run | s.OnEvent)
    return replace(statement, target=targets[0])
