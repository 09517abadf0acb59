"""The recordings, as cartridges. `python -m tests.native.recordings [TEXT]` runs all whose id has that text."""

import sys
from collections import Counter

from tests.machine.test_recordings import ALL
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.errors import TigenError
from tigen.native.cartridge import compile_program

TYPED = " >RUN"


def is_about_memory(recording):
    """A cartridge has limits of its own, so these say nothing about it."""
    screen = "".join(recording.get("screen", ()))
    return "/memory/" in recording["id"] or "MEMORY FULL" in screen or "STACK OVERFLOW" in screen


def compiled(recording, ram32k=False):
    """Its cartridge, or None if it tests the editor or the limits of memory, or uses what a cartridge cannot do."""
    dialect = Dialect(recording["dialect"])
    program, rejected = type_in(recording["program"], dialect)
    if rejected or not program.lines or is_about_memory(recording):
        return None
    try:
        return compile_program(program, dialect, ram32k=ram32k or recording.get("ram32k", False))
    except TigenError as error:
        if "a cartridge cannot" in str(error):
            return None
        raise


def played(native, keys):
    console = Emulator(Cartridge(native.image), native.ram32k)
    console.keyboard.type(keys)
    return console.run(600, 40, count_sound_scans=True), console


def same_screen(rows, recorded):
    """A cartridge leaves blank what was typed to start BASIC, wherever that has scrolled to, and the closing prompt."""
    differing = [
        (number, column, ours + theirs)
        for number, pair in enumerate(zip(rows, recorded, strict=True))
        for column, (ours, theirs) in enumerate(zip(*(row.ljust(32) for row in pair), strict=True))
        if ours != theirs and (number, column, ours + theirs) != (23, 1, " >")
    ]
    one_row = len({number for number, _, _ in differing}) <= 1
    return one_row and all(cells == " " + TYPED[column : column + 1] for _, column, cells in differing)


def outcome(recording, ram32k=False):
    try:
        native = compiled(recording, ram32k)
    except TigenError:
        return "too big"
    if native is None:
        return "left out"
    state, console = played(native, recording.get("keys", ""))
    return (
        "same" if state == recording["state"] and same_screen(console.video.rows(), recording["screen"]) else "differs"
    )


if __name__ == "__main__":
    tally = Counter()
    for each in ALL:
        if "".join(sys.argv[1:]) in each["id"]:
            tally[found := outcome(each)] += 1
            if found not in ("same", "left out"):
                print(each["id"], found, flush=True)
    print(dict(tally))
