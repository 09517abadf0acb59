import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.cli.signals import heed_ctrl_c
from tests.verify.subjects import edit_template, shipped
from tigen.api.games import compile_target
from tigen.api.outputs import save
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.cli.main import cli

MARKUP = "</TD><SCRIPT>ALERT(1)</SCRIPT>&AMP;{{ 1 }}"


def tigen(*arguments):
    return CliRunner().invoke(cli, ["verify", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    """One verification of a listing in which a hold banks a point too many, with every report."""
    folder = tmp_path_factory.mktemp("a folder é")
    edit_template(folder, "pig/race.bas.j2", "score(player) + points", "score(player) + points + 1")
    program = compile_target("pig", Dialect.XB, templates=folder).program
    program = replace(program, lines=(tokenise(f"1 REM {MARKUP}", Dialect.XB), *program.lines))
    save(program, folder / "wrong.bas", Dialect.XB)
    reports = ["--junit", "r.xml", "--html", "r.html", "--screenshot", "r.png", "--gif", "r.gif"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = tigen("pig", "--program", "wrong.bas", "--jobs", 1, "--json", *reports)
    report = json.loads(result.stdout)
    mismatch = next(each for each in report["mismatches"] if each["rule"] == "score")
    return SimpleNamespace(
        folder=folder, result=result, report=report, mismatch=mismatch, replay=folder / mismatch["replay"]
    )


def test_a_changed_score_fails_with_keys_dice_and_both_screens(failed):
    mismatch = failed.mismatch
    assert (failed.result.exit_code, failed.report["ok"]) == (1, False)
    assert len(mismatch["keys"]) <= 3
    assert mismatch["dice"]
    assert len(mismatch["expected"]) == len(mismatch["actual"]) == 24
    row = mismatch["cells"][0]["row"] - 1
    assert mismatch["expected"][row] != mismatch["actual"][row]
    assert mismatch["lines"]


def test_the_result_is_the_same_on_several_cores(failed):
    shutil.copy(failed.folder / "wrong.bas", ".")
    assert json.loads(tigen("pig", "--program", "wrong.bas", "--jobs", 2, "--json").stdout) == failed.report


def test_a_replay_fails_on_that_program_and_passes_on_a_fresh_build(failed):
    again = tigen("--replay", failed.replay, "--program", failed.folder / "wrong.bas")
    assert again.exit_code == 1
    assert all(words in again.stdout for words in ("keys", "dice", "expected", "actual", "Last written by line"))
    fresh = tigen("--replay", failed.replay)
    assert fresh.exit_code == 0
    assert "found in wrong.bas" in fresh.stderr


def test_saved_failures_are_tried_first_and_a_damaged_one_is_passed_over(failed):
    shutil.copytree(failed.folder / ".tigen", ".tigen")
    Path(".tigen/failures/cut.json").write_text("{")
    result = tigen("pig", "--program", failed.folder / "wrong.bas", "--jobs", 1, "--json")
    assert [check["name"] for check in json.loads(result.stdout)["runs"][0]["checks"][:2]] == [
        "start",
        "saved failures",
    ]
    assert "a saved failure still fails" in result.stderr
    assert "cut.json:1:2: warning" in result.stderr


def test_junit(failed):
    root = ElementTree.parse(failed.folder / "r.xml").getroot()
    assert int(root.get("tests")) > int(root.get("failures")) == len(root.findall(".//failure")) > 0
    assert any(failed.mismatch["message"] in failure.get("message") for failure in root.iter("failure"))


def test_the_page_stands_alone_and_keeps_program_text_as_text(failed):
    tags, words, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = words.append
    parser.feed((failed.folder / "r.html").read_text(encoding="utf-8"))
    assert f"1 REM {MARKUP}" in words
    assert "script" not in dict(tags)
    addresses = [attributes[name] for _, attributes in tags for name in ("src", "href") if name in attributes]
    assert addresses
    assert all(address.startswith(("data:image/png", "#")) for address in addresses)


def test_pictures_of_the_failure(failed):
    with Image.open(failed.folder / "r.png") as still, Image.open(failed.folder / "r.gif") as film:
        assert still.size == (256, 192)
        assert film.n_frames == 1 + len(failed.report["mismatches"][0]["moves"])


def test_a_program_on_a_disk_passes_and_leaves_no_files():
    save(shipped("pig", Dialect.XB).program, "games.dsk", Dialect.XB, name="PIGX")
    result = tigen("pig", "--program", "games.dsk:PIGX", "--jobs", 1, "--gif", "none.gif")
    assert result.exit_code == 0
    assert "pig, xb in Extended BASIC: ok" in result.stdout
    assert "no picture" in result.stderr
    assert [path.name for path in Path().iterdir()] == ["games.dsk"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["yachtzy"], "yachtzee"),
        (["--program", "x.bas"], "needs one game"),
        (["pig", "--program", "missing.bas"], "missing.bas"),
        (["pig", "--against", "yachtzee"], "cannot be held to the rules"),
        (["--replay", "missing.json"], "missing.json: error: cannot read"),
    ],
)
def test_bad_usage_is_explained(arguments, complaint):
    result = tigen(*arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_replay_file_cannot_have_a_spec_run():
    Path("spec.py").write_text("open('ran', 'w')")
    Path("r.json").write_text('{"format": "tigen replay", "version": 1, "game": "spec.py", "moves": []}')
    assert tigen("--replay", "r.json").exit_code == 2
    assert not Path("ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers through Linux's /proc")
def test_ctrl_c_ends_the_workers_without_a_traceback():
    command = [sys.executable, "-m", "tigen", "verify", "pig", "--dialect", "xb", "--turns", "9999999", "--jobs", "2"]
    options = {"start_new_session": True, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            while len(children.read_text().split()) < 3 and process.poll() is None:  # two workers and a tracker
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
            _, errors = process.communicate(timeout=60)  # which waits for the workers too, as they share the pipe
        finally:
            process.kill()
    assert process.returncode != 0
    assert "Traceback" not in errors
