"""Making a failure as small as it will go."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from tigen.families.contract import Move, Touch, improvise, play
from tigen.verify.harness.rules import HANGS, Failure, plainly, size
from tigen.verify.harness.session import Session

# In moves on the machine, and not in seconds, so that the result never varies. A hang or a long wait counts for many.
_BUDGET = 6000
_BUDGET_AFRESH = 3000
_A_FEW = 5
_MOVES_A_HANG = 150

Moves = tuple[Move, ...]


class _Shrinker:
    def __init__(self, start: Session, failure: Failure) -> None:
        self.start, self.failure = start, failure
        self.moves: Moves = failure.moves or ()
        self.budget = _BUDGET
        self.tried: set[Moves] = set()
        self.sessions = [start]  # after each of the first moves of self.moves

    def attempt(self, moves: Moves) -> bool:
        """Adopt `moves`, as far as they are needed, if they are simpler and break the same rule."""
        if self.budget <= 0 or moves in self.tried:
            return False
        self.tried.add(moves)
        shared = next((at for at, (old, new) in enumerate(zip(self.moves, moves, strict=False)) if old != new), None)
        if shared is None:
            return False
        session = self._after(shared).copy()
        for at in range(shared, len(moves)):
            violations = session.play(moves[at])
            hangs = violations and violations[0].rule == HANGS
            self.budget -= _MOVES_A_HANG if hangs or moves[at].touch is Touch.LATE else 1
            for violation in violations:
                if violation.rule == self.failure.violation.rule:
                    return self._adopt(Failure(violation, used_dice(self.start, moves[: at + 1])), shared)
            if session.broken:
                break
        return False

    def _adopt(self, failure: Failure, shared: int) -> bool:
        moves = failure.moves or ()
        if size(moves) >= size(self.moves):
            return False
        self.failure, self.moves = failure, moves
        del self.sessions[shared + 1 :]
        return True

    def _after(self, count: int) -> Session:
        while len(self.sessions) <= count:
            session = self.sessions[-1].copy()
            session.play(self.moves[len(self.sessions) - 1])
            self.sessions.append(session)
        return self.sessions[count]

    def drop_moves(self) -> None:
        lengths = [len(self.moves) >> halvings for halvings in range(1, len(self.moves).bit_length())]
        for length in [*(each for each in lengths if each > 4), 4, 3, 2, 1]:
            at = len(self.moves) - 1 - length
            while at >= 0 and self.budget > 0:
                dropped = any(map(self.attempt, _without(self.moves, at, length)))
                at = min(at - (length if dropped or length > 4 else 1), len(self.moves) - 1 - length)

    def drop_middle(self) -> None:
        """Try the end of the play straight after its beginning, which mostly takes a long game to a few moves."""
        count = len(self.moves)
        for kept in range(2, min(count, 9)):
            for head in range(1, kept):
                if any(map(self.attempt, _without(self.moves, head, count - kept))):
                    return

    def start_afresh(self) -> None:
        """Try short plays at random. Where dice move with every turn, no move can be dropped from a longer one."""
        random, referee, known = Random(0), self.start.harness.referee, self.moves
        self.budget += _BUDGET_AFRESH
        for _ in range(_BUDGET_AFRESH // _A_FEW):
            if len(self.moves) <= _A_FEW:
                return
            game, moves = self.start.game.copy(), list[Move]()
            while len(moves) < _A_FEW:
                keys = (
                    random.choice(known).key if moves and random.random() < 0.3 else referee.random_keys(game, random)
                )
                moves += improvise(game, keys, random)
            self.attempt(tuple(moves[:_A_FEW]))

    def reduce(self) -> None:
        before = None
        while self.moves != before:
            before = self.moves
            self.drop_middle()
            self.drop_moves()
            self.simplify_moves()

    def simplify_moves(self) -> None:
        at = 0
        while at < len(self.moves) and self.budget > 0:
            if not any(
                self.attempt((*self.moves[:at], new, *self.moves[at + 1 :])) for new in _simpler(self.moves[at])
            ):
                at += 1


def _without(moves: Moves, at: int, length: int) -> Iterator[Moves]:
    """`moves` less a stretch. A move often plays the dice that the one before it rolled, so those are tried too."""
    yield (*moves[:at], *moves[at + length :])
    rolled = next((move.dice for move in reversed(moves[at : at + length]) if move.dice), ())
    roller = next((index for index in reversed(range(at)) if moves[index].dice), None)
    if rolled and roller is not None:
        own = moves[roller].dice
        handed_on = moves[roller]._replace(dice=(own + rolled)[: max(0, len(own) - len(rolled))] + rolled[-len(own) :])
        yield (*moves[:roller], handed_on, *moves[roller + 1 : at], *moves[at + length :])


def _simpler(move: Move) -> Iterator[Move]:
    yield move._replace(touch=Touch.TAP)
    yield move._replace(key=move.key.upper())
    dice = move.dice
    yield move._replace(dice=(1,) * len(dice))
    yield move._replace(dice=tuple(sorted(dice)))
    for face in sorted(set(dice)):
        for lower in range(1, face):
            yield move._replace(dice=tuple(lower if die == face else die for die in dice))
    for at, face in enumerate(dice):
        for lower in range(1, face):
            yield move._replace(dice=(*dice[:at], lower, *dice[at + 1 :]))


def used_dice(start: Session, moves: Sequence[Move]) -> Moves:
    """The same moves, each with exactly the dice that it rolls."""
    game = start.game.copy()
    return tuple(move._replace(dice=tuple(die for throw in play(game, move) for die in throw.dice)) for move in moves)


def shrink(start: Session, failure: Failure) -> Failure:
    """A failure of the same rule from which no move can be dropped and no die lowered, if the budget lasts."""
    if not failure.moves:
        return failure
    shrinker = _Shrinker(start, failure._replace(moves=used_dice(start, failure.moves)))
    shrinker.attempt(tuple(map(plainly, shrinker.moves)))
    shrinker.reduce()
    if len(shrinker.moves) > _A_FEW:
        shrinker.start_afresh()
        shrinker.reduce()
    return shrinker.failure
