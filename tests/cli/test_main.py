import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import tigen
from tigen.cli.main import COMMANDS, cli
from tigen.cli.output import coloured


def every_command():
    for name in COMMANDS:
        yield [name]
        command = cli.get_command(click.Context(cli), name)
        yield from ([name, inner] for inner in getattr(command, "commands", ()))


@pytest.mark.parametrize("words", [[], *every_command()], ids=" ".join)
def test_every_help_has_an_example(words):
    result = CliRunner().invoke(cli, [*words, "--help"])
    assert result.exit_code == 0
    assert " ".join(["tigen", *words]) in result.output.partition("Example")[2]


def test_the_version_is_the_packages():
    assert tigen.__version__ in CliRunner().invoke(cli, ["--version"]).output


def test_a_misspelt_command_gets_a_suggestion():
    result = CliRunner().invoke(cli, ["optimize"])
    assert result.exit_code == 2 and "'optimise'" in result.output


def test_help_imports_no_library_but_click():
    script = "import sys, tigen.cli.main as m; m.cli(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jinja2", "rich", "numpy", "PIL", "hypothesis", "tigen.api", "tigen.basic"} & set(loaded)


@pytest.mark.parametrize(("typed", "offered"), [("tigen ver", "verify"), ("tigen play dice", "dice-factory")])
def test_the_shell_completes(typed, offered):
    env = {"_TIGEN_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert CliRunner().invoke(cli, env=env, prog_name="tigen").output.split() == [f"plain,{offered}"]


def test_no_color_turns_colour_off(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in coloured("error", "red")
    monkeypatch.setenv("NO_COLOR", "1")
    assert coloured("error", "red") == "error"


def test_a_name_that_the_consoles_code_page_lacks_is_still_reported():
    env = os.environ | {"PYTHONIOENCODING": "cp437"}
    done = subprocess.run(
        [sys.executable, "-m", "tigen", "list", "Łódź.bas"], capture_output=True, env=env, check=False
    )
    assert done.returncode == 2 and b".bas: error:" in done.stderr and b"\x1b" not in done.stderr
