"""`tigen play` for real: the terminal in a pty, and the window under Xvfb."""

import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

from tests.cli.signals import heed_ctrl_c
from tigen.player.palette import PALETTE

termios = pytest.importorskip("termios", reason="these tests need a POSIX terminal")

PLAY = [sys.executable, "-m", "tigen", "play"]
PATIENCE = 60
UNSET = ("NO_COLOR", "COLUMNS", "LINES", "SDL_VIDEODRIVER")
COLOUR_BY_KEY = """100 CALL SCREEN(5)
110 CALL KEY(0,K,S)
120 CALL JOYST(1,X,Y)
130 IF X=4 THEN CALL SCREEN(11)
140 IF K=82 THEN CALL SCREEN(9)::CALL SOUND(100,440,0)
150 GOTO 110
"""


def environment(**changes):
    kept = {name: value for name, value in os.environ.items() if name not in UNSET}
    blind = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_AUDIODRIVER": "dummy"}
    return kept | blind | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | changes


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Terminal:
    def __init__(self, *arguments, size=(24, 80)):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, size)
        self.settings = termios.tcgetattr(self.slave)
        self.output = b""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        self.process = subprocess.Popen(
            [*PLAY, *map(str, arguments)], env=environment(), preexec_fn=heed_ctrl_c, **streams
        )

    def read(self):
        while select.select([self.master], [], [], 0)[0]:
            self.output += os.read(self.master, 65536)
        return self.output

    def wait_for(self, text):
        eventually(lambda: text in self.read())

    def status(self):
        """The exit status, having checked that the terminal is as it was found."""
        eventually(lambda: self.read() and self.process.poll() is not None)
        self.read()
        assert termios.tcgetattr(self.slave) == self.settings
        assert self.output.count(b"\x1b[?1049h") == self.output.count(b"\x1b[?1049l")  # the alternate screen
        assert self.output.rfind(b"\x1b[?25h") >= self.output.rfind(b"\x1b[?25l")  # the cursor
        assert b"Traceback" not in self.output
        return self.process.returncode


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments, **options: opened.append(Terminal(*arguments, **options)) or opened[-1]
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.master)
        os.close(each.slave)


@pytest.fixture
def listing(tmp_path):
    def write(text):
        (path := tmp_path / "my prögram.bas").write_text(text)
        return path

    return write


def test_with_no_display_a_program_plays_in_the_terminal(terminal, listing):
    session = terminal(listing('100 INPUT A\n110 PRINT SEG$("VWXYZ",A,1)\n'), "--turbo")
    session.wait_for(b"? ")
    os.write(session.master, b"3\r")
    assert session.status() == 0
    assert b"there is no display" in session.output and b"X " in session.output


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_the_terminal_is_restored_after_a_signal(terminal, listing, how, status):
    session = terminal(listing(COLOUR_BY_KEY), "--terminal")
    session.wait_for(b"Ctrl-C quits")
    session.process.send_signal(how)
    assert session.status() == status


@pytest.mark.parametrize(
    ("text", "status", "said"), [("100 GOTO 5", 1, b"BAD LINE NUMBER IN 100"), ("100 CALL PEEK(0,A)::END", 2, b"PEEK")]
)
def test_the_terminal_is_restored_after_an_error(terminal, listing, text, status, said):
    session = terminal(listing(text), "--terminal", "--turbo")
    assert session.status() == status and said in session.output


def test_a_games_disk_starts_by_itself(terminal):
    session = terminal(Path(__file__).parents[2] / "build/dice-factory/dice-factory.dsk", "--terminal", "--turbo")
    session.wait_for("\N{BOX DRAWINGS LIGHT DOWN AND RIGHT}5".encode())  # the title's dice
    os.write(session.master, b" ")
    session.wait_for(b"% ")  # the meter
    session.process.send_signal(signal.SIGINT)
    assert session.status() == 0


def test_with_no_display_only_tigen_says_so(listing):
    done = subprocess.run([*PLAY, listing("100 END")], capture_output=True, text=True, env=environment(), check=False)
    assert done.stderr.startswith("error: there is no display")


def test_a_small_terminal_is_refused(terminal, listing):
    session = terminal(listing(COLOUR_BY_KEY), "--terminal", size=(20, 60))
    assert session.status() == 2 and b"60 by 20" in session.output


@pytest.mark.parametrize(("target", "said"), [("dice-factry", "'dice-factory'"), ("pig", "no terminal to play in")])
def test_what_cannot_be_played_is_explained(target, said):
    done = subprocess.run([*PLAY, target], capture_output=True, text=True, env=environment(), check=False)
    assert done.returncode == 2 and said in done.stderr


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    # Without -noreset the server restarts after each screenshot, and may turn the window away meanwhile.
    command = ["Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def test_the_window_shows_the_screen_and_takes_keys_and_the_joystick(display, listing):
    env = environment(DISPLAY=display)

    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=env, check=True)

    def wait_for_colour(colour):
        eventually(lambda: ImageGrab.grab(xdisplay=display).getpixel((400, 300)) == PALETTE[colour - 1])

    window = subprocess.Popen([*PLAY, listing(COLOUR_BY_KEY), "--scale", "2"], env=env)
    try:
        wait_for_colour(5)
        xdotool("mousemove", "400", "300", "key", "r")
        wait_for_colour(9)
        xdotool("keydown", "Right")
        wait_for_colour(11)
        xdotool("keyup", "Right", "key", "alt+equal")
        assert window.wait(PATIENCE) == 0
    finally:
        window.kill()
