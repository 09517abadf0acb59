"""How soon the command line answers, beside the library that it is written with."""

import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(peer):
    commands = [[Path(sysconfig.get_path("scripts"), "tigen"), "--help"], [sys.executable, "-c", "import click"]]
    rounds = [[seconds(command) for command in commands] for _ in range(30)]
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    return [("tigen --help", f"{ours * 1000:.0f} ms, {ours / bare:.2f} times `import click` ({bare * 1000:.0f} ms)")]
