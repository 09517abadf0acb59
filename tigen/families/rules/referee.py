"""A rule game as the verifier sees it.

The RND contract, in both dialects: one RND for each die, as ``INT(RND*sides)``, in the order in which the rules roll
them. A draw from a bag and a random number are each one die.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random

from tigen.basic.dialect import Dialect
from tigen.families.contract import GAME_OVER, TURN, Move, Player, Referee, RulesReached, Scenario, View, improvise
from tigen.families.rules import players
from tigen.families.rules.mistakes import RecordedPlay
from tigen.families.rules.plan import Plan, plan_of, scenarios
from tigen.families.rules.reader import Reader
from tigen.families.rules.rewriting import methods_of, names_in, with_loops_counted
from tigen.rules.game import Game
from tigen.rules.reference import COMPUTER_MOVE, Decision, Stage
from tigen.rules.values import RuleError, Strategy

# Console seconds. Rules may pause as they like, and several computers may have long turns after one key.
_LONGEST_PAUSE, _LONGEST_MOVE, _LONGEST_COMPUTERS_TURN = 10.0, 60.0, 400.0
_KEYS_SIMULATED, _GAMES_SAMPLED = 60_000, 5


class RulesReferee(Referee[RecordedPlay]):
    def __init__(self, spec: Game, dialect: Dialect) -> None:
        self._spec, self._dialect = spec, dialect
        self._rules = with_loops_counted(spec)
        self._lowest_wins = any("win_lowest" in names_in(each.__code__) for each in methods_of(spec.rules).values())
        self._opening = players.usual_opening(spec)
        self._plan: Plan | None = None
        self.joystick = spec.joystick
        self.longest_pause = _LONGEST_PAUSE
        self.longest_move = _LONGEST_MOVE + _LONGEST_COMPUTERS_TURN * (spec.seats - 1) * spec.has_computer
        self.people = range(spec.players[0], spec.seats + 1)
        self.usual_people = min(max(spec.players[0], 2), spec.seats)
        names = [move.name for move in spec.rules.declared.moves]
        self.goals = (TURN, GAME_OVER, *names, *[COMPUTER_MOVE] * spec.has_computer)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._rules, self._dialect)

    def new_game(self) -> RecordedPlay:
        return RecordedPlay(self._rules, keeps_best=self._dialect is Dialect.XB)

    def view(self, game: RecordedPlay) -> View:
        try:
            return self._reader.view(game)
        except RuleError as error:
            raise game.explained(error) from None

    def opening(self) -> str:
        return self._opening

    def plan(self, thorough: bool) -> Plan:
        return self._plan if self._plan and self._plan.thorough == thorough else plan_of(self._spec, thorough)

    def adopt(self, plan: Plan) -> None:
        self._plan = plan

    def input_states(self) -> Mapping[str, Sequence[Move]]:
        return dict((self._plan or self.plan(False)).input_states)

    def scenarios(self, thorough: bool) -> Sequence[Scenario]:
        return scenarios(self._rules, self.plan(thorough))

    def rules_reached(self, thorough: bool) -> RulesReached:
        return self.plan(thorough).reached

    def tactics(self) -> Mapping[str, Callable[[RecordedPlay, Random], Sequence[Move]]]:
        return {}  # the plan has steered into the rare states already

    def random_keys(self, game: RecordedPlay, random: Random) -> str:
        return self._keys(game, lambda: players.random_move(game, random), random)

    def greedy_keys(self, game: RecordedPlay, random: Random) -> str:
        return self._keys(game, lambda: players.greedy_move(game, random, self._lowest_wins), random)

    def typical_keys(self, game: RecordedPlay, random: Random) -> str:
        """A person who plays as the computer does, or at random if it does not play."""
        if not self._spec.rules.declared.has_computer:
            return self._keys(game, lambda: players.random_move(game, random))
        return self._keys(game, lambda: players.strategy_move(game.copy(), random, self._rules.rules.computer))

    def moves_timed(self, game: RecordedPlay) -> int:
        return game.in_a_turn + game.events.count(COMPUTER_MOVE)

    def usual_games(self) -> int:
        """The most for which the random player presses no more than about so many keys."""
        keys, random = 0, Random(0)
        for _ in range(_GAMES_SAMPLED):
            game = self.new_game()
            improvise(game, self.opening_for(self.usual_people), random)
            while game.stage is not Stage.OVER and keys < _KEYS_SIMULATED:
                keys += len(improvise(game, self.random_keys(game, random), random))
        return next((games for games in (1000, 500, 200) if games * keys / _GAMES_SAMPLED <= _KEYS_SIMULATED), 100)

    def opening_for(self, people: int) -> str:
        return players.opening(self._spec, people)

    def seat(self, game: RecordedPlay) -> int:
        return game.state.player

    def winners(self, game: RecordedPlay) -> frozenset[int]:
        return game.winners

    def name_of_move(self, game: RecordedPlay, keys: str) -> str:
        return next(binding.move.name for binding in game.bindings() if ord(keys[-1]) in binding.codes)

    def players(self) -> Mapping[str, Player[RecordedPlay]]:
        rules = self._rules.rules
        computer = {"computer": self.player_of(rules.computer)} if rules.declared.has_computer else {}
        return {**super().players(), **computer}

    def player_of(self, strategy: Strategy) -> Player[RecordedPlay]:
        """Like the computer, the strategy is given the class of rules, and calls a move."""
        return lambda game, random: self._keys(game, lambda: players.strategy_move(game, random, strategy))

    def _keys(self, game: RecordedPlay, decide: Callable[[], Decision], random: Random | None = None) -> str:
        try:
            return players.keys_to_a_turn(game, self.opening()) or players.keys_for(game, decide(), random)
        except RuleError as error:
            raise game.explained(error) from None
