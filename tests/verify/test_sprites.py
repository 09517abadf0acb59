import pytest

from tigen.machine.video import Sprite, Video
from tigen.verify.harness.screen import CharacterSets, with_sprites

BLACK, RED = 2, 9


def seen(*sprites, magnification=3, beneath=32):
    video = Video(sprites=dict(enumerate(sprites, 1)), magnification=magnification)
    video.cells[33] = beneath
    screen, strays = with_sprites(video, CharacterSets().of(video))
    return {cell: code for cell, code in enumerate(screen) if code != 32}, len(strays)


def test_a_sprite_on_the_grid_reads_as_its_characters():
    assert seen(Sprite(65, BLACK, 9, 9)) == ({33: 64, 65: 65, 34: 66, 66: 67}, 0)
    assert seen(Sprite(65, BLACK, 9, 9), magnification=1) == ({33: 65}, 0)


@pytest.mark.parametrize("sprite", [Sprite(64, BLACK, 10, 9), Sprite(64, RED, 9, 9), Sprite(64, BLACK, 250, 9)])
def test_any_other_is_a_stray(sprite):
    assert seen(sprite) == ({}, 1)


def test_a_sprite_cannot_hide_a_character():
    assert seen(Sprite(64, BLACK, 9, 9), beneath=88) == ({33: 88}, 1)


def test_unseen_sprites_do_not_count():
    assert seen(Sprite(64, 1, 10, 9), Sprite(64, BLACK, 200, 9)) == ({}, 0)
    fifth = seen(*(Sprite(65, BLACK, 1, 1 + 8 * at) for at in range(5)), magnification=1)
    assert fifth == (dict.fromkeys(range(4), 65), 0)
