import pytest

from tests.player.consoles import live, pass_time

pygame = pytest.importorskip("pygame")
from tigen.player.window import _Keyboard  # noqa: E402

GAME = ("CALL JOYST(1,X,Y) :: CALL KEY(0,K,S) :: IF S=0 THEN 1", "PRINT K")
MENU = ("CALL KEY(0,K,S) :: IF S<1 OR K=65 THEN 3", "PRINT K")


@pytest.fixture(autouse=True)
def display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield
    pygame.quit()


def printed(console, *keys):
    """The numbers on the screen after pressing each key for a second."""
    keyboard = _Keyboard(console, alpha_lock=True)
    pass_time(console, 3)
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, key=key, mod=0, unicode=chr(key) if key < 127 else ""))
            keyboard.take_events()
            pass_time(console, 1)
    return [int(word) for word in bytes(console.video().cells).replace(b"\x1f", b" ").split() if word.isdigit()]


def test_an_arrow_presses_no_key_while_the_program_reads_the_joystick():
    assert printed(live(*GAME, "GOTO 3"), pygame.K_LEFT, pygame.K_a) == [65]


def test_nor_while_such_a_program_waits_for_a_sound():
    game = live("CALL SOUND(900,440,30) :: " + GAME[0], GAME[1], "GOTO 3")
    assert printed(game, pygame.K_LEFT, pygame.K_UP, pygame.K_a) == [65]


def test_an_arrow_is_a_key_again_at_a_menu():
    assert printed(live(*GAME, *MENU, "GOTO 5"), pygame.K_a, pygame.K_LEFT) == [65, 8]
