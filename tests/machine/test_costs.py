"""The modelled clock against timed runs of the firmware."""

import json
from pathlib import Path

import pytest

from tests.machine.driving import started

DATA = Path(__file__).parent / "data"


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_bytes().splitlines()]


def error(row):
    machine = started(row["program"], row["dialect"], ram32k=row["ram32k"], disk=row["disk"])
    machine.keyboard.type("\0" + row.get("keys", ""))
    machine.run(polls=0 if row.get("state") == "waiting" else None)
    assert machine.error is None
    return abs(machine.seconds / row["seconds"] - 1)


@pytest.mark.parametrize(
    "row",
    [row for row in rows("timing.jsonl") + rows("timing-extra.jsonl") if "/mixed-" in row["id"]],
    ids=lambda r: r["id"],
)
def test_programs_left_out_of_the_fit_are_within_five_percent(row):
    assert error(row) <= 0.05


# The rows that the clock may miss by more than 5%, each with the most that it may be out.
KNOWN_MISSES = {
    "xb/timing/restore-read-1": 0.06,
    "xb/timing/scan-new-arrays": 0.08,
    "xb/timing/on-error-2": 0.13,
    "xb/timing/on-error-2-32k": 0.13,
    "xb/timing/on-warning-2": 0.10,
    "xb/timing/on-warning-2-32k": 0.10,
    "xb/timing/accept-string": 0.06,
}


def test_single_constructs_are_within_five_percent_but_for_those_listed():
    fitted = [
        row for name in ("timing.jsonl", "timing-extra.jsonl") for row in rows(name) if "/mixed-" not in row["id"]
    ]
    misses = {row["id"]: out for row in fitted if (out := error(row)) > 0.05}
    assert misses.keys() == KNOWN_MISSES.keys()
    assert {name: out for name, out in misses.items() if out > KNOWN_MISSES[name]} == {}
