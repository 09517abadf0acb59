"""The search on the reference model for plays that reach all that the rules can do.

It goes on from the best play for some target again and again, each time in another manner and with other loaded dice,
for as long as that brings any target nearer.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product
from random import Random
from typing import Any

from tigen.families.contract import TURN, Move, Throw
from tigen.families.rules import players
from tigen.families.rules.inspection import Inspector
from tigen.families.rules.probes import Probes
from tigen.families.rules.styles import Loading, Manner, Style, fair_dice, given_dice, some_loading
from tigen.families.rules.targets import ENDS, Nearest, Targets, Waypoint
from tigen.rules.game import Game
from tigen.rules.reference import Decision, Stage
from tigen.rules.state import number_of
from tigen.rules.values import Array, RuleError

_MOST_LOADED = 40  # dice of one key, after which they are fair: rules may roll until the luck turns
_PATIENCE = (2, 8, 8, 20, 60)  # steps for which a run goes on without coming nearer to anything
_STEPS_BACK = (0, 0, 0, 1, 1, 2, 4)
_RIVALS = 3  # targets that are drawn for each run, of which the one that was tried least is taken
_VARIATIONS = 10  # of a play whose target is unfinished
_SPLICES = 4  # of a turn, in each round
_ROUNDS, _SPARE_ROUNDS = 6, 3
_WORK_OF_A_MISTAKE = 100  # so that rules which go wrong at every turn, or loop for ever, are soon reported
_LONGEST_REPEAT = 16  # steps
_LONGEST_PLAY = 1500  # in cost


class Search:
    """``targets`` has the best play for each target, and ``mistakes`` each RuleError with the play that raised it."""

    def __init__(self, spec: Game, seed: str) -> None:
        self._probes = Probes(spec)
        self.mistakes: list[tuple[RuleError, list[Move]]] = []
        self.root = Waypoint(None, (), self._probes.new_game())
        self._spec, self._random = self._probes.spec, Random(seed)
        self._inspector = Inspector(self._spec)
        self.targets = Targets(self._probes, self._inspector.panels)
        self._pumped: set[Waypoint] = set()
        self._work = 0
        self._style: Style | None = None

    def run(self, work: int) -> None:
        """Search for about so many keys and moves of the computer. It counts no time, so it is repeatable.

        While a statement or a branch is not reached, it goes on for half as long again. Otherwise it stops early
        after a round that brings nothing nearer. With mistakes to report, it stops halfway.
        """
        for table in players.tables(self._spec):
            if start := self._step(self.root, players.opening(self._spec, *table), some_loading(self._random)):
                self._go_on(start, _PATIENCE[1], work)
        for rounds in range(1, _ROUNDS + _SPARE_ROUNDS + 1):
            gains = self.targets.gains
            self._wander(max(work * rounds // _ROUNDS, self._work + work // (2 * _ROUNDS)))
            self._pump()
            self._splice()
            self._mirror()
            if self.mistakes and rounds >= _ROUNDS // 2:
                return
            if not self.targets.missed() and (self.targets.gains == gains or rounds >= _ROUNDS):
                break
        self._win_alone()

    def _wander(self, limit: int) -> None:
        """Go on from the plays that have been found, and vary them."""
        random = self._random
        for runs in count():
            if self._work >= limit or not self.targets.nearest:
                return
            if runs % 16 == 0:
                pools = [list(self.targets.nearest), *filter(None, self.targets.unfinished())]
            target = min(random.choices(pool := random.choice(pools), k=_RIVALS), key=self.targets.tries.__getitem__)
            self.targets.tries[target] += 1
            self._work += 1
            if random.random() < 0.4:
                for _ in range(1 if pool is pools[0] else _VARIATIONS):
                    self._vary(self.targets.nearest[target])
            else:
                path = self.targets.nearest[target].step.path()
                self._go_on(path[max(len(path) - 1 - random.choice(_STEPS_BACK), 0)], random.choice(_PATIENCE), limit)

    def _pump(self) -> None:
        """What took a number to its highest or lowest may take another further, if it is done again and again."""
        for name, end in product(self.targets.variables.values(), ENDS):
            if (nearest := self.targets.nearest.get((name, end, False))) is None or nearest.step in self._pumped:
                continue
            self._pumped.add(last := nearest.step)
            path = last.path()[1:]
            for first in reversed(range(max(len(path) - _LONGEST_REPEAT, 0), len(path))):
                # A stretch that is worth repeating starts with a roll, or is a single move.
                if path[first].decision and (path[first].throws or first == len(path) - 1):
                    self._repeat(last, path[first:])

    def _splice(self) -> None:
        """The turn that took a capped number highest may take it beyond its cap, if it comes later in a game."""
        nearest = self.targets.nearest
        steps = dict.fromkeys(step for each in nearest.values() for step in each.step.path()[-4:])
        starts = [step for step in steps if TURN in step.game.events and step.game.persons_move]
        for scalar, name in self.targets.variables.items() if starts else ():
            if scalar.capped and (name, "high", False) in nearest and (name, "capped", True) not in nearest:
                path = nearest[name, "high", False].step.path()
                first = max(at for at, step in enumerate(path[:-1]) if TURN in step.game.events or not step.decision)
                for start in self._random.choices(starts, k=_SPLICES):
                    self._replay(start, path[first + 1 :])

    def _mirror(self) -> None:
        """Look for a tie, by giving everybody the turns that one player had in a game that is over."""
        spec = self._spec
        endings = [each.step for each in self.targets.nearest.values() if each.step.game.stage is Stage.OVER]
        if spec.seats == 1 or not endings or ("result", spec.words.tie) in self.targets.nearest:
            return
        ending = min(self._random.choices(endings, k=2), key=lambda step: step.cost)
        seat = self._random.choice([*ending.game.winners, 0])
        turns: list[list[Waypoint]] = [[]]
        for step in _moves_of(seat, ending):
            turns[-1].append(step)
            turns += [[]] * (TURN in step.game.events)
        people = max(spec.players[0], 2)
        last = self._step(self.root, players.opening(spec, people), fair_dice(self._random))
        for turn in [turn for turn in turns for _ in range(people)] * 2:
            last = last and self._replay(last, turn)

    def _win_alone(self) -> None:
        """Look for a lone player's win, by making alone the moves with which others have won."""
        spec = self._spec
        if spec.players[0] == 1 and ("result", spec.words.you_win) not in self.targets.nearest:
            start = self._step(self.root, players.opening(spec, 1), fair_dice(self._random))
            for ending in self.targets.of_kind("result"):
                if start and ending.game.winners:
                    self._replay(start, _moves_of(min(ending.game.winners), ending))

    def _repeat(self, start: Waypoint, stretch: Sequence[Waypoint]) -> None:
        """Repeat for as long as that gains, or promises to take a number to its end. Then try each move once."""
        step, times = start, 0
        while step.cost < _LONGEST_PLAY:
            gains = self.targets.gains
            if (further := self._replay(step, stretch)) is None:
                break
            if self.targets.gains == gains and not self._promises(step, further):
                break
            step, times = further, times + 1
        for move in step.game.moves() if times > 1 and step.game.persons_move else ():
            if (arguments := players.random_arguments(step.game, move, self._random)) is not None:
                self._decide(step, (move, arguments), fair_dice(self._random))

    def _promises(self, before: Waypoint, after: Waypoint) -> bool:
        """Whether, at this rate, a number will soon come to an end of its range that it has never had."""
        repeats = (_LONGEST_PLAY // 2 - after.cost) // max(after.cost - before.cost, 1)
        for (scalar, name), (end, sign) in product(self.targets.variables.items(), ENDS.items()):
            known = self.targets.nearest.get((name, end, False))
            if "." not in name and known and known.distance:
                old, new = (max(sign * n for n in _numbers(getattr(each.game.state, name))) for each in (before, after))
                if new > old and new + repeats * (new - old) >= sign * getattr(scalar, end):
                    return True
        return False

    # Runs

    def _go_on(self, start: Waypoint, patience: int, limit: int) -> None:
        """Play on in one manner, with one loading of the dice: new ones, or those that led here."""
        kept = start.style if self._random.random() < 0.4 else None
        self._style = manner, loading = kept or Style.at_random(self._spec.rules, self._random)
        step: Waypoint | None = start
        idle = 0
        while step and idle < patience and step.cost < _LONGEST_PLAY and self._work < limit:
            gains = self.targets.gains
            step = self._next(step, manner, loading)
            idle = 0 if self.targets.gains > gains else idle + 1
            if step and step.game.stage is Stage.OVER:
                return

    def _next(self, step: Waypoint, manner: Manner, loading: Loading) -> Waypoint | None:
        game = step.game
        if game.stage is Stage.PLAYING:
            return self._decide(step, manner(game), loading)
        start = players.opening(self._spec, *self._random.choice(players.tables(self._spec)))
        return self._step(step, players.keys_to_a_turn(game, start), loading)

    def _decide(self, step: Waypoint, decision: Decision, loading: Loading) -> Waypoint | None:
        return self._step(step, players.keys_for(step.game, decision, self._random), loading, decision)

    def _vary(self, nearest: Nearest) -> None:
        """Play the end of a play again, with a change to one step: its dice, or the place or number that it chooses."""
        random, distance, path = self._random, nearest.distance, nearest.step.path()[1:]
        changeable = [at for at, step in enumerate(path) if step.throws or (step.decision and step.decision[1])]
        if not changeable:
            return
        first = changeable[-min(random.choice((1, 1, 2, 2, 3, 4, 6)), len(changeable))]
        old = path[first]
        dice, decision = list(old.moves[-1].dice), old.decision
        if dice:
            for at in random.sample(range(len(dice)), min(random.randint(1, 2), len(dice))):
                dice[at] = random.choice((random.choice(dice), random.randrange(720_720)))
        elif decision:
            change = random.choice((-1, 1)) * ((distance + random.randint(0, 1)) // random.randint(1, 4) or 1)
            decision = decision[0], ((decision[1][0] + change) % (decision[0].choices or 1),)
        changed = replace(old, moves=(*old.moves[:-1], Move(old.moves[-1].key, tuple(dice))), decision=decision)
        self._replay(old.before or self.root, [changed, *path[first + 1 :]])

    def _replay(self, start: Waypoint, stretch: Sequence[Waypoint]) -> Waypoint | None:
        """Make the same moves with the same dice from another place, as far as they fit."""
        step: Waypoint | None = start
        for old in stretch:
            if step is None or step.game.stage is not (old.before or old).game.stage:
                return None
            loading = given_dice(old.moves[-1].dice, self._random)
            if old.decision is None:
                step = self._step(step, "".join(move.key for move in old.moves), loading)
            elif old.decision[0] in step.game.moves():
                step = self._decide(step, old.decision, loading)
        return step

    # Steps

    def _step(self, before: Waypoint, keys: str, loading: Loading, decision: Decision | None = None) -> Waypoint | None:
        """Press the keys, and note what they reach. None if they show a mistake in the rules."""
        game, moves, readings = before.game.copy(), list[Move](), self._probes.readings
        throws: list[Throw] = []

        def roll(count: int, sides: int = 6, /) -> Sequence[int]:
            choose = loading if len(throws) < _MOST_LOADED else fair_dice(self._random)
            throws.append(Throw(tuple(choose(sides) for _ in range(count)), sides))
            return throws[-1].dice

        readings.clear()
        try:
            for key in keys:
                throws.clear()
                try:
                    game.press(key, roll)
                finally:
                    moves.append(Move(key, tuple(die for throw in throws for die in throw.dice)))
                    self._work += 1 + len(game.moments)
            in_the_move = list(readings)
            readings.clear()
            shown = self._inspector.inspect(game)
        except RuleError as error:
            self.mistakes.append((error, [*before.play(), *moves]))
            self._work += _WORK_OF_A_MISTAKE
            return None
        cost = before.cost + len(keys) + len(game.moments)
        step = Waypoint(before, tuple(moves), game, shown, cost, decision, tuple(throws), self._style)
        game.moments = ()
        self.targets.add(step, in_the_move, readings)
        return step


def _moves_of(seat: int, last: Waypoint) -> list[Waypoint]:
    """One player's part of a play."""
    return [step for step in last.path() if step.before and step.decision and step.before.game.state.player == seat]


def _numbers(value: Any) -> list[int]:
    return [number for item in value for number in _numbers(item)] if isinstance(value, Array) else [number_of(value)]
