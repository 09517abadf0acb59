"""Mistakes in a game's rules, each reported with the shortest play that can be found to show it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from tigen.errors import Diagnostic
from tigen.families.contract import Move, missing_dice
from tigen.families.rules import players
from tigen.families.rules.inspection import Inspector
from tigen.rules.game import Game
from tigen.rules.reference import Play, Stage, check_example
from tigen.rules.values import RuleError
from tigen.schema.play import Roll, pressed

_MOST_MISTAKES = 5
_KEYS_TO_SHRINK = 20_000
_KEYS_TO_SEARCH = 15_000
_ROLLS_OF_A_KEY = 216
_ROWS = 40  # of a play in a report
_DICE_IN_A_ROW = 40
_KEY_NAMES = {pressed(name): name for name in ("SPACE", "ENTER", "LEFT", "RIGHT", "UP", "DOWN", "ERASE")}


class Mistake(NamedTuple):
    error: RuleError
    moves: Sequence[Move]  # from the title screen


class RecordedPlay(Play):
    """A game that remembers its keys and dice, so that whoever plays it hears of a mistake with the play for it."""

    in_a_turn = False  # whether the last key was pressed in one
    _history: tuple[Any, ...] = ()  # the history before the last key, that key and its dice

    def press(self, key: str, roll: Roll) -> None:
        dice: list[int] = []

        def recorded(count: int, sides: int = 6, /) -> Sequence[int]:
            dice.extend(throw := roll(count, sides))
            return throw

        self.in_a_turn = self.stage is Stage.PLAYING
        self._history = self._history, key, dice
        try:
            super().press(key, recorded)
        except RuleError as error:
            raise self.explained(error) from None

    def explained(self, error: RuleError) -> RuleError:
        moves, history = [], self._history
        while history:
            history, key, dice = history
            moves.append(Move(key, tuple(dice)))
        return as_error(explained(self.spec, [Mistake(error, moves[::-1])]))


def false_examples(spec: Game) -> Iterator[Diagnostic]:
    for example in spec.rules.declared.examples:
        try:
            check_example(spec, example)
        except RuleError as error:
            first = error.diagnostics[0]
            yield replace(first, message=f"in the example {example.method.__name__}, {first.message}")


def explained(spec: Game, mistakes: Iterable[Mistake]) -> list[Diagnostic]:
    """A report for each different mistake. `spec` must stop an endless loop."""
    shortest: dict[Hashable, Mistake] = {}
    for mistake in sorted(mistakes, key=lambda each: _size(each.moves)):
        shortest.setdefault(_kind(mistake.error), mistake)
    shortened = [_Shortener(spec, mistake).shortest() for mistake in list(shortest.values())[:_MOST_MISTAKES]]
    return [_report(mistake) for mistake in sorted(shortened, key=lambda each: _size(each.moves))]


def as_error(reports: Sequence[Diagnostic]) -> RuleError:
    return RuleError(reports[0].message, reports[0].place, reports[0].hint, tuple(reports[1:]))


def _kind(error: RuleError) -> Hashable:
    """Two errors are one mistake if they have the same line and, but for numbers and names, the same words."""
    first = error.diagnostics[0]
    return first.place, tuple(re.findall(r"[a-z_]{2,}", first.message))


def _size(moves: Sequence[Move]) -> tuple[int, int, str]:
    """Orders plays from the simplest. The first keys give the number of players."""
    return len(moves), sum(len(move.dice) for move in moves), "".join(move.key for move in moves[:2])


def _report(mistake: Mistake) -> Diagnostic:
    first = mistake.error.diagnostics[0]
    rows = []
    for move, run in groupby(mistake.moves):
        dice = " ".join(map(str, move.dice[:_DICE_IN_A_ROW])) + " ..." * (len(move.dice) > _DICE_IN_A_ROW)
        times = len(list(run))
        words = [f"{_KEY_NAMES.get(move.key, move.key):6}", dice and f"rolls {dice}", f"({times} times)" * (times > 1)]
        rows.append("  " + " ".join(filter(None, words)).rstrip())
    if len(rows) > _ROWS + 1:
        rows[_ROWS // 2 : -_ROWS // 2] = [f"  ... {len(rows) - _ROWS} more rows"]
    keys = f"{len(mistake.moves)} key{'s' * (len(mistake.moves) > 1)}"
    lines = [*filter(None, [first.hint]), f"The shortest play found that shows it has {keys}, from the title screen:"]
    return replace(first, hint="\n  ".join(lines + rows))


class _Shortener:
    """First it drops keys and changes dice. Then it tries every shorter play, as far as there is time."""

    def __init__(self, spec: Game, mistake: Mistake) -> None:
        self._spec, self._inspector = spec, Inspector(spec)
        self._best, self._kind = mistake, _kind(mistake.error)
        self._keys = 0  # that have been pressed

    def shortest(self) -> Mistake:
        before = None
        while before != self._best.moves:
            before = self._best.moves
            self._change_the_start()
            self._drop_keys()
            self._change_dice()
        self._search_breadth_first()
        return self._best

    def _press(self, game: Play, move: Move, sides_rolled: list[int]) -> tuple[Move, RuleError | None]:
        """Give the move with just the dice that it used. A die that is too high counts as the highest."""
        dice, missing = list[int](), missing_dice()

        def roll(count: int, sides: int = 6, /) -> Sequence[int]:
            for at in range(len(dice), len(dice) + count):
                dice.append(min(move.dice[at], sides) if at < len(move.dice) else (next(missing) - 1) % sides + 1)
                sides_rolled.append(sides)
            return dice[-count:]

        error = _pressed(game, move.key, roll, self._inspector)
        self._keys += 1 + len(game.moments) + 500 * (error is not None and "still going" in str(error))
        return Move(move.key, tuple(dice)), error

    def _attempt(self, moves: Sequence[Move]) -> bool:
        """Adopt a play if it shows the same mistake sooner."""
        game, made = Play(self._spec), []
        for move in moves if self._keys < _KEYS_TO_SHRINK else ():
            used, error = self._press(game, move, [])
            made.append(used)
            if error:
                return self._adopt(error, made)
        return False

    def _adopt(self, error: RuleError, moves: Sequence[Move]) -> bool:
        better = _kind(error) == self._kind and _size(moves) < _size(self._best.moves)
        if better:
            self._best = Mistake(error, tuple(moves))
        return better

    def _change_the_start(self) -> None:
        """Try the last keys straight after each way to start a game."""
        moves = self._best.moves
        for table in players.tables(self._spec):
            start = list(map(Move, players.opening(self._spec, *table)))
            for kept in sorted({*range(min(len(moves), 8)), len(moves) - 2, len(moves) - 1} - {-1}):
                if self._attempt([*start, *moves[len(moves) - kept :]]):
                    return

    def _drop_keys(self) -> None:
        length = len(self._best.moves)
        for stretch in sorted({*(length >> halvings for halvings in range(1, length.bit_length())), 3, 2, 1})[::-1]:
            at = len(self._best.moves) - stretch - 1
            while at >= 0:
                moves = self._best.moves
                dropped = self._attempt([*moves[:at], *moves[at + stretch :]])
                at = min(at - (stretch if dropped or stretch > 3 else 1), len(self._best.moves) - stretch - 1)

    def _change_dice(self) -> None:
        """Better dice often show the mistake sooner: the highest, or those of another key."""
        rolls = list(dict.fromkeys([(10**9,) * 10, *(move.dice for move in self._best.moves if move.dice)]))[:8]
        for dice in rolls:
            self._attempt([move._replace(dice=dice) for move in self._best.moves])

    def _search_breadth_first(self) -> None:
        limit, seen = self._keys + _KEYS_TO_SEARCH, set[str]()
        waiting = deque([(Play(self._spec), tuple[Move, ...]())])
        while waiting and len(waiting[0][1]) + 1 < len(self._best.moves):
            before, moves = waiting.popleft()
            for game, move, error in (each for key in _keys_of(before) for each in self._rolls(before, key)):
                if self._keys > limit or (error and self._adopt(error, (*moves, move))):
                    return
                if not error and (position := game.position()) not in seen:
                    seen.add(position)
                    waiting.append((game, (*moves, move)))

    def _rolls(self, before: Play, key: str) -> Iterator[tuple[Play, Move, RuleError | None]]:
        """A key with each roll in turn, counting up as a mileometer does."""
        dice: list[int] = []
        for _ in range(_ROLLS_OF_A_KEY):
            game, sides = before.copy(), list[int]()
            move, error = self._press(game, Move(key, tuple(dice)), sides)
            yield game, move, error
            dice = list(move.dice)
            while dice and dice[-1] == sides[len(dice) - 1]:
                dice.pop()
            if not dice:
                return
            dice[-1] += 1


def _pressed(game: Play, key: str, roll: Roll, inspector: Inspector) -> RuleError | None:
    try:
        game.press(key, roll)
        inspector.inspect(game)
    except RuleError as error:
        return error
    return None


def _keys_of(game: Play) -> Iterable[str]:
    """The keys that may mean something."""
    if game.stage is Stage.PLAYING:
        return dict.fromkeys(chr(code) for binding in game.bindings() for code in binding.codes)
    return [*"01234", pressed(game.spec.start_key)]
