"""The wheel, away from the checkout; and the committed build."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import tigen

ROOT = Path(__file__).parent.parent


def test_the_wheel_builds_and_verifies_in_an_empty_folder(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, work = tmp_path / "site", tmp_path / "mes jeux à moi"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    work.mkdir()
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"tigen"}
    assert (site / "tigen" / "py.typed").exists()

    # With -S the libraries are there, but not the editable install's path to the checkout.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    for command in ("build", "verify"):
        arguments = [sys.executable, "-S", "-m", "tigen", command, "pig", "--dialect", "xb"]
        subprocess.run(arguments, cwd=work, env=env, check=True)
    assert (work / "build/pig/xb.bas").read_bytes() == (ROOT / "build/pig/xb.bas").read_bytes()


def test_the_committed_build_is_up_to_date():
    assert tigen.build(out=ROOT / "build", check=True).stale == (), "run `tigen build`, and commit build/"
