"""The verifier's plan for a rule game: the plays that the search found, and those that follow from them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations_with_replacement, product
from math import comb, prod
from random import Random
from typing import NamedTuple

from tigen.families.contract import TURN, Move, RulesReached, Scenario, improvise, play
from tigen.families.rules import players
from tigen.families.rules.mistakes import Mistake, RecordedPlay, as_error, explained, false_examples
from tigen.families.rules.probes import Kind
from tigen.families.rules.rewriting import with_loops_counted
from tigen.families.rules.search import Search
from tigen.families.rules.targets import ENDS, Targets, Waypoint
from tigen.rules.game import Game
from tigen.rules.moves import Action
from tigen.rules.reference import Play, Stage
from tigen.rules.state import Best, Cursor, Typed
from tigen.schema.play import ENTER, RESTART, RESTART_WITHOUT_DISK, pressed

Moves = tuple[Move, ...]

_WORK, _THOROUGH_WORK = 12_000, 120_000  # of the search, in keys and moves of the computer
_ROLLS, _THOROUGH_ROLLS = 1296, 6**6  # the most that are tried of one throw
_AFTERMATH = 4  # moves after a play, in which a wrong value that is hidden may come to show
_ENDINGS = 8


class Plan(NamedTuple):
    """What the search found. It is only data, so that other processes need not search again."""

    thorough: bool
    reached: RulesReached
    input_states: tuple[tuple[str, Moves], ...]
    to_the_branches: tuple[Moves, ...]
    to_the_targets: tuple[Moves, ...]
    endings: tuple[Moves, ...]
    records: tuple[Moves, ...]  # that take a Best to each of its ends
    rolls: tuple[tuple[Moves, tuple[int, ...]], ...]  # each a play, and the sides of the dice that its last key rolls


@lru_cache(maxsize=2)
def plan_of(spec: Game, thorough: bool, /) -> Plan:
    """The plan, which both of a game's programs share. Raises RuleError for the mistakes that the search comes on."""
    search, counted = Search(spec, "plan"), with_loops_counted(spec)
    search.run(_THOROUGH_WORK if thorough else _WORK)
    if reports := [*false_examples(counted), *explained(counted, (Mistake(*each) for each in search.mistakes))]:
        raise as_error(reports)
    targets = search.targets
    bests = [name for name, each in spec.rules.declared.variables.items() if isinstance(each, Best)]
    return Plan(
        thorough,
        _reached(targets),
        tuple(_input_states(spec, targets).items()),
        to_the_branches=_furthest(_branching(targets)),
        to_the_targets=_furthest(targets.of_kind()),
        endings=_plays(targets.of_kind("result"))[:_ENDINGS],
        records=_plays(step for name, end in product(bests, ENDS) for step in targets.of_kind(name, end)),
        rolls=tuple((step.play(), tuple(each.sides for each in step.throws)) for step in targets.of_kind("roll")),
    )


def _plays(steps: Iterable[Waypoint]) -> tuple[Moves, ...]:
    return tuple(step.play() for step in sorted(dict.fromkeys(steps), key=lambda step: step.cost))


def _branching(targets: Targets) -> list[Waypoint]:
    """The steps that take a program's branches: those of the rules, the caps of variables, and each kind of ending."""
    kinds = [*targets.wanted(), *((name, "capped") for name in targets.variables.values())]
    dearest_first = sorted(targets.of_kind("result"), key=lambda step: -step.cost)
    endings = {re.sub(r"\d", "", step.game.result): step for step in dearest_first}
    return [*(step for kind in kinds for step in targets.of_kind(*kind)), *endings.values()]


def _furthest(steps: Sequence[Waypoint]) -> tuple[Moves, ...]:
    """The plays to these steps, but for those that are only the start of another."""
    on_the_way = {earlier for step in dict.fromkeys(steps) for earlier in step.path()[:-1]}
    return _plays(step for step in steps if step not in on_the_way)


def _reached(targets: Targets) -> RulesReached:
    probes, missed = targets.probes.probes, targets.missed()
    wanted, lacking = (Counter(probes[number].kind for number, _ in each) for each in (targets.wanted(), missed))
    gaps = [
        ("never runs" if probes[n].kind is Kind.STATEMENT else f"is never {str(way).lower()}", probes[n].place)
        for n, way in missed
        if probes[n].kind is Kind.STATEMENT or (n, not way) not in missed
    ]
    return RulesReached(
        statements=wanted[Kind.STATEMENT],
        statements_reached=(wanted - lacking)[Kind.STATEMENT],
        branches=wanted[Kind.CONDITION],
        branches_taken=(wanted - lacking)[Kind.CONDITION],
        gaps=tuple(sorted(gaps, key=lambda gap: (gap[1].file, gap[1].line))),
    )


def _input_states(spec: Game, targets: Targets) -> dict[str, Moves]:
    states: dict[str, Moves] = {Stage.TITLE.value: ()}
    for page in range(len(spec.instruction_pages)):
        states[f"page {page + 1} of the instructions"] = (Move(pressed(spec.help_key)), *[Move(ENTER)] * page)
    for count in range(max(spec.players[0], 2), spec.seats + 1) if spec.has_computer else ():
        states[f"{Stage.COMPUTERS.value}, of {count}"] = (Move(players.opening(spec, count)[0]),)
    for step in sorted(targets.of_kind("keys"), key=lambda step: step.cost):
        game = step.game
        legal = (move.name for move in game.moves() if move.typed or any(True for _ in game.legal_arguments(move)))
        name = f"{game.stage.value} with {', '.join(legal)}" if game.stage is Stage.PLAYING else game.stage.value
        states.setdefault(name, step.play())
    return states


