"""Players for any rule game, and the keys that make their moves."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from tigen.rules.game import Game
from tigen.rules.moves import Action, Move
from tigen.rules.reference import Decision, Play, Stage, fair
from tigen.rules.state import Cursor, Typed
from tigen.rules.values import RuleError, Strategy
from tigen.schema.play import ENTER, pressed

_GUESSES = 12  # at a legal number to type, before the likely ones are tried
_PLACES_WEIGHED = 16  # of one move, by the greedy player


def opening(spec: Game, people: int, computers: int = 0) -> str:
    """The keys that start a game, from the title screen."""
    players = people + computers
    first = str(players) if spec.players[0] < spec.seats else pressed(spec.start_key)
    return first + str(computers) * (spec.has_computer and players > 1)


def tables(spec: Game) -> list[tuple[int, int]]:
    """Each number of people and of computers who can play together."""
    return [
        (players - computers, computers)
        for players in range(spec.players[0], spec.seats + 1)
        for computers in range(players if spec.has_computer else 1)
    ]


def usual_opening(spec: Game) -> str:
    """The fewest people, against as few computers as can be; or with none, if the game has none."""
    return opening(spec, *min(tables(spec), key=lambda table: (not table[1], table)))


def keys_to_a_turn(game: Play, start: str) -> str:
    """The next keys on the way to a game that `start` opens, or none if it is a person's move."""
    return {
        Stage.TITLE: start,
        Stage.HELP: ENTER,
        Stage.COMPUTERS: str(game.players - 1),
        Stage.PLAYING: "",
        Stage.OVER: pressed(game.spec.start_key),
    }[game.stage]


def keys_for(game: Play, decision: Decision, random: Random | None = None) -> str:
    """Keys that make a move: by the first of its inputs, or by any at `random`."""
    move, arguments = decision
    ways = [each for each in game.bindings() if each.move is move and each.action is Action.MAKE]
    way, place = random.choice(ways) if random else ways[0], sum(arguments)
    if way.variable is None:
        return chr(way.codes[place])
    now: int = getattr(game.state, way.variable.name)
    if isinstance(way.variable, Typed):
        return pressed("ERASE") * len(str(now or "")) + str(place or "") + ENTER
    assert isinstance(way.variable, Cursor)
    (row, column), (to_row, to_column) = divmod(now, way.variable.across), divmod(place, way.variable.across)
    steps = {"DOWN": to_row - row, "UP": row - to_row, "RIGHT": to_column - column, "LEFT": column - to_column}
    return "".join(pressed(key) * count for key, count in steps.items()) + chr(way.codes[0])


def random_move(game: Play, random: Random) -> Decision:
    """Any move that is legal, each as likely as another, and then any of its legal places or numbers."""
    moves = game.moves()
    for move in random.sample(moves, len(moves)):
        if (arguments := random_arguments(game, move, random)) is not None:
            return move, arguments
    return game.any_legal_move()


def random_arguments(game: Play, move: Move, random: Random) -> tuple[int, ...] | None:
    """Arguments with which a move is legal, or None if none are found."""
    if move.choices is None:
        return () if game.is_legal(move, ()) else None
    if move.typed:
        guesses = [some_number(move.choices - 1, random) for _ in range(_GUESSES)] + game.likely_numbers(move)
    else:
        guesses = random.sample(range(move.choices), move.choices)
    return next(((guess,) for guess in guesses if game.is_legal(move, (guess,))), None)


def some_number(high: int, random: Random) -> int:
    """A number up to `high`, which is as likely to be short as long."""
    return random.randint(0, min(high, 10 ** random.randint(1, len(str(high))) - 1))


def greedy_move(game: Play, random: Random, lowest_wins: bool) -> Decision:
    """The move that does most for the player's own score, with dice that it imagines. A win comes before any score."""
    seat = game.state.player

    def merit(decision: Decision) -> tuple[int, int]:
        after = game.copy()
        after.roll = fair(random)
        try:
            after.make(*decision)
        except RuleError:  # choose it, so that the mistake may show in a game that is really played
            return 2, 0
        won = 1 if seat in after.winners else -bool(after.winners)
        return won, after.scores[seat] * (-1 if lowest_wins else 1)

    decisions = [(move, arguments) for move in game.moves() for arguments in _some_arguments(game, move, random)]
    if not decisions:
        return game.any_legal_move()
    random.shuffle(decisions)
    return max(decisions, key=merit) if len(decisions) > 1 else decisions[0]


def _some_arguments(game: Play, move: Move, random: Random) -> Sequence[tuple[int, ...]]:
    if move.typed:
        return [each for _ in range(3) if (each := random_arguments(game, move, random)) is not None]
    legal = list(game.legal_arguments(move))
    return legal if len(legal) <= _PLACES_WEIGHED else random.sample(legal, _PLACES_WEIGHED)


def strategy_move(game: Play, random: Random, strategy: Strategy) -> Decision:
    """The move that a strategy calls. Like the computer, it may keep notes in the game's variables."""
    game.roll = fair(random)
    return game.legal_choice_of(strategy)
