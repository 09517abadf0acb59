import io

from PIL import Image, ImageSequence

from tests.player.consoles import screen_of
from tigen.machine import font
from tigen.player.picture import gif_bytes, render


def test_every_character_looks_different():
    assert len({font.pattern(code) for code in range(32, 127)}) == 95


def test_a_picture_enlarges_without_new_colours():
    picture = render(screen_of('CALL SCREEN(5)::CALL COLOR(5,16,1)::CALL CLEAR::PRINT "A"'), scale=3)
    assert (picture.size, {index for _, index in picture.getcolors()}) == ((768, 576), {4, 15})


def test_a_gif_keeps_each_screen_for_its_time():
    screens = [render(screen_of(f"CALL SCREEN({colour})")) for colour in (5, 9)]
    gif = Image.open(io.BytesIO(gif_bytes(zip(screens, (0.25, 2), strict=True))))
    frames = [(frame.convert("RGB").tobytes(), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert frames == [(screens[0].convert("RGB").tobytes(), 250), (screens[1].convert("RGB").tobytes(), 2000)]
