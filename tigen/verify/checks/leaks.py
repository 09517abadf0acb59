"""Memory in use must level off: a program that keeps a little from each game runs out in the end."""

from __future__ import annotations

from random import Random

from tigen.families.contract import GAME_OVER, Move, improvise
from tigen.verify.checks.trees import Tally
from tigen.verify.harness.driver import RESTARTS
from tigen.verify.harness.rules import LEAK
from tigen.verify.harness.session import Session

# Memory is measured after these games. A first game starts from another screen, and may set up what later ones use.
_MEASURED = (2, 4, 8, 16)
_MOST_KEYS = 400  # of one game, in case it need never end
_DETOURS = 0.2  # the share of moves that are some other key of the game, such as the one for the instructions


def check_memory(start: Session, seed: str) -> Tally:
    """Play the same game again and again. As soon as some games leave as much memory free as before, all is well."""
    tally, session, moves = Tally(), start.copy(), list[Move]()
    referee = session.harness.referee
    other_keys = sorted({move.key for way in referee.input_states().values() for move in way} - set(RESTARTS))
    free: list[int] = []
    for games in range(1, _MEASURED[-1] + 1):
        random, over, limit = Random(seed), False, len(moves) + _MOST_KEYS
        while not over and len(moves) < limit:
            detour = other_keys and random.random() < _DETOURS
            keys = random.choice(other_keys) if detour else referee.random_keys(session.game, random)
            for move in improvise(session.game.copy(), keys, random):
                moves.append(move)
                session.play(move)
                tally.record(session, moves)
                if session.broken:
                    return tally
                over |= GAME_OVER in session.game.events
        if games in _MEASURED:
            free.append(session.machine.free_now)
            if len(free) > 1 and free[-1] >= free[-2]:
                return tally
    kept = (free[-2] - free[-1]) / (_MEASURED[-1] - _MEASURED[-2])
    tally.fail(LEAK, f"after {games} games, each still keeps {kept:.4g} more bytes, so they end in MEMORY FULL")
    return tally
