"""What a conveyor spec may not say, and what follows from what it does."""

from dataclasses import replace

import pytest
from tigen.spec.dice_factory import SPEC

from tigen.families.conveyor.screens import arrange
from tigen.schema import At, Colour, Ink, Label, change, without
from tigen.schema.record import SpecError
from tigen.schema.validation import validate


def changed(part, **fields):
    return replace(SPEC, **{part: replace(getattr(SPEC, part), **fields)})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (replace(SPEC, columns=5), "starting_dice: is 1 too many for a belt of 5 columns"),
        (replace(SPEC, columns=14), "keys.shift: the key 'N' is bound twice during a turn: here and by column 14"),
        (replace(changed("keys", shift="Z"), columns=14), "1 column too far left"),
        (replace(SPEC, steps=2), "double_time_steps: is 2, and must be more than steps"),
        (replace(SPEC, columns=3, starting_dice=0, chance_cells=7), "chance_cells: is 1 too many"),
        (replace(SPEC, score_digits=6), "panel.score: .* 1 column too far right"),
        (replace(SPEC, hands=change(SPEC.hands, "2 pair", name="Yahtzee")), "used twice"),
        (replace(SPEC, hands=change(SPEC.hands, "2 pair", name="PAIRÉ")), r"hands\[6\].name: .*E WITH ACUTE"),
        (replace(SPEC, hands=change(SPEC.hands, "2 pair", name=" ")), r"hands\[6\].name: is blank"),
        (changed("keys", skip="x"), "bound twice during a turn"),
        (changed("keys", left="N"), "bound twice during a shift"),
        (changed("keys", take="D"), "bound twice during Chance"),
        (changed("keys", first_column="T"), "the TI has 1 key too few"),
        (changed("keys", first_column="SPACE"), "cannot be shown above a column"),
        (changed("meter", start=51), "meter.start: is 51, which is already above double_time_above"),
        (changed("meter", per_turn=0, discard=0), "need never end"),
        (changed("messages", game_over="  "), "messages.game_over: is blank"),
        (changed("panel", heat=At(18, 24)), "panel.heat: .* overlaps panel.bar .* by 1 row and 2 columns"),
        (changed("panel", message=At(8, 3)), "panel.message: .* overlaps layout.ti.board"),
        (changed("panel", sheet=At(12, 2)), "panel.sheet: .* 1 column too far left"),
        (changed("title_page", belt_row=12), "title_page.banner: .* overlaps title_page"),
        (changed("colours", lamps=Ink(Colour.BLACK)), "colours.lamps: BLACK on BLACK cannot be seen"),
        (changed("art", dot=SPEC.art.light), "art.dot: looks the same as light"),
        (replace(changed("colours", dice=Ink(Colour.CYAN)), title="Dice Factory"), "1 colour set too many"),
    ],
)
def test_a_mistake_is_refused_in_the_terms_of_the_spec(spec, message):
    with pytest.raises(SpecError, match=message):
        validate(spec)


@pytest.mark.parametrize(
    "spec",
    [
        *(replace(SPEC, columns=columns) for columns in (6, 9, 12)),
        replace(SPEC, title="A TITLE THAT FILLS THE WIDTH"),
        replace(SPEC, hands=without(SPEC.hands, "Yahtzee", "2 Pair")),
        changed("meter", limit=30),
        changed("layout", ti=replace(SPEC.layout.ti, die_size=2, spell_hands=True)),
        changed("layout", xb=replace(SPEC.layout.xb, die_size=1, spell_hands=False)),
        changed("meter", limit=750, double_time_above=400),
        changed("keys", first_column="1", shift="T", skip="ENTER", take="SPACE"),
    ],
)
def test_one_change_needs_no_other(spec):
    validate(spec)


def test_words_follow_the_keys_and_limits_that_they_name():
    labels = (Label("<first_column>-<last_column> <skip> <limit> <nothing>", 24),)
    spec = replace(changed("panel", labels=labels), columns=8)
    assert dict(arrange(spec, "ti").game.labels)["panel.labels[0]"].text == "A-H SPACE 100 <nothing>"


def test_sprites_and_then_decoration_give_way_to_lower_case_letters():
    rolling = changed("layout", xb=replace(SPEC.layout.xb, rolling_tread=True))
    stock, mixed = (arrange(replace(rolling, title=title), "xb") for title in ("DICE FACTORY", "Dice Factory"))
    assert (stock.shapes["box"].ink, stock.shapes["tread"].ink) == (SPEC.colours.frames, SPEC.colours.tread)
    assert mixed.shapes["box"].ink == mixed.shapes["tread"].ink == Ink(Colour.WHITE)
    assert mixed.shapes["lamp"].ink == SPEC.colours.lamps
    assert (stock.palette[:2], mixed.palette[:2]) == ((True, True), (False, False))
