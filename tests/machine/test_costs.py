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


@pytest.mark.parametrize("name", ["timing.jsonl", "timing-extra.jsonl"])
def test_nearly_all_single_constructs_are_within_five_percent(name):
    fitted = [row for row in rows(name) if "/mixed-" not in row["id"]]
    misses = [row["id"] for row in fitted if error(row) > 0.05]
    assert len(misses) <= 0.03 * len(fitted), misses
