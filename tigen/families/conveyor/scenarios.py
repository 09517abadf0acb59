"""The plays that the verifier makes of every conveyor game, and the tactics of its search."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from tigen.families.contract import Move, Scenario, improvise, typed
from tigen.families.conveyor.players import chance_keys, keys_to_a_turn, shift_keys, tidy_keys
from tigen.families.conveyor.reference import Game, State
from tigen.families.conveyor.schema import ConveyorSpec
from tigen.families.conveyor.script import ROLLS, Script, rolls_of
from tigen.schema.hands import DICE, FACES

Plays = Iterator[Sequence[Move]]

# Enough for a score of five digits. Specs with more, or with few points, leave the top score unreached.
MOST_HANDS_IN_A_GAME = 3000
LONGEST_LEAPING_GAME = 30


def scenarios(spec: ConveyorSpec, thorough: bool) -> list[Scenario]:
    def scenario(name: str, plays: Callable[..., Plays], *arguments: object) -> Scenario:
        return Scenario(name, functools.partial(plays, spec, *arguments))

    groups = range(2 * spec.columns - DICE + 1)
    # Groups have three dice in the top row or three on the belt. Each kind stands at either end, or between.
    middle = len(groups) // 4 * 2
    kinds = groups if thorough else sorted({*groups[:2], middle, middle + 1, *groups[-2:]}, reverse=True)
    return [
        *(scenario(name, plays) for name, plays in BASICS.items()),
        scenario("the meter's boundaries", meter_leaps),
        scenario("every hand in every group", each_hand_in_each_group, groups),
        scenario("every Chance position", chance_positions),
        *(scenario("every roll at every kind of position", every_roll, first) for first in kinds),
        *(scenario("all 7,776 rolls", every_order, face)._replace(once=True) for face in FACES),
        scenario("the top score", top_score),
    ]


def _start(spec: ConveyorSpec) -> Script:
    return Script(Game(spec))


def _last_group(spec: ConveyorSpec) -> int:
    return 2 * spec.columns - DICE


def examples(spec: ConveyorSpec) -> Plays:
    """Those of Dice Factory's manual."""
    for dice in ((4, 4, 4, 5, 6), (1, 2, 3, 4, 5), (1, 1, 1, 2, 2), (3, 3, 3, 3, 3)):
        yield _start(spec).hand(dice).moves
    if spec.columns > 3:
        yield sixes_over_sixes(spec)


def sixes_over_sixes(spec: ConveyorSpec) -> list[Move]:
    """6 6 6 5 in both rows, behind a gap that Chance makes. In this order, only the last shot fills any group."""
    script = _start(spec)
    script.turn(chance_keys(script.peek(), 2 * spec.columns - 1))
    return script.arrange({0: 6, 3: 5, 2: 6, 1: 6}, {0: 6, 1: 6, 2: 6, 3: 5}).moves


def actions(spec: ConveyorSpec) -> Plays:
    """Each action with each die, on an empty top row, a sparse one and a full board."""
    sparse = _start(spec).turn(spec.column_keys[0], 2).turn(spec.column_keys[-1], 3)
    for script in (_start(spec), sparse, _start(spec).fill_board()):
        game = script.peek()
        for keys in (*spec.column_keys, game.keys["skip"], shift_keys(game, "left"), shift_keys(game, "right")):
            for face in FACES:
                yield script.copy().turn(keys, face, [face]).skip().moves
    for direction in ("left", "right"):
        script = sparse.copy().turn(spec.column_keys[1], 4)
        for _ in range(spec.columns + 1):
            script.turn(shift_keys(script.peek(), direction), belt=[5, 6])
        yield script.moves


def meter_boundaries(spec: ConveyorSpec) -> Plays:
    """Whole games of skips. Among them the meter stops on either side of each limit, by an action and by the belt."""
    for first, others in itertools.product(FACES, (1, 2, 4, 6)):
        script = _start(spec).skip(first)
        while script.peek().state is not State.OVER:
            script.turn(script.keys["skip"], others, [others])
        yield script.moves


