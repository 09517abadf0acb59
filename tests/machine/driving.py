"""Running typed programs, as the recordings were made."""

import json
from pathlib import Path

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation

RECORDINGS = Path(__file__).parent / "recordings"


def recordings():
    for path in sorted(RECORDINGS.glob("*.jsonl")):
        yield from map(json.loads, path.read_bytes().splitlines())


def translated(lines, dialect="ti", watch=Watch.NOTHING, **equipment):
    program, rejected = type_in(lines, Dialect(dialect))
    assert not rejected
    return Translation(program, Setup(Dialect(dialect), **equipment), watch)


def started(lines, dialect="ti", watch=Watch.NOTHING, **equipment):
    return Machine(translated(lines, dialect, watch, **equipment))


def replay(recording, watch=Watch.NOTHING):
    """What the interpreter gives for a recording's fields, and the machine that gave it."""
    dialect = Dialect(recording["dialect"])
    program, rejected = type_in(recording["program"], dialect)
    if rejected:
        return {"state": "rejected", "rejected": [each._asdict() for each in rejected]}, None
    setup = Setup(dialect, recording.get("ram32k", False), recording.get("disk", False))
    machine = Machine(Translation(program, setup, watch))
    machine.keyboard.type(recording.get("keys", ""))
    state = machine.run(600, 40, count_sound_scans=True)
    return {"state": state, "screen": machine.video.rows()}, machine
