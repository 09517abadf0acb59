"""The four games against figures that were worked out from their rules, outside tigen."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from tests.rules.playing import GAMES, game, played_out, random_strategy
from tigen.rules.reference import Play, Stage, check_example, loaded


def rolls(count):
    """Each sorted roll, and the number of ways to throw it."""
    for roll in itertools.combinations_with_replacement(range(1, 7), count):
        yield roll, math.factorial(count) // math.prod(map(math.factorial, Counter(roll).values()))


@pytest.mark.parametrize("name", GAMES)
def test_the_examples_hold(name):
    for example in game(name).rules.declared.examples:
        check_example(game(name), example)


@cache
def shutting_choices(tiles):
    """For each roll from these open tiles: its chance, and the tiles that can be left open."""

    def endings(play):
        if play.state.owed == 0:
            return {tuple(play.state.tiles)}
        found = set()
        for move, arguments in play.legal_moves():
            twin = play.copy()
            twin.called(move, arguments)
            found |= endings(twin)
        return found

    count = 2 if sum(tiles) > 6 else 1
    totals = Counter(map(sum, itertools.product(range(1, 7), repeat=count)))
    choices = []
    for total, ways in totals.items():
        dice = (total // 2, total - total // 2) if count == 2 else (total,)
        play = Play.started(game("shut-the-box"), 1, loaded(dice))
        for place, tile in enumerate(tiles):
            play.state.tiles[place] = tile
        play.state.left = sum(tiles)
        play.state.roll()
        choices.append((Fraction(ways, 6**count), endings(play) if play.stage is Stage.PLAYING else set()))
    return choices


def test_the_chances_of_shutting_the_box():
    @cache
    def best(tiles):
        choices = shutting_choices(tiles) if any(tiles) else ()
        return sum(chance * max(map(best, left), default=0) for chance, left in choices) if choices else 1

    @cache
    def highest_first(tiles):
        choices = shutting_choices(tiles) if any(tiles) else ()
        picks = [(chance, min(left, key=lambda each: each[::-1])) for chance, left in choices if left]
        return sum(chance * highest_first(left) for chance, left in picks) if choices else 1

    start = tuple(range(1, 10))
    assert best(start) == Fraction(956177159, 9795520512)
    assert round(100 * float(highest_first(start)), 4) == 9.4766


@pytest.mark.parametrize(
    ("count", "farkles", "points"),
    [(1, 4, 150), (2, 16, 1800), (3, 60, 18750), (4, 204, 186000), (5, 600, 1755750), (6, 1080, 17811000)],
)
def test_farkles_and_the_best_points_of_every_roll(count, farkles, points):
    def best(play, first):
        most = play.state.total
        for die in range(first, count):
            if play.state.player == 0 and play.state.can(play.state.pick, die):
                twin = play.copy()
                twin.state.pick(die)
                most = max(most, best(twin, die + 1))
        return most

    lost = total = 0
    for roll, ways in rolls(count):
        play = Play.started(game("farkle"), 2, loaded(roll))
        play.state.left = count
        for die in range(count, 6):
            play.state.dice.held[die] = True
        play.state.roll()
        lost += ways * (play.state.player == 1)
        total += ways * best(play, 0)
    assert (lost, total) == (farkles, points)


def test_the_farkle_computer_beats_a_random_player_nine_times_in_ten():
    spec, wins = game("farkle"), 0
    for seed in range(40):
        strategies = [spec.rules.computer, random_strategy(Random(seed))][:: 1 if seed % 2 else -1]
        wins += played_out(spec, strategies, seed).winners == {strategies.index(spec.rules.computer)}
    assert wins >= 36


def test_a_stake_of_one_on_a_sign():
    gains = Counter()
    for roll in itertools.product(range(1, 7), repeat=3):
        state = Play.started(game("crown-and-anchor"), 1, loaded(roll)).state
        state.choose(3)
        state.stake(1)
        state.roll()
        gains[state.purse - 100] += 1
    assert gains == {-1: 125, 1: 75, 2: 15, 3: 1}


def test_the_hands_of_generala():
    scoring, won = Counter(), 0
    for roll, ways in rolls(5):
        play = Play.started(game("generala"), 1, loaded(roll))
        play.state.throw()
        won += ways * (play.winners == {0})
        for box in (6, 7, 8):
            scoring[box, play.state.points(box)] += ways
    assert [scoring[6, 25], scoring[7, 35], scoring[8, 45], won] == [240, 300, 156, 6]


def test_holding_the_commonest_face_for_a_generala():
    @cache
    def chance(held, throws):
        total = 0
        for roll, ways in rolls(5 - held):
            play = Play.started(game("generala"), 1, loaded(roll))
            state = play.state
            state.throws = throws
            for die in range(held):
                state.dice[die], state.dice.held[die] = 6, True
            state.throw()
            if state.hand.name == "GENERALA":
                total += ways
            elif state.can(state.throw):
                total += ways * chance(state.dice.count(state.commonest_face()), throws + 1)
        return total / 6 ** (5 - held)

    assert round(100 * chance(0, 0), 4) == 4.6029