def meter_leaps(spec: ConveyorSpec) -> Plays:
    """Games of skips in which the meter leaps over a ten, to land on the next or one short of it."""
    random, found = Random(0), set()
    for _ in range(400):
        game = Game(spec)
        moves = improvise(game, keys_to_a_turn(game), random)
        while game.state is not State.OVER and len(moves) < LONGEST_LEAPING_GAME:
            tens = game.meter // 10
            moves += improvise(game, game.keys["skip"], random)
            if game.meter - 10 * tens in (19, 20) and game.meter not in found:
                found.add(game.meter)
                yield moves.copy()


def shift_changes(spec: ConveyorSpec) -> Plays:
    """Two rounds with Chance spent in each, and the last box lit at awkward moments."""
    script = _start(spec)
    for _ in range(2):
        for _ in range(spec.chances + 1):
            script.turn(chance_keys(script.peek(), 0) + script.keys["skip"])
        script.light_boxes()
    yield script.turn(chance_keys(script.peek(), 0)).moves

    nearly = _start(spec).light_boxes(leave=1)
    hot = nearly.copy().heat_past(spec.meter.limit - 24)
    warm = nearly.copy().heat_past(spec.meter.double_time_above - 16)
    for script, events in (
        (nearly, {"shift change in mid-scan"}),
        (nearly, {"several hands in one scan"}),
        (hot, {"rescue"}),
        (warm, {"double time", "shift change"}),
    ):
        yield script.seek(functools.partial(_brought_about, events), Random(0), tries=1000)


def _brought_about(events: set[str], game: Game) -> bool:
    return events <= set(game.events)


def several_games(spec: ConveyorSpec) -> Plays:
    """A game that ends with much on the board, then a worse, a better, and one that scores nothing."""
    script = _start(spec)
    rolls = rolls_of(spec.hands)
    hands = [rolls[hand][-1] for hand in spec.hands if hand in rolls]
    for count in (2, 1, 4, 0):
        for dice in itertools.islice(itertools.cycle(hands), count):
            script.hand(dice)
        script.turn(chance_keys(script.peek(), 2)).fill_board().heat_past(spec.meter.limit)
        script.turn(script.keys["again"])
    yield script.moves


def crowded_boards(spec: ConveyorSpec) -> Plays:
    """Random play from a full board, where one scan finds many hands."""
    script = _start(spec).fill_board()
    for seed in range(40):
        random, game = Random(seed), script.peek()
        opening = shift_keys(game, random.choice(("left", "right"))) * (seed % 2)
        moves = improvise(game, opening + "".join(random.choices(spec.column_keys, k=3)), random)
        for _ in range(5):
            moves += improvise(game, tidy_keys(game, random), random)
        yield script.moves + moves


def gaps(spec: ConveyorSpec) -> Plays:
    """A gap of one cell, and of two, goes the length of each row of a board that is otherwise full."""
    for width in (1, 2):
        script = _start(spec).fill_board(first_column=width)
        for _ in range(spec.columns):
            script.quietly(shift_keys(script.peek(), "right"))
        yield script.moves
    # In double time a gap passes over columns, so it also sets out a turn later.
    for width, late in itertools.product((1, 2), (False, True)):
        script = _start(spec).fill_board()
        if late:
            script.quietly(script.keys["skip"])
        script.quietly(chance_keys(script.peek(), 2 * (spec.columns - width) + 1)).quietly(spec.column_keys[0], 5)
        for _ in range(spec.columns):
            script.quietly(script.keys["skip"])
        yield script.moves


BASICS: dict[str, Callable[[ConveyorSpec], Plays]] = {
    "the manual's examples": examples,
    "Shift Changes": shift_changes,
    "several games": several_games,
    "crowded boards": crowded_boards,
    "a gap in every cell": gaps,
    "every action": actions,
    "the meter's boundaries": meter_boundaries,
}


def each_hand_in_each_group(spec: ConveyorSpec, groups: Iterable[int]) -> Plays:
    for first in groups:
        script = _start(spec).clear_the_way(first)
        for rolls in rolls_of(spec.hands).values():
            yield script.copy().group(first, rolls[first % len(rolls)]).moves


def every_roll(spec: ConveyorSpec, first: int) -> Plays:
    script = _start(spec).clear_the_way(first)
    for roll in ROLLS:
        yield script.copy().group(first, roll[::-1] if first % 2 else roll).moves


def every_order(spec: ConveyorSpec, first_die: int) -> Plays:
    script = _start(spec)
    for others in itertools.product(FACES, repeat=DICE - 1):
        yield script.copy().group(_last_group(spec), (first_die, *others)).moves


