"""What the verifier is told about a conveyor game."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random

from tigen.basic.dialect import Dialect
from tigen.families.contract import GAME_OVER, TURN, Field, Move, Referee, Scenario, View, lasting, play
from tigen.families.conveyor import players, scenarios
from tigen.families.conveyor.reader import Reader
from tigen.families.conveyor.reference import DICE, Game
from tigen.families.conveyor.schema import ConveyorSpec
from tigen.schema.validation import fitted


class ConveyorReferee(Referee[Game]):
    """The RND contract: a game starts with one RND for each die that is dealt. Then each turn rolls the dice for the
    belt, in the order of its steps, and last the die for the basket. In TI BASIC each of those takes its own RND. In
    Extended BASIC they are the base-6 digits of one.
    """

    thorough_turns = 334_000  # a million, over the three runs

    def __init__(self, spec: ConveyorSpec, dialect: Dialect) -> None:
        spec, _ = fitted(spec)
        self._spec = spec
        self._reader = Reader(spec, dialect)
        self.dice_per_rnd = spec.double_time_steps + 1 if dialect is Dialect.XB else 1
        sounds, most_hands = spec.sounds, 2 * spec.columns // DICE
        for_each_hand = lasting(sounds.new_hand, sounds.repeated_hand[dialect], sounds.shift_change)
        once = lasting(sounds.start, sounds.shot, sounds.chance, sounds.double_time, sounds.game_over)
        self.longest_move = once + most_hands * for_each_hand

    @cached_property
    def goals(self) -> Sequence[str]:  # type: ignore[override]
        """All that the basic scenarios bring about on the reference model, as a spec may rule out any rare event."""
        events = dict.fromkeys((TURN, GAME_OVER))
        for plays in (scenarios.shift_changes, scenarios.several_games):
            for moves in plays(self._spec):
                game = self.new_game()
                for move in moves:
                    play(game, move)
                    events.update(dict.fromkeys(game.events))
        return tuple(events)

    def new_game(self) -> Game:
        return Game(self._spec)

    def view(self, game: Game) -> View:
        return self._reader.view(game)

    def rule(self, game: Game, field: Field) -> str:
        """Several rules move the score. It is the last of them to have acted that decides what it shows."""
        if field.rule == "the score" and "top score" in game.events:
            return "the top score"
        if field.rule == "the score" and len(game.hands_scored) + game.events.count("chance") == 1:
            return f"the points of {game.hands_scored[0].name if game.hands_scored else 'Chance'}"
        return field.rule

    def opening(self) -> str:
        return players.keys_to_a_turn(self.new_game())

    def name_of_move(self, game: Game, keys: str) -> str:
        return next((name for name in ("skip", "shift", "chance") if game.keys[name] == keys[0].upper()), "shoot")

    def input_states(self) -> Mapping[str, Sequence[Move]]:
        return scenarios.input_states(self._spec)

    def scenarios(self, thorough: bool) -> Sequence[Scenario]:
        return scenarios.scenarios(self._spec, thorough)

    def tactics(self) -> Mapping[str, Callable[[Game, Random], Sequence[Move]]]:
        return scenarios.TACTICS

    random_keys = staticmethod(players.random_keys)
    typical_keys = staticmethod(players.tidy_keys)
    greedy_keys = staticmethod(players.greedy_keys)
