"""The score card family as the verifier sees it.

The RND contract, in both dialects: one RND for each die thrown, from left to right, as ``INT(RND*6)+1``. The first
throw of a turn is drawn after the key that ends the turn before, or that gives the number of players.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random

from tigen.basic.dialect import Dialect
from tigen.families.contract import Move, Referee, Scenario, View, improvise, lasting, play, typed
from tigen.families.scorecard import reference
from tigen.families.scorecard.plays import Plays
from tigen.families.scorecard.reader import Reader
from tigen.families.scorecard.reference import DICE, FACES, Dice, Game, Phase
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.schema.play import GAME_OVER, TURN
from tigen.schema.validation import fitted

_PLAYING = (Phase.THROWING, Phase.CHOOSING)


class ScoreCardReferee(Referee[Game]):
    def __init__(self, spec: ScoreCardGame, dialect: Dialect) -> None:
        spec, _ = fitted(spec)
        self.spec = spec
        self.reader, self.plays = Reader(spec, dialect), Plays(spec)
        self.longest_move = lasting(*vars(spec.tunes).values())
        self.people = range(1, len(spec.players) + 1)
        card = self.plays.card
        possible = {
            reference.BONUS: card.bonus and max(self.plays.subtotals) >= card.bonus.threshold,
            reference.JOKER: card.joker and len(card.boxes) > 1,
            reference.TIE: len(spec.players) > 1,
        }
        always = (TURN, reference.THROW, reference.PREVIEW, reference.REFUSAL, GAME_OVER, reference.ANOTHER_GAME)
        self.goals = (*always, *(event for event, can_happen in possible.items() if can_happen))

    def new_game(self) -> Game:
        return Game(self.spec)

    def view(self, game: Game) -> View:
        return self.reader.view(game)

    def seat(self, game: Game) -> int:
        return game.player

    def winners(self, game: Game) -> tuple[int, ...]:
        return game.winners if len(game.scores) > 1 else ()

    def name_of_move(self, game: Game, keys: str) -> str:
        if game.phase is not Phase.THROWING:
            return "fill a box"
        return "keep the dice" if keys == self.plays.enter else "throw again"

    def input_states(self) -> Mapping[str, Sequence[Move]]:
        plays = self.plays
        start = plays.game(1, ())
        choosing = [*start, *map(Move, plays.keep)]
        states: dict[str, Sequence[Move]] = {Phase.TITLE.value: (), Phase.HELP.value: typed(plays.help)}
        if self.spec.throws > 1:
            states[Phase.THROWING.value] = start
            states["throwing, after a letter"] = [*start, Move(plays.letters[1])]
        return states | {
            Phase.CHOOSING.value: choosing,
            "choosing, after a digit": [*choosing, Move("1")],
            "choosing, after two digits": [*choosing, *typed("10")],
            "choosing, after a refusal": [*choosing, Move(plays.enter)],
            "the preview": [*start, Move(plays.preview)],
            Phase.OVER.value: plays.whole_game([True]),
        }

    def scenarios(self, thorough: bool) -> Sequence[Scenario]:
        return self.plays.scenarios(thorough)

    def tactics(self) -> Mapping[str, Callable[[Game, Random], Sequence[Move]]]:
        return {
            "make five alike": lambda game, random: self._turn_with(game, (random.choice(FACES),) * DICE, random),
            "score well": self._score_well,
            "preview": lambda _game, _random: typed(self.plays.preview),
            "play to the end": self._finish,
        }

    def random_keys(self, game: Game, random: Random) -> str:
        if game.phase is Phase.THROWING:
            return "".join(letter for letter in self.plays.letters if random.random() < 0.5) + self.plays.enter
        if game.phase is Phase.CHOOSING:
            return self._choose(game, random.choice(game.allowed()))
        return self._move_on(game)

    def greedy_keys(self, game: Game, random: Random) -> str:
        """Keep the commonest face, unless the dice already fill a box with its best; then take the most points."""
        if game.phase not in _PLAYING:
            return self._move_on(game)
        box = max(game.allowed(), key=game.worth)
        if game.phase is Phase.CHOOSING:
            return self._choose(game, box)
        if game.worth(box) == max(self.plays.worths[box]):
            return self.plays.enter
        _, kept = max((count, face) for face, count in Counter(game.dice).items())
        others = (letter for letter, face in zip(self.plays.letters, game.dice, strict=True) if face != kept)
        return "".join(others) + self.plays.enter

    def _move_on(self, game: Game) -> str:
        return self.plays.again if game.phase is Phase.OVER else self.opening()

    def _choose(self, game: Game, box: int) -> str:
        return self.plays.erase * bool(game.entry) + self.plays.option(box)

    def _turn_with(self, game: Game, dice: Dice, random: Random, box: int | None = None) -> Sequence[Move]:
        """Throw these dice, if there is a throw left, and score them: in ``box``, if that is allowed."""
        if game.phase is Phase.TITLE:
            return typed(str(random.randint(1, len(self.spec.players))), dice)
        if game.phase not in _PLAYING:
            return ()
        moves: list[Move] = []
        while game.phase is Phase.THROWING:
            for move in typed(self.plays.letters * (not moves) + self.plays.enter, dice):
                play(game, move)
                moves.append(move)
        allowed = game.allowed()
        return [*moves, *typed(self._choose(game, box if box in allowed else random.choice(allowed)), dice)]

    def _score_well(self, game: Game, random: Random) -> Sequence[Move]:
        box = game.allowed()[0] if game.phase in _PLAYING else 0
        return self._turn_with(game, self.plays.best(box), random, box)

    def _finish(self, game: Game, random: Random) -> Sequence[Move]:
        moves = []
        while game.phase in _PLAYING:
            keys = self.plays.enter if game.phase is Phase.THROWING else self.random_keys(game, random)
            moves += improvise(game, keys, random)
        return moves
