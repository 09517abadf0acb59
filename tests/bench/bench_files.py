"""Converting one listing and a hundred beside xdt99, and the decoding of long tapes."""

import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import wave
from pathlib import Path

import numpy as np

from tests.media.recordings import RATE, filtered, hiss, hum, payload, sound

TIGEN = Path(sysconfig.get_path("scripts"), "tigen")
STATEMENTS = [
    "REM PART {n}",
    'PRINT "SCORE";S{k};TAB(20);"LEFT";L-{k}',
    "FOR I=1 TO {n}",
    "CALL HCHAR(R+{k},C+I,96+INT(RND*6))",
    "NEXT I",
    "IF S{k}>={n} THEN {n}",
    'A$=SEG$(B$,{k},2)&"DICE"&STR$({n})',
    'CALL CHAR(96,"FF8181818181{n}")',
    "DATA {n},{k},ONE PAIR,TWO PAIRS",
    "GOSUB {n}",
]
# In a process of its own, so that the peak is the decoder's.
DECODE = """
import sys, time
start = time.perf_counter()
from tigen.media.tape import read_tape
with open(sys.argv[1], "rb") as stream:
    files = read_tape(stream)
print(time.perf_counter() - start, sum(file.error is None for file in files))
if sys.platform == "linux":
    print(next(row.split()[1] for row in open("/proc/self/status") if row.startswith("VmHWM")))
"""


def seconds(commands, folder):
    for old in folder.glob("*.dsk"):
        old.unlink()
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, capture_output=True, cwd=folder)
    return time.perf_counter() - start


def listing(count, first=1000):
    """With another `first`, every line but NEXT I is different."""
    numbers = range(first, first + 10 * count, 10)
    return "".join(f"{n} {STATEMENTS[at % 10].format(n=n, k=(first + at) % 997)}\n" for at, n in enumerate(numbers))


def hundred_listings(folder, peer):
    """From 10 lines to 300."""
    names = [f"p{number}.bas" for number in range(100)]
    for number, name in enumerate(names):
        (folder / name).write_text(listing(10 + 290 * number // 99, 1000 + 61 * number))
    ways = [[[TIGEN, "convert", *names, f"out{turn}/", "--to", "program", "--jobs", "1"]] for turn in range(5)]
    ours = statistics.median(seconds(way, folder) for way in ways)
    figure = f"{ours:.2f} s"
    if peer:
        theirs = seconds([[sys.executable, peer / "xbas99.py", name] for name in names], folder)
        figure += f"; xbas99.py, one by one, takes {theirs:.1f} s: {theirs / ours:.0f} times as long"
    return "a hundred listings of 10 to 300 lines, in one command", figure


def listing_to_disk(folder, peer):
    (folder / "game.bas").write_text(listing(300))
    ways = [[[TIGEN, "convert", "game.bas", "game.dsk"]]]
    if peer:
        tokenise = [sys.executable, peer / "xbas99.py", "game.bas"]
        ways.append([tokenise, [sys.executable, peer / "xdm99.py", "game.dsk", "-X", "sssd", "-a", "game.prg"]])
    rounds = [[seconds(way, folder) for way in ways] for _ in range(25)]
    ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
    beside = "".join(f"; xbas99.py and xdm99.py take {other * 1000:.0f} ms" for other in theirs)
    return "a 300-line listing to a disk image", f"{ours * 1000:.0f} ms{beside}"


def tape(folder, samples, minutes, what):
    """`samples` is one program and a pause, a minute in all."""
    path = folder / "tape.wav"
    with wave.open(str(path), "wb") as recording:
        recording.setparams((samples.shape[1], 2, RATE, 0, "NONE", ""))
        for _ in range(minutes):
            recording.writeframes((samples / np.abs(samples).max() * 30_000).astype("<i2").tobytes())
    output = subprocess.run([sys.executable, "-c", DECODE, path], check=True, capture_output=True, text=True).stdout
    taken, files, *peak = map(float, output.split())
    assert files == minutes
    memory = "".join(f", peak {kilobytes / 1024:.0f} MB" for kilobytes in peak)
    return f"decoding {minutes} minutes of {what}", f"{taken:.1f} s, {minutes * 60 / taken:.0f} times real time{memory}"


def minute_of(samples):
    return np.pad(samples, (0, 60 * RATE - len(samples)))


def measure(peer):
    clean = minute_of(sound(payload(60)))[:, None]
    worn = filtered(minute_of(sound(payload(55), speed=0.93, wow=0.02, flutter=0.005)), low=400, high=4000)
    worn = np.stack([hum(hiss(worn, -3, seed), 2) for seed in (1, 2)], axis=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return [
            listing_to_disk(folder, peer),
            hundred_listings(folder, peer),
            tape(folder, clean, 3, "clean tape"),
            tape(folder, clean, 30, "clean tape"),
            tape(folder, worn, 30, "worn tape, in stereo"),
        ]
