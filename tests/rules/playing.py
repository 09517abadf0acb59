"""Loading the games, and playing them on the reference model."""

from functools import cache
from random import Random

from tigen.rules.reference import Play, Stage
from tigen.schema.loading import load_spec

GAMES = ("shut-the-box", "farkle", "crown-and-anchor", "generala")


@cache
def game(name):
    return load_spec(name)


def fair(seed):
    random = Random(seed)
    return lambda count, sides=6: [random.randint(1, sides) for _ in range(count)]


def random_strategy(random):
    def at_random(state):
        move, arguments = random.choice(state._host.legal_moves())
        getattr(state, move.name)(*arguments)

    return at_random


def played_out(spec, strategies, seed):
    """A whole game, with a strategy for each seat."""
    play = Play.started(spec, len(strategies), fair(seed))
    while play.stage is Stage.PLAYING:
        move, arguments = play.choice_of(strategies[play.state.player])
        play.called(move, arguments)
        play.moments = play.events = play.sounds = ()
    return play