def chance_positions(spec: ConveyorSpec) -> Plays:
    """The dot at each cell, on a full board and on a belt with gaps; and against both ends, and cancelled."""
    cells = 2 * spec.columns
    gappy = _start(spec).fill_board().hand(rolls_of(spec.hands)[spec.hands[0]][0]).skip().skip()
    for script in (_start(spec), _start(spec).fill_board(), gappy):
        game = script.peek()
        for dot in range(cells):
            yield script.copy().turn(chance_keys(game, dot), 2 + dot % 5).skip().skip().moves
        keys = game.keys
        there_and_back = keys["right"] + keys["left"] * (cells + 1) + keys["right"] * (cells + 1)
        yield script.copy().turn(keys["chance"] + there_and_back + keys["chance"] + chance_keys(game, 1)).moves


def top_score(spec: ConveyorSpec) -> Plays:
    """One long game of the best hand, with a round of the others whenever the meter calls for a Shift Change."""
    script = _start(spec)
    game = script.peek()
    rolls = [roll for hand, found in rolls_of(spec.hands).items() if hand for roll in found[-1:]]
    worth, best = max((found[1], roll) for roll in rolls if (found := game.judge(roll)))
    if worth * MOST_HANDS_IN_A_GAME < game.top_score:
        return
    round_costs = 4 * len(spec.hands) * (spec.meter.per_turn + spec.meter.discard)
    for _ in range(MOST_HANDS_IN_A_GAME):
        if game.state is State.OVER or game.score == game.top_score:
            break
        game = (script.light_boxes() if game.meter > spec.meter.limit - round_costs else script.hand(best)).peek()
    yield script.hand(best).heat_past(spec.meter.limit).turn(script.keys["again"]).moves


def input_states(spec: ConveyorSpec) -> dict[str, Sequence[Move]]:
    game = Game(spec)
    keys = game.keys
    turn = _start(spec).turn(spec.column_keys[1], 3).moves
    spent = _start(spec)
    for _ in range(spec.chances):
        spent.turn(chance_keys(game, 0))
    return {
        "title": (),
        "instructions": typed(keys["instructions"]),
        "turn": turn,
        "turn with Chance spent": spent.moves,
        "shift": (*turn, Move(keys["shift"])),
        "Chance": (*turn, *typed(keys["chance"] + keys["left"] * 2)),
        "game over": _start(spec).heat_past(spec.meter.limit).moves,
    }


def _pressing(choose: Callable[[Game, Random], str]) -> Callable[[Game, Random], Sequence[Move]]:
    """A tactic of a few keys with fair dice, from wherever the game is."""
    return lambda game, random: (
        improvise(game, keys_to_a_turn(game), random) + improvise(game, choose(game, random), random)
    )


def _chance_anywhere(game: Game, random: Random) -> str:
    """Once Chance is spent its keys mean nothing, and the skip ends the turn."""
    return chance_keys(game, random.randrange(2 * game.spec.columns)) + game.keys["skip"]


def _a_hand_somewhere(game: Game, random: Random) -> Sequence[Move]:
    dice = random.choice(random.choice(list(rolls_of(game.spec.hands).values())))
    first = random.randint(0, _last_group(game.spec))
    return Script(game).clear_the_way(first).group(first, random.sample(dice, DICE)).moves


def _last_box(game: Game, random: Random) -> Sequence[Move]:
    script = Script(game).light_boxes(leave=1).heat_past(random.choice((0, game.spec.meter.limit - 24)))
    event = random.choice(("rescue", "shift change in mid-scan"))
    return script.seek(functools.partial(_brought_about, {event}), random, tries=4)


TACTICS: dict[str, Callable[[Game, Random], Sequence[Move]]] = {
    "shoot anywhere": _pressing(lambda game, random: "".join(random.choices(game.spec.column_keys, k=4))),
    "shift": _pressing(lambda game, random: shift_keys(game, random.choice(("left", "right")))),
    "take Chance": _pressing(_chance_anywhere),
    "make a hand somewhere": _a_hand_somewhere,
    "fill the board": lambda game, _: Script(game).fill_board().moves,
    "light the last box": _last_box,
    "overheat": lambda game, random: Script(game).heat_past(game.spec.meter.limit, random.choice(FACES)).moves,
}