def scenarios(spec: Game, plan: Plan) -> list[Scenario]:
    """`spec` must stop an endless loop."""
    most = _THOROUGH_ROLLS if plan.thorough else _ROLLS
    return [
        Scenario(
            "every branch and boundary of the rules",
            partial(_to_the_targets, spec, plan),
            essential=len(plan.to_the_branches),
        ),
        Scenario("cursors and typing", partial(_controls, spec, plan)),
        Scenario("another game", partial(_other_games, spec, plan)),
        *(Scenario("every roll", partial(_every_roll, spec, *each, most), once=True) for each in plan.rolls),
    ]


def _after(spec: Game, moves: Sequence[Move]) -> Play:
    game = RecordedPlay(spec)
    for move in moves:
        play(game, move)
    return game


def _aftermath(game: Play, random: Random, count: int = _AFTERMATH) -> list[Move]:
    """Up to so many moves more, which stop at the end of the turn. Greedy moves bring points into the open."""
    moves: list[Move] = []
    for _ in range(count):
        if game.stage is not Stage.PLAYING:
            break
        moves += improvise(game, players.keys_for(game, players.greedy_move(game, random, False)), random)
        if TURN in game.events:
            break
    return moves


def _to_the_targets(spec: Game, plan: Plan) -> Iterator[Moves]:
    random = Random("aftermath")
    yield from plan.to_the_branches
    for moves in plan.to_the_targets:
        yield (*moves, *_aftermath(_after(spec, moves), random))


def _controls(spec: Game, plan: Plan) -> Iterator[Moves]:
    """Each cursor is run into each edge. Each typed number is taken to its limit and beyond, and erased again."""
    random, tried = Random("controls"), set()
    for _, way in plan.input_states:
        game = _after(spec, way)
        for binding in game.bindings() if game.stage is Stage.PLAYING else ():
            if (variable := binding.variable) in tried or binding.action is not Action.MAKE:
                continue
            tried.add(variable)
            for keys in _sweeps(variable) if isinstance(variable, Cursor | Typed) else ():
                yield (*way, *improvise(game.copy(), keys + chr(binding.codes[0]), random))


def _sweeps(variable: Cursor | Typed) -> list[str]:
    if isinstance(variable, Typed):
        numbers = [str(variable.high + more) for more in (0, 1, 10)] + ["1234567890", "0987654321"]
        return [number + pressed(key) * n for number in numbers for key, n in (("ERASE", 0), ("LEFT", len(number)))]
    across, down = variable.across, variable.count // variable.across
    steps = [("RIGHT", across), ("DOWN", down), ("LEFT", across), ("UP", down), ("RIGHT", across)]
    ways = ["".join(pressed(key) * count for key, count in steps[:length]) for length in (2, 5)]
    letters = str.maketrans("".join(map(pressed, ("LEFT", "RIGHT", "UP", "DOWN"))), "SDEX")
    return ways + [way.translate(letters) for way in ways if variable.letters]


def _other_games(spec: Game, plan: Plan) -> Iterator[Moves]:
    """After each ending, a game at each table. With a Best, also after the console is switched off and on."""
    random, again = Random("other games"), pressed(spec.start_key)
    ways = [again, *[RESTART, RESTART_WITHOUT_DISK, RESTART + RESTART] * bool(plan.records)]
    for moves in dict.fromkeys(plan.endings + plan.records):
        before = _after(spec, moves)
        for way, table in product(ways[before.stage is not Stage.OVER :], players.tables(spec)):
            game = before.copy()
            yield (*moves, *improvise(game, way + players.opening(spec, *table), random), *_aftermath(game, random))
    for first, between, second in product(plan.records, ways[:3], plan.records):
        moves = (*first, Move(between), *second)
        if _after(spec, first).stage is _after(spec, moves).stage is Stage.OVER:
            yield from ((*moves, *map(Move, way + players.usual_opening(spec))) for way in ways[:2])


def _every_roll(spec: Game, moves: Moves, sides: Sequence[int], most: int) -> Iterator[Moves]:
    """Each set of faces is followed by one move."""
    random, way, followed = Random("rolls"), moves[:-1], set()
    before = _after(spec, way)
    for dice in _rolls(sides, most, random):
        move, faces = Move(moves[-1].key, dice), tuple(sorted(dice))
        if faces in followed:
            yield (*way, move)
        else:
            followed.add(faces)
            play(game := before.copy(), move)
            yield (*way, move, *_aftermath(game, random, 1))


def _rolls(sides: Sequence[int], most: int, random: Random) -> Iterator[tuple[int, ...]]:
    """Every roll. If there are too many, every set of faces in some order; and if there are too many of those, some."""
    if prod(sides) <= most:
        yield from product(*(range(1, each + 1) for each in sides))
    elif len(set(sides)) == 1 and comb(sides[0] + len(sides) - 1, len(sides)) <= most:
        for faces in combinations_with_replacement(range(1, sides[0] + 1), len(sides)):
            yield tuple(random.sample(faces, len(faces)))
    else:
        yield from (tuple(random.randint(1, each) for each in sides) for _ in range(most // 4))
