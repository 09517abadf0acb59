"""A scenario of the user's own, for their tests."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, repeat

from tigen.errors import TigenError
from tigen.families.contract import ENTER, Move, Touch, play, typed
from tigen.schema.play import CUBE
from tigen.verify.failures.evidence import explain, sketches
from tigen.verify.failures.replay import checked_move
from tigen.verify.harness.rules import Failure
from tigen.verify.harness.session import Harness, Subject
from tigen.verify.reports.text import mismatch_rows


class Playthrough:
    """A game at its title screen. Every key is checked against the rules, and a mismatch is an AssertionError."""

    def __init__(self, subject: Subject) -> None:
        self._session = Harness(subject).start()
        self._moves: list[Move] = []
        self._insist()

    def start(self, dice: Iterable[int] = ()) -> None:
        """Go from the title screen to the first move."""
        self.press(self._session.harness.referee.opening(), dice)

    def press(self, keys: str, dice: Iterable[int] = ()) -> None:
        """Press each key; ENTER is "\\n". The last key rolls `dice`, and any that are missing are 1."""
        keys = keys.replace("\n", ENTER)
        try:
            moves = [checked_move(move.key, move.dice, Touch.TAP) for move in typed(keys, dice)] if keys else []
        except ValueError as error:
            raise TigenError(str(error)) from error
        for move in moves:
            self._check_dice(move)
            self._moves.append(move)
            self._session.play(move)
            self._insist()

    @property
    def screen(self) -> Sequence[str]:
        """The 24 rows as text. A die is its number, and any other picture is #."""
        return sketches(self._session)[1]

    @property
    def shown(self) -> dict[str, Hashable]:
        """What the screen shows, by the names that mismatches use."""
        view = self._session.harness.referee.view(self._session.game)  # which the screen has just been held to
        return {field.name: value for field, value in zip(view.page.fields, view.values, strict=True)}

    @property
    def scores(self) -> list[int]:
        return list(self._session.game.scores)

    @property
    def events(self) -> list[str]:
        """What the last key brought about."""
        return list(self._session.game.events)

    def _check_dice(self, move: Move) -> None:
        sides = [throw.sides for throw in play(self._session.game.copy(), move) for _ in throw.dice]
        for_spare_dice = repeat(max(sides, default=CUBE))
        for die, most in zip(move.dice, chain(sides, for_spare_dice), strict=False):
            if die > most:
                raise TigenError(f"a die cannot show {die}: it must be a number from 1 to {most}")

    def _insist(self) -> None:
        for violation in self._session.violations:
            mismatch = explain(self._session.harness, Failure(violation, tuple(self._moves)))
            raise AssertionError("\n".join([mismatch.rule, *mismatch_rows(mismatch)]))
