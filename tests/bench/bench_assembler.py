"""Every game's assembly listing through xas99, which must make the cartridge's bytes."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tigen.api.games import compile_cartridge
from tigen.schema.loading import bundled_games


def measure(peer):
    for game in bundled_games() if peer else ():
        cartridge = compile_cartridge(game)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game.a99").write_text(cartridge.listing, encoding="ascii")
            began = time.perf_counter()
            command = [sys.executable, peer / "xas99.py", "-R", "-B", "-q", "game.a99", "-o", "game.bin"]
            subprocess.run(command, cwd=folder, check=True)
            seconds = time.perf_counter() - began
            verdict = "the same bytes" if Path(folder, "game.bin").read_bytes() == cartridge.image else "OTHER BYTES"
        yield f"xas99 on {game}, {len(cartridge.image) // 1024} KB", f"{verdict}, in {seconds:.1f} s"
