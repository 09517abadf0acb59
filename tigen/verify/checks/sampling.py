"""Which of a check's plays a cartridge gets. Emulating a move takes many times as long as interpreting it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from tigen.families.contract import Move, Referee, play
from tigen.verify.checks.trees import as_tree
from tigen.verify.harness.driver import ANIMATED_TOUCHES

Play = Sequence[Move]

_MOVES_A_SAMPLE = 100


def sample(plays: Sequence[Play], number: int, essential: int = 0) -> list[Play]:
    """Plays from all over the list. Samples 0, 1, 2... each have twice as many as the last, until none is left.

    Sample 0 also has the `essential` plays at the start of the list.
    """
    first, rest = plays[:essential], plays[essential:]
    stride = max(1, min(_moves_in(rest) // _MOVES_A_SAMPLE, len(rest)))
    chosen = [moves for at, moves in enumerate(rest) if (at % stride + 1).bit_length() == number + 1]
    return chosen if number else [*first, *chosen]


def _moves_in(plays: Iterable[Play]) -> int:
    nodes = [as_tree(plays)]
    for node in nodes:
        nodes += node.values()
    return len(nodes) - 1


def with_animations(referee: Referee[Any], plays: Iterable[Play], seen: set[Hashable]) -> Iterator[Play]:
    """The plays; and again with its animations, each move that is the first of its kind.

    A kind is an event, a change of page, or a number of dice thrown.
    """
    for moves in plays:
        yield moves
        game = referee.new_game()
        page = referee.view(game).page.name
        for at, move in enumerate(moves):
            thrown = sum(len(throw.dice) for throw in play(game, move))
            before, page = page, referee.view(game).page.name
            if not seen >= (occasions := {(before, page), thrown, *game.events}):
                seen |= occasions
                yield from ([*moves[:at], move._replace(touch=touch)] for touch in ANIMATED_TOUCHES)
