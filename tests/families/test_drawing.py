from tigen.families.drawing import Stretch, drawing, wipe
from tigen.schema import Colour, Ink, Label, Page, Picture
from tigen.schema.scene import Scene, characters
from tigen.schema.screen import Region

BLOCK, RED = "######## " * 8, Ink(Colour.DARK_RED)


def test_long_runs_are_drawn_apart_and_the_rest_is_printed():
    page = Page((Label("  HI ", 1, 3),), (Picture(BLOCK, RED, 2, 3, repeat=2), Picture(BLOCK, RED, 3, 3, repeat=9)))
    scene = page.scene("page")
    charset = characters([scene], [], [], Colour.WHITE)
    (code,) = charset.codes.values()
    assert drawing(scene, charset) == ([(1, 5, "HI"), (2, 3, chr(code) * 2)], [Stretch(3, 3, code, 9)])


def test_a_wipe_runs_over_the_ends_of_rows_but_not_over_what_stays():
    going = Scene(regions=(Region("a", 1, 30, 1, 2), Region("b", 3, 10, 2)))
    assert wipe(going, Scene()) == [Stretch(1, 30, 32, 46)]
    assert wipe(going, Scene(regions=(Region("c", 3, 5, 1),))) == [Stretch(1, 30, 32, 33), Stretch(3, 10, 32, 2)]
