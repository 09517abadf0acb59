"""The pig family as the verifier sees it.

The RND contract, in both dialects: one RND for each roll, as ``INT(RND*6)+1``. The computer's rolls are drawn after the
key that ends its opponent's turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from random import Random

from tigen.basic.dialect import Dialect
from tigen.families.contract import Move, Referee, Scenario, View, lasting
from tigen.families.pig.reader import Reader
from tigen.families.pig.reference import ANOTHER_GAME, COMPUTER_TURN, HOLD, LOSS, Game, Phase
from tigen.families.pig.schema import PigGame
from tigen.schema.hands import FACES
from tigen.schema.play import GAME_OVER, TURN, pressed
from tigen.schema.validation import fitted

Play = list[Move]

_SECONDS_A_ROLL = 3.0  # ample for the computer's pause and the drawing
_WIDEST_NUMBERS = (10, 100, 1000)


class PigReferee(Referee[Game]):
    goals = (TURN, HOLD, LOSS, COMPUTER_TURN, GAME_OVER, ANOTHER_GAME)

    def __init__(self, spec: PigGame, dialect: Dialect) -> None:
        spec, _ = fitted(spec)
        self.spec, self.reader = spec, Reader(spec, dialect)
        self.people = range(1, len(spec.players) + 1)
        keys = spec.keys
        self.help, self.roll, self.hold, self.again = (
            pressed(key) for key in (keys.help, keys.roll, keys.hold, keys.again)
        )
        self.loser = spec.losing_faces[0]
        self.safe = [face for face in FACES if face not in spec.losing_faces]
        tunes, computers_rolls = spec.tunes, spec.computer.holds_at // min(self.safe) + 2
        two_turns = 2 * lasting(tunes.roll, tunes.lost, tunes.hold) + lasting(tunes.winner, tunes.title)
        self.longest_move = computers_rolls * (lasting(tunes.roll) + _SECONDS_A_ROLL) + two_turns
        self.longest_move += spec.computer.shows_loss_for / 1000

    def new_game(self) -> Game:
        return Game(self.spec)

    def view(self, game: Game) -> View:
        return self.reader.view(game)

    def seat(self, game: Game) -> int:
        return game.player

    def winners(self, game: Game) -> tuple[int]:
        return (game.player,)

    def name_of_move(self, game: Game, keys: str) -> str:
        return "hold" if keys.upper() == self.hold else "roll"

    def input_states(self) -> Mapping[str, Sequence[Move]]:
        return {
            Phase.TITLE.value: (),
            Phase.HELP.value: [Move(self.help)],
            "the start of a turn": [Move("2")],
            "the middle of a turn": [Move("2"), *self._rolls(self.safe[:1])],
            Phase.OVER.value: [Move("2"), *self._bank(self.spec.goal)],
        }

    def scenarios(self, thorough: bool) -> Sequence[Scenario]:
        return [
            Scenario("every start of a turn", lambda: self._starts(4 if thorough else 3)),
            Scenario("the computer's choices", self._computer_turns),
            Scenario("every score", self._scores),
            Scenario("numbers from widest to narrowest", self._wide_numbers),
            Scenario("each player wins, and plays again", self._wins),
        ]

    def tactics(self) -> Mapping[str, Callable[[Game, Random], Sequence[Move]]]:
        def near_the_goal(game: Game, random: Random) -> Sequence[Move]:
            if game.phase is not Phase.PLAYING:
                return ()
            return self._bank(self.spec.goal - game.scores[game.player] - game.turn_total - random.randint(-1, 6))

        return {
            "start": lambda _game, random: [Move(str(random.randint(1, len(self.spec.players))))],
            "come near the goal": near_the_goal,
            "give the computer luck": lambda _game, random: [self._lose(random.choices(self.safe, k=30))],
        }

    def random_keys(self, game: Game, random: Random) -> str:
        return self._keys(game, hold=bool(game.turn_total or not self.spec.must_roll) and random.random() < 0.5)

    def greedy_keys(self, game: Game, random: Random) -> str:
        """Roll while that gains more, on average, than it risks."""
        risk = game.turn_total * len(self.spec.losing_faces)
        return self._keys(game, hold=game.phase is Phase.PLAYING and (game.holding_wins or risk >= sum(self.safe)))

    def _keys(self, game: Game, hold: bool) -> str:
        if game.phase is Phase.PLAYING:
            return self.hold if hold else self.roll
        return self.again if game.phase is Phase.OVER else self.opening()

    def _faces_for(self, points: int) -> list[int]:
        """Safe faces that add up to the points; if none do, to as few more as can be."""
        ways: dict[int, list[int]] = {0: []}
        for total, face in product(range(points), reversed(self.safe)):
            if total in ways:
                ways.setdefault(total + face, [face, *ways[total]])
        return sorted(ways[min(total for total in ways if total >= points)], reverse=True)

    def _rolls(self, faces: Sequence[int]) -> Play:
        return [Move(self.roll, (face,)) for face in faces]

    def _bank(self, points: int) -> Play:
        return [*self._rolls(self._faces_for(points)), Move(self.hold, (self.loser,))]

    def _lose(self, computer: Sequence[int] = ()) -> Move:
        """Lose a turn. If the computer is next, it is offered these faces and then a losing one."""
        return Move(self.roll, (self.loser, *computer, self.loser))

    def _starts(self, length: int) -> Iterator[Play]:
        for faces in product(FACES, repeat=length):
            yield [Move("2"), *self._rolls(faces), Move(self.hold), Move(self.hold)]

    def _computer_turns(self) -> Iterator[Play]:
        holds_at, goal = self.spec.computer.holds_at, self.spec.goal
        for points in (*range(max(holds_at - 6, 0), holds_at + 2), goal - 1, goal):
            for face in FACES:
                yield [Move("1"), self._lose([*self._faces_for(points), face])]
        # Turn by turn the computer comes to each distance from the goal, where it must hold early to win.
        steady = self._lose(self._faces_for(holds_at))
        for turns, first in product(range(max(goal // holds_at - 2, 0), goal // holds_at + 1), self.safe):
            lead = [Move("1"), self._lose([*self._faces_for(holds_at - 1), first]), *[steady] * turns]
            for points in range(1, min(holds_at, 30) + 1):
                yield [*lead, self._lose(self._faces_for(points))]

    def _scores(self) -> Iterator[Play]:
        goal = self.spec.goal
        for points in (*range(1, goal, goal // 120 + 1), goal - 1, goal, goal + 1, goal + 6, goal + goal // 5):
            yield [Move("2"), *self._bank(points), self._lose(), *self._bank(1)]

    def _wide_numbers(self) -> Iterator[Play]:
        """Each player's turn total of each width is lost, and is banked; a game that it wins is followed by another."""
        most = str(len(self.spec.players))
        for seat, points in product(range(len(self.spec.players)), _WIDEST_NUMBERS):
            turn = [Move(most), *[self._lose()] * seat, *self._rolls(self._faces_for(points))]
            yield [*turn, self._lose(), *self._rolls(self.safe[:1])]
            yield [*turn, Move(self.hold), Move(self.again), Move(most)]

    def _wins(self) -> Iterator[Play]:
        most = len(self.spec.players)
        for people, winner in [(count, seat) for count in range(1, most + 1) for seat in range(count)]:
            first_round = [move for _ in range(people) for move in self._bank(self.spec.goal // 2)]
            game = [Move(str(people)), *first_round, *[self._lose()] * winner, *self._bank(self.spec.goal)]
            for next_people in (1, most):
                yield [*game, Move(self.again), Move(str(next_people)), *self._bank(1), *[self._lose()] * most]
