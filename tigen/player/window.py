"""Playing in a window, with pygame."""

from __future__ import annotations

import os
import sys

import pygame

from tigen.player import keys, synth
from tigen.player.live import LiveConsole, Pace
from tigen.player.palette import PALETTE, backdrop
from tigen.player.picture import HEIGHT, WIDTH, render

_BORDER = 8
_ARROWS = (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN)
_UNSEEN_DRIVERS = ("dummy", "offscreen")


def has_display() -> bool:
    """Whether a window would be seen. With no display, SDL falls back on a driver that draws nowhere."""
    chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    if sys.platform == "linux" and not (chosen or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False  # SDL would print its own complaints while it looked for one
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return chosen or pygame.display.get_driver() not in _UNSEEN_DRIVERS


def play_in_window(console: LiveConsole, title: str, *, scale: int, turbo: bool, alpha_lock: bool) -> None:
    """Play until the window is closed."""
    try:
        pygame.display.init()
        size = ((WIDTH + 2 * _BORDER) * scale, (HEIGHT + 2 * _BORDER) * scale)
        pygame.display.set_mode(size, pygame.RESIZABLE)
        speaker = _open_speaker()
        keyboard = _Keyboard(console, alpha_lock=alpha_lock)
        pace = Pace(console, 60, turbo=turbo)
        while keyboard.take_events():
            pace.next_frame()
            if (sound := console.new_sound()) and speaker:
                speaker.play(pygame.mixer.Sound(buffer=synth.samples(sound).tobytes()))
            _set_caption(console, title)
            _draw(console)
    finally:
        pygame.quit()


def _open_speaker() -> pygame.mixer.Channel | None:
    try:
        pygame.mixer.init(synth.SAMPLE_RATE, size=-16, channels=1, buffer=512, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        return None  # no sound card: play in silence
    return pygame.mixer.Channel(0)


def _set_caption(console: LiveConsole, title: str) -> None:
    caption = f"{title} - tigen" + (f" ({console.status})" if console.status else "")
    if pygame.display.get_caption()[0] != caption:
        pygame.display.set_caption(caption)


def _draw(console: LiveConsole) -> None:
    window = pygame.display.get_surface()
    assert window is not None
    video = console.video()
    picture = pygame.image.frombytes(render(video).tobytes(), (WIDTH, HEIGHT), "P")
    picture.set_palette(PALETTE)
    zoom = max(1, min(window.get_width() // WIDTH, window.get_height() // HEIGHT))
    picture = pygame.transform.scale(picture, (WIDTH * zoom, HEIGHT * zoom))
    window.fill(PALETTE[backdrop(video) - 1])
    window.blit(picture, picture.get_rect(center=window.get_rect().center))
    pygame.display.flip()


class _Keyboard:
    """Passes the window's keys to the console. The arrows and Tab are the first joystick.

    While the program does not read that joystick, the arrows are the TI's arrow keys, for menus and for editing.
    """

    def __init__(self, console: LiveConsole, *, alpha_lock: bool) -> None:
        self._console = console
        self._alpha_lock = alpha_lock
        self._down: dict[int, int] = {}

    def take_events(self) -> bool:
        """False once the player has closed the window or pressed QUIT."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and _is_quit(event)):
                return False
            if event.type == pygame.KEYDOWN and (code := self._code(event)) is not None:
                self._down[event.key] = code
                self._console.type(code)
            elif event.type == pygame.KEYUP:
                self._down.pop(event.key, None)
        held = [code for key, code in self._down.items() if not self._steers(key)]
        self._console.hold(held[-1] if held else None)
        pressed = pygame.key.get_pressed()
        across = pressed[pygame.K_RIGHT] - pressed[pygame.K_LEFT]
        up = pressed[pygame.K_UP] - pressed[pygame.K_DOWN]
        self._console.machine.keyboard.joysticks[0] = (4 * across, 4 * up, pressed[pygame.K_TAB])
        return True

    def _steers(self, key: int) -> bool:
        return key in _ARROWS and self._console.reads_joystick

    def _code(self, event: pygame.event.Event) -> int | None:
        name = pygame.key.name(event.key)
        if self._steers(event.key):
            return None
        if _with_function_key(event):
            return keys.function_code(name)
        if event.mod & pygame.KMOD_CTRL and not event.mod & pygame.KMOD_ALT:
            return keys.control_code(name)
        return keys.NAMED.get(name) or keys.character_code(event.unicode, alpha_lock=self._alpha_lock)


def _with_function_key(event: pygame.event.Event) -> bool:
    # The right Alt is left to the layouts that type characters with it.
    return bool(event.mod & pygame.KMOD_LALT) and not event.mod & pygame.KMOD_CTRL


def _is_quit(event: pygame.event.Event) -> bool:
    return _with_function_key(event) and event.key == pygame.K_EQUALS
