"""Large letters, placeholders, chords and the arrow keys: what all families share."""

import pytest
from tigen.spec.yachtzee import SPEC

from tigen.schema import Banner, Colour, Ink, Label, Note, Page
from tigen.schema.keys import key_code, key_placeholders
from tigen.schema.record import SpecError
from tigen.schema.validation import validate

RED = Ink(Colour.DARK_RED)


def large(title, lines=1):
    return Page(banner=Banner(RED, 2, lines=lines)).scene("page", {"title": title})


def test_m_n_and_w_have_room_for_their_diagonals():
    bricks = {(tile.row, tile.column) for tile in large("mnw").tiles}
    assert ["".join(".#"[(row, column) in bricks] for column in range(9, 25)) for row in range(2, 7)] == [
        "#...#.#..#.#...#",
        "##.##.##.#.#...#",
        "#.#.#.#.##.#.#.#",
        "#...#.#..#.##.##",
        "#...#.#..#.#...#",
    ]


@pytest.mark.parametrize(
    ("title", "lines", "widths", "glyphs"),
    [("DICE FACTORY", 2, [15, 27], 1), ("YACHTZEE", 1, [28], 4), ("DICE FACTORY", 1, [24], 3), ("MINIMUM", 1, [20], 3)],
)
def test_a_banner_takes_the_largest_size_that_fits(title, lines, widths, glyphs):
    scene = large(title, lines)
    assert [region.width for region in scene.regions] == widths
    assert len({tile.shape for tile in scene.tiles}) == glyphs


@pytest.mark.parametrize("title", ["ONE, TWO", "THIS TITLE TAKES THREE LINES"])
def test_words_that_cannot_be_large_are_plain(title):
    scene = large(title, lines=2)
    assert (scene.tiles, scene.labels) == ((), (("page.banner", Label(title, 7)),))


def test_a_label_follows_what_it_names_and_goes_with_it():
    page = Page((Label("<erase> <erase.press> <goal> <other>", 1), Label("BONUS <bonus>", 2)))
    scene = page.scene("page", {"goal": 50, "bonus": None, **key_placeholders(SPEC.keys)})
    assert [label.text for _, label in scene.labels] == ["LEFT FCTN-S 50 <other>", ""]


def test_the_arrows_are_keys():
    assert [key_code(key) for key in ("LEFT", "right", "DOWN", "UP")] == [8, 9, 10, 11]


def test_a_note_may_be_a_rest_or_a_chord_that_the_console_can_play():
    for pitch in (0, (262, 330, 392), [262, 330, 392, -5]):
        validate(Note(100, pitch))
    for pitch in ((), (262, 50), (262, 330, 392, 523), (-1, -2)):
        with pytest.raises(SpecError, match="pitch"):
            validate(Note(100, pitch))
