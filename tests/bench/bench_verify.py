"""How long verification takes on the host, through the command line and with the build included."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tigen.schema.loading import bundled_games


def _verify(*arguments: str) -> tuple[float, dict]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hang.bas").write_text("10 GOTO 10\n")
        began = time.perf_counter()
        command = [sys.executable, "-m", "tigen", "verify", "--jobs", "2", "--json", *arguments]
        output = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
        return time.perf_counter() - began, json.loads(output)


def measure(peer: Path | None) -> list[tuple[str, str]]:
    """No other tool verifies a TI program, so there is no peer."""
    rows = []
    for game in bundled_games():
        seconds, report = _verify(game)
        moves = sum(run["moves"] for run in report["runs"])
        verdict = "" if report["ok"] else ", FAILED"
        rows.append((f"tigen verify {game}, two cores", f"{seconds:.1f} s for {moves:,} moves{verdict}"))
        seconds, report = _verify(game, "--cartridge")
        verdict = "" if report["ok"] else ", FAILED"
        rows.append(("the same with --cartridge", f"{seconds:.1f} s for {report['runs'][0]['moves']:,} moves{verdict}"))
    seconds, _ = _verify("dice-factory", "--program", "hang.bas")
    rows.append(("the verdict on a program that hangs", f"{seconds:.1f} s"))
    return rows
