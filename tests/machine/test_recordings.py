"""The interpreter against what the firmware did."""

import json
from collections import defaultdict

import pytest
from PIL import Image

from tests.machine.driving import RECORDINGS, recordings, replay
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Watch
from tigen.player.picture import render

PROBES = [RECORDINGS.parent / "data" / name for name in ("addresses.jsonl", "corners.jsonl", "probes.jsonl")]
ALL = [*recordings(), *(json.loads(row) for path in PROBES for row in path.read_bytes().splitlines())]
SUITES = defaultdict(list)
for each in ALL:
    SUITES[each["id"].rpartition("/")[0]].append(each)


def differences(suite, watch=Watch.NOTHING):
    replayed = ((recording, replay(recording, watch)[0]) for recording in suite)
    return {recording["id"]: got for recording, got in replayed if any(got[key] != recording[key] for key in got)}


@pytest.mark.parametrize("suite", SUITES)
def test_state_and_screen(suite):
    assert differences(SUITES[suite]) == {}


@pytest.mark.parametrize("recording", [each for each in ALL if "frame" in each], ids=lambda each: each["id"])
def test_frame(recording):
    with Image.open(RECORDINGS / recording["frame"]) as frame:
        assert render(replay(recording)[1].video).tobytes() == frame.tobytes()


def test_watching_changes_nothing():
    assert differences(ALL[::5], ~Watch.NOTHING) == {}


def test_small_slices_of_copies_give_the_same_screen_and_time():
    with_remarks = [each for each in ALL if any("THEN !" in line or "ELSE !" in line for line in each["program"])]
    for recording in ALL[::7] + with_remarks:
        _, whole = replay(recording)
        if whole is None or not whole.ended or whole.seconds > 20:
            continue
        sliced = Machine(whole.translation)
        sliced.keyboard.type(recording["keys"])
        while sliced.run(sliced.seconds + 0.05, polls=None) is not State.ENDED:
            sliced = sliced.copy()
        assert sliced.video == whole.video, recording["id"]
        assert sliced.memory() == whole.memory(), recording["id"]
        # A slice can end before the time that moving sprites take has all been charged.
        if whole.error is None and not whole.last_moving and not any("ERROR" in line for line in recording["program"]):
            assert sliced.ticks == whole.ticks, recording["id"]


def test_the_log_of_writes_redraws_the_screen():
    for recording in ALL[::7]:
        _, machine = replay(recording, Watch.WRITES)
        if machine is not None:
            cells = Machine(machine.translation).video.cells
            for write in machine.writes:
                cells[write.start : write.start + len(write.codes)] = write.codes
            assert cells == machine.video.cells, recording["id"]
