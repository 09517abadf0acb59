"""The verifier's plan for a rule game: the plays that the search found, and those that follow from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations_with_replacement, product
from math import comb, prod
from random import Random

from tigen.families.contract import TURN, Move, RulesReached, Scenario, improvise, play
from tigen.families.rules import players
from tigen.families.rules.mistakes import Mistake, RecordedPlay, as_error, explained, false_examples
from tigen.families.rules.probes import Kind
from tigen.families.rules.rewriting import with_loops_counted
from tigen.families.rules.search import Search
from tigen.families.rules.targets import ENDS, Step
from tigen.rules.game import Game
from tigen.rules.reference import Play, Stage
from tigen.rules.state import Best
from tigen.schema.play import ENTER, RESTART, RESTART_WITHOUT_DISK, pressed

Moves = list[Move]

_WORK, _THOROUGH_WORK = 12_000, 120_000  # of the search, in keys and moves of the computer
_ROLLS, _THOROUGH_ROLLS = 1296, 6**6  # the most that are tried of one throw
_AFTERMATH = 4  # moves after a play, in which a wrong value that is hidden may come to show
_ENDINGS = 8


@lru_cache(maxsize=2)
def plan_of(spec: Game, thorough: bool, /) -> Plan:
    """The plan, which both of a game's programs share. Raises RuleError for the mistakes that the search comes on."""
    return Plan(spec, thorough)


class Plan:
    def __init__(self, spec: Game, thorough: bool) -> None:
        self._spec = with_loops_counted(spec)
        search = Search(spec, "plan")
        self.targets = search.targets
        search.run(_THOROUGH_WORK if thorough else _WORK)
        mistakes = (Mistake(*each) for each in search.mistakes)
        if reports := [*false_examples(self._spec), *explained(self._spec, mistakes)]:
            raise as_error(reports)
        self.input_states = self._input_states()
        most = _THOROUGH_ROLLS if thorough else _ROLLS
        self.scenarios = [
            Scenario("every branch and boundary of the rules", self._to_the_targets),
            Scenario("another game", self._other_games),
            *(
                Scenario("every roll", partial(self._every_roll, step, most), once=True)
                for step in self.targets.of_kind("roll")
            ),
        ]

    def reached(self) -> RulesReached:
        probes, missed = self.targets.probes.probes, self.targets.missed()
        wanted, lacking = (Counter(probes[n].kind for n, _ in targets) for targets in (self.targets.wanted(), missed))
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

    def _after(self, moves: Sequence[Move]) -> Play:
        game = RecordedPlay(self._spec)
        for move in moves:
            play(game, move)
        return game

    def _input_states(self) -> dict[str, Sequence[Move]]:
        spec = self._spec
        states: dict[str, Sequence[Move]] = {Stage.TITLE.value: ()}
        for page in range(len(spec.instruction_pages)):
            states[f"page {page + 1} of the instructions"] = [Move(pressed(spec.help_key)), *[Move(ENTER)] * page]
        for count in range(max(spec.players[0], 2), spec.seats + 1) if spec.has_computer else ():
            states[f"{Stage.COMPUTERS.value}, of {count}"] = [Move(players.opening(spec, count)[0])]
        for step in sorted(
            self.targets.of_kind("keys") + self.targets.of_kind("table", Stage.OVER.name), key=lambda step: step.cost
        ):
            game = step.game
            legal = (move.name for move in game.moves() if next(game.legal_arguments(move), None) is not None)
            name = f"{game.stage.value} with {', '.join(legal)}" if game.stage is Stage.PLAYING else game.stage.value
            states.setdefault(name, step.play())
        return states

    def _to_the_targets(self) -> Iterator[Moves]:
        steps = dict.fromkeys(nearest.step for nearest in self.targets.nearest.values())
        on_the_way = {earlier for step in steps for earlier in step.path()[:-1]}
        random = Random("aftermath")
        for step in steps:
            if step not in on_the_way:
                yield step.play() + self._aftermath(step.game.copy(), random, _AFTERMATH)

    def _aftermath(self, game: Play, random: Random, count: int) -> Moves:
        """Up to so many moves more. They stop at the end of the turn."""
        moves: Moves = []
        for _ in range(count):
            if game.stage is not Stage.PLAYING:
                break
            moves += improvise(game, players.keys_for(game, players.greedy_move(game, random, False)), random)
            if TURN in game.events:
                break
        return moves

    def _other_games(self) -> Iterator[Moves]:
        """After each ending, a game at each table: at once, and after the console has been switched off and on."""
        spec, random = self._spec, Random("other games")
        endings = sorted(dict.fromkeys(self.targets.of_kind("result")), key=lambda step: step.cost)[:_ENDINGS]
        bests = [name for name, each in spec.rules.declared.variables.items() if isinstance(each, Best)]
        records = [step for name in bests for end in ENDS for step in self.targets.of_kind(name, end)]
        ways = [pressed(spec.start_key)]
        if bests:
            ways += [RESTART, RESTART_WITHOUT_DISK, RESTART + RESTART]
        for step, way, table in product(dict.fromkeys(endings + records), ways, players.tables(spec)):
            if step.game.stage is Stage.OVER or way != ways[0]:
                game = step.game.copy()
                moves = improvise(game, way + players.opening(spec, *table), random)
                yield step.play() + moves + self._aftermath(game, random, _AFTERMATH)
        for step, way in product(records, (RESTART, RESTART_WITHOUT_DISK)):
            again = [*step.play(), Move(way), *step.play()]
            for last in ways if step.game.stage is Stage.OVER else ():
                if self._after(again).stage is Stage.OVER:
                    yield again + [Move(key) for key in last + players.usual_opening(spec)]

    def _every_roll(self, step: Step, most: int) -> Iterator[Moves]:
        assert step.before
        random, way = Random("rolls"), step.before.play() + list(step.moves[:-1])
        before, followed = self._after(way), set()
        for dice in _rolls([throw.sides for throw in step.throws], most, random):
            game, move = before.copy(), Move(step.moves[-1].key, dice)
            play(game, move)
            new = tuple(sorted(dice)) not in followed
            followed.add(tuple(sorted(dice)))
            yield [*way, move, *self._aftermath(game, random, new)]


def _rolls(sides: Sequence[int], most: int, random: Random) -> Iterator[tuple[int, ...]]:
    """Every roll. If there are too many, every set of faces in some order; and if there are too many of those, some."""
    if prod(sides) <= most:
        yield from product(*(range(1, each + 1) for each in sides))
    elif len(set(sides)) == 1 and comb(sides[0] + len(sides) - 1, len(sides)) <= most:
        for faces in combinations_with_replacement(range(1, sides[0] + 1), len(sides)):
            yield tuple(random.sample(faces, len(faces)))
    else:
        yield from (tuple(random.randint(1, each) for each in sides) for _ in range(most // 4))
