"""`run` and `play` take a cartridge's file, and the other commands say what it is."""

import json

import pytest
from click.testing import CliRunner

from tests.emulator.test_console import aim, built
from tigen.api import runs
from tigen.cli.main import cli
from tigen.media.cartridge import rpk_bytes

# It shows a Z, and scans the keyboard for ever.
WAITING = f"CLR R1; CLR R2; START; {aim(0x4000 + 2)}; LI R1,>BA00; MOVB R1,@>8C00; LI R1,1; again: NOP; SCAN; JMP again"


def tigen(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


@pytest.mark.parametrize("name", ["z8.bin", "z.rpk", "renamed"])
def test_a_cartridge_runs_with_the_same_json_as_a_program(name, tmp_path):
    image = built(WAITING).image
    path = saved(tmp_path, name, rpk_bytes(image, "z") if name.endswith(".rpk") else image)
    result = json.loads(tigen("run", path, "--json", "--keys", "A", "--screenshot", tmp_path / "z.png").stdout)
    assert result.keys() == json.loads(tigen("run", saved(tmp_path, "a.bas", b"10 END"), "--json").stdout).keys()
    assert (result["state"], result["dialect"], result["screen"][0][2]) == ("waiting", "ti", "Z")
    assert (tmp_path / "z.png").read_bytes().startswith(b"\x89PNG")
    assert "as a cartridge" in tigen("run", path).stderr


def test_the_expansion_is_attached_on_request(tmp_path):
    path = saved(tmp_path, "e.bin", built("CLR @>A000").image)
    bare = tigen("run", path)
    assert (bare.exit_code, "e.bin" in bare.stderr, "memory expansion" in bare.stderr) == (2, True, True)
    assert tigen("run", path, "--ram32k").exit_code == 0


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda image: image[:100] + b"\x01" + image[101:], "do not match its checksum"),
        (lambda image: image[:5000], "5,000 bytes"),
        (lambda image: image.replace(b"tigen", b"other"), "need the console's ROM"),
    ],
)
@pytest.mark.parametrize("command", ["run", "play", "list"])
def test_a_damaged_or_foreign_cartridge_is_refused(command, spoil, complaint, tmp_path):
    result = tigen(command, saved(tmp_path, "bad.bin", spoil(built(WAITING).image)))
    assert (result.exit_code, "bad.bin" in result.stderr, complaint in result.stderr) == (2, True, True)


def test_a_cartridge_cannot_be_listed(tmp_path):
    assert "holds machine code" in tigen("list", saved(tmp_path, "z8.bin", built(WAITING).image)).stderr


def test_a_cartridge_is_played_at_the_consoles_pace(tmp_path, monkeypatch):
    shown = []

    def play_a_second(console, **options):
        console.advance(1)
        shown.append((console.video().rows()[0][2], round(console.machine.seconds, 1)))

    monkeypatch.setattr(runs, "_check_terminal", lambda *_: None)
    monkeypatch.setattr("tigen.player.terminal.play_in_terminal", play_a_second)
    assert runs.play(saved(tmp_path, "z8.bin", built(WAITING).image), terminal=True) is None
    assert shown == [("Z", 1.0)]
