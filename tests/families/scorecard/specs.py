"""Score card specs for tests: a small one with room to move things, and random ones."""

from dataclasses import replace

from hypothesis import assume
from hypothesis import strategies as st
from tigen.spec.yachtzee import POINTER, SEA
from tigen.spec.yachtzee import SPEC as YACHTZEE

from tests.families import variants
from tigen.families.scorecard.schema import Bonus, Box, Joker, Keys, Player, Subtotal, Total, Tunes, Wording
from tigen.schema import (
    Alike,
    AnyDice,
    At,
    Colour,
    DifferentFaces,
    Either,
    Faces,
    InARow,
    Label,
    Page,
    Picture,
    Sum,
    SumOfAlike,
    SumOfFace,
)

_PAGE = Page(labels=(Label("NOTE", 15, 4),), pictures=(Picture(POINTER, SEA, 16, 28),))

SMALL = replace(
    YACHTZEE,
    rows=(
        Box("Fives", AnyDice(), SumOfFace(5), label="FIVES"),
        Box("Sixes", AnyDice(), SumOfFace(6), label="SIXES"),
        Subtotal("Subtotal", label="SUBTOTAL"),
        Bonus("Bonus", label="BONUS", points=10, threshold=27),
        Box("Two Pair", Alike(2, 2), SumOfAlike(), label="2 PAIR"),
        Box("Odd", Either(InARow(4), Either(Faces((1, 3, 5)), DifferentFaces(2))), 20, label="ODD"),
        Box("Five Alike", Alike(5), 50, label="5 ALIKE"),
        Joker("Joker", label="JOKERS", box="Five Alike", points=100),
        Total("Total", label="TOTAL"),
    ),
    players=YACHTZEE.players[:2],
    words=replace(YACHTZEE.words, throw_again="AGAIN", choose="OPTION"),
    layout=replace(
        YACHTZEE.layout,
        title_row=2,
        title_dice=At(6, 9),
        card=At(4, 4),
        dice=At(18, 4),
        player=At(17, 22),
        throw=At(19, 22),
        preview=At(21, 22),
        throw_again=At(22, 3),
    ),
    title_page=_PAGE,
    help_page=_PAGE,
    card_page=_PAGE,
)

_counts, _faces = st.integers(1, 5), st.integers(1, 6)
_alike = st.builds(Alike, _counts) | st.builds(Alike, st.integers(1, 3), st.integers(1, 2))
_simple = st.one_of(
    _alike,
    st.builds(InARow, _counts),
    st.builds(Faces, st.lists(_faces, min_size=1, max_size=5)),
    st.builds(DifferentFaces, _counts),
    st.just(AnyDice()),
)
patterns = _simple | st.builds(Either, _simple, _simple)
rules = st.one_of(
    st.tuples(patterns, st.integers(0, 120) | st.just(Sum()) | st.builds(SumOfFace, _faces)),
    st.tuples(st.just(AnyDice()), st.builds(SumOfFace, _faces)),
    st.tuples(_alike, st.just(SumOfAlike())),
)


@st.composite
def _rows(draw, most_boxes):
    label = variants.words(4)
    chosen = draw(st.lists(rules, min_size=1, max_size=most_boxes))
    rows = [Box(f"Box {index}", *rule, label=draw(label)) for index, rule in enumerate(chosen)]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(0, len(rows))), Box("Five", Alike(5), draw(st.integers(0, 60)), label="5"))
        rows.append(Joker("Joker", draw(label), "Five", draw(st.integers(1, 100))))
    sums = (Subtotal("Subtotal", draw(label)), Bonus("Bonus", draw(label), *draw(st.tuples(*[st.integers(1, 70)] * 2))))
    for row in sums:
        if draw(st.booleans()):
            rows.insert(draw(st.integers(1, len(chosen))), row)
    return (*rows, Total("Total", draw(label), draw(st.integers(1, 3))))


@st.composite
def random_specs(draw, most_boxes=10):
    players = draw(st.lists(st.builds(Player, variants.names(8), variants.words(3)), min_size=1, max_size=4))
    keys = draw(st.permutations("ABCDEFGJKQXZ/=.,"))
    spec = replace(
        YACHTZEE,
        name="random",
        title=draw(variants.names(28)),
        rows=draw(_rows(most_boxes)),
        throws=draw(st.integers(1, 4)),
        players=players,
        keys=Keys(
            help=keys[0],
            dice=keys[:5],
            enter=draw(st.sampled_from(["ENTER", "SPACE"])),
            erase=draw(st.sampled_from(["LEFT", "ERASE", keys[5]])),
            preview=keys[6],
            again=draw(st.sampled_from(["ENTER", "1", keys[7]])),
        ),
        words=Wording(**{name: draw(variants.words(5)) for name in vars(YACHTZEE.words)}),
        layout=replace(
            YACHTZEE.layout,
            card=At(draw(st.integers(2, 3)), draw(st.integers(3, 4))),
            label_width=draw(st.integers(7, 11)),
            stride=4 if len(players) > 3 else draw(st.integers(4, 5)),
            dice=At(20, draw(st.integers(4, 6))),
        ),
        title_page=draw(st.sampled_from([Page(), YACHTZEE.title_page])),
        help_page=Page(labels=(Label(draw(variants.words(28)), draw(st.integers(1, 24))),)),
        card_page=Page(),
        screen_colour=draw(st.sampled_from(Colour)),
        dice=replace(
            YACHTZEE.dice,
            size=draw(variants.sizes),
            border=draw(st.integers(0, 7)),
            ink=draw(st.just(YACHTZEE.dice.ink) | variants.inks),
        ),
        tunes=Tunes(**{name: draw(variants.tunes) for name in vars(YACHTZEE.tunes)}),
    )
    assume(variants.is_valid(spec))
    return spec
