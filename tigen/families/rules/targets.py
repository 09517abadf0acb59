"""What the search looks for in a game's rules, and the best play that it has found for each thing.

A *target* is something to reach: a statement, one way of a condition, one side of a comparison, an end of a range, a
look of a widget. Some have a *distance*, such as how far the sides of a comparison were from meeting. For each target
the play that came nearest is kept, and of those the cheapest.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from tigen.families.contract import Move, Throw
from tigen.families.rules.inspection import Shown
from tigen.families.rules.probes import Kind, Probes
from tigen.families.rules.styles import Style
from tigen.rules.game import Game
from tigen.rules.panels import Digits, Gauge, Legal, Marker, Panel
from tigen.rules.reference import COMPUTER_MOVE, REFUSAL, Decision, Play, Stage
from tigen.rules.state import Dice, Many, Scalar

ENDS = {"high": 1, "low": -1}  # of a range, each with the way to it

Reading = tuple[Hashable, int]


@dataclass(frozen=True, eq=False, slots=True)
class Waypoint:
    """The keys of one move, or of the way to a game, and the game after them."""

    before: Waypoint | None
    moves: tuple[Move, ...]
    game: Play
    shown: Shown = ()
    cost: int = 0  # the keys and the redraws, from the title screen
    decision: Decision | None = None
    throws: tuple[Throw, ...] = ()  # of the last key
    style: Style | None = None  # of the run that it was found in

    def path(self) -> list[Waypoint]:
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]

    def play(self) -> tuple[Move, ...]:
        return tuple(move for step in self.path() for move in step.moves)


class Nearest(NamedTuple):
    distance: int
    cost: int
    step: Waypoint


class Targets:
    """``gains`` counts the times that a target was first reached or came nearer, and ``tries`` the runs from each."""

    def __init__(self, probes: Probes, panels: Sequence[Panel]) -> None:
        self.probes, self._panels = probes, panels
        self.nearest: dict[Hashable, Nearest] = {}
        self.variables = _scalars(probes.spec)
        self.gains = 0
        self.tries: Counter[Hashable] = Counter()
        self._targets_of = cache(self._find_targets)

    def of_kind(self, *kind: Hashable) -> list[Waypoint]:
        """The plays for the targets whose names start so."""
        nearest = self.nearest.items()
        return [each.step for target, each in nearest if isinstance(target, tuple) and target[: len(kind)] == kind]

    def wanted(self) -> list[tuple[int, int]]:
        """The targets that are statements and branches: a probe's number, and its reading."""
        readings = {Kind.STATEMENT: (0,), Kind.CONDITION: (False, True)}
        return [(n, each) for n, probe in enumerate(self.probes.probes) for each in readings.get(probe.kind, ())]

    def missed(self) -> list[tuple[int, int]]:
        return [target for target in self.wanted() if {(*target, False), (*target, True)}.isdisjoint(self.nearest)]

    def unfinished(self) -> tuple[list[Hashable], ...]:
        """Targets that are some way off; comparisons whose sides have not met; those beside a branch not taken."""
        probes = self.probes.probes
        lines = {probes[number].place.line for number, _ in self.missed()}
        numbered = [target for target in self.nearest if isinstance(target, tuple) and isinstance(target[0], int)]
        unmet = [target for target in numbered if probes[target[0]].kind is Kind.COMPARISON]
        return (
            [target for target, nearest in self.nearest.items() if nearest.distance],
            [target for target in unmet if (target[0], 0, target[2]) not in self.nearest],
            [target for target in numbered if probes[target[0]].place.line in lines],
        )

    def add(self, step: Waypoint, in_the_move: Iterable[Reading], for_the_screen: Iterable[Reading]) -> None:
        """Take note of a step, with the readings of the probes."""
        by_computer = COMPUTER_MOVE in step.game.events
        self._note(step, [pair for each in in_the_move for pair in self._targets_of(each, False, by_computer)])
        self._note(step, [pair for each in for_the_screen for pair in self._targets_of(each, True, by_computer)])
        self._note(step, self._outcomes(step))

    def _note(self, step: Waypoint, reached: Iterable[tuple[Hashable, int]]) -> None:
        nearest, cost, new = self.nearest, step.cost, []
        for target, distance in reached:
            if (known := nearest.get(target)) is None:
                new.append((target, distance))
            elif distance < known.distance:
                nearest[target] = Nearest(distance, cost, step)
                self.gains += 1
                self.tries[target] //= 2
            elif distance == known.distance and cost < known.cost:
                nearest[target] = Nearest(distance, cost, step)
        # Readings come in a set's order, which differs from one process to the next. The order of targets must not.
        for target, distance in sorted(new, key=lambda pair: (repr(pair[0]), pair[1])):
            nearest.setdefault(target, Nearest(distance, cost, step))
            self.gains += 1

    def _find_targets(self, reading: Reading, for_the_screen: bool, by_computer: bool) -> list[tuple[Hashable, int]]:
        """The targets that a probe's reading reaches, each with its distance.

        A guard that is tested only to light a hint is a target apart from the same guard in a move. A value that
        the computer reaches is apart from a person's, as only the keys of a person's play can be repeated.
        """
        source, value = reading
        if isinstance(source, Scalar):
            name = self.variables[source]
            ends = [((name, end, by_computer), abs(value - getattr(source, end))) for end in ENDS]
            beyond = max(source.low - value, value - source.high, 0)
            return [*ends, *[((name, "capped", value > source.high), beyond - 1)] * (beyond > 0)]
        assert isinstance(source, int)
        if self.probes.probes[source].kind is Kind.COMPARISON:
            return [((source, (value > 0) - (value < 0), for_the_screen), max(abs(value) - 1, 0))]
        return [((source, int(value), for_the_screen), 0)]

    def _outcomes(self, step: Waypoint) -> Iterator[tuple[Hashable, int]]:
        """The targets that can be seen from outside the rules."""
        game, before = step.game, step.before or step
        if game.stage not in (Stage.PLAYING, Stage.OVER):
            return
        yield from ((("event", event, game.people < game.players), 0) for event in game.events)
        yield ("table", game.stage.name, game.players, game.people), 0
        hints = [
            values for panel, values in zip(self._panels, step.shown, strict=True) if isinstance(panel.source, Legal)
        ]
        yield ("keys", game.stage.name, *hints, *(move.name for move in game.moves())), 0
        if step.decision and REFUSAL in game.events:
            yield ("refusal", step.decision[0].name, re.sub(r"\d", "", game.message)), 0
        if game.stage is Stage.OVER:
            yield ("result", game.result), 0
        if step.throws and step.decision and game.people == game.players:
            yield ("roll", step.decision[0].name, tuple(throw.sides for throw in step.throws[:12])), 0
        if step.decision and not step.decision[0].typed:
            yield ("move", step.decision[0].name, step.decision[1], step.moves[-1].key), 0
        for number, (panel, values) in enumerate(zip(self._panels, step.shown, strict=True)):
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
