"""The search on the reference model for plays that reach all that the rules can do.

A *target* is something to reach: a statement, one way of a condition, one side of a comparison, an end of a range, a
look of a widget. Some have a *distance*, such as how far the sides of a comparison were from meeting. For each target
the search keeps the play that came nearest, and of those the cheapest. It goes on from these plays again and again,
each time with another manner of play and other loaded dice, for as long as that brings any target nearer.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random
from typing import Any, NamedTuple

from tigen.families.contract import Move, Throw
from tigen.families.rules import players
from tigen.families.rules.inspection import Inspector, Shown
from tigen.families.rules.probes import Kind, Probes
from tigen.rules.game import Game
from tigen.rules.panels import Digits, Gauge, Legal, Marker, Panel
from tigen.rules.reference import REFUSAL, Decision, Play, Stage
from tigen.rules.state import Dice, Many, Scalar
from tigen.rules.values import RuleError

Loading = Callable[[int], int]  # gives a side of a die that has so many
Manner = Callable[[Play], Decision]

_MOST_LOADED = 40  # dice of one key, after which they are fair: rules may roll until the luck turns
_PATIENCE = (2, 8, 8, 20, 60)  # steps for which a run goes on without coming nearer to anything
_STEPS_BACK = (0, 0, 0, 1, 1, 2, 4)
_RIVALS = 3  # targets that are drawn for each run, of which the one that was tried least is taken
_LONGEST_PLAY = 1500  # in cost


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """The keys of one move, or of the way to a game, and the game after them."""

    before: Step | None
    moves: tuple[Move, ...]
    game: Play
    shown: Shown = ()
    cost: int = 0  # the keys and the redraws, from the title screen
    decision: Decision | None = None
    throws: tuple[Throw, ...] = ()  # of the last key
    style: tuple[Manner, Loading] | None = None  # of the run that it was found in

    def path(self) -> list[Step]:
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]

    def play(self) -> list[Move]:
        return [move for step in self.path() for move in step.moves]


class Nearest(NamedTuple):
    distance: int
    cost: int
    step: Step


class Search:
    """``nearest`` has the best play for each target, and ``mistakes`` each RuleError with the play that raised it."""

    def __init__(self, spec: Game, seed: str) -> None:
        self.probes = Probes(spec)
        self.nearest: dict[Hashable, Nearest] = {}
        self.mistakes: list[tuple[RuleError, list[Move]]] = []
        self.root = Step(None, (), self.probes.new_game())
        self._spec, self._random = self.probes.spec, Random(seed)
        self._inspector = Inspector(self._spec)
        self._variables = _scalars(self._spec)
        self._targets_of = cache(self._find_targets)
        self._tries: Counter[Hashable] = Counter()
        self._work = self._gains = 0
        self._style: tuple[Manner, Loading] | None = None

    def run(self, work: int) -> None:
        """Search for about so many keys and moves of the computer. It counts no time, so it is repeatable."""
        random, limit = self._random, self._work + work
        for table in players.tables(self._spec):
            if start := self._step(self.root, players.opening(self._spec, *table), _loading(random)):
                self._go_on(start, _PATIENCE[1], limit)
        for runs in count():
            if self._work >= limit or not self.nearest:
                return
            if runs % 16 == 0:
                pools = [list(self.nearest), *filter(None, self._unfinished())]
            target = min(random.choices(random.choice(pools), k=_RIVALS), key=self._tries.__getitem__)
            self._tries[target] += 1
            self._work += 1
            distance, _, step = self.nearest[target]
            if random.random() < 0.3:
                self._vary(step, distance)
            else:
                path = step.path()
                self._go_on(path[max(len(path) - 1 - random.choice(_STEPS_BACK), 0)], random.choice(_PATIENCE), limit)

    def _unfinished(self) -> tuple[list[Hashable], list[Hashable]]:
        """The targets that are still some way off; and those on a line with a branch that is not yet taken."""
        probes = self.probes.probes
        lines = {probes[number].place.line for number, _ in self.missed()}
        numbered = [target for target in self.nearest if isinstance(target, tuple) and isinstance(target[0], int)]
        return (
            [target for target, nearest in self.nearest.items() if nearest.distance],
            [target for target in numbered if probes[target[0]].place.line in lines],
        )

    def wanted(self) -> list[tuple[int, int]]:
        """The targets that are statements and branches: a probe's number, and its reading."""
        readings = {Kind.STATEMENT: (0,), Kind.CONDITION: (False, True)}
        return [(n, each) for n, probe in enumerate(self.probes.probes) for each in readings.get(probe.kind, ())]

    def missed(self) -> list[tuple[int, int]]:
        return [target for target in self.wanted() if {(*target, False), (*target, True)}.isdisjoint(self.nearest)]

    # Runs

    def _go_on(self, start: Step, patience: int, limit: int) -> None:
        """Play on in one manner, with one loading of the dice: new ones, or those that led here."""
        kept = start.style if self._random.random() < 0.4 else None
        self._style = manner, loading = kept or (self._manner(), _loading(self._random))
        step: Step | None = start
        idle = 0
        while step and idle < patience and step.cost < _LONGEST_PLAY and self._work < limit:
            gains = self._gains
            step = self._next(step, manner, loading)
            idle = 0 if self._gains > gains else idle + 1
            if step and step.game.stage is Stage.OVER:
                return

    def _next(self, step: Step, manner: Manner, loading: Loading) -> Step | None:
        game = step.game
        if game.stage is Stage.PLAYING:
            return self._decide(step, manner(game), loading)
        start = players.opening(self._spec, *self._random.choice(players.tables(self._spec)))
        return self._step(step, players.keys_to_a_turn(game, start), loading)

    def _decide(self, step: Step, decision: Decision, loading: Loading) -> Step | None:
        return self._step(step, players.keys_for(step.game, decision, self._random), loading, decision)

    def _vary(self, last: Step, distance: int) -> None:
        """Play the end of a play again, with a change to one step: a die, or a number that is typed."""
        random, path = self._random, last.path()[1:]
        changeable = [at for at, step in enumerate(path) if step.throws or (step.decision and step.decision[1])]
        if not changeable:
            return
        first = changeable[-min(random.choice((1, 1, 2, 2, 3, 4, 6)), len(changeable))]
        step = path[first].before
        for old in path[first:]:
            dice, decision = list(old.moves[-1].dice), old.decision
            if old is path[first] and dice:
                for at in random.sample(range(len(dice)), min(random.randint(1, 2), len(dice))):
                    dice[at] = random.choice((random.choice(dice), random.randrange(720_720)))
            elif old is path[first] and decision:
                change = random.choice((-1, 1)) * ((distance + random.randint(0, 1)) // random.randint(1, 4) or 1)
                decision = decision[0], ((decision[1][0] + change) % (decision[0].choices or 1),)
            if step is None or step.game.stage is not (old.before or old).game.stage:
                return
            if decision is None:
                step = self._step(step, "".join(move.key for move in old.moves), _given(dice, random))
            elif decision[0] in step.game.moves():
                step = self._decide(step, decision, _given(dice, random))

    def _manner(self) -> Manner:
        random, declared = self._random, self._spec.rules.declared
        liked = random.sample(declared.moves, len(declared.moves))
        made: set[Decision] = set()

        def at_random(game: Play) -> Decision:
            return players.random_move(game, random)

        def carelessly(game: Play) -> Decision:
            move = random.choice(game.moves())
            return move, () if move.choices is None else (players.some_number(move.choices - 1, random),)

        def by_habit(game: Play) -> Decision:
            """The best liked move that is legal. A place is not chosen twice running, as that often undoes a move."""
            for move in liked:
                for _ in range(min(2 * (move.choices or 0), 12) or 1):
                    decision = move, () if move.choices is None else (random.randrange(move.choices),)
                    if decision not in made and game.allows(*decision):
                        if made and next(iter(made))[0] is not move:
                            made.clear()
                        made.update([decision] * (move.choices is not None))
                        return decision
            made.clear()
            return at_random(game)

        def as_the_computer(game: Play) -> Decision:
            try:
                return players.strategy_move(game.copy(), random, self._spec.rules.computer)
            except RuleError:  # it need not cope with what a person has begun
                return at_random(game)

        def with_slips(game: Play) -> Decision:
            return (carelessly if random.random() < 0.5 else at_random)(game)

        return random.choice([at_random, with_slips, by_habit, by_habit, *[as_the_computer] * declared.has_computer])

    # Steps

    def _step(self, before: Step, keys: str, loading: Loading, decision: Decision | None = None) -> Step | None:
        """Press the keys, and note what they reach. None if they show a mistake in the rules."""
        game, moves, readings = before.game.copy(), list[Move](), self.probes.readings
        throws: list[Throw] = []

        def roll(count: int, sides: int = 6, /) -> Sequence[int]:
            choose = loading if len(throws) < _MOST_LOADED else _fair(self._random)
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
            self._work += 20
            return None
        cost = before.cost + len(keys) + len(game.moments)
        step = Step(before, tuple(moves), game, shown, cost, decision, tuple(throws), self._style)
        game.moments = ()
        self._note(step, [pair for reading in in_the_move for pair in self._targets_of(reading, False)])
        self._note(step, [pair for reading in readings for pair in self._targets_of(reading, True)])
        self._note(step, self._outcomes(step))
        return step

    def _note(self, step: Step, reached: Sequence[tuple[Hashable, int]] | Iterator[tuple[Hashable, int]]) -> None:
        nearest, cost, new = self.nearest, step.cost, []
        for target, distance in reached:
            if (known := nearest.get(target)) is None:
                new.append((target, distance))
            elif distance < known.distance:
                nearest[target] = Nearest(distance, cost, step)
                self._gains += 1
                self._tries[target] //= 2
            elif distance == known.distance and cost < known.cost:
                nearest[target] = Nearest(distance, cost, step)
        # Readings come in a set's order, which differs from one process to the next. The order of targets must not.
        for target, distance in sorted(new, key=lambda pair: (repr(pair[0]), pair[1])):
            nearest.setdefault(target, Nearest(distance, cost, step))
            self._gains += 1

    def _find_targets(self, reading: tuple[Hashable, int], for_the_screen: bool) -> list[tuple[Hashable, int]]:
        """The targets that a probe's reading reaches, each with its distance.

        A guard that is tested only to light a hint is a target apart from the same guard in a move.
        """
        source, value = reading
        if isinstance(source, Scalar):
            name = self._variables[source]
            ends: list[tuple[Hashable, int]] = [((name, "low"), abs(value - source.low))]
            ends.append(((name, "high"), abs(value - source.high)))
            if beyond := max(source.low - value, value - source.high, 0):
                ends.append(((name, "capped", value > source.high), beyond - 1))
            return ends
        assert isinstance(source, int)
        if self.probes.probes[source].kind is Kind.COMPARISON:
            return [((source, (value > 0) - (value < 0), for_the_screen), max(abs(value) - 1, 0))]
        return [((source, int(value), for_the_screen), 0)]

    def _outcomes(self, step: Step) -> Iterator[tuple[Hashable, int]]:
        """The targets that can be seen from outside the rules."""
        game, before = step.game, step.before or step
        if game.stage not in (Stage.PLAYING, Stage.OVER):
            return
        yield from ((("event", event, game.people < game.players), 0) for event in game.events)
        yield ("table", game.stage.name, game.players, game.people), 0
        hints = [
            values
            for panel, values in zip(self._inspector.panels, step.shown, strict=True)
            if isinstance(panel.source, Legal)
        ]
        yield ("keys", *hints, *(move.name for move in game.moves())), 0
        if step.decision and REFUSAL in game.events:
            yield ("refusal", step.decision[0].name, re.sub(r"\d", "", game.message)), 0
        if game.stage is Stage.OVER:
            yield ("result", game.result), 0
        if step.throws and step.decision and game.people == game.players:
            yield ("roll", step.decision[0].name, tuple(throw.sides for throw in step.throws[:12])), 0
        if step.decision and not step.decision[0].typed:
            yield ("move", step.decision[0].name, step.decision[1], step.moves[-1].key), 0
        for number, (panel, values) in enumerate(zip(self._inspector.panels, step.shown, strict=True)):
            olds = before.shown[number] if before.shown else (None,) * len(values)
            for slot, (old, value) in enumerate(zip(olds, values, strict=True)) if olds != values else ():
                if old != value:
                    yield from _looks(panel, number, slot, old, value)


def _scalars(spec: Game) -> dict[Scalar[Any], str]:
    """The name of the variable that each range belongs to."""
    variables = list(spec.rules.declared.variables.values())
    variables += [part for dice in variables if isinstance(dice, Dice) for part in (dice.held, dice.kind)]
    scalars = ((each.scalar if isinstance(each, Many) else each, each.name) for each in variables)
    return {scalar: name for scalar, name in scalars if isinstance(scalar, Scalar)}


def _looks(panel: Panel, number: int, slot: int, old: int | None, value: int) -> Iterator[tuple[Hashable, int]]:
    """The targets that a slot of a panel reaches, as it changes to `value`."""
    yield ("slot", number, slot, old is None), 0
    match look := panel.look:
        case Digits(width, _, blank):
            lengths = [0 if each in (None, blank) else len(str(each)) for each in (old, value)]
            yield ("digits", number, *lengths, value < 0), 0
            yield ("widest", number), 10**width - 1 - value
            yield ("narrowest", number), value + 10 ** (width - 1) - 1
        case Gauge(_, full) | Marker(_, _, int(full)):
            cells = look.width if isinstance(look, Gauge) else len(look.places) - 1
            place, rest = divmod(value * cells, full)
            yield ("start of a cell", number, min(max(place, -1), cells + 1)), rest // cells
            yield ("end of a cell", number, min(max(place, -1), cells + 1)), (full - 1 - rest) // cells
        case _:
            yield ("look", number, value), 0


def _fair(random: Random) -> Loading:
    return lambda sides: int(random.random() * sides) + 1


def _given(dice: Sequence[int], random: Random) -> Loading:
    """These dice, and then fair ones."""
    supply = iter(dice)
    return lambda sides: (next(supply, 0) or random.randint(1, sides)) % sides or sides


def _loading(random: Random) -> Loading:
    """One of the ways in which dice make what is rare: all alike, of few faces, in a run, or high."""
    fair, counter = _fair(random), count(random.randrange(6))
    favourites = [random.choice((0.0, 0.999, random.random(), random.random())) for _ in range(3)]
    luck = random.choice((0.5, 0.8, 1.0))

    def favouring(kinds: int) -> Loading:
        return lambda sides: (
            int(random.choice(favourites[:kinds]) * sides) + 1 if random.random() < luck else fair(sides)
        )

    def in_a_run(sides: int) -> int:
        return next(counter) % sides + 1 if random.random() < luck else fair(sides)

    return random.choice([fair, fair, favouring(1), favouring(1), favouring(2), favouring(3), in_a_run])
