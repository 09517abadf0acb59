"""Cartridges beside BASIC and beside other compilers, in console seconds; and the time to compile them."""

import time
from pathlib import Path
from statistics import geometric_mean

import tigen
from tests.machine.driving import started
from tests.native.driving import compiled
from tigen.api.games import compile_target
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.machine.setup import Watch
from tigen.native.cartridge import compile_program

PROGRAMS = Path(__file__).parent / "programs"
WHOLE_NUMBERS = ("sieve", "sort", "fill", "string")
# The same programs in their own dialects, with the 32K expansion, as measured on the firmware.
PEERS = {"CVBasic 0.9.2": (0.517, 1.467, 0.293, 1.267), "Wilhelm's compiler (Juwel 7)": (3.36, 13.76, 0.67, 2.52)}


def lines_of(name):
    return (PROGRAMS / f"{name}.bas").read_text().splitlines()


def on_emulator(name, ram32k):
    console = Emulator(Cartridge(compiled(lines_of(name), ram32k=ram32k).image, None, Watch.WRITES), ram32k)
    console.run(1000)
    assert console.ended
    assert not console.error
    return console


def between_marks(console):
    """Each program shows S in the top left cell as its work starts, and E as it ends."""
    marks = {write.codes: write.seconds for write in console.writes if write.start == 0}
    return marks[b"E"] - marks[b"S"]


def row(what, seconds):
    figures = ", ".join(f"{each:.3g}" for each in seconds)
    return f"{what}: {', '.join(WHOLE_NUMBERS)}", f"{figures}; geometric mean {geometric_mean(seconds):.2f} s"


def measure(peer):
    rows = [row(name, seconds) for name, seconds in PEERS.items()]
    for ram32k, console in (True, "with 32K"), (False, "on a bare console"):
        rows.append(row(f"tigen {console}", [between_marks(on_emulator(name, ram32k)) for name in WHOLE_NUMBERS]))

    basic = started(lines_of("decimals"), "ti")
    basic.run(1000)
    began = time.process_time()
    cartridge = on_emulator("decimals", ram32k=False)
    host = time.process_time() - began
    rows.append(("roots, squares and RND: TI BASIC, cartridge", f"{basic.seconds:.0f} s, {cartridge.seconds:.0f} s"))
    rows.append(("the emulator on that, with compiling", f"{cartridge.seconds / host:.0f} times the console"))

    large = compile_target("dice-factory", tigen.Dialect.TI, optimise=False).program
    began = time.process_time()
    compile_program(large, tigen.Dialect.TI)
    rows.append((f"compiling a program of {large.size:,} bytes", f"{time.process_time() - began:.1f} s"))

    profile = tigen.profile("dice-factory", cartridge=True)
    rows.append(
        ("Dice Factory: work in a turn, time to the title", f"{profile.work_mean:.3f} s, {profile.title_seconds:.2f} s")
    )
    return rows
