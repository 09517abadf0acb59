"""How long a build takes, from the command line."""

import statistics
import sys
import tempfile

from tests.bench.bench_startup import seconds


def measure(peer):
    def build():
        with tempfile.TemporaryDirectory() as out:
            return seconds([sys.executable, "-m", "tigen", "build", "dice-factory", "--out", out])

    return [
        (
            "tigen build dice-factory, both dialects and all media",
            f"{statistics.median(build() for _ in range(5)):.2f} s",
        )
    ]
