"""Conveyor specs for tests: a small one with room to move things, and random ones."""

import itertools
from dataclasses import replace

from hypothesis import assume
from hypothesis import strategies as st
from tigen.spec.dice_factory import SPEC as FACTORY

from tests.families import variants
from tigen.families.conveyor.reference import judge
from tigen.families.conveyor.schema import Hint, Keys, Messages, Meter, Sounds
from tigen.schema import (
    Alike,
    AnyDice,
    At,
    Colour,
    DifferentFaces,
    Either,
    Faces,
    Hand,
    InARow,
    Label,
    PerDialect,
    Sum,
    SumOfAlike,
    SumOfFace,
)

ROLLS = list(itertools.combinations_with_replacement(range(1, 7), 5))

SMALL = replace(
    FACTORY,
    columns=6,
    starting_dice=3,
    double_time_steps=3,
    hands=(Hand("RUN", InARow(4), 30), Hand("HOUSE", Alike(3, 2), SumOfAlike()), Hand("THREE", Alike(3), Sum())),
    meter=replace(FACTORY.meter, start=2, double_time_above=20, limit=60),
    score_digits=3,
    title="DICE GAME",
    instructions=replace(FACTORY.instructions, labels=(Label("NOTE", 2, 4),)),
    panel=replace(FACTORY.panel, labels=(Label("NOTE", 21, 4), Hint("GO", 20, 4)), bar_length=10, message=At(23, 3)),
    layout=PerDialect(
        ti=replace(FACTORY.layout.ti, board=At(9, 25)),
        xb=replace(FACTORY.layout.xb, board=At(9, 25), rolling_tread=True),
    ),
)

faces = st.integers(1, 6)
_simple_patterns = st.one_of(
    st.sampled_from([Alike(2), Alike(3), Alike(4), Alike(5), Alike(2, 2), Alike(3, 2), Alike(3, 1), Alike(1, 2)]),
    st.builds(InARow, st.integers(2, 5)),
    st.builds(Faces, st.lists(faces, min_size=1, max_size=5).map(tuple)),
    st.builds(DifferentFaces, st.integers(1, 5)),
)
patterns = st.one_of(*[_simple_patterns] * 4, st.builds(Either, _simple_patterns, _simple_patterns), st.just(AnyDice()))


@st.composite
def hand_lists(draw):
    """Hands of which each can be scored."""
    hands = []
    for name in draw(st.lists(variants.names(15), min_size=1, max_size=7, unique_by=str.casefold)):
        pattern = draw(patterns)
        alike = [st.just(SumOfAlike())] * isinstance(pattern, Alike)
        hand = Hand(
            name, pattern, draw(st.one_of(st.integers(0, 999), st.just(Sum()), st.builds(SumOfFace, faces), *alike))
        )
        if any((judge([*hands, hand], roll) or [None])[0] is hand for roll in ROLLS):
            hands.append(hand)
    return tuple(hands)


@st.composite
def _meters(draw):
    limit = draw(st.integers(1, 200))
    start = draw(st.integers(0, limit // 3))
    costs = {name: draw(st.integers(0, 3)) for name in ("discard", "replace", "shift", "skip", "chance")}
    above = draw(st.integers(start, limit + 10))
    return Meter(start=start, double_time_above=above, limit=limit, per_turn=draw(st.integers(1, 4)), **costs)


@st.composite
def _keys(draw):
    others = draw(st.permutations([*'QSXZ/,!"', "SPACE", "ENTER"]))
    return Keys(
        first_column=draw(st.sampled_from("A1Ba")),
        **dict(zip(("shift", "skip", "chance", "left", "right", "take"), others, strict=False)),
        instructions=draw(st.sampled_from(others)),
        again=draw(st.sampled_from(others)),
    )


@st.composite
def _layouts(draw, stock, columns):
    size = draw(st.integers(1, 2 if columns < 14 else 1))
    return replace(
        stock,
        die_size=size,
        board=At(draw(st.integers(4 + 2 * size, 9)), draw(st.integers(2 + 2 * columns, 31 - size))),
        discard=At(10, 28),
        basket=At(draw(st.integers(20, 21)), draw(st.integers(15, 17))),
        spell_hands=draw(st.booleans()),
        rolling_tread=draw(st.booleans()),
        show_discards=draw(st.booleans()),
    )


@st.composite
def random_specs(draw):
    columns = draw(st.integers(3, 14))
    steps = draw(st.sampled_from((1, 1, 2)))
    tunes = {name: draw(variants.tunes) for name in vars(FACTORY.sounds)}
    colours = draw(st.permutations(list(Colour)[2:]))
    spec = replace(
        FACTORY,
        name="random",
        title=draw(variants.names(28)),
        columns=columns,
        starting_dice=draw(st.integers(0, columns)),
        steps=steps,
        double_time_steps=draw(st.integers(steps + 1, min(4, columns))),
        hands=draw(hand_lists()),
        meter=draw(_meters()),
        chances=draw(st.integers(1, 3)),
        chance_cells=draw(st.integers(1, min(9, 2 * columns))),
        score_digits=draw(st.integers(1, 4)),
        keys=draw(_keys()),
        messages=Messages(shift_change=draw(variants.names(20)), game_over=draw(variants.names(20))),
        title_page=replace(FACTORY.title_page, dice=draw(st.lists(faces, max_size=9))),
        instructions=replace(FACTORY.instructions, labels=(Label(draw(variants.words(28)), draw(st.integers(1, 5))),)),
        panel=replace(
            FACTORY.panel,
            labels=(Label(draw(variants.words(10)), 23, 3),),
            message=draw(st.sampled_from((At(24, 3), At(24, 7), At(19, 6)))),
            bar_length=draw(st.integers(1, 18)),
            sheet=At(draw(st.integers(10, 11)), draw(st.integers(3, 6))),
        ),
        layout=PerDialect(*(draw(_layouts(stock, columns)) for stock in vars(FACTORY.layout).values())),
        colours=replace(
            FACTORY.colours,
            screen=draw(st.sampled_from((Colour.TRANSPARENT, Colour.BLACK, Colour.DARK_BLUE))),
            bar=colours[: draw(st.integers(1, 4))],
            **{
                name: draw(variants.inks)
                for name in draw(st.sets(st.sampled_from(("dice", "tread", "lamps")), max_size=1))
            },
        ),
        sounds=Sounds(**tunes | {"repeated_hand": PerDialect(tunes["repeated_hand"], tunes["shot"])}),
    )
    assume(variants.is_valid(spec))
    return spec
