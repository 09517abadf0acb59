"""Many plays as one tree, so that what they share is played once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from tigen.families.contract import Move
from tigen.verify.faults import HANGS
from tigen.verify.session import Session
from tigen.verify.tally import Tally


class Tree(dict[Move, "Tree"]):
    """Each next move, with all that follows it."""

    __slots__ = ()


def grow(plays: Iterable[Sequence[Move]]) -> Tree:
    root = Tree()
    for moves in plays:
        node = root
        for move in moves:
            if (child := node.get(move)) is None:
                child = node[move] = Tree()
            node = child
    return root


def walk(
    start: Session, tree: Tree, wanted: Callable[[Tree], bool] | None = None
) -> Iterator[tuple[Session, list[Move], Tree]]:
    """Play every move of the tree, giving the session, the moves so far and the node after each.

    Nothing is played after a fatal fault, but the other branches go on. Only `wanted` nodes are played.
    """

    def branches_of(node: Tree) -> list[tuple[Move, Tree]]:
        return [branch for branch in reversed(node.items()) if wanted is None or wanted(branch[1])]

    path: list[Move] = []
    pending = [(start.copy(), 0, branches_of(tree))]
    while pending:
        session, depth, branches = pending[-1]
        if not branches:
            pending.pop()
            continue
        move, node = branches.pop()
        if branches:
            session = session.copy()
        else:
            pending.pop()  # the last branch may use the session up
        session.play(move)
        path[depth:] = [move]
        yield session, path, node
        if node and not session.broken:
            pending.append((session, depth + 1, branches_of(node)))


def check_tree(start: Session, tree: Tree) -> Tally:
    tally = Tally()
    for session, path, node in walk(start, tree):
        tally.record(session, path)
        if HANGS in tally.failures:
            break  # each hang costs as much as a hundred moves, and there may be thousands
        if not node and not session.broken:
            tally.note_memory(session.free_memory)
    return tally
