import json

import pytest

from tests.cli.test_cartridge_files import saved, tigen

PROGRAM = b"10 FOR I=1 TO 50\n20 T=T+I/4\n30 NEXT I\n40 PRINT T\n"


def ran(path, *options):
    return json.loads(tigen("run", path, "--json", *options).stdout)


@pytest.mark.parametrize("name", ["sum8.bin", "sum.rpk"])
def test_a_program_becomes_a_cartridge_that_shows_the_same_sooner(name, tmp_path):
    source = saved(tmp_path, "sum.bas", PROGRAM)
    for _ in range(2):  # it may replace its own earlier output
        made = json.loads(tigen("compile", source, tmp_path / name, "--json").stdout)
        source.write_bytes(b"5 REM\n" + PROGRAM)
    assert made == {"dialect": "ti", "size": 8192 * made["banks"], "banks": made["banks"], "ram32k": False}
    basic, cartridge = ran(source), ran(tmp_path / name)
    assert cartridge["screen"][1:-1] == [row.replace(" >RUN", "") for row in basic["screen"][1:-1]]
    assert "   318.75" in cartridge["screen"]
    assert cartridge["seconds"] < basic["seconds"]


def test_the_pace_and_the_expansion_take_effect(tmp_path):
    source = saved(tmp_path, "sum.bas", PROGRAM.replace(b"50", b"500").replace(b"I/4", b"1"))
    assert "needs the 32K" in tigen("compile", source, tmp_path / "a8.bin", "--pace", 2, "--ram32k").stdout
    assert ran(tmp_path / "a8.bin", "--ram32k")["seconds"] == pytest.approx(ran(source)["seconds"] / 2, rel=0.25)
    assert "32K" in "".join(ran(tmp_path / "a8.bin")["screen"])


@pytest.mark.parametrize(
    ("text", "output", "complaint"),
    [
        (PROGRAM, "sum.dsk", "must end in .bin or .rpk"),
        (PROGRAM, "other.bin", "would be lost"),
        (b'10 PRINT 1\n20 OPEN #1:"DSK1.A"\n', "a8.bin", "in.bas:2"),
    ],
)
def test_a_refusal_writes_nothing(text, output, complaint, tmp_path):
    other = saved(tmp_path, "other.bin", b"\xaa\x01" + bytes(8190))
    result = tigen("compile", saved(tmp_path, "in.bas", text), tmp_path / output)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
    assert (len(list(tmp_path.iterdir())), other.read_bytes()[:2]) == (2, b"\xaa\x01")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("compile", "pig", "pig8.bin"), "tigen build pig --cartridge"),
        (("profile", "some.bas", "--cartridge"), "tigen compile"),
        (("play", "pig", "--cartridge", "--dialect", "ti"), "Leave out --dialect ti"),
    ],
)
def test_the_wrong_command_is_pointed_to_the_right_one(arguments, advice):
    assert advice in tigen(*arguments).stderr


def test_a_games_cartridge_is_profiled_with_its_pauses_apart():
    cartridge, basic = (
        json.loads(tigen("profile", "pig", *how, "--turns", 6, "--json").stdout) for how in (["--cartridge"], [])
    )
    assert 0 < 5 * cartridge["work_mean"] < basic["work_mean"] < basic["turn_mean"]
    assert cartridge["turn_mean"] > 5 * cartridge["work_mean"]
    assert cartridge["title_seconds"] < 1
    assert cartridge["template_lines"]
