"""Pig specs for tests: a small one with room to move things, and random ones."""

from dataclasses import replace

from hypothesis import assume
from hypothesis import strategies as st
from tigen.spec.pig import FLAG, PINK
from tigen.spec.pig import SPEC as PIG

from tests.families import variants
from tigen.families.pig.schema import Computer, Keys, Tunes, Wording
from tigen.schema import At, Colour, Label, Page, PerDialect, Picture

_PAGE = Page(labels=(Label("NOTE", 15, 4),), pictures=(Picture(FLAG, PINK, 15, 28),))

SMALL = replace(
    PIG,
    goal=30,
    players=PIG.players[:3],
    computer=replace(PIG.computer, holds_at=12),
    layout=replace(PIG.layout, lost=At(22, 12)),
    dice=replace(PIG.dice, size=PerDialect(ti=1, xb=2)),
    title_page=_PAGE,
    help_page=_PAGE,
    race_page=_PAGE,
    scenery=(Picture(FLAG, PINK, 12, 20),),
)


@st.composite
def random_specs(draw, highest_goal=250):
    keys = draw(st.permutations([*"ABHRZ/=", "SPACE", "ENTER"]))
    spec = replace(
        PIG,
        name="random",
        title=draw(variants.names(28)),
        goal=draw(st.integers(1, highest_goal)),
        losing_faces=draw(st.lists(st.integers(1, 6), min_size=1, max_size=3, unique=True)),
        must_roll=draw(st.booleans()),
        players=draw(st.lists(variants.names(9), min_size=2, max_size=5)),
        computer=Computer(
            name=draw(variants.names(9)), holds_at=draw(st.integers(1, 35)), holds_to_win=draw(st.booleans())
        ),
        keys=Keys(help=keys[0], roll=keys[1], hold=keys[2], again=draw(st.sampled_from(keys))),
        words=Wording(**{name: draw(variants.words(6)) for name in vars(PIG.words)}),
        layout=replace(
            PIG.layout,
            lanes=At(draw(st.integers(2, 4)), draw(st.integers(3, 6))),
            lane_stride=3,
            track_length=draw(st.integers(1, 24)),
            die=At(draw(st.integers(20, 22)), draw(st.integers(4, 9))),
        ),
        help_page=Page(labels=(Label(draw(variants.words(28)), draw(st.integers(1, 24))),)),
        screen_colour=draw(st.sampled_from(Colour)),
        dice=replace(
            PIG.dice,
            size=draw(variants.sizes),
            border=draw(st.integers(0, 7)),
            ink=draw(st.just(PIG.dice.ink) | variants.inks),
        ),
        tunes=Tunes(**{name: draw(variants.tunes) for name in vars(PIG.tunes)}),
    )
    assume(variants.is_valid(spec))
    return spec
